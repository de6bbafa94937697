"""Who is named, and who is not."""

from functools import cache

import numpy as np
import pytest

from stature.errors import InsufficientDataError
from stature.features import Sample
from stature.identifiers import Decision, Strictness, TrainingSet, rank_then_decide
from stature.identifiers.signature import Signature
from stature.skeleton import KINECT_V1, KINECT_V2, LAYOUTS
from stature.skeleton.quality import ESSENTIAL_JOINTS
from stature.skeleton.simulation import Walker
from tests.simulated import training_set, walk
from tests.variations import in_another_room, scaled, tilted, waving

PEOPLE = range(1, 7)
STRANGERS = range(101, 141)


@cache
def fitted():
    return Signature().fit(training_set(PEOPLE))


def fit_on(recordings, people, **settings):
    samples = [Sample.of(each) for each in recordings]
    return Signature(**settings).fit(TrainingSet(samples, np.array(people)))


def rule(model, recording, **options):
    return rank_then_decide(Sample.of(recording), model, model, **options)


def name(model, recording):
    ruling = rule(model, recording)
    return ruling.subject if ruling.verdict.decision is Decision.MATCH else None


def count_named(model, recordings):
    return sum(name(model, recording) is not None for recording in recordings)


@pytest.mark.parametrize("seconds", [1, 5])
def test_the_enrolled_are_named_and_strangers_are_not(seconds):
    assert [name(fitted(), walk(each, 9).clip(0, seconds)) for each in PEOPLE] == list(PEOPLE)
    assert count_named(fitted(), (walk(each).clip(0, seconds) for each in STRANGERS)) <= 1


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_one_walk_of_one_person_is_enough(layout):
    model = fit_on([walk(1, layout=layout)], [1])
    assert name(model, walk(1, 2, layout=layout)) == 1
    assert count_named(model, (walk(each, layout=layout) for each in STRANGERS[:10])) == 0


def test_shoulders_and_legs_are_enough():
    def bare(person, take=1):
        return walk(person, take).with_joints(ESSENTIAL_JOINTS)

    model = fit_on(
        [bare(each, take) for each in PEOPLE for take in (1, 2, 3)], np.repeat(PEOPLE, 3)
    )
    assert [name(model, bare(each, 9)) for each in PEOPLE] == list(PEOPLE)
    assert count_named(model, map(bare, STRANGERS)) <= 2


@pytest.mark.parametrize("frame_rate", [2, 7, 120])
def test_a_probe_may_have_any_frame_rate(frame_rate):
    assert name(fitted(), Walker.numbered(3).walk(9, frame_rate=frame_rate)) == 3


def test_gaps_and_a_tilted_sensor_do_not_matter():
    recording = tilted(walk(3, 9), 25)
    assert name(fitted(), recording.take(recording.times % 2 < 1.3)) == 3


@pytest.mark.parametrize("enrolled", [1, 6])
def test_a_gallery_of_children_does_not_name_every_child(enrolled):
    def child(person, take=1):
        return scaled(walk(person, take), 0.65)

    people = np.repeat(PEOPLE[:enrolled], 2)
    model = fit_on([child(each, 1 + turn % 2) for turn, each in enumerate(people)], people)
    assert name(model, child(1, 9)) == 1
    assert count_named(model, map(child, STRANGERS)) <= 1


@pytest.mark.parametrize("factor", [0.7, 0.88, 1.15])
def test_the_same_build_in_another_size_is_someone_else(factor):
    model = Signature().fit(training_set(range(1, 21), takes=(1,)))
    assert count_named(model, (scaled(walk(each, 9), factor) for each in range(1, 21))) == 0


@pytest.mark.parametrize("layout", [KINECT_V1, KINECT_V2], ids=lambda layout: layout.name)
def test_someone_who_waves_for_part_of_a_walk_is_still_named(layout):
    model = Signature().fit(training_set(PEOPLE, layout=layout))
    assert [name(model, waving(walk(each, 9, layout=layout))) for each in PEOPLE] == list(PEOPLE)
    assert count_named(model, (waving(walk(each, layout=layout)) for each in STRANGERS)) <= 1


@pytest.mark.parametrize("guests", [1, 2, 3])
def test_strangers_do_not_get_the_name_of_someone_from_their_room(guests):
    people = np.repeat(range(1, 13 + guests), 3)
    recordings = [walk(each, 1 + turn % 3) for turn, each in enumerate(people.tolist())]
    model = fit_on([*recordings[:36], *map(in_another_room, recordings[36:])], people)
    assert count_named(model, (in_another_room(walk(each)) for each in STRANGERS)) <= 1
    assert name(model, in_another_room(walk(13, 9))) == 13


def test_less_than_a_step_is_ranked_but_not_named():
    ruling = rule(fitted(), walk(3, 9).take(slice(5)), strictness=Strictness.LENIENT)
    assert (ruling.subject, ruling.verdict.decision) == (3, Decision.INSUFFICIENT)


def test_a_false_claim_fails_and_points_to_who_fits():
    verdict = rule(fitted(), walk(3, 9), strictness=Strictness.LENIENT, claimed=4).verdict
    assert (verdict.decision, verdict.rival) == (Decision.UNKNOWN, 3)
    assert verdict.reason == "another enrolled person fits clearly better"


def test_a_claim_needs_an_enrolled_person():
    with pytest.raises(InsufficientDataError, match="no recordings"):
        rule(fitted(), walk(3, 9), claimed=99)


@pytest.mark.parametrize("others", [0, 1, 5])
def test_one_walker_under_two_names_is_unknown_with_both(others):
    people = np.repeat([1, 50, *PEOPLE[1 : 1 + others]], 2)
    recordings = [walk(1 if each == 50 else each, turn + 1) for turn, each in enumerate(people)]
    model = fit_on(recordings, people)
    ruling = rule(model, walk(1, 30))
    assert ruling.verdict.decision is Decision.UNKNOWN
    assert {ruling.subject, ruling.verdict.rival} == {1, 50}
    assert all(name(model, walk(each, 30)) == each for each in people[4:])


def test_strictness_moves_the_threshold_and_a_smaller_budget_lowers_the_odds():
    verdicts = [rule(fitted(), walk(3, 9), strictness=level).verdict for level in Strictness]
    lenient, standard, strict = (verdict.threshold for verdict in verdicts)
    assert 0 <= lenient < standard < strict
    assert len({verdict.score for verdict in verdicts}) == 1
    whole, tenth = (rule(fitted(), walk(STRANGERS[0]), budget=share) for share in (1, 0.1))
    assert tenth.chances.sum() < whole.chances.sum() / 5


def test_the_scores_are_the_chances_and_the_verdict_rests_on_them():
    own, other = (rule(fitted(), walk(each, 9)) for each in (3, STRANGERS[0]))
    assert np.allclose(own.scores.values, own.chances)
    assert own.chances[2] == pytest.approx(1 / (1 + np.exp(-own.verdict.score)))
    assert own.chances[2] > 0.9 > 0.5 > other.chances.sum() > 0
    assert (own.scores.people[own.scores.windows.argmax(axis=1)] == 3).all()


def test_without_the_prior_a_gallery_calibrates_itself_or_names_nobody():
    alone = Signature(prior=False)
    model = alone.fit(training_set(PEOPLE))
    assert [name(model, walk(each, 9)) for each in PEOPLE] == list(PEOPLE)
    assert count_named(model, map(walk, STRANGERS)) <= 1
    for people in ([1], [1, 2]):
        assert name(alone.fit(training_set(people)), walk(1)) is None


@pytest.mark.parametrize("prior", [True, False])
def test_frozen_and_identical_recordings_give_finite_scores(prior):
    frozen = scaled(walk(1), 1)
    frozen.positions[:] = frozen.positions[0]
    model = fit_on([frozen] * 3, [1, 2, 3], prior=prior)
    assert np.isfinite(model.weigh(Sample.of(frozen)).log_ratios).all()
    assert name(model, frozen) is None


def test_missing_joints_are_named():
    with pytest.raises(InsufficientDataError, match="left knee"):
        Signature().check(KINECT_V2.skeleton(set(KINECT_V2.joints) - {"knee_left"}), 1)
