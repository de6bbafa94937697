import numpy as np
import pytest

from stature.features import Sample
from stature.features.signature import SIGNATURE
from stature.identifiers import VERIFIER, rank_then_decide
from stature.identifiers.signature import comparison
from stature.identifiers.signature.comparison import Templates
from tests.simulated import training_set, walk


@pytest.fixture(scope="module")
def model():
    return VERIFIER.fit(training_set(range(1, 21)))


def compared(model, person, **options):
    signature = Sample.of(walk(person, 9))[SIGNATURE]
    blocks = signature["mean"] + signature["blocks"]
    return Templates(model.spaces[0]).compare(blocks, signature["weights"], **options)


def test_whitening_is_triangular_and_leaves_unit_variance_at_most(model):
    space, data = model.spaces[0], training_set(range(1, 21))
    offsets = data.stack(SIGNATURE, "mean") - model.templates[data.classes]
    assert np.allclose(space.whitening, np.triu(space.whitening), atol=1e-3)
    assert 0 < np.linalg.eigvalsh(np.cov((offsets @ space.whitening).T)).max() < 1


def test_the_nearest_people_score_the_same_with_a_shortlist(model, monkeypatch):
    full = compared(model, 7, each_block=True)
    monkeypatch.setattr(comparison, "SHORTLIST", 4)
    short = compared(model, 7, each_block=True)
    is_same = np.isclose(short.similarity[0], full.similarity[0], atol=1e-5)
    assert (is_same.sum(), is_same[model.index_of(7)]) == (4, True)
    np.testing.assert_allclose(short.distance[0, is_same], full.distance[0, is_same], atol=1e-4)
    np.testing.assert_array_equal(short.similarity[1:], full.similarity[1:])


def test_a_shortlist_names_members_and_no_stranger(model, monkeypatch):
    monkeypatch.setattr(comparison, "SHORTLIST", 4)
    probes = [Sample.of(walk(person, 9)) for person in range(16, 26)]
    rulings = [rank_then_decide(probe, model, model) for probe in probes]
    assert [each.subject for each in rulings if each.verdict.decision == "match"] == [
        *range(16, 21)
    ]
    for ruling, scores in zip(rulings, model.rank(probes), strict=True):
        np.testing.assert_allclose(scores.values, ruling.scores.values, atol=1e-4)
