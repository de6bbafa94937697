from stature.features.gait_analysis import Angle
from stature.gallery import Enrollee, Enroller
from stature.skeleton.simulation import Walker
from tests.simulated import enrol


def open_tab(user):
    details = user.open("People").details
    details.analysis.setCurrentWidget(details.analysis.gait)
    user.wait(details.analysis.gait.note.text)
    return details.analysis.gait


def test_two_recordings_overlay_and_all_export(gallery, start, tmp_path):
    enrol(gallery, 1)
    user = start()
    tab = open_tab(user)
    assert "no medical device" in tab.note.text()
    user.click(tab.view.buttons[1])
    user.pick(tab.other, 2)
    user.wait(lambda: "Compared" in tab.curves[Angle.KNEE].canvas.legend.text())
    assert "(" in tab.table.items[0].symmetry()
    user.click(tab.view.buttons[2])
    user.pick(tab.parameter, "speed")
    user.wait(lambda: "Speed" in tab.across.canvas.title.text())
    user.will_choose(tmp_path / "gait.csv")
    tab.export.menu().actions()[0].trigger()
    user.wait((tmp_path / "gait.csv").exists)
    assert len((tmp_path / "gait.csv").read_text().splitlines()) == 1 + 3


def test_standing_gets_a_cause_and_no_figures(gallery, start):
    Enroller(gallery).enrol(Walker.numbered(1).walk(pace=0.1), Enrollee("Ada"), "standing.csv")
    tab = open_tab(start())
    assert tab.refusal.isVisible()
    assert (tab.refusal.advice.text(), tab.pace.text()) == (
        "The person stands and takes no steps.",
        "",
    )
