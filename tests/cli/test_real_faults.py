"""The damaged copies of real walks in the data folder's `cases`."""

import pytest

from stature.formats import find_files
from stature.gallery import GalleryStore
from stature.gallery.enrolling.enroller import Enroller, Submission


@pytest.fixture(scope="module")
def kgbd_24(real_data, tmp_path_factory):
    """KGBD's first 24 people, without their third walks."""
    files = find_files(real_data / f"kgbd/Person{number:03}" for number in range(1, 25))
    with GalleryStore(tmp_path_factory.mktemp("kgbd") / "gallery.db") as gallery:
        list(Enroller(gallery).enrol_files([Submission(f) for f in files if f.path.stem != "3"]))
    return gallery.path


@pytest.mark.parametrize(
    "case",
    [
        *("clean", "sides-swap-halfway", "sides-swap-every-4s", "arms-inferred"),
        *("legs-inferred-at-the-end", "new-id-every-4s", "beside-a-ghost"),
    ],
)
def test_damaged_walks_are_named_and_enrol(stature, real_data, kgbd_24, case):
    folder = real_data / "cases/tracks" / case
    rows = stature("identify", folder, "--json", db=kgbd_24).rows
    assert [row["person"] for row in rows] == ["Person001", "Person004"]
    assert stature("enroll", folder, "--pattern", "{person}").status == 0


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("legs-inferred", "guessed the legs"),
        ("frozen", "never moves"),
        ("jumps-to-another-person", "2 bodies"),
        ("ids-keep-swapping", "2 bodies"),
        ("handover", "2 bodies"),
    ],
)
def test_what_is_not_one_walker_is_refused(stature, real_data, case, cause):
    rows = stature("enroll", real_data / "cases/tracks" / case, "--json").rows
    assert rows
    assert all(cause in row["error"] for row in rows)


def test_one_person_twice_is_named_once(stature, real_data, kgbd_24):
    rows = stature(
        "identify", real_data / "cases/tracks/one-person-twice", "--json", db=kgbd_24
    ).rows
    assert sorted(str(row["person"]) for row in rows) == ["None", "Person001"]


def test_people_who_stop_and_wave_keep_their_names(stature, real_data):
    case = real_data / "cases/tracks/walks-then-waves"
    stature("enroll", case / "enrol")
    rows = stature("live", "--source", f"replay:{case / 'visits'}", "--fast", "--json").rows
    assert [row["person"] for row in rows] == [f"adult{number:02}" for number in range(1, 11)]
