"""Generated people and walks, shared between tests."""

from functools import cache

import numpy as np

from stature.features import Sample
from stature.formats import write_csv
from stature.gallery.enrolling.enroller import Enroller
from stature.gallery.records.person import Enrollee
from stature.identifiers import TrainingSet
from stature.skeleton import KINECT_V2
from stature.skeleton.simulation import Walker

AWKWARD_NAMES = ["=1+1", "<b>x</b>", "../x", "O'Neil", "李 & عل"]


@cache
def walk(person, take=1, seconds=5.0, layout=KINECT_V2):
    return Walker.numbered(person).walk(take, seconds=seconds, layout=layout)


def training_set(people, takes=(1, 2, 3), **options):
    """The walkers' numbers serve as person ids."""
    pairs = [(person, take) for person in people for take in takes]
    samples = [Sample.of(walk(person, take, **options)) for person, take in pairs]
    return TrainingSet(samples, np.array([person for person, _ in pairs]))


def enrol(gallery, person, takes=(1, 2, 3), name=None, **options):
    """Enrol a simulated person, and return them as the gallery knows them."""
    enroller, enrollee = Enroller(gallery), Enrollee(name or Walker.numbered(person).name)
    for take in takes:
        source = f"walks/{enrollee.name}/{take}.csv"
        outcome = enroller.enrol(walk(person, take, **options), enrollee, source)
    return outcome.person


def walk_file(folder, person, take=1, **options):
    path = folder / Walker.numbered(person).name / f"walk{take}.csv"
    write_csv(walk(person, take, **options), path)
    return path
