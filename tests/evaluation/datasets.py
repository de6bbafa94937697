"""Datasets of simulated people, whose numbers serve as their ids."""

from stature.evaluation import Dataset, Walk
from stature.features import Sample
from tests.simulated import walk


def dataset_of(entries, **options):
    """From triples of the label, the walker and the take. Each key is the triple's place."""
    walks = [
        Walk(key, label, Sample.of(walk(person, take, **options)))
        for key, (label, person, take) in enumerate(entries)
    ]
    return Dataset(walks, {each.person: f"Simulated {each.person:02}" for each in walks})


def simulated_dataset(people=(1, 2, 3), takes=(1, 2, 3), **options):
    return dataset_of([(person, person, take) for person in people for take in takes], **options)
