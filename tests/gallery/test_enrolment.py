import shutil
from datetime import date

import numpy as np
import pytest

from stature.errors import StatureError
from stature.formats import find_files
from stature.gallery.enrolling import enroller as enrolment
from stature.gallery.enrolling.enroller import Enroller, Submission
from stature.gallery.records.enrolment import EnrolmentStatus
from stature.gallery.records.person import Enrollee
from stature.gallery.storage.people import find_person, list_people, list_profiles
from stature.gallery.storage.recordings import list_recordings, load_recording
from stature.gallery.upkeep.erasure import erase_people
from stature.progress import Cancelled
from tests.simulated import enrol, walk, walk_file


def enrol_paths(gallery, *paths, enrollee=Enrollee(), **options):  # noqa: B008
    submissions = [Submission(file, enrollee) for file in find_files(paths)]
    return list(Enroller(gallery).enrol_files(submissions, **options))


def test_a_recording_comes_back_as_it_was_enrolled(gallery):
    enrollee = Enrollee("Simulated 01", consented_on=date(2026, 5, 4))
    outcome = Enroller(gallery).enrol(walk(1), enrollee, "camera")
    stored = load_recording(gallery, outcome.recording_id)
    assert stored.skeleton == walk(1).skeleton
    for name in ("times", "positions", "confidence"):
        assert np.array_equal(getattr(stored, name), getattr(walk(1), name))
    assert list_profiles(gallery)[0].consented_on == date(2026, 5, 4)


def test_folders_name_people_and_bad_files_do_not_stop_the_rest(gallery, tmp_path):
    for person, take in [(1, 1), (1, 2), (2, 1)]:
        path = walk_file(tmp_path / "walks", person, take)
    path.with_name("a-blank.csv").touch()
    outcomes = enrol_paths(gallery, tmp_path / "walks")
    assert [each.status for each in outcomes] == ["enrolled", "enrolled", "refused", "enrolled"]
    assert [(each.person.name, each.recordings) for each in list_profiles(gallery)] == [
        ("Simulated 01", 2),
        ("Simulated 02", 1),
    ]


def test_a_refusal_takes_none_of_the_files_that_are_saved_with_it(gallery, tmp_path, monkeypatch):
    monkeypatch.setattr(enrolment, "_FEWEST_SAVES", 1)
    first, second, third = (walk_file(tmp_path, person) for person in (1, 2, 3))
    misfiled = shutil.copy(first, second.with_name("misfiled.csv"))
    outcomes = enrol_paths(gallery, first, second, misfiled, first, third)
    statuses = [each.status for each in outcomes]
    assert statuses == ["enrolled", "enrolled", "refused", "duplicate", "enrolled"]
    assert [each.recordings for each in list_profiles(gallery)] == [1, 1, 1]
    stored = {each.id: each.person_id for each in list_recordings(gallery)}
    assert {each.recording_id: each.person.id for each in outcomes if each.person} == stored


def test_the_same_content_is_enrolled_once_and_under_one_name(gallery, tmp_path):
    path = walk_file(tmp_path, 1)
    first, again = enrol_paths(gallery, path, path)
    [other] = enrol_paths(gallery, path, enrollee=Enrollee("Other"))
    assert (first.status, again.status) == (EnrolmentStatus.ENROLLED, EnrolmentStatus.DUPLICATE)
    assert other.status is EnrolmentStatus.REFUSED
    assert "already enrolled as Simulated 01" in other.remark
    assert (len(list_people(gallery)), len(list_recordings(gallery))) == (1, 1)


def test_a_failure_part_way_leaves_no_person_and_no_recording(gallery, monkeypatch):
    monkeypatch.setattr(enrolment, "store_features", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        enrol(gallery, 1)
    assert list_people(gallery) == list_recordings(gallery) == []


def test_cancelling_keeps_what_was_enrolled(gallery, tmp_path):
    def cancel_at_third(step):
        if step.done == 2:
            raise Cancelled

    paths = [walk_file(tmp_path, 1, take) for take in range(1, 5)]
    with pytest.raises(Cancelled):
        enrol_paths(gallery, *paths, progress=cancel_at_third)
    assert len(list_recordings(gallery)) == 2


def test_a_name_is_the_same_in_any_case_spacing_or_unicode_form(gallery):
    first = enrol(gallery, 1, [1], name="Zoë 李")
    assert enrol(gallery, 1, [2], name="  ZOE\u0308   李 ") == first


def test_two_people_may_share_a_name(gallery, tmp_path):
    first = enrol(gallery, 1, name="Twin")
    paths = [walk_file(tmp_path, 2, take) for take in (1, 2)]
    outcomes = enrol_paths(gallery, *paths, enrollee=Enrollee("Twin", is_new=True))
    [second] = {each.person for each in outcomes}
    assert [each.label for each in list_people(gallery)] == ["Twin (#1)", "Twin (#2)"]
    assert find_person(gallery, "twin", second.id) == second
    with pytest.raises(StatureError, match=rf"`person_id` \({first.id}, {second.id}\)"):
        enrol(gallery, 1, [4], name="Twin")


def test_an_id_is_never_used_again(gallery):
    first = enrol(gallery, 1)
    erase_people(gallery, [first.id])
    assert enrol(gallery, 2).id > first.id


@pytest.mark.parametrize("name", [" ", "x" * 500])
def test_an_unusable_name_is_refused(gallery, name):
    with pytest.raises(StatureError, match="a name can"):
        enrol(gallery, 1, name=name)


@pytest.mark.parametrize("name", ["\u200b", "\u3164 \u2800", "\ufeff\u00ad", "\u0301"])
def test_a_name_must_show(gallery, name):
    with pytest.raises(StatureError, match="only invisible characters"):
        enrol(gallery, 1, name=name)
