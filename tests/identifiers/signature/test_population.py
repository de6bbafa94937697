import numpy as np
from stature.identifiers.signature.population import POPULATION_FILE, Population, shipped_population

from stature.features import Sample
from stature.identifiers import TrainingSet
from stature.identifiers.signature.rebuild import fit_population
from stature.skeleton import KINECT_V1, OPENNI
from tests.simulated import training_set


def test_the_shipped_file_is_small():
    assert POPULATION_FILE.stat().st_size < 1_000_000


def test_narrowing_picks_the_features_that_fewer_joints_would_give():
    full = training_set(range(1, 4), layout=KINECT_V1)
    skeleton = KINECT_V1.skeleton(OPENNI.joints)
    fewer = TrainingSet([Sample.of(each.recording, skeleton) for each in full.samples], full.labels)
    narrowed = Population.fit(full).adapted_to(skeleton)
    assert np.allclose(narrowed.mean, Population.fit(fewer).mean, atol=1e-3)


def test_the_shipped_file_is_what_the_code_builds(real_data):
    rebuilt, shipped = fit_population(real_data / "kgbd"), shipped_population()
    assert np.array_equal(rebuilt.hashes, shipped.hashes)
    assert np.allclose(rebuilt.mean, shipped.mean, atol=1e-5)
    for name in ("between_walks", "between_people"):
        ours, theirs = getattr(rebuilt, name), getattr(shipped, name)
        assert np.allclose(ours.T @ ours, theirs.T @ theirs, atol=1e-7)
