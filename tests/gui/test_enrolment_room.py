"""What the room is shown and told around a guided take, and what is stored as consent."""

from threading import Event

import pytest
from PySide6.QtWidgets import QCheckBox

from stature.gallery import (
    Enrollee,
    UnfinishedTake,
    find_results,
    list_consents,
    list_people,
    list_profiles,
    list_recordings,
    save_take,
    start_event,
)
from stature.gui.enrol import take_review
from stature.gui.presentation import Cue
from tests.gui.stage import begin_take, go_live, open_audience, tags
from tests.simulated import enrol, walk


def greet_returning(user, show):
    """Simulated 02 is in view, and recognised, before Enrol is first opened."""
    show(walk(2, take=9, seconds=200.0))
    go_live(user, "Simulated 02")
    guided = user.open("Enrol").guided
    user.click("Record a walk")
    user.wait(guided.naming.add_button.isVisible)
    user.wait(lambda: user.window.workspace.live.sightings[0].seconds > 3)
    guided.recorder.countdown.setInterval(10)
    return guided


def rename(user, review, name):
    review.name.selectAll()
    user.qtbot.keyClicks(review.name, name)


def begin_event(user, gallery):
    start_event(gallery, "Open day")
    user.window.workspace.refresh()
    user.wait(user.window.status.running_event.isVisible)


def will_consent(user, then=lambda: None):
    """Returns a list that receives the notice as the room saw it."""
    notices = []

    def tick(dialog):
        assert not dialog.buttons[0].isEnabled()
        notices.append(user.window.workspace.presentation.cue.notice)
        dialog.findChild(QCheckBox).click()
        then()

    user.will_answer("Go on", tick)
    return notices


def test_whoever_stays_is_promised_no_erasure(user, people, gallery, show):
    begin_event(user, gallery)
    guided = greet_returning(user, show)
    assert guided.naming.identity.name.text() == "Simulated 02"
    user.click(guided.naming.identity.consent)
    user.click("Record")
    user.wait(guided.review.isVisible)
    user.click("Save")
    user.wait(guided.fresh_pass.isVisible)
    [consent] = list_consents(gallery, people[2].id)
    assert "when this event ends" not in consent.notice


def test_a_tick_goes_when_another_name_brings_another_notice(user, gallery, show):
    begin_event(user, gallery)
    naming = greet_returning(user, show).naming
    user.click(naming.identity.consent)
    user.qtbot.keyClicks(naming.identity.name, "Twin")
    assert "when this event ends" in naming.notice.text()
    assert not naming.identity.consent.isChecked()


def test_a_returning_visitor_is_promised_it(user, gallery, show):
    begin_event(user, gallery)
    enrol(gallery, 6)
    show(walk(6, take=9, seconds=200.0))
    go_live(user, "Simulated 06")
    naming = user.open("Enrol").guided.naming
    user.wait(naming.add_button.isVisible)
    user.wait(lambda: "when this event ends" in naming.notice.text())


def test_a_visitors_take_that_goes_to_someone_who_stays_needs_a_new_consent(user, people, gallery):
    begin_event(user, gallery)
    guided = user.open("Enrol").guided
    user.click("Record a walk")
    user.click(guided.naming.identity.consent)
    user.qtbot.keyClicks(guided.naming.identity.name, "Visitor")
    guided.recorder.recorded.emit(UnfinishedTake(None, guided.naming.enrollee, walk(2, take=9)))
    rename(user, guided.review, "Simulated 02")
    asked = []
    user.will_answer("This one", lambda _: asked.append(will_consent(user)))
    user.click("Save")
    user.wait(guided.fresh_pass.isVisible)
    assert [[each.notice for each in list_consents(gallery, people[2].id)]] == asked
    assert "when this event ends" not in asked[0][0]


def test_an_added_walk_needs_consent_to_go_to_a_new_name(user, gallery, show):
    begin_event(user, gallery)
    guided = greet_returning(user, show)
    user.click("Add this walk")
    rename(user, guided.review, "Newcomer")
    for button in ("Retake", "Save"):
        refused = user.will_answer("Cancel")
        user.click(button)
        user.wait(lambda refused=refused: refused == ["Let them read this first"])
        assert (guided.review.isVisible(), len(list_people(gallery))) == (True, 5)

    notices = will_consent(user)
    user.monkeypatch.setattr(take_review, "accept_warning", lambda *_: True)
    user.click("Save")
    user.wait(guided.fresh_pass.isVisible)
    newcomer = list_profiles(gallery)[0]
    assert (newcomer.person.name, newcomer.consented_on is not None) == ("Newcomer", True)
    assert [each.notice for each in list_consents(gallery, newcomer.person.id)] == notices
    assert "when this event ends" in notices[0]


def test_nobody_is_called_unknown_beside_the_notice(user, show):
    show(walk(40, seconds=200.0))
    go_live(user, "Unknown")
    audience = open_audience(user)
    user.open("Enrol")
    assert audience.notice.isVisible()
    assert (len(audience.stage.scene.figures), tags(audience.stage)) == (1, [])
    user.open("People")
    assert tags(audience.stage) == ["Unknown"]


@pytest.mark.parametrize("elsewhere", ["Identify", "Set up the sensor"])
def test_a_take_that_ends_out_of_sight(user, show, elsewhere):
    show(walk(40, seconds=200.0))
    audience, shown = open_audience(user), user.window.workspace.presentation
    guided = begin_take(user, "Quentin")
    user.wait(lambda: guided.recorder.take and tags(audience.stage))
    user.click(elsewhere)
    assert (shown.is_enrolling, tags(audience.stage)) == (True, ["Quentin"])
    user.wait(lambda: guided.steps.currentWidget() is guided.review)
    assert (audience.stage.banner.text(), tags(audience.stage)) == ("", [])
    assert not shown.is_enrolling
    user.open("Enrol")
    user.click("Record a walk")
    assert (audience.stage.banner.text(), shown.is_enrolling) == ("Thank you. One moment…", True)


def test_leaving_while_a_take_is_saved_gives_the_room_back(user, gallery, show):
    guided = user.open("Enrol").guided
    user.click("Record a walk")
    guided.recorder.recorded.emit(UnfinishedTake(None, Enrollee("Quentin"), walk(40)))
    has_left = Event()
    user.monkeypatch.setattr(
        take_review, "save_take", lambda *take: has_left.wait(30) and save_take(*take)
    )
    user.click("Save")
    user.click("Identify")
    has_left.set()
    user.wait(lambda: len(list_recordings(gallery)) == 16)
    workspace = user.window.workspace
    assert workspace.presentation.cue == Cue()

    show(walk(50, seconds=100.0))
    go_live(user, "Unknown")
    user.click("Pause")
    assert workspace.presentation.is_paused
    workspace.live.close()
    assert len(find_results(gallery)) == 1
