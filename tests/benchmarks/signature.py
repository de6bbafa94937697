"""The figures of docs/signature.md, each beside its target.

    STATURE_DATA=DIR python -m tests.benchmarks.signature [PART]...

The parts are listed in `PARTS`. Without any, all of them run, which takes about six minutes.
"""

import os
import sys
import time
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from stature.evaluation import load_folder, split_by_recording, split_kgbd_160, training_set
from stature.evaluation.leakage import made_fair
from stature.evaluation.open_set import attempt
from stature.evaluation.open_set_results import Tally
from stature.features import Sample
from stature.features.signature import SIGNATURE
from stature.identifiers import Strictness, TrainingSet
from stature.identifiers.signature import Signature
from stature.identifiers.signature.rebuild import POPULATION_PEOPLE
from stature.identifiers.signature.review import find_look_alikes, find_misfits
from stature.skeleton import OPENNI
from stature.skeleton.simulation import Walker
from tests.variations import scaled, tilted


@cache
def dataset(name):
    return load_folder(Path(os.environ["STATURE_DATA"], name)).dataset


@cache
def kgbd_160():
    return split_kgbd_160(dataset("kgbd"))


def is_unseen(walk):
    """Whether a KGBD walk is of someone who took no part in the design or in the prior."""
    return dataset("kgbd").labels[walk.person] not in POPULATION_PEOPLE


@cache
def unseen_kgbd():
    return [walk for walk in kgbd_160().dataset.walks if is_unseen(walk)]


def altered(walks, change):
    return [replace(walk, sample=Sample.of(change(walk.sample.recording))) for walk in walks]


def whole(walk):
    return [walk.sample]


@cache
def changed(change):
    return cache(lambda walk: [Sample.of(change(walk.sample.recording)).reduced_to([SIGNATURE])])


@cache
def clips(seconds):
    def cut(walk):
        recording = walk.sample.recording
        starts = seconds * np.arange(int(recording.seconds / seconds + 1e-6))
        parts = (recording.clip(start, start + seconds) for start in starts)
        return [Sample.of(part).reduced_to([SIGNATURE]) for part in parts]

    return cache(cut)


def turns(walks):
    """Each walk's place among its person's walks."""
    return {
        walk: turn
        for person in {walk.person for walk in walks}
        for turn, walk in enumerate(each for each in walks if each.person == person)
    }


def against(figure, target):
    if target is None:
        return ""
    must, aim = target
    verdict = "aim met" if figure >= aim / 100 else "met" if figure >= must / 100 else "MISSED"
    return f"must {must}, aim {aim}: {verdict}"


def rank(title, name, folds, target=None, probes=whole):
    """Print rank-1 over pairs of training and test walks."""
    identifier, hits = made_fair(Signature(), dataset(name)), []
    for train, test in folds:
        model = identifier.fit(training_set(train))
        hits += [(w, model.score(probe).best == w.person) for w in test for probe in probes(w)]
    rate = np.mean([hit for _, hit in hits])
    unseen = [hit for walk, hit in hits if name == "kgbd" and is_unseen(walk)]
    beside = f"001-082: {np.mean(unseen):7.2%}" if unseen else "development data"
    print(f"{title:48}{rate:8.2%} of {len(hits):6}  {beside}  {against(rate, target)}", flush=True)


def pairs(split):
    return [(fold.train, fold.test) for fold in split.folds]


def enrol_only(walks, chosen):
    return [w for w in walks if chosen(w)], [w for w in walks if not chosen(w)]


def ranking():
    folds, walks = pairs(kgbd_160()), kgbd_160().dataset.walks
    rank("kgbd-160, no prior, whole walks", "kgbd", folds, (98.5, 99.7))
    rank("  probes tilted by 10 degrees", "kgbd", folds, None, changed(lambda r: tilted(r, 10)))
    rank("  every 3 s clip", "kgbd", folds, (92, 97), clips(3))
    rank("  every 1 s clip", "kgbd", folds, (85, 93), clips(1))
    turn = turns(walks)
    rank("  the third walk enrolled", "kgbd", [enrol_only(walks, lambda w: turn[w] == 2)], (94, 98))
    for name, target in {"gist": (99, 100), "calgary": (93, 98)}.items():
        rank(name, name, pairs(split_by_recording(dataset(name))), target)
    by_sensor = [
        enrol_only(dataset("gist").walks, lambda w, end=f"sensor{sensor}": w.key.stem.endswith(end))
        for sensor in range(1, 7)
    ]
    rank("gist, one sensor enrolled, five tested", "gist", by_sensor, (70, 90))


def name_people(
    title,
    walks,
    size,
    target=None,
    *,
    one_walk=False,
    galleries=30,
    probes=whole,
    strictness=Strictness.STANDARD,
):
    """Print the rates over random galleries, with everyone else as strangers.

    Gallery k holds out each person's k-th walk, or with `one_walk` enrols only that.
    """
    rng, turn = np.random.default_rng(size), turns(walks)
    people = sorted({walk.person for walk in walks})
    usual = int(np.median(np.bincount([walk.person for walk in walks])[people]))
    cycle = usual if one_walk else min(usual, 6)
    attempts = []
    for gallery in range(galleries):
        chosen = {walk for walk in walks if (turn[walk] % cycle == gallery % cycle) == one_walk}
        members = rng.choice(sorted({walk.person for walk in chosen}), size, replace=False)
        train = [walk for walk in walks if walk in chosen and walk.person in members]
        model = Signature().fit(training_set(train))
        attempts += [
            attempt(probe, walk.person, model, model, strictness)
            for walk in walks
            if walk not in train
            for probe in probes(walk)
        ]
    tally = Tally(attempts)
    over = tally.strangers_accepted > 2 / strictness.one_in
    print(
        f"{title:48}right {tally.right_names:6.1%} of {len(tally.members):5}  "
        f"wrong {tally.wrong_names:5.2%}  strangers {tally.strangers_accepted:6.2%} "
        f"of {len(tally.strangers):6}{' OVER' * over}  {against(tally.right_names, target)}",
        flush=True,
    )


def strangers():
    kgbd, gist, calgary = unseen_kgbd(), dataset("gist").walks, dataset("calgary").walks
    for size, galleries in {5: 60, 20: 30, 40: 30}.items():
        name_people(f"KGBD 001-082, {size} enrolled", kgbd, size, (85, 95), galleries=galleries)
    for size in (1, 2):
        name_people(f"KGBD 001-082, {size} enrolled", kgbd, size, (70, 90), galleries=100)
    name_people("KGBD 001-082, 40 with one walk", kgbd, 40, (70, 90), one_walk=True)
    name_people("KGBD 001-082, 20, 3 s clips", kgbd, 20, (55, 85), galleries=15, probes=clips(3))
    name_people("gist (development), 5 enrolled", gist, 5, (90, 98), galleries=60)
    name_people(
        "gist (development), 5 with one walk", gist, 5, (60, 90), one_walk=True, galleries=180
    )
    name_people("gist (development), 1 enrolled", gist, 1, (40, 80), galleries=60)
    for size in (5, 15):
        name_people(
            f"calgary (development), {size} enrolled", calgary, size, (50, 80), galleries=120
        )


def conditions():
    """Other strictness levels, bodies, joints and frame rates, on KGBD 001-082."""
    kgbd = unseen_kgbd()
    for level in (Strictness.LENIENT, Strictness.STRICT):
        name_people(f"20 enrolled, 1 in {level.one_in}", kgbd, 20, strictness=level)
    name_people("20 enrolled, 1 s clips", kgbd, 20, galleries=5, probes=clips(1))
    name_people("1 enrolled with one walk", kgbd, 1, one_walk=True, galleries=50)
    name_people("5 enrolled with one walk", kgbd, 5, one_walk=True)
    name_people("5 enrolled, everyone at 70% size", altered(kgbd, lambda r: scaled(r, 0.7)), 5)
    name_people("5 enrolled, 15 joints", altered(kgbd, lambda r: r.with_joints(OPENNI.joints)), 5)
    slow = changed(lambda recording: recording.take(slice(None, None, 15)))
    name_people("5 enrolled, probes at 2 Hz", kgbd, 5, probes=slow)
    calgary = dataset("calgary").walks
    name_people("calgary (development), 1 enrolled", calgary, 1, galleries=120)
    name_people("calgary (development), 5 with one walk", calgary, 5, one_walk=True, galleries=120)
    name_people("cad60 (development), 2 enrolled", dataset("cad60").walks, 2, galleries=24)


def doubts():
    """Enrolment's warnings, with 20 of KGBD 001-082 enrolled with two walks each."""
    walks, rng = unseen_kgbd(), np.random.default_rng(0)
    turn, people = turns(walks), sorted({walk.person for walk in walks})
    raised = defaultdict(list)
    for _ in range(10):
        members = rng.choice(people, 20, replace=False)
        train, later = enrol_only(walks, lambda w, ids=members: w.person in ids and turn[w] < 2)
        model = Signature().fit(training_set(train))
        for walk in later:
            who = "an enrolled person" if walk.person in members else "a new person"
            names = {"own": walk.person, "another's": rng.choice(members[members != walk.person])}
            for which, name in names.items():
                raised[f"{who}, under {which} name"].append(bool(model.doubt(walk.sample, name)))
    for case, warnings in sorted(raised.items()):
        print(f"{case:48}{np.mean(warnings):6.1%} of {len(warnings)} raise a doubt")


def review():
    kgbd = dataset("kgbd")
    data = training_set(kgbd.walks)
    misfits = find_misfits(data)
    print(f"{len(misfits)} of KGBD's {len(kgbd.walks)} walks raise a doubt (with the prior)")
    for misfit in misfits[:10]:
        path, nearest = kgbd.walks[misfit.sample].key, kgbd.labels[misfit.nearest]
        print(f"  {path.parent.name}/{path.name}: {misfit.doubt.reason}; nearest is {nearest}")
    for pair in find_look_alikes(Signature().fit(data)):
        print(
            f"  alike: {kgbd.labels[pair.first]} and {kgbd.labels[pair.second]}, {pair.score:.1f}"
        )


def milliseconds(work, repeats):
    """The median processor time, which other programs disturb less than the clock."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return f"{1000 * np.median(times):8.2f} ms"


def speed():
    walks = dataset("kgbd").walks
    data, recording = training_set(walks), walks[0].sample.recording
    model = Signature().fit(data)
    stored = sum(array.nbytes for array in walks[0].sample[SIGNATURE].values())

    def decide(recording):
        probe = Sample.of(recording)
        return lambda: attempt(replace(probe, features={}), 0, model, model, Strictness.STANDARD)

    print("a walk's signature    ", milliseconds(lambda: SIGNATURE.compute(recording), 200), stored)
    print("a decision on 3 s     ", milliseconds(decide(recording.clip(0, 3)), 200))
    print("a decision on 19 s    ", milliseconds(decide(recording), 200))
    print("refit, 164 people     ", milliseconds(lambda: Signature().fit(data), 5))
    people = np.repeat(np.arange(2000), 5)
    crowd = [
        Sample.of(Walker.numbered(person).walk(take, seconds=6)).reduced_to([SIGNATURE])
        for take, person in enumerate(people.tolist())
    ]
    large = TrainingSet(crowd, people)
    print("refit, 2,000 simulated", milliseconds(lambda: Signature().fit(large), 3))


PARTS = {part.__name__: part for part in (ranking, strangers, conditions, doubts, review, speed)}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        print(f"\n{part}")
        PARTS[part]()
