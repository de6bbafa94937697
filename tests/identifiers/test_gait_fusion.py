from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from stature.errors import InsufficientDataError
from stature.features import Sample
from stature.features.gait import GAIT_FEATURES
from stature.identifiers import METHODS, TrainingSet
from stature.identifiers.svm.fusion import combine, fuzzy_c_means
from stature.skeleton.simulation import Walker
from tests.simulated import training_set, walk

METHOD = METHODS["svm-fcm"]
STANDING = Sample.of(Walker.numbered(1).walk(pace=0))


@pytest.fixture(scope="module")
def data():
    return training_set(range(1, 7))


@pytest.fixture(scope="module")
def model(data):
    return METHOD.fit(data)


def test_the_papers_worked_example():
    """Its Tables 1 and 2, for people A to H, with B and H alone in the third cluster."""
    svm = np.array([0.028, 0.153, 0.111, 0.097, 0.069, 0.084, 0.0, 0.458])
    clusters = np.array([0.3073, 0.3072, 0.3473])[[0, 2, 0, 0, 1, 1, 1, 2]]
    masses, conflict = combine(svm, clusters, noise=0.0382)
    assert 1 - conflict == pytest.approx(0.3699, abs=5e-5)
    assert masses[-1] == pytest.approx(0.477, abs=5e-4)
    assert masses.sum() == pytest.approx(1)


def test_total_conflict_gives_no_answer():
    with pytest.raises(InsufficientDataError, match="contradict"):
        combine(np.array([1.0, 0.0]), np.array([0.0, 1.0]), noise=0.0)


@pytest.mark.parametrize("fuzzifier", [1.1, 2])
def test_fuzzy_c_means_finds_three_groups(fuzzifier):
    rng, true = np.random.default_rng(0), np.array([[-5.0, 0], [0, 5], [5, 0]])
    centres = fuzzy_c_means(
        true.repeat(50, axis=0) + rng.normal(0, 0.5, (150, 2)), 3, fuzzifier, rng
    )
    assert centres[np.argsort(centres[:, 0])] == pytest.approx(true, abs=0.2)


def test_without_fusion_scores_are_scikit_learns_shares_of_the_votes(data):
    walks = [sample[GAIT_FEATURES]["values"] for sample in data.samples]
    alone, stranger = replace(METHOD, fusion=False).fit(data), Sample.of(walk(9, seconds=12))
    machine = SVC(C=METHOD.c, gamma=METHOD.gamma, break_ties=True)
    machine.fit(alone.scaler(np.concatenate(walks)), data.classes.repeat(list(map(len, walks))))
    votes = machine.predict(alone.scaler(stranger[GAIT_FEATURES]["values"]))
    assert len(set(votes)) > 1
    shares = np.bincount(votes, minlength=6) / len(votes)
    assert alone.score(stranger).values == pytest.approx(shares, abs=1e-6)


def test_the_evidence_accounts_for_the_scores(model):
    scores = model.score(Sample.of(walk(9, seconds=12)))
    evidence = scores.evidence
    agreed = evidence["SVM mass"] * (evidence["cluster mass"] + evidence["noise mass"])
    assert evidence["conflict"] == pytest.approx(1 - agreed.sum())
    assert scores.values == pytest.approx(agreed / agreed.sum(), abs=1e-6)


def test_steps_of_an_unusual_height_are_noise(model):
    evidence = model.score(Sample.of(Walker.numbered(9, height=1.2).walk())).evidence
    steps = evidence["half cycles"]
    assert evidence["noise mass"] == (model.noisy_steps + steps) / (model.steps + steps)


def test_a_recording_with_no_steps_is_insufficient(model):
    with pytest.raises(InsufficientDataError, match="no whole step"):
        model.score(STANDING)


def test_someone_enrolled_standing_scores_zero(data):
    model = METHOD.fit(TrainingSet([STANDING, *data.samples], np.r_[0, data.labels]))
    scores = model.score(Sample.of(walk(3, take=9)))
    assert (scores.best, scores.people[0], scores.values[0]) == (3, 0, 0)


def test_a_gallery_without_two_walkers_says_why(data):
    with pytest.raises(InsufficientDataError, match="steps were found for 1"):
        METHOD.fit(TrainingSet([STANDING, data.samples[0]], np.array([1, 2])))
