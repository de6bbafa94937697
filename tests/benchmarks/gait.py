"""The figures of docs/gait.md.

STATURE_DATA=DIR python -m tests.benchmarks.gait [simulator|gist|plausible]...
"""

import os
import sys
from collections import Counter
from pathlib import Path

import numpy as np

import stature
from stature.features.gait_analysis import GaitAnalysis
from stature.skeleton import Side
from tests.gait_truth import ROUTES, errors_of


def analyse(pattern):
    """Each file's analysis, or the cause of its refusal."""
    found = {}
    for path in sorted(Path(os.environ["STATURE_DATA"]).glob(pattern)):
        try:
            found[path] = GaitAnalysis.of(max(stature.read(path), key=len))
        except stature.StatureError as error:
            found[path] = str(error)
    return found


def measured(found):
    return {path: each for path, each in found.items() if isinstance(each, GaitAnalysis)}


def auc(higher, lower):
    """The area under the ROC curve. A pair with a refused walk, which is NaN, counts as a tie."""
    signs = np.sign(np.subtract.outer(higher, lower))
    return (np.nan_to_num(signs).mean() + 1) / 2


def simulator():
    print("route, tilt: worst error of a side over 40 people")
    for route in ROUTES:
        for tilt in (0, 25):
            errors = [errors_of(number, route, tilt) for number in range(101, 141)]
            worst = {key: max(abs(e[key]).max() for e in errors) for key in errors[0]}
            print(f"  {route}, {tilt}°:", *(f"{key} {each:.3f}" for key, each in worst.items()))


def gist():
    normal, stiff = analyse("gist/*/*.csv"), analyse("gist-gaits/*/stiff-legged_*.csv")

    def area(keep=lambda path: True, among=measured):
        scores = [
            [
                np.nan if isinstance(each, str) else abs(each.symmetry["knee_range"])
                for path, each in among(walks).items()
                if keep(path)
            ]
            for walks in (stiff, normal)
        ]
        return f"{auc(*scores):.3f} ({len(scores[0])} stiff, {len(scores[1])} normal)"

    print("AUC of the size of the knees' symmetry index:", area())
    print("  with refused walks as ties:", area(among=dict))
    for sensor in range(1, 7):
        print(f"  sensor {sensor}:", area(lambda path, n=sensor: path.stem.endswith(f"sensor{n}")))
    for person in sorted({path.parent.name for path in normal}):
        print(f"  {person}:", area(lambda path, name=person: path.parent.name == name))
    summarise("GIST, normal", normal)
    summarise("GIST, stiff-legged", stiff)


def plausible():
    summarise("Calgary, runs 1 and 2", analyse("calgary/*/[12].csv"))
    summarise("KGBD, walk 2", analyse("kgbd/*/2.txt"))
    summarise("CAD-60, standing and seated", analyse("cad60/*/*"))


def summarise(title, found):
    walks = list(measured(found).values())
    followed = sum(not each.travels for each in walks)
    print(f"{title}: {len(walks)} of {len(found)} measured, {followed} without travel")
    for cause, count in Counter(e for e in found.values() if isinstance(e, str)).most_common(4):
        print(f"  {count} refused: {cause}")
    if not walks:
        return
    columns = {
        key: [getattr(each, key) for each in walks] for key in ("cadence", "speed", "tilt", "steps")
    }
    for key in walks[0].symmetry:
        columns[key] = [each.sides[side].values[key] for each in walks for side in Side]
        columns[f"{key} index"] = [each.symmetry[key] for each in walks]
    for key, values in columns.items():
        low, median, high = np.nanpercentile(np.array(values, float), [5, 50, 95])
        print(f"  {key:<20}{median:8.2f}   5% to 95%: {low:.2f} to {high:.2f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (simulator, gist, plausible)}
    for name in sys.argv[1:] or parts:
        parts[name]()
