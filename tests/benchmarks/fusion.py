"""The figures of docs/faces.md.

    STATURE_DATA=DIR python -m tests.benchmarks.fusion [PART]...

The parts are listed in `PARTS`; without any, all of them run. None of the sets has both faces and
skeletons, so wherever both appear, ORL's faces are paired with other people's bodies.
"""

import os
import sys
import time
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, combinations
from pathlib import Path

import cv2
import numpy as np
from sklearn.datasets import load_sample_images

from stature.errors import InsufficientDataError, StatureError
from stature.features import Sample
from stature.features.face_descriptors import PROBE_FACES, describe_face
from stature.features.face_detection import only_face
from stature.formats import RecordingFile, read_recordings
from stature.formats.pictures import read_picture
from stature.identifiers import (
    VERIFIER,
    Decision,
    Evidence,
    TrainingSet,
    VerifierModel,
    make_identifier,
    rank_then_decide,
)
from stature.identifiers.fusion.face_check import log_distances_between_people
from stature.identifiers.fusion.sparse import FaceDictionary
from stature.skeleton import Face

ENROLLED_IMAGES, TEST_IMAGES = range(1, 6), range(6, 11)
CALIBRATION_PEOPLE, REPORTED_PEOPLE = range(1, 21), range(21, 41)

ROWS = {
    "Face": make_identifier("cwa", {"face_weight": 1}),
    "Body": make_identifier("cwa", {"face_weight": 0, "weights": "equal"}),
    "Face and body, equal weights": make_identifier("cwa", {"weights": "equal"}),
    **{name: make_identifier(name) for name in ("cwa", "rcwa-rf", "rcwa-af")},
}


def data(*parts):
    return Path(os.environ["STATURE_DATA"], *parts)


@cache
def photo(person, image):
    return read_picture(RecordingFile(data("orl", f"s{person}", f"{image}.pgm")))


@cache
def backdrops():
    return [cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in load_sample_images().images]


def zoomed(picture, zoom):
    return cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)


def as_it_is(picture, rng):
    return picture


def in_a_scene(picture, rng):
    """Anywhere in a 640 × 427 photograph, at 0.6 to 1.6 times its size."""
    scene, face = backdrops()[rng.integers(2)].copy(), zoomed(picture, rng.uniform(0.6, 1.6))
    top, left = rng.integers(np.subtract(scene.shape, face.shape))
    scene[top : top + face.shape[0], left : left + face.shape[1]] = face
    return scene


def small(picture, rng):
    return zoomed(picture, 0.42)


def blurred(picture, rng):
    return cv2.GaussianBlur(picture, (0, 0), 2.5)


def lit_from_one_side(picture, rng):
    return picture * np.linspace(0.2, 1.3, picture.shape[1])


def dim_and_noisy(picture, rng):
    return rng.normal(0.4 * zoomed(picture, 0.6), 5)


CONDITIONS = (as_it_is, small, blurred, lit_from_one_side, dim_and_noisy)


@cache
def faces(person, image, condition=as_it_is):
    """What the detector makes of one picture: one face, or none."""
    picture = condition(photo(person, image), np.random.default_rng([person, image]))
    try:
        return (Face(only_face(picture.clip(0, 255).astype(np.uint8))),)
    except StatureError:
        return ()


def enrolled_crops(person, condition=as_it_is):
    return [face.crop for image in ENROLLED_IMAGES for face in faces(person, image, condition)]


def calibration():
    """The log distance between different people's faces, on which the face's check rests."""
    for condition in CONDITIONS:
        crops = {each - 1: enrolled_crops(each, condition) for each in CALIBRATION_PEOPLE}
        logs = log_distances_between_people(FaceDictionary.fit(crops, len(crops)), crops)
        print(f"{condition.__name__:20} mean {logs.mean():.3f}  spread {logs.std():.3f}")


def orl():
    """Forty people, the first five images enrolled. A face that is not found counts as wrong."""
    dictionary = FaceDictionary.fit({each: enrolled_crops(each + 1) for each in range(40)}, 40)
    tests = [(person, image) for person in range(1, 41) for image in TEST_IMAGES]
    for condition in (as_it_is, in_a_scene):
        start = time.process_time()
        found = [(who, face) for who, image in tests for face in faces(who, image, condition)]
        detected = time.process_time()
        right = sum(
            dictionary.probabilities(describe_face(face.crop)).argmax() + 1 == person
            for person, face in found
        )
        print(
            f"{condition.__name__:12} found {len(found)}, right {right} of {len(tests)}; "
            f"detection {1000 * (detected - start) / len(tests):.1f} ms a picture, "
            f"classification {1000 * (time.process_time() - detected) / len(found):.1f} ms a face"
        )


@cache
def recordings(folder):
    """Each person's recordings in order of file name, by person number from 1."""
    people = sorted(path for path in data(folder).iterdir() if path.is_dir())
    return {
        number: {path.stem: path for path in sorted(person.iterdir())}
        for number, person in enumerate(people, 1)
    }


@cache
def read(path):
    return read_recordings(path)[0]


def cad60(tested):
    """Five seconds of each standing recording in turn, against the other recordings of a kind."""
    people = recordings("cad60")
    for enrolled in ("standing-drink", "standing-phone"):
        names = [name for name in people[1] if name.startswith(tested) and name != enrolled]
        yield (
            [(person, read(files[enrolled]).clip(0, 5)) for person, files in people.items()],
            [(person, read(files[name])) for person, files in people.items() for name in names],
        )


def walks(folder, people, enrolled):
    """Each person's first walks, against their others."""
    paths = {person: list(recordings(folder)[person].values()) for person in people}
    yield tuple(
        [(person, read(path)) for person in people for path in paths[person][part]]
        for part in (slice(enrolled), slice(enrolled, None))
    )


def seconds_of(recording, length=1):
    clips = (recording.clip(at, at + length) for at in range(0, int(recording.seconds), length))
    return [clip for clip in clips if len(clip)]


def training_set(enrolled, crops=None):
    people, taken = zip(*enrolled, strict=True)
    return TrainingSet([Sample.of(each) for each in taken], np.array(people), crops or {})


def is_right(model, sample, person):
    try:
        return model.score(sample).best == person
    except InsufficientDataError:
        return False


def rates(splits, identifiers, with_faces):
    """The share of one-second clips that rank their person first, and their number.

    With faces, each clip has one test image, and the bodies meet all of ORL's people in turn.
    """
    hits = defaultdict(list)
    for enrolled, tested in splits:
        clips = [(person, clip) for person, whole in tested for clip in seconds_of(whole)]
        people = dict.fromkeys(person for person, _ in enrolled)
        groups = 40 // len(people) if with_faces else 1
        for group in range(groups):
            paired = {person: group * len(people) + rank for rank, person in enumerate(people, 1)}
            crops, probes = {}, clips[group::groups]
            if with_faces:
                crops = {person: enrolled_crops(paired[person]) for person in people}
                probes = [
                    (person, replace(clip, faces=faces(paired[person], TEST_IMAGES[turn % 5])))
                    for turn, (person, clip) in enumerate(probes)
                ]
            training = training_set(enrolled, crops)
            samples = [(Sample.of(clip), person) for person, clip in probes]
            for row, identifier in identifiers.items():
                model = identifier.fit(training)
                hits[row] += [
                    # On its own, the face gets no help from the body where none was found.
                    bool(row != "Face" or sample.recording.faces)
                    and is_right(model, sample, person)
                    for sample, person in samples
                ]
    return {row: np.mean(each) for row, each in hits.items()}, len(hits[row])


def show(columns, identifiers, with_faces=False):
    results = [rates(splits, identifiers, with_faces) for splits in columns.values()]
    print("| |", " | ".join(columns), "| Average |")
    print("| Clips |", " | ".join(f"{count:,}" for _, count in results), "| |")
    for row in identifiers:
        shares = [each[row] for each, _ in results]
        cells = (f"{100 * share:.1f}" for share in (*shares, np.mean(shares)))
        print(f"| {row} |", " | ".join(cells), "|", flush=True)


def columns(kgbd_people):
    return {
        "CAD-60 standing": list(cad60("standing")),
        "CAD-60 seated": list(cad60("seated")),
        "GIST walking": list(walks("gist", range(1, 11), 6)),
        "KGBD walking": list(walks("kgbd", kgbd_people, 4)),
    }


def deviation():
    """The choice of `least_deviation`, on development data."""
    choices = (1, 2, 5, 10, 20, 50)
    identifiers = {
        f"{mm} mm": make_identifier("rcwa-af", {"least_deviation": mm}) for mm in choices
    }
    show(columns(range(83, 123)), identifiers)


def table():
    """Our version of the paper's Table I."""
    reported = columns(range(1, 41))
    print("The body alone")
    show(reported, {row: each for row, each in ROWS.items() if not row.startswith("Face")})
    print("With ORL faces, in an artificial pairing")
    show(reported, ROWS, with_faces=True)


def some_faces():
    """Rank-1 of one-second KGBD clips when only some of the 20 people have faces enrolled."""
    [(enrolled, tested)] = walks("kgbd", REPORTED_PEOPLE, 4)
    probes = [
        (person, Sample.of(replace(clip, faces=faces(person, TEST_IMAGES[turn % 5]))))
        for person, whole in tested
        for turn, clip in enumerate(seconds_of(whole))
    ]
    for count in (0, 1, 2, 10):
        crops = {person: enrolled_crops(person) for person in REPORTED_PEOPLE[:count]}
        model = ROWS["rcwa-af"].fit(training_set(enrolled, crops))
        others = [is_right(model, each, who) for who, each in probes if who in REPORTED_PEOPLE[10:]]
        print(f"{count:2} with faces: {np.mean(others):.1%} for the ten who never have any")


def galleries(size, count=20):
    """Groups of the people who took no part in calibration, with each of them in equally many."""
    rng = np.random.default_rng(size)
    rounds = [rng.permutation(REPORTED_PEOPLE) for _ in range(count * size // len(REPORTED_PEOPLE))]
    return np.reshape(rounds, (count, size)).tolist()


def tally(trials):
    """A table cell from each probe's person (None for a stranger), candidate and verdict."""
    right, accepted = [], []
    for person, candidate, verdict in trials:
        named = verdict.decision is Decision.MATCH
        if person is None:
            accepted.append(named)
        else:
            right.append(named and candidate == person)
    return f"{np.mean(right):.0%} / {sum(accepted)} of {len(accepted):,}"


@dataclass(frozen=True, eq=False)
class Blind(VerifierModel):
    """A verifier to which no body fits anyone."""

    def examine(self, sample, windows=True):
        nothing = np.full(len(self.people), -50.0)
        return None, Evidence(nothing, nothing, "")

    def near_pairs(self):
        yield from ()


def face_alone():
    """Right names, and strangers accepted, by one face alone at standard strictness."""
    body = read(recordings("kgbd")[1]["1"]).clip(0, 1)  # it gets no say
    sizes = (1, 2, 5, 10)
    print("| Enrolled |", " | ".join(map(str, sizes)), "|")
    for condition in CONDITIONS:
        probes = [
            (person, Sample.of(replace(body, faces=found)))
            for person in REPORTED_PEOPLE
            for image in TEST_IMAGES
            if (found := faces(person, image, condition))
        ]
        cells = []
        for size in sizes:
            trials = []
            for people in galleries(size):
                crops = {person: enrolled_crops(person, condition) for person in people}
                model = ROWS["Face"].fit(training_set([(each, body) for each in people], crops))
                for person, sample in probes:
                    face = sample[PROBE_FACES]["descriptors"]
                    closest = model.people[model.check.similarity(model.dictionary, face).argmax()]
                    verdict = rank_then_decide(
                        sample, model, Blind(model.people), claimed=closest
                    ).verdict
                    trials.append((person if person in people else None, closest, verdict))
            cells.append(tally(trials))
        print(f"| {condition.__name__} |", " | ".join(cells), "|", flush=True)


def decide(enrolled, probes):
    """Trials of `rcwa-af` with the body's stranger check: without faces, and with them."""
    crops = {person: enrolled_crops(person) for person, _ in enrolled}
    verifier = VERIFIER.fit(bodies := training_set(enrolled))
    for training in (bodies, replace(bodies, faces=crops)):
        model, trials = ROWS["rcwa-af"].fit(training), []
        for person, sample in probes:
            ruling = rank_then_decide(sample, model, verifier)
            trials.append((person if person in crops else None, ruling.subject, ruling.verdict))
        yield trials


def five_second_probes(tested, most):
    return [
        (person, Sample.of(replace(clip, faces=faces(person, TEST_IMAGES[turn % 5]))))
        for person, whole in tested
        for turn, clip in enumerate(seconds_of(whole, 5)[:most])
    ]


def walking_trials(size):
    [(enrolled, tested)] = walks("kgbd", REPORTED_PEOPLE, 4)
    probes = five_second_probes(tested, 5)
    for people in galleries(size):
        yield decide([each for each in enrolled if each[0] in people], probes)


def seated_trials(size):
    """Enrolled standing and tested seated, with the four bodies given each four faces in turn."""
    enrolled, tested = next(cad60("seated"))
    for offset in (first - 1 for first in REPORTED_PEOPLE[::4]):
        probes = five_second_probes([(offset + person, each) for person, each in tested], 5)
        for chosen in combinations(enrolled, size):
            yield decide([(offset + person, each) for person, each in chosen], probes)


def strangers():
    """Right names, and strangers accepted, by the whole decision at standard strictness."""
    print("| | Without faces | With faces |")
    for trials, sizes in ((walking_trials, (1, 2, 5, 10)), (seated_trials, (1, 3))):
        for size in sizes:
            cells = (tally(chain(*each)) for each in zip(*trials(size), strict=True))
            print(f"| {trials.__name__}, {size} enrolled |", " | ".join(cells), "|", flush=True)


PARTS = {
    part.__name__: part
    for part in (calibration, deviation, orl, table, some_faces, face_alone, strangers)
}

if __name__ == "__main__":
    cv2.setNumThreads(1)
    for name in sys.argv[1:] or PARTS:
        print(f"\n{name}: {PARTS[name].__doc__}")
        PARTS[name]()
