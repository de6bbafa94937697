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
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from stature.features import Sample
from stature.features.gait_cycles import GaitCycles
from stature.formats import find_files
from stature.gallery.demo import open_demo
from stature.gallery.matcher import Matcher
from stature.gallery.people import Person
from stature.identifiers import Strictness, TrainingSet, make_identifier, make_verifier
from stature.live.matchers import MatcherSupply
from stature.live.room import Room
from stature.live.session import LiveSession
from stature.sensors import Replay, Simulator
from stature.skeleton import Joint
from stature.skeleton.quality import estimate_height


@cache
def walks_of(folder, first="", last="~"):
    """Each person's distinct walks, by a number of our own."""
    walks = defaultdict(dict)
    for file in find_files([Path(os.environ["STATURE_DATA"], folder)]):
        if first <= file.person() <= last:
            recording = max(file.read(), key=estimate_height)  # one Calgary file has a phantom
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
            Matcher(verifier.ranker, data.skeleton, model, model, Strictness.STANDARD, people),
            held_out,
        )


def play(matcher, recording):
    """Every change of label while a recording is replayed."""
    changes = []
    room = Room(lambda _: matcher, changes.append, lambda _: None)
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


def spliced(first, second):
    """One body that turns into another on the spot, so that no jump gives the swap away."""
    shift = first[Joint.HIP_LEFT][-1] - second[Joint.HIP_LEFT][0]
    times = np.concatenate([first.times, first.seconds + second.times])
    return replace(
        first, times=times, positions=np.concatenate([first.positions, second.positions + shift])
    )


def measure_handovers(title, walks, size, rounds, prior=True):
    delays = []
    for matcher, held_out in galleries(walks, size, rounds, prior):
        strangers = [walk for person, walk in held_out.items() if person not in matcher.people]
        for person, stranger in zip(matcher.people, strangers, strict=False):
            first = held_out[person].clip(0, 8)
            changes = play(matcher, spliced(first, stranger.clip(3, 13)))
            before = [change for change in changes if change.time < first.seconds]
            if before and before[-1].person:
                after = [change.time for change in changes[len(before) :] if not change.person]
                delays.append(after[0] - first.seconds if after else np.inf)
    print(
        f"{title}: of {len(delays)} names handed to a stranger on the spot, half let go within "
        f"{np.median(delays):.1f} s, {np.mean(np.array(delays) <= 4):.0%} within 4 s, "
        f"{np.isfinite(delays).mean():.0%} within 10 s",
        flush=True,
    )


def reported():
    return walks_of("kgbd", "Person001", "Person082")


def visits():
    measure_visits("KGBD 001-082, 20 enrolled", reported(), 20, rounds=10)


def handovers():
    measure_handovers("KGBD 001-082", reported(), 20, rounds=5)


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


PARTS = {part.__name__: part for part in (visits, handovers, memory, decision, development)}

if __name__ == "__main__":
    for name in sys.argv[1:] or list(PARTS)[:-1]:
        PARTS[name]()
