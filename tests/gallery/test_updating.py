import numpy as np
import pytest

from stature.features import Sample
from stature.gallery import (
    ModelState,
    Recogniser,
    erase_people,
    merge_people,
    model_statuses,
    open_gallery,
)
from stature.gallery.training import updating
from stature.identifiers import VERIFIER
from stature.named_arrays import to_arrays
from tests.simulated import enrol, training_set, walk


@pytest.fixture
def crowd(gallery, monkeypatch):
    """Twelve people who count as a large gallery, and the fits that are made from now on."""
    monkeypatch.setattr(updating, "FEWEST_PEOPLE", 10)
    people = {number: enrol(gallery, number) for number in range(1, 13)}
    Recogniser(gallery).prepare()
    fits, fit = [], type(VERIFIER).fit
    monkeypatch.setattr(type(VERIFIER), "fit", lambda *given: fits.append(1) or fit(*given))
    return people, fits


def who(gallery, number):
    return Recogniser(gallery).identify(walk(number, 9)).person


def test_placing_the_same_people_again_changes_nothing():
    model = VERIFIER.fit(training_set(range(1, 9)))
    again = to_arrays(model.updated(training_set([3, 5]), [3, 5]))
    for name, before in to_arrays(model).items():
        if before.dtype.kind == "f":
            np.testing.assert_allclose(again[name], before, rtol=1e-3, atol=1e-3, err_msg=name)


def test_settled_axes_stand_and_still_place_a_newcomer(monkeypatch):
    monkeypatch.setattr("stature.identifiers.signature.model._PEOPLE_THAT_SETTLE_THE_AXES", 30)
    before = VERIFIER.fit(training_set(range(1, 31)))
    after = before.updated(training_set([31]), [4])
    assert after.spaces[0].axes is before.spaces[0].axes
    assert [after.score(Sample.of(walk(each, 9))).best for each in (5, 31)] == [5, 31]
    assert 4 not in after.people


def test_a_newcomer_needs_no_refit_until_a_tenth_has_changed(gallery, crowd):
    _, fits = crowd
    newcomer = enrol(gallery, 13)
    with open_gallery(gallery.path) as other_program:
        assert model_statuses(other_program)["signature"][0].state is ModelState.READY
        assert (who(gallery, 13), who(other_program, 13), fits) == (newcomer, newcomer, [])
    assert who(gallery, 15) is None
    later = enrol(gallery, 15)
    assert (who(gallery, 15), fits) == (later, [1])


def test_an_erased_person_leaves_the_model_in_memory_and_the_stored_one_goes(gallery, crowd):
    people, fits = crowd
    erase_people(gallery, [people[1].id])
    assert (who(gallery, 1), who(gallery, 2), fits) == (None, people[2], [])
    [held] = gallery.models_in_memory.values()
    assert (len(held.model.templates), people[1].id in held.model.people) == (11, False)
    assert model_statuses(gallery)["signature"][0].training is None


def test_a_merged_walk_counts_for_its_new_person(gallery, crowd):
    people, fits = crowd
    merge_people(gallery, enrol(gallery, 1, takes=[4], name="Again").id, people[1].id)
    assert (who(gallery, 1), fits) == (people[1], [])
