from PySide6.QtCore import QPoint, Qt

from stature.formats import write_csv
from stature.gallery import list_recordings, tag_recordings
from stature.gui.models.design_bar import BY_TAGS, PROBES
from tests.simulated import walk, walk_file


def tick(user, picker, title):
    user.choose_from_menu(picker.menu(), title)


def test_files_are_tagged_edited_and_filtered(start, gallery, tmp_path):
    for person, view in ((1, "front"), (2, "side")):
        write_csv(walk(person), tmp_path / f"set/P{person}/{view}_1.csv")
    user = start()
    user.drop(tmp_path / "set")
    files = user.pages.enrol.files
    files.tagging.tags.setText("day")
    assert not files.enrol_button.isEnabled()
    files.tagging.tags.setText("day=2")
    files.tagging.pattern.setText("{view}_*")
    user.click(files.enrol_button)
    user.wait(lambda: user.window.workspace.overview.recordings == 2)

    page = user.open("People")
    tick(user, page.where, "view = side")
    assert [each.person.name for each in page.table.items] == ["P2"]
    user.will_answer("Save", lambda editor: editor.text.setPlainText("view=side\nshoes=<b>"))
    page.details._edit_tags()
    user.wait(lambda: "shoes=<b>" in page.details.tags.text())
    assert [each.tags for each in list_recordings(gallery)] == [
        {"view": "front", "day": "2"},
        {"view": "side", "shoes": "<b>"},
    ]


def test_comparing_across_tags_and_on_probes(people, gallery, start, tmp_path):
    for turn, view in enumerate(("front", "side", "back")):
        tag_recordings(
            gallery, [each.id for each in list_recordings(gallery)[turn::3]], {"view": view}
        )
    user = start()
    page = user.open("Models")
    user.click("Compare")
    view = page.comparison
    user.wait(lambda: view.study)
    user.pick(view.design.protocol, BY_TAGS)
    tick(user, view.design.enroll_on, "view = front")
    user.pick(view.design.by, "view")
    user.click(view.compare_button)
    user.wait(lambda: view.study and view.study.by)
    assert [row[:3] for row in view.conditions.items] == [
        [value, method, "5"] for value in ("back", "side") for method in ("signature", "knn")
    ]
    user.will_choose(tmp_path / "scores.csv")
    user.choose_from_menu(view.save_button.menu(), "The scores")
    assert len((tmp_path / "scores.csv").read_text().splitlines()) == 1 + 2 * 10 * 5

    for person in (1, 2, 40):
        walk_file(tmp_path / "probes", person, take=9)
    user.will_choose(tmp_path / "probes")
    user.pick(view.design.protocol, PROBES)
    user.click(view.compare_button)
    user.wait(lambda: view.study and not view.study.by)
    result = view.study.results[0]
    assert (result.tested, len(result.strangers), result.rank1) == (2, 1, 1)
    view.tabs.setCurrentWidget(view.confusion)
    view.confusion.matrix.clicked.emit(0, 0)
    user.wait()


def test_a_closed_set_is_marked_and_ends_with_the_page(user, tmp_path):
    page = user.open("Identify")
    user.drop(walk_file(tmp_path, 40))
    assert page.files.verdict.headline.text() == "Unknown"
    user.click(page.closed_set)
    user.wait(lambda: page.files.verdict.headline.text().endswith("(closed set)"))
    review = user.open("Review")
    assert review.inspector.verdict.headline.text().endswith("(closed set)")
    assert (page.closed_set.isChecked(), page.files.closed_set) == (False, False)


def test_a_batch_is_scored_at_once_and_sorted_in_review(user, tmp_path):
    for person in (3, 1, 40, 2):
        walk_file(tmp_path / "batch", person, take=9)
    page = user.open("Identify")
    user.drop(tmp_path / "batch")
    user.will_answer("Score")
    user.click(page.files.score_button)
    user.wait(lambda: "100.0% right of 4 reviewed" in page.files.totals.text())

    review = user.open("Review")
    user.click("Table")
    header = review.table.horizontalHeader()
    spot = QPoint(header.sectionViewportPosition(4) + 20, 8)
    user.qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    user.wait()
    names = [each.true_person and each.true_person.name for each in review.table.items]
    assert names == [None, "Simulated 01", "Simulated 02", "Simulated 03"]
