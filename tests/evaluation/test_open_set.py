from dataclasses import replace

import numpy as np
import pytest

from stature.errors import InsufficientDataError
from stature.evaluation import (
    Dataset,
    OpenSetResult,
    Walk,
    compare,
    evaluate_open_set,
    split_by_recording,
)
from stature.evaluation.open_set_results import OPEN_SET_METRICS, Attempt
from stature.evaluation.study import run_study
from stature.features import Sample
from stature.identifiers import METHODS, Decision, Strictness, Verdict, make_verifier
from stature.identifiers.signature import Signature, method
from stature.identifiers.signature.prior import shipped_prior
from tests.simulated import walk


def split_of(people):
    pairs = [(person, take) for person in range(1, people + 1) for take in (1, 2, 3)]
    walks = [Walk(key, pair[0], Sample.of(walk(*pair))) for key, pair in enumerate(pairs)]
    return split_by_recording(Dataset(walks, {person: str(person) for person, _ in pairs}))


@pytest.mark.parametrize("name", ["signature", "knn"])
def test_every_walk_is_tried_as_a_member_and_as_a_stranger(name):
    result = evaluate_open_set(split_of(8), METHODS[name])
    assert (len(result.members), len(result.strangers), result.gallery_size) == (24, 24, 4)
    assert result.right_names > 0.9
    assert result.strangers_accepted < 0.1
    assert {each.verdict.threshold for each in result.attempts} == {result.threshold}
    assert list(result.by_seconds)[:4] == [0.5, 1, 2, 3]
    assert all(figure.text(result) for figure in OPEN_SET_METRICS)


def test_a_large_split_stops_at_enough_attempts():
    assert len(evaluate_open_set(split_of(8), Signature(), enough=10).attempts) == 16


def test_clips_too_short_to_name_anyone_count_as_misses():
    result = evaluate_open_set(split_of(4), Signature(), seconds=0.2)
    assert (result.right_names, result.strangers_accepted, result.equal_error_rate) == (0, 0, 1)
    assert list(result.by_seconds) == [0.2]


def test_too_few_people_is_explained():
    with pytest.raises(InsufficientDataError, match="at least 4 people"):
        evaluate_open_set(split_of(3), Signature())


def test_the_prior_is_withheld_from_its_own_recordings(monkeypatch):
    split = split_of(6)
    hashes = np.array([split.dataset.walks[0].sample.content_hash.encode()])
    prior = shipped_prior()
    prior = replace(prior, populations=(replace(prior.populations[0], hashes=hashes),), changes=())
    monkeypatch.setattr(method, "shipped_prior", lambda: prior)
    with_prior, without = compare(split, [Signature(), Signature(prior=False)])
    assert with_prior.true_score == without.true_score
    alone = make_verifier({"prior": False})
    expected = evaluate_open_set(split, alone.ranker, verifier=alone).stranger_scores
    assert np.array_equal(evaluate_open_set(split, Signature()).stranger_scores, expected)
    assert "(KGBD)" in run_study("", split, [METHODS["knn"]], Strictness.STANDARD).notes[-1]


def test_the_figures_follow_from_the_attempts():
    def tried(person, candidate, score):
        decision = Decision.MATCH if score >= 3 else Decision.UNKNOWN
        return Attempt(person, person < 10, candidate, Verdict(decision, "", score, 3))

    members = [tried(1, 1, 5), tried(1, 1, 4), tried(2, 2, 2), tried(2, 1, 6)]
    strangers = [tried(11, 1, 3), tried(11, 2, 1), tried(12, 1, 0), Attempt(12, False)]
    result = OpenSetResult(members + strangers, Strictness.STANDARD, 2, {})
    assert (result.rank1, result.right_names, result.wrong_names) == (0.75, 0.5, 0.25)
    assert result.strangers_accepted == result.equal_error_rate == 0.25
    accepted, right = result.curve
    assert (4 * accepted).tolist() == [0, 0, 0, 1, 1, 2, 3]
    assert (4 * right).tolist() == [0, 1, 2, 2, 3, 3, 3]
