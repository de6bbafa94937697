from dataclasses import replace
from functools import cache
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.linear_model import Lasso

from stature.errors import InsufficientDataError
from stature.features import Sample
from stature.features.links import LINK_JOINTS, LINK_NAMES, LINKS, link_lengths
from stature.identifiers import VERIFIER, Decision, make_identifier, rank_then_decide
from stature.identifiers.fusion.face_check import USUAL_STRANGERS
from stature.identifiers.fusion.sparse import sparse_codes
from stature.identifiers.fusion.weights import correlate, correlation_weights
from stature.named_arrays import from_arrays, to_arrays
from stature.skeleton import LAYOUTS, Joint, Tracking
from tests.drawn_faces import crop, with_face
from tests.simulated import training_set, walk

PEOPLE = (3, 5, 8, 13)
STRANGER = 21


@cache
def fitted(method="cwa", pictured=PEOPLE, **settings):
    faces = {person: [crop(person, 1), crop(person, 2)] for person in pictured}
    return make_identifier(method, settings).fit(replace(training_set(PEOPLE), faces=faces))


def probe(body, face=None):
    recording = walk(body, 9)
    return Sample.of(recording if face is None else with_face(recording, face))


def hiding(recording, *joints, frames=slice(None)):
    confidence = np.full(recording.positions.shape[:2], Tracking.TRACKED, np.uint8)
    for joint in joints:
        confidence[frames, recording.skeleton.index[joint]] = Tracking.INFERRED
    return replace(recording, confidence=confidence)


def test_the_links_join_the_fifteen_joints_of_openni():
    assert len(set(LINKS)) == len(LINK_NAMES) == 14
    assert set(LINK_JOINTS) == set(LAYOUTS["openni"].joints)


def test_correlation_is_pearsons_over_people():
    model = fitted()
    assert model.correlation == pytest.approx(np.corrcoef(model.means.T))


def test_weights_follow_equation_3():
    # Row averages 1.8/3, 2.0/3 and 1.4/3, so max + min = 3.4/3 and the divisor is (10.2 - 5.2)/3.
    correlation = np.array([[1, 0.7, 0.1], [0.7, 1, 0.3], [0.1, 0.3, 1]])
    assert correlation_weights(correlation) == pytest.approx([0.32, 0.28, 0.40])


@given(arrays(float, st.tuples(st.integers(1, 6), st.just(14)), elements=st.floats(0.05, 0.6)))
def test_weights_are_positive_shares_for_any_people(lengths):
    weights = correlation_weights(correlate(lengths))
    assert (weights > 0).all()
    assert weights.sum() == pytest.approx(1)


def test_two_people_or_the_baseline_get_equal_weights():
    assert make_identifier("cwa").fit(training_set((3, 5))).weights == pytest.approx(1 / 14)
    assert fitted(weights="equal").weights == pytest.approx(1 / 14)
    assert np.ptp(fitted().weights) > 0


@pytest.mark.parametrize(("method", "factor"), [("cwa", 1), ("rcwa-rf", 0), ("rcwa-af", 13 / 15)])
def test_a_link_with_an_untracked_end_is_reweighted_in_that_frame(method, factor):
    # The foot is none of the 15 joints, so it does not count.
    hidden = Joint.KNEE_LEFT, Joint.WRIST_RIGHT, Joint.FOOT_LEFT
    weights = fitted(method).frame_weights(hiding(walk(3, 9), *hidden, frames=slice(1, 2)))
    affected = np.isin(LINK_NAMES, ["left thigh", "left shank", "right forearm"])
    assert weights[0] == pytest.approx(fitted(method).weights)
    assert weights[1] == pytest.approx(weights[0] * np.where(affected, factor, 1))


def test_the_score_follows_equation_1():
    model, frame = fitted("rcwa-af"), hiding(walk(5, 9).take(slice(1)), Joint.HEAD)
    body = np.zeros(len(PEOPLE))
    for link, length in enumerate(link_lengths(frame)[0].tolist()):
        bells = map(NormalDist, model.means[:, link], model.deviations[:, link])
        densities = np.array([bell.pdf(length) for bell in bells])
        weight = 0.3 * model.weights[link] * (14 / 15 if LINK_NAMES[link] == "neck" else 1)
        body += weight * densities / densities.sum()

    scores = model.score(Sample.of(with_face(frame, 8)))
    total = 0.7 + body.sum()
    assert scores.evidence["body"] == pytest.approx(body / total)
    assert scores.evidence["face"] == pytest.approx(np.array([0, 0, 0.7, 0]) / total, abs=1e-3)
    assert scores.values == pytest.approx(scores.evidence["face"] + scores.evidence["body"])


def test_a_body_that_is_all_guessed_is_too_little_unless_there_is_a_face():
    guessed = hiding(walk(3, 9), *LINK_JOINTS)
    with pytest.raises(InsufficientDataError, match="no link"):
        fitted("rcwa-rf").score(Sample.of(guessed))
    assert fitted("rcwa-rf").score(Sample.of(with_face(guessed, 5))).best == 5


@pytest.mark.parametrize(("face_weight", "pictured", "best"), [(1, 5, 5), (0, 5, 3), (1, None, 3)])
def test_baselines_use_one_side_but_never_need_a_face(face_weight, pictured, best):
    scores = fitted(face_weight=face_weight).score(probe(3, pictured))
    assert scores.best == best
    assert not scores.evidence["face" if best == 3 else "body"].any()


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_has_the_links(layout):
    model = make_identifier("rcwa-af").fit(training_set(PEOPLE, (1, 2), layout=layout))
    assert model.score(Sample.of(walk(8, 9, layout=layout))).best == 8


def test_people_with_faces_do_not_attract_those_without():
    model = fitted(pictured=(3, 5))
    for person in (8, 13):
        assert np.array_equal(
            model.score(probe(person, face=person)).values, model.score(probe(person)).values
        )
    assert model.score(probe(8, face=5)).best == 5


def test_a_stored_model_keeps_its_faces():
    restored = from_arrays(type(fitted()), to_arrays(fitted()))
    assert np.array_equal(restored.score(probe(3, 5)).values, fitted().score(probe(3, 5)).values)


def test_sparse_codes_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    atoms = rng.normal(size=(30, 200)) / 200**0.5
    signal = 0.8 * atoms[4] + 0.4 * atoms[9] + rng.normal(0, 0.01, 200)
    lasso = Lasso(0.02 / 200, positive=True, fit_intercept=False, tol=1e-9).fit(atoms.T, signal)
    [code] = sparse_codes(atoms @ atoms.T, (atoms @ signal)[None], 0.02)
    assert code == pytest.approx(lasso.coef_, abs=1e-4)


@cache
def verifier(people=PEOPLE):
    return VERIFIER.fit(training_set(people))


def verify(model, sample, person):
    bodies = verifier(tuple(model.people.tolist()))
    return rank_then_decide(sample, model, bodies, claimed=person).verdict


def share_of_budget(model, sample, person):
    """What is left of the body's likelihood ratio once the face has had its say."""
    body = verifier().weigh(sample)
    change = model.reweigh(sample, body).log_ratios - body.log_ratios
    return np.exp(change[model.index_of(person)])


def test_a_face_names_someone_where_the_body_does_not():
    verdict = verify(fitted(), probe(STRANGER, face=5), 5)
    assert verdict.decision is Decision.MATCH
    assert verdict.reason.startswith("the face fits")


def test_a_strangers_face_leaves_it_to_the_body_with_half_the_budget():
    assert verify(fitted(), probe(STRANGER, face=STRANGER), 5).decision is Decision.UNKNOWN
    assert share_of_budget(fitted(), probe(5, face=STRANGER), 5) == pytest.approx(0.5, abs=0.01)


def test_the_body_keeps_the_whole_budget_when_no_face_could_name_anyone():
    assert share_of_budget(fitted(), probe(5), 5) == 1
    assert share_of_budget(fitted(pictured=(3, 5)), probe(8, face=8), 8) == 1
    assert share_of_budget(fitted(face_weight=0), probe(5, face=5), 5) == 1


@pytest.mark.parametrize("pictured", [PEOPLE, (5, 8)])
def test_another_persons_face_overrules_the_body(pictured):
    verdict = verify(fitted(pictured=pictured), probe(3, face=5), 3)
    assert (verdict.decision, verdict.rival) == (Decision.UNKNOWN, 5)
    assert -np.inf < verdict.margin < -3


def test_a_face_that_two_people_share_names_neither():
    people = range(3, 9)
    faces = {person: [crop(person, 1)] for person in people} | {5: [crop(3, 1)]}
    model = make_identifier("cwa").fit(replace(training_set(people, [1]), faces=faces))
    assert verify(model, probe(STRANGER, face=3), 3).decision is Decision.UNKNOWN
    assert verify(model, probe(STRANGER, face=8), 8).decision is Decision.MATCH


def test_the_check_grows_warier_of_people_who_look_alike():
    assert fitted(pictured=(3,)).check.mean == USUAL_STRANGERS.mean
    assert fitted().check.mean < USUAL_STRANGERS.mean
