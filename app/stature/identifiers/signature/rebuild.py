"""Rebuild the shipped population from the Kinect Gait Biometry Dataset.

python -m stature.identifiers.signature.rebuild KGBD_FOLDER
"""

import sys
from pathlib import Path

import numpy as np

from stature.features import Sample
from stature.formats import find_files
from stature.identifiers.protocol import TrainingSet
from stature.identifiers.signature.population import POPULATION_FILE, Population
from stature.identifiers.storage import to_arrays

POPULATION_PEOPLE = [f"Person{number:03}" for number in range(83, 165)]
"""The first 82 people stay unseen, so that they can measure the product fairly."""


def fit_population(kgbd: Path) -> Population:
    files = find_files(kgbd / name for name in POPULATION_PEOPLE)
    samples = [Sample.of(file.read()[0]) for file in files]
    people = [POPULATION_PEOPLE.index(file.person()) for file in files]
    return Population.fit(TrainingSet(samples, np.array(people)))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    population = fit_population(Path(sys.argv[1]))
    np.savez_compressed(POPULATION_FILE, allow_pickle=False, **to_arrays(population))
    print(f"Wrote {POPULATION_FILE} from {len(population.hashes)} recordings")
