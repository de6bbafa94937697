import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta
from sklearn.metrics import confusion_matrix, f1_score

from stature.evaluation import Result, Trial, Walk
from stature.evaluation.intervals import rate_interval
from stature.identifiers import METHODS, Scores

PEOPLE = np.array([10, 20, 30, 40, 50, 60])


def trial(person, values, key=0, fold=0):
    return Trial.of(Walk(key, person, None), fold, Scores(PEOPLE, np.array(values, float)))


def result(trials):
    return Result(METHODS["knn"], list(PEOPLE), trials, 0.0, 0.0)


@pytest.mark.parametrize("person", PEOPLE)
def test_a_method_that_scores_everyone_alike_is_never_right(person):
    tied = trial(person, [0.5] * 6)
    assert tied.rank == 6
    assert tied.candidate != person


def test_an_insufficient_walk_is_a_miss_at_every_rank():
    trials = [
        trial(10, [0.6, 0.4, 0, 0, 0, 0], key=1),
        trial(20, [0.8, 0.2, 0, 0, 0, 0], key=2),
        trial(20, [0.2, 0, 0.2, 0.2, 0.2, 0.2], key=3, fold=1),
        Trial(4, 30, fold=1),
    ]
    found = pickle.loads(pickle.dumps(result(trials)))
    assert (found.tested, found.folds, found.insufficient) == (4, 2, 1)
    assert found.cmc.tolist() == [0.25, 0.5, 0.5, 0.5, 0.5, 0.75]
    assert (found.rank1, found.rank5, found.rank1_by_fold) == (0.25, 0.5, [0.5, 0])
    assert found.true_score == pytest.approx(0.2)
    assert found.confusion[2].tolist() == [0, 0, 0, 0, 0, 0, 1]
    assert [each.key for each in found.cells[20, 10]] == [2, 3]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1))
def test_f1_and_confusion_agree_with_scikit_learn(pairs):
    found = result([trial(PEOPLE[true], np.arange(6) == named) for true, named in pairs])
    true, named = PEOPLE[np.array(pairs).T]
    assert np.array_equal(found.confusion[:, :-1], confusion_matrix(true, named, labels=PEOPLE))
    assert found.f1 == pytest.approx(f1_score(true, named, labels=np.unique(true), average="macro"))
    assert 0 <= found.rank1_interval[0] <= found.rank1 <= found.rank1_interval[1] <= 1


def test_one_trial_each_gives_the_jeffreys_interval():
    interval = rate_interval(np.arange(50) < 40, np.arange(50))
    assert interval == pytest.approx(beta.ppf([0.025, 0.975], 40.5, 10.5), abs=0.005)


def test_misses_that_belong_to_a_few_people_widen_the_interval():
    people = np.arange(500) // 5
    spread, bunched = np.arange(500) % 5 > 0, people % 5 > 0
    assert np.ptp(rate_interval(bunched, people)) > 2 * np.ptp(rate_interval(spread, people))


def test_the_interval_covers_the_true_rate_when_people_differ():
    rng, people = np.random.default_rng(0), np.arange(100) // 5
    runs = (rng.random(100) < rng.beta(1.6, 0.4, 20)[people] for _ in range(100))
    assert sum(low <= 0.8 <= high for low, high in (rate_interval(r, people) for r in runs)) >= 90
