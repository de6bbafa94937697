"""The figures of docs/papers.md, beside the published ones.

    STATURE_DATA=DIR python -m tests.benchmarks.papers [PART]...

The parts are listed in `PARTS`. Without any, all of them run, which takes about twenty
minutes on two cores.
"""

import os
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from stature.evaluation import compare, load_folder, split_by_recording, split_kgbd_160, sweep
from stature.features.measures import BODY_MEASURES
from stature.features.symmetry import exchange_sides
from stature.identifiers import TrainingSet, make_identifier

LAST_REPORTED_PERSON = "Person082"
"""Designs and constants were chosen on the people after this one."""


@cache
def kgbd_160():
    return split_kgbd_160(load_folder(Path(os.environ["STATURE_DATA"], "kgbd")).dataset)


def reported_people():
    dataset = kgbd_160().dataset
    return [each for each in dataset.people if dataset.labels[each] <= LAST_REPORTED_PERSON]


def show(result, more=""):
    low, high = result.rank1_interval
    print(
        f"{result.label:50} rank-1 {result.rank1:.2%} ({100 * low:.1f}-{100 * high:.1f})  "
        f"rank-5 {result.rank5:.1%}  F1 {result.f1:.3f}  true score {result.true_score:.3f}  "
        f"insufficient {result.insufficient}  {more}",
        flush=True,
    )


def on_kgbd_160(methods, **values):
    reported = set(reported_people())
    for result in compare(kgbd_160(), sweep(methods, values)):
        hits = [trial.rank == 1 for trial in result.trials if trial.person in reported]
        folds = " ".join(f"{100 * rate:.1f}" for rate in result.rank1_by_fold)
        show(result, f"001-082 {np.mean(hits):.2%}  folds {folds}")


def table_5():
    on_kgbd_160(["svm", "nu-svm", "knn", "dnn"])
    on_kgbd_160(["mlp"], augmentation=["none", "symmetry"], width=[10, 20, 40])


def table_5_paper_preset():
    on_kgbd_160(["dnn"], preset=["paper"])
    on_kgbd_160(["mlp"], preset=["paper"], augmentation=["none", "symmetry"], width=[10, 20, 40])


def table_6():
    on_kgbd_160(["dnn"], augmentation=["none", *(f"segments-{n}" for n in range(1, 5))])


def leak():
    """The wrong way round, on purpose: exchange first, then hold out a fifth of the rows."""
    rows = [
        (replace(walk.sample, recording=None, features={"measures": {"values": row}}), walk.person)
        for walk in kgbd_160().dataset.walks
        for row in exchange_sides(walk.sample[BODY_MEASURES]["values"])
    ]
    np.random.default_rng(0).shuffle(rows)
    test, train = rows[: len(rows) // 5], rows[len(rows) // 5 :]
    data = TrainingSet([sample for sample, _ in train], np.array([person for _, person in train]))
    model = make_identifier("dnn", {"augmentation": "none", "epochs": 1}).fit(data)
    hits = [model.score(sample).best == person for sample, person in test]
    print(f"dnn, rows split after exchanging: {np.mean(hits):.2%} of {len(hits)} rows")


def fusion():
    methods = sweep(["svm-fcm"], {"fusion": [False, True]})
    print("kgbd-160")
    on_kgbd_160(["svm-fcm"], fusion=[False, True])

    print("gist")
    gist = load_folder(Path(os.environ["STATURE_DATA"], "gist")).dataset
    for result in compare(split_by_recording(gist), methods):
        show(result)

    print("ten galleries of eight, from KGBD persons 001-082")
    dataset, galleries = kgbd_160().dataset, []
    for people in np.reshape(reported_people(), (-1, 8)):
        walks = [walk for walk in dataset.walks if walk.person in people]
        galleries.append(compare(split_by_recording(replace(dataset, walks=walks)), methods))
    for results in zip(*galleries, strict=True):
        trials = [trial for result in results for trial in result.trials]
        scores = [result.true_score for result in results]
        pooled = replace(results[0], people=reported_people(), trials=trials)
        show(pooled, f"galleries' true scores {min(scores):.3f}-{max(scores):.3f}")


PARTS = {part.__name__: part for part in (table_5, table_5_paper_preset, table_6, leak, fusion)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        print(f"\n{name}", flush=True)
        PARTS[name]()
