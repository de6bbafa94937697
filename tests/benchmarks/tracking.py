"""The figures of docs/tracking.md: real walks, with simulated damage at random places.

    STATURE_DATA=DIR python -m tests.benchmarks.tracking [PART]... [--development]

The walks are those of KGBD 001-082, or with `--development`, of 083-164 without the prior.
"""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np

from stature.errors import StatureError
from stature.identifiers.audit import find_look_alikes
from stature.skeleton import Side
from stature.skeleton.quality import enrolment_obstacle
from stature.tracking import choose_walker, follow_bodies
from tests import damage
from tests.benchmarks import protocols
from tests.benchmarks.live import galleries, walks_of

DEVELOPMENT = "--development" in sys.argv


def kgbd():
    return walks_of("kgbd", *(["Person083"] if DEVELOPMENT else ["Person001", "Person082"]))


def random_pairs(walks, count, rng):
    for _ in range(count):
        people = rng.choice(list(walks), 2, replace=False)
        yield [walks[person][rng.integers(len(walks[person]))] for person in people]


def damaged_probes(walk, rng):
    halfway = np.arange(len(walk)) >= damage.somewhere(walk, rng)
    third = damage.every(1, walk, rng) % 3 == 1
    one_arm = [joint for joint in damage.ARMS if joint.side is list(Side)[rng.integers(2)]]
    return {
        "clean": walk,
        "sides swap once": damage.sides_swapped(walk, halfway),
        "sides swap every few seconds": damage.sides_swapped(
            walk, damage.every(3, walk, rng) % 2 == 1
        ),
        "a third of the frames deleted": walk.take(~third),
        "  both arms guessed in them": damage.guessed(walk, third, damage.ARMS, rng),
        "  parts of either arm guessed in them": damage.guessed(walk, third, one_arm, rng),
        "the end deleted": walk.take(~halfway),
        "  legs guessed there": damage.guessed(walk, halfway, damage.LEGS, rng),
    }


def naming():
    """Damaged probes against galleries of 20."""
    rng, right, accepted = np.random.default_rng(0), defaultdict(list), defaultdict(list)
    for matcher, held_out in galleries(kgbd(), 20, 10, prior=not DEVELOPMENT):
        for person, walk in held_out.items():
            for title, probe in damaged_probes(walk, rng).items():
                named = matcher.identify(probe).person
                if person in matcher.people:
                    right[title].append(named is not None and named.id == person)
                else:
                    accepted[title].append(named is not None)
    for title, hits in right.items():
        print(f"{title:40}right {np.mean(hits):6.1%}  strangers {np.mean(accepted[title]):.2%}")


def enrolled_from(tracks):
    """What `enroll` would store; None if it would refuse or ask."""
    try:
        recording = choose_walker(follow_bodies(tracks)).recording
    except StatureError:
        return None
    return None if enrolment_obstacle(recording) else recording


def share(title, outcomes):
    print(f"{title:72}{np.mean(outcomes):6.1%} of {len(outcomes)}", flush=True)


def following():
    """What is enrolled from files with two people, ghosts or many ids."""
    for name, walks in {"KGBD": kgbd(), "Calgary": walks_of("calgary")}.items():
        rng, seen = np.random.default_rng(0), defaultdict(list)
        for first, second in random_pairs(walks, 200, rng):
            head = first.take(slice(damage.somewhere(first, rng)))
            tail = second.take(slice(damage.somewhere(second, rng), None))
            for title, seam in {
                "leaps to another person": {"leap": rng.uniform(0.6, 2)},
                "passes to another person on the spot, after a dropout": {
                    "gap": rng.uniform(0.3, 1)
                },
            }.items():
                stored = enrolled_from([damage.followed_by(head, tail, **seam)])
                is_stored = stored is not None
                is_mixed = is_stored and len(stored) > max(len(head), len(tail)) + 15
                seen[f"{title}: enrolled as one"].append(is_mixed)
                seen[f"{title}: the second enrolled"].append(
                    is_stored and stored.start >= head.seconds
                )

            tracks = damage.swapping_ids(first, second, rng)
            own = {frame.tobytes() for frame in first.positions}
            purity = (
                np.mean([frame.tobytes() in own for frame in body.recording.positions])
                for body in follow_bodies(tracks)
            )
            seen["two ids keep swapping: each body is one person"].append(
                all(each < 0.02 or each > 0.98 for each in purity)
            )
            ghost = damage.beside(damage.frozen(second, rng, rng.uniform(0, 0.02)), 3)
            seen["a frozen body: refused"].append(enrolled_from([ghost]) is None)
            stored = enrolled_from([ghost, first])
            seen["beside one: the walker is enrolled"].append(
                stored is not None and stored.body_id != "2"
            )
            hidden = damage.guessed(first, slice(None), damage.LEGS, rng)
            seen["legs guessed throughout: refused"].append(enrolled_from([hidden]) is None)
            for lost, pause in ((0, 0), (0, 1), (0.5, 0)):
                tracks = damage.under_new_ids(first, rng, lost, pause)
                stored = enrolled_from(tracks)
                seen[f"new ids, {lost} s lost and a pause of {pause} s: enrolled whole"].append(
                    stored is not None and len(stored) >= 0.9 * sum(map(len, tracks))
                )
        for title, outcomes in seen.items():
            share(f"{name}, {title}", outcomes)


def clean():
    """Undamaged files, which have faults of their own."""
    for name in ("kgbd", "gist", "gist-gaits", "calgary", "kindergator"):
        loaded = protocols.folder(name)
        print(f"{name}: {len(loaded.dataset.walks)} taken, {len(loaded.notes)} in part")
        for error in loaded.errors:
            print(f"  {error}")


def look_alikes():
    """A fifth of the names are second ones, with one or two of a person's walks."""
    kgbd = [w for w in protocols.walks("kgbd") if protocols.is_unseen(w) != DEVELOPMENT]
    for name, walks, size in (
        ("KGBD", kgbd, 20),
        ("KGBD", kgbd, 60),
        ("Calgary", protocols.walks("calgary"), 16),
        ("GIST", protocols.walks("gist")[::4], 8),
    ):
        rng, turn, found, false = np.random.default_rng(0), protocols.turns(walks), [], []
        for _ in range(20):
            people = rng.choice(protocols.people_of(walks), size, replace=False).tolist()
            twice = {person: rng.choice(5, rng.integers(1, 3)) for person in people[: size // 4]}
            enrolled = [
                replace(walk, person=walk.person + 500 * (turn[walk] in twice.get(walk.person, ())))
                for walk in walks
                if walk.person in people
            ]
            model = protocols.Round(enrolled, enrolled).fit()
            pairs = {(pair.first, pair.second) for pair in find_look_alikes(model)}
            true = {(person, person + 500) for person in twice if person + 500 in model.people}
            found += [pair in pairs for pair in true]
            false.append(len(pairs - true))
        print(
            f"{name}, {size} people: {np.mean(found):.1%} of {len(found)} found; "
            f"{np.mean(false):.2f} false pairs a gallery"
        )


PARTS = {part.__name__: part for part in (naming, following, clean, look_alikes)}

if __name__ == "__main__":
    for name in [each for each in sys.argv[1:] if each in PARTS] or PARTS:
        PARTS[name]()
