from dataclasses import replace

import pytest
from sqlalchemy import select, update

from stature.errors import StatureError
from stature.gallery.identifying.recogniser import Recogniser
from stature.gallery.storage.people import merge_people
from stature.gallery.storage.preferences import Recipe
from stature.gallery.storage.recordings import list_recordings, move_recording
from stature.gallery.training.fitting import ModelState, model_statuses, train_method
from stature.gallery.upkeep.erasure import erase_people
from stature.identifiers import METHODS, VERIFIER, make_identifier, make_verifier
from stature.identifiers.knn import NearestNeighbours
from stature.progress import Cancelled
from stature.skeleton import OPENNI
from stature_db.tables import FeatureRow, SeenRow
from tests.simulated import enrol, walk

KNN = Recipe(METHODS["knn"])


def status(gallery, method="knn"):
    [only] = model_statuses(gallery)[method]
    return only


def test_a_model_knows_its_settings_and_what_it_saw(gallery, people):
    assert status(gallery).state is ModelState.UNTRAINED
    recipe = Recipe(make_identifier("knn", {"k": "1"}), seed=7)
    train_method(gallery, recipe)
    now = status(gallery)
    assert (now.state, now.recipe, now.training.people) == (ModelState.READY, recipe, 5)
    with gallery.reading() as session:
        seen = session.scalars(select(SeenRow.recording_id)).all()
    assert sorted(seen) == [each.id for each in list_recordings(gallery)]


@pytest.mark.parametrize(
    "change",
    [
        lambda gallery, people: enrol(gallery, 6),
        lambda gallery, people: move_recording(gallery, 1, people[2].id),
        lambda gallery, people: merge_people(gallery, people[1].id, people[2].id),
    ],
)
def test_a_change_outdates_the_model_and_identifying_refits_it(gallery, people, change):
    train_method(gallery, Recipe(make_identifier("knn", {"k": "1"})))
    change(gallery, people)
    assert status(gallery).state is ModelState.OUT_OF_DATE
    found = Recogniser(gallery, "knn").identify(walk(3, take=9))
    assert (found.candidates[0].person, found.evidence["k"]) == (people[3], 1)
    assert status(gallery).state is ModelState.READY


@pytest.mark.parametrize("failure", [Cancelled, MemoryError])
def test_a_run_that_stops_leaves_the_previous_model(gallery, people, monkeypatch, failure):
    train_method(gallery, KNN)
    before = status(gallery)

    def stop(*_):
        raise failure

    monkeypatch.setattr(NearestNeighbours, "fit", stop)
    with pytest.raises(failure):
        train_method(gallery, replace(KNN, seed=5))
    assert status(gallery) == before


def test_a_model_is_not_kept_if_someone_in_it_was_erased_meanwhile(gallery, people, monkeypatch):
    fit = NearestNeighbours.fit
    monkeypatch.setattr(
        NearestNeighbours, "fit", lambda *a: erase_people(gallery, [people[1].id]) or fit(*a)
    )
    with pytest.raises(StatureError, match="erased during training"):
        train_method(gallery, KNN)
    assert status(gallery).state is ModelState.UNTRAINED


def test_old_features_are_recomputed(gallery, people):
    with gallery.writing() as session:
        session.execute(update(FeatureRow).values(version=0, arrays={}))
    assert Recogniser(gallery, "knn").identify(walk(2, take=9)).candidates[0].person == people[2]
    with gallery.reading() as session:
        assert all(session.scalars(select(FeatureRow.version).filter_by(name="full measures")))


def test_a_method_that_cannot_run_says_why(gallery):
    with pytest.raises(StatureError, match="nobody is enrolled"):
        train_method(gallery, KNN)
    enrol(gallery, 1)
    assert status(gallery).state is ModelState.UNAVAILABLE
    enrol(gallery, 2, layout=OPENNI)
    with pytest.raises(StatureError, match=r"at least 2 people with Kinect v2.*with OpenNI"):
        train_method(gallery, KNN)


def test_training_signature_changes_no_other_methods_answers(gallery, people):
    def answer():
        return Recogniser(gallery, "knn").identify(walk(2, take=9)).verdict

    before = answer()
    train_method(gallery, Recipe(make_identifier("signature", {"prior": False})))
    assert answer() == before
    train_method(gallery, Recipe(make_verifier({"prior": False})))
    assert answer().score != before.score


def test_the_default_method_shares_the_verifiers_model(gallery, people):
    matcher = Recogniser(gallery).matcher(walk(1).skeleton)
    assert matcher.cohorts[0].model is matcher.cohorts[0].verifier
    assert {status(gallery, name).state for name in ("signature", "verifier")} == {ModelState.READY}


def test_a_change_in_a_shipped_file_outdates_the_model(gallery, people, monkeypatch, tmp_path):
    train_method(gallery, Recipe(VERIFIER))
    (other := tmp_path / "prior.npz").write_bytes(b"rebuilt")
    monkeypatch.setattr(type(VERIFIER), "shipped_files", (other,))
    assert status(gallery, "verifier").state is ModelState.OUT_OF_DATE
