"""Near misses, and the verifier's own settings."""

import re

from stature.gallery.storage.reviews import set_truth
from tests.simulated import enrol, walk_file


def recordings(stature):
    return {row["person"]: row["recordings"] for row in stature("people", "--json").rows}


def test_a_near_miss_is_added_only_on_a_yes(stature, gallery, people, tmp_path):
    enrol(gallery, 1, takes=(4, 5, 6), name="Twin")
    visit, before = walk_file(tmp_path, 1, take=9), recordings(stature)
    [row] = stature("identify", visit, "--json").rows
    assert (row["decision"], row["person"]) == ("unknown", None)
    assert abs(sum(each["chance"] for each in row["candidates"]) + row["someone_else"] - 1) < 1e-9
    text = stature("identify", visit).out
    assert sum(map(int, re.findall(r"(\d+)%", text))) == 100
    assert f"Is it {row['near_miss']}?" in text
    assert recordings(stature) == before

    [added] = stature("confirm", row["result_id"], "--json").rows
    assert (added["person"], added["status"]) == (row["near_miss"], "enrolled")
    assert "already enrolled" in stature("confirm", row["result_id"]).out
    assert recordings(stature) == before | {row["near_miss"]: 4}


def test_confirming_needs_a_result_and_a_person(stature, people, tmp_path):
    [row] = stature("identify", walk_file(tmp_path, 40), "--json").rows
    assert row["near_miss"] is None
    assert "suggests nobody" in stature("confirm", row["result_id"]).err
    assert "no result 99" in stature("confirm", 99).err
    assert stature("confirm", row["result_id"], "--person", "Simulated 02").status == 0
    assert recordings(stature)["Simulated 02"] == 4


def test_the_verifier_is_trained_but_never_the_active_method(stature, people, tmp_path):
    [row] = stature("train", "--method", "verifier", "--set", "encoder=off", "--json").rows
    assert (row["state"], row["settings"]["encoder"]) == ("ready", False)
    assert "cannot be made" in stature("train", "--method", "verifier", "--activate").err
    visit = walk_file(tmp_path, 1, take=9)
    assert "no method" in stature("identify", visit, "--method", "verifier").err


def test_confirming_follows_a_review(stature, gallery, people, tmp_path):
    visits = [walk_file(tmp_path, 1, take=take) for take in (8, 9)]
    corrected, stranger = (row["result_id"] for row in stature("identify", *visits, "--json").rows)
    set_truth(gallery, [corrected], people[2].id)
    set_truth(gallery, [stranger], None)
    assert "added to Simulated 02" in stature("confirm", corrected).out
    assert "has been reviewed as a stranger" in stature("confirm", stranger).err
    assert recordings(stature)["Simulated 01"] == 3
