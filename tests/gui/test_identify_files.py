import numpy as np

from stature.gallery.storage.preferences import load_preferences
from stature.gallery.storage.result_search import find_results
from stature.gallery.storage.results import load_results
from stature.gui.identify.method_picker import MethodPicker
from stature.identifiers import METHODS
from tests.formats.test_misreads import zip_with
from tests.simulated import walk, walk_file


def logged(gallery):
    return list(load_results(gallery, find_results(gallery)))


def test_another_method_is_tried_without_becoming_the_gallerys(user, gallery, tmp_path):
    page = user.open("Identify")
    user.drop(walk_file(tmp_path, 1, take=9))
    user.pick(page.method, "knn")
    assert [each.identification.method for each in logged(gallery)] == ["knn", "signature"]
    assert load_preferences(gallery).method == "signature"
    user.click("Make it the default")
    user.wait(lambda: not page.activate_button.isVisible())
    assert load_preferences(gallery).method == "knn"


def test_a_good_file_beside_an_ambiguous_one_is_logged_once(user, gallery, tmp_path):
    recording, ambiguous = walk(2, take=9), tmp_path / "odd" / "clock.csv"
    titles = ["time", *(f"{joint}_{axis}" for joint in recording.skeleton.joints for axis in "xyz")]
    table = np.column_stack([np.arange(150) * 0.7, recording.positions.reshape(150, -1)])
    ambiguous.parent.mkdir()
    np.savetxt(ambiguous, table, "%g", ",", header=",".join(titles), comments="")
    page = user.open("Identify")
    user.will_answer("Use these")
    user.drop(walk_file(tmp_path, 1, take=9), ambiguous)
    user.wait(lambda: len(logged(gallery)) >= 2)
    assert (len(logged(gallery)), len(page.files.replies.items)) == (2, 2)


def test_an_enrolled_file_says_that_it_is_enrolled(user, gallery, tmp_path):
    page = user.open("Identify")
    user.drop(walk_file(tmp_path, 1, take=1))
    assert page.files.verdict.reason.text().startswith("This very recording is enrolled")
    assert logged(gallery)[0].identification.is_of_enrolled_walk


def test_a_zip_from_windows_asks_how_its_names_are_spelt(start, tmp_path):
    user = start()
    files = user.pages.enrol.files
    asked = user.will_answer("Use this spelling")
    user.drop(zip_with(tmp_path, "João".encode("cp850")))
    user.pick(files.naming, type(files.naming.value).FOLDER)
    assert (asked, files.table.items[0].person) == (
        ["How are the names in walks.zip spelt?"],
        "João",
    )


def test_opening_the_list_of_methods_offers_all_and_keeps_the_choice(qtbot):
    picker = MethodPicker("Method")
    qtbot.addWidget(picker)
    picker.choose("knn")
    picker.showPopup()
    picker.hidePopup()
    assert (picker.count(), picker.value) == (len(METHODS), "knn")
    picker.choose("svm")
    assert (picker.count(), picker.value) == (len(METHODS), "svm")
