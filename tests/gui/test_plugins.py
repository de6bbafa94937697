from stature.gallery import change_preferences
from stature.gui.widgets.source_bar import SourceEntry


def test_the_example_gets_a_card_and_a_line_among_the_sources(site, people, start):
    site.install_example()
    user = start()
    page = user.open("Models")
    page.cards["centroid"].click()
    user.wait()
    page.panels["centroid"].form.editors["order"].setText("1")
    user.click("Train")
    user.wait(lambda: page.cards["centroid"].state.text() == "Ready")
    user.pick(user.open("Identify").live.source.source, SourceEntry("parade"))
    user.wait(lambda: any(each.person for each in user.window.workspace.live.sightings))
    assert not user.window.status.plugins.isVisible()


def test_the_window_opens_without_its_plugins_and_says_so(site, gallery, people, start):
    site.install({"stature.sources": {"lidar": "no_such_module:LIDAR"}})
    change_preferences(gallery, method="centroid")
    user = start()
    assert user.open("Models").cards["signature"].active.text() == "Active"
    chip = user.window.status.plugins
    assert (chip.isVisible(), chip.text()) == (True, "2 plug-in problems")
    assert "lidar" in chip.toolTip()
