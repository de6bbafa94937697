"""The figures of docs/live.md.

    STATURE_DATA=DIR python -m tests.benchmarks.live [PART]...

The parts are listed in `PARTS`, and all but `development` run by default. `development` repeats
`visits` and `handovers` on the sets on which the live rules were chosen.
"""

import os
import sys
import time
from collections import defaultdict
from dataclasses import replace
from functools import cache, reduce
from itertools import pairwise
from pathlib import Path

import numpy as np

from stature.features import Sample
from stature.features.gait_cycles import GaitCycles
from stature.formats import find_files
from stature.gallery.identifying.matcher import CohortModels, Matcher
from stature.gallery.records.person import Person, id_of
from stature.gallery.upkeep.demo import open_demo
from stature.identifiers import Strictness, TrainingSet, make_identifier, make_verifier
from stature.live.matchers import MatcherSupply
from stature.live.room import Room
from stature.live.session import LiveSession
from stature.sensors import Replay, Simulator
from stature.tracking import follow_bodies
from tests.benchmarks import protocols
from tests.damage import followed_by, sitting_down

SEAMS = {"no break": {}, "a dropout of 0.2 s": {"gap": 0.2}, "a leap of 0.8 m": {"leap": 0.8}}


@cache
def walks_of(folder, first="", last="~"):
    """Each person's distinct walks, by a number of our own."""
    walks = defaultdict(dict)
    for file in find_files([Path(os.environ["STATURE_DATA"], folder)]):
        if first <= file.person() <= last:
            recording = max((body.recording for body in follow_bodies(file.read())), key=len)
            recording = replace(recording, start=0.0)
            walks[file.person()][recording.content_hash] = recording
    return {number: list(each.values()) for number, each in enumerate(walks.values(), 1)}


def galleries(walks, size, rounds, prior):
    """Random galleries. Each round holds out another walk of everyone, enrolled or not."""
    verifier = make_verifier({"prior": prior})
    seen = frozenset(walk.content_hash for each in walks.values() for walk in each)
    for turn in range(rounds):
        enrolled = sorted(
            np.random.default_rng(turn).choice(list(walks), size, replace=False).tolist()
        )
        held_out = {person: each[turn % len(each)] for person, each in walks.items()}
        pairs = [
            (person, walk)
            for person in enrolled
            for walk in [w for w in walks[person] if w is not held_out[person]][:4]
        ]
        data = TrainingSet(
            [Sample.of(walk) for _, walk in pairs], np.array([person for person, _ in pairs])
        )
        model, people = (
            verifier.fit(replace(data, held_out=seen)),
            {person: Person(person, str(person)) for person in enrolled},
        )
        yield (
            Matcher(
                verifier.ranker,
                [CohortModels(data.skeleton, model, model, set(people))],
                Strictness.STANDARD,
                people,
            ),
            held_out,
        )


def play(matcher, recording, ended=lambda _: None):
    """Every change of label while a recording is replayed."""
    changes = []
    room = Room(lambda _: matcher, changes.append, ended)
    for frame in Replay([recording], paced=False).frames():
        room.observe(frame)
    room.clear()
    return changes


def first_step(recording):
    cycles = GaitCycles.of(recording)
    return cycles.times[cycles.half_cycles[0, 0]] if len(cycles) else 0.0


def measure_visits(title, walks, size, rounds, prior=True):
    waits, from_start, wrong, flickered, accepted = [], [], [], [], []
    for matcher, held_out in galleries(walks, size, rounds, prior):
        for person, walk in held_out.items():
            changes = play(matcher, walk)
            named = [change for change in changes if change.person]
            if person not in matcher.people:
                accepted.append(bool(named))
                continue
            right = [change.time for change in named if change.person.id == person]
            from_start.append(right[0] if right else np.inf)
            waits.append(max(from_start[-1] - first_step(walk), 0))
            wrong.append(len(right) < len(named))
            flickered.append(any(before.person for before, _ in pairwise(changes)))
    print(
        f"{title}: {len(waits)} enrolled visits, {len(accepted)} by strangers\n"
        f"  right name {np.isfinite(waits).mean():.1%}, wrong name ever {np.mean(wrong):.1%}, "
        f"name let go {np.mean(flickered):.1%}, strangers ever named {np.mean(accepted):.2%}\n"
        f"  median wait {np.median(waits):.2f} s from the first step, "
        f"{np.median(from_start):.2f} s from the first frame",
        flush=True,
    )


def label_at(changes, time):
    """The name on the one body in view."""
    return next((each.person for each in reversed(changes) if each.time < time), None)


def measure_handovers(title, walks, size, rounds, prior=True, **seam):
    """A stranger takes over a track at a random moment. With no `seam`, there is no break."""
    rng, delays, appeared, stored = np.random.default_rng(0), [], [], []
    for matcher, held_out in galleries(walks, size, rounds, prior):
        strangers = [walk for person, walk in held_out.items() if person not in matcher.people]
        for person, stranger in zip(matcher.people, strangers, strict=False):
            first, visits = held_out[person].clip(0, rng.uniform(2, 10)), []
            changes = play(matcher, followed_by(first, stranger.clip(3, 13), **seam), visits.append)
            handover = first.seconds + seam.get("gap", 0)
            after = [change for change in changes if change.time >= first.end]
            appeared.append(any(change.person and change.person.id == person for change in after))
            clips = [each.clip for each in visits if id_of(each.identification.person) == person]
            stored.append(any(clip.end >= handover - 1e-3 for clip in clips))
            if label_at(changes, first.end):
                gone = [change.time for change in after if not change.person]
                delays.append(max(gone[0] - handover, 0) if gone else np.inf)
    print(
        f"{title}: of {len(delays)} names handed to a stranger, half let go within "
        f"{np.median(delays):.1f} s, {np.mean(np.array(delays) <= 4):.0%} within 4 s, "
        f"{np.isfinite(delays).mean():.0%} within 10 s. Of {len(stored)} handovers, the name first "
        f"appears on the stranger in {np.mean(appeared):.0%}; "
        f"their frames are kept in {np.mean(stored):.0%}",
        flush=True,
    )


def measure_keeping(title, visits):
    """Each visit is a matcher, a person, their walk, and that walk with what they did next."""
    kept = []
    for matcher, person, walk, whole in visits:
        changes = play(matcher, whole)
        if id_of(label_at(changes, walk.seconds)) == person:
            kept.append(all(each.person for each in changes if each.time >= walk.seconds))
    print(f"{title}: {np.mean(kept):.1%} of {len(kept)} keep their name", flush=True)


def motions_after_walking(rounds):
    """Kinder-Gator's people walk on the spot, and then make three other motions."""
    files, rng = defaultdict(dict), np.random.default_rng(0)
    for each in protocols.walks("kindergator"):
        files[each.person][each.key.stem] = each.sample.recording
    usual = {p: [r for name, r in own.items() if "in-place" in name] for p, own in files.items()}
    for matcher, held_out in galleries(usual, 10, rounds, prior=True):
        for person in matcher.people:
            others = [r for name, r in files[person].items() if "in-place" not in name]
            chosen = [others[at] for at in rng.choice(len(others), 3, replace=False)]
            yield matcher, person, held_out[person], reduce(followed_by, chosen, held_out[person])


def keeping():
    measure_keeping("Kinder-Gator, other motions", motions_after_walking(16))
    measure_keeping(
        "KGBD 001-082, then a simulated sitting down",
        (
            (matcher, person, walk, sitting_down(walk))
            for matcher, held_out in galleries(reported(), 20, 5, prior=True)
            for person in matcher.people
            for walk in [held_out[person].clip(0, 9)]
        ),
    )


def reported():
    return walks_of("kgbd", "Person001", "Person082")


def visits():
    measure_visits("KGBD 001-082, 20 enrolled", reported(), 20, rounds=10)


def handovers():
    for title, seam in SEAMS.items():
        measure_handovers(f"KGBD 001-082, {title}", reported(), 20, rounds=5, **seam)


def development():
    # The prior was fitted on these people, so they are tested without it.
    later = walks_of("kgbd", "Person083")
    measure_visits("KGBD 083-164, 20 enrolled, no prior", later, 20, rounds=5, prior=False)
    measure_handovers("KGBD 083-164, no prior", later, 20, rounds=3, prior=False)
    measure_visits("GIST, 5 enrolled", walks_of("gist"), 5, rounds=36)
    measure_visits("Calgary, 5 enrolled", walks_of("calgary"), 5, rounds=18)


def decision():
    """One look at one body with a full buffer, beside one call of Keras's `predict`."""
    from stature.identifiers.networks.training import build_network

    matcher, held_out = next(galleries(reported(), 20, 1, prior=True))
    stranger = max(
        (walk for person, walk in held_out.items() if person not in matcher.people), key=len
    )
    network = build_network(make_identifier("dnn").architecture, 25, 160, momentum=0.99)
    room, looks, predictions = Room(lambda _: matcher, lambda _: None, lambda _: None), [], []
    for frame in Replay([stranger], paced=False).frames():
        due = [visit.next_look for visit in room.visits]
        start = time.perf_counter()
        room.observe(frame)
        if due and due != [visit.next_look for visit in room.visits]:
            looks.append(time.perf_counter() - start)
    for _ in looks:
        start = time.perf_counter()
        network.predict(np.zeros((1, 25)), verbose=0)
        predictions.append(time.perf_counter() - start)
    ours, theirs = 1000 * np.median(looks[-20:]), 1000 * np.median(predictions)
    print(f"a decision {ours:.2f} ms, Model.predict {theirs:.1f} ms: 1/{theirs / ours:.0f}")


def memory():
    """An hour of simulated visits through the whole session, logging included."""

    def resident_megabytes():
        return (
            int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6
        )

    marks = [10, 30, 60]

    def note(change):
        if marks and change.time >= 60 * marks[0]:
            print(f"after {marks.pop(0)} minutes of frames: {resident_megabytes():.0f} MB")
        if not marks:
            session.stop()

    with open_demo() as demo:
        matchers = MatcherSupply(demo.gallery, patient=True)
        session = LiveSession(demo.gallery, Simulator(paced=False), matchers, note)
        session.run()


PARTS = {
    part.__name__: part for part in (visits, handovers, keeping, memory, decision, development)
}

if __name__ == "__main__":
    for name in sys.argv[1:] or list(PARTS)[:-1]:
        PARTS[name]()
