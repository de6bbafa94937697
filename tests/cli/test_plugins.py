import numpy as np
import pytest
from sqlalchemy import select

from stature.gallery import set_keeps_faces
from stature.gallery.storage.faces import store_crops
from stature.gallery.storage.people import person_row
from stature.gallery.storage.preferences import write_preference
from stature_db.tables import ModelRow
from tests.simulated import walk, walk_file

FAULTY = """
from stature.formats import Reader
from stature.identifiers.knn import NearestNeighbours

class Crashes(NearestNeighbours):
    name = "crashes"

    def fit(self, *arguments):
        return 1 / 0

PICKY = Reader(lambda content: content.nothing, None)
"""


def stored_methods(gallery):
    with gallery.reading() as session:
        return set(session.scalars(select(ModelRow.method)))


def test_an_installed_method_trains_identifies_and_evaluates(
    stature, site, gallery, people, tmp_path
):
    site.install_example()
    [model] = stature(
        "train", "--method", "centroid", "--set", "order=1", "--activate", "--json"
    ).rows
    assert (model["state"], model["settings"]) == ("ready", {"order": 1})
    files = [walk_file(tmp_path / "set", person, take) for person in (2, 40) for take in (8, 9)]
    rows = stature("identify", *files[::2], "--json").rows
    assert [(row["method"], row["person"]) for row in rows] == [
        ("centroid", "Simulated 02"),
        ("centroid", None),
    ]
    rows = stature(
        "evaluate", tmp_path / "set", "--method", "centroid", "--set", "order=1,2", "--json"
    ).rows
    assert [row["rank1"] for row in rows] == [1, 1]


def test_an_installed_reader_and_source(stature, site, people, tmp_path):
    site.install_example()
    packed = tmp_path / "walk.bin"
    packed.write_bytes(b"PACKED25" + walk(3, 9).positions.astype("<f4").tobytes())
    assert stature("identify", packed, "--json").rows[0]["person"] == "Simulated 03"
    packed.write_bytes(packed.read_bytes()[:-1])
    assert "walk.bin: it ends in the middle of a frame" in stature("inspect", packed).err
    rows = stature("live", "--source", "parade", "--fast", "--json").rows
    assert {row["person"] for row in rows} >= {"Simulated 01", "Simulated 02", "Simulated 03"}


@pytest.mark.parametrize("fate", ["removed", "broken"])
def test_a_lost_active_method_gives_one_message(stature, site, people, tmp_path, caplog, fate):
    site.install_example()
    stature("train", "--method", "centroid", "--activate")
    site.uninstall()
    if fate == "broken":
        site.install(
            {"stature.identifiers": {"centroid": "exits:Method"}}, exits="raise SystemExit"
        )
    [row] = stature("identify", walk_file(tmp_path, 1, 9), "--json").rows
    assert (row["method"], row["person"]) == ("signature", "Simulated 01")
    [message] = caplog.messages
    assert "'centroid'" in message
    site.uninstall()
    site.install_example()
    assert stature("identify", walk_file(tmp_path, 1, 9), "--json").rows[0]["method"] == "centroid"


def test_erasing_a_face_deletes_the_models_of_a_removed_method(stature, site, gallery, people):
    site.install_example()
    set_keeps_faces(gallery, people[1].id, True)
    with gallery.writing() as session:
        store_crops(session, person_row(session, people[1].id), [np.ones((64, 64), np.uint8)])
    for method in ("centroid", "knn"):
        stature("train", "--method", method)
    site.uninstall()
    assert stature("faces", "off", "Simulated 01", "--yes").status == 0
    assert stored_methods(gallery) == {"knn"}


def test_faulty_plugins_are_named_and_the_rest_go_on(stature, site, tmp_path, caplog):
    groups = {
        "stature.identifiers": {"crashes": "faulty:Crashes", "knn": "faulty:Crashes"},
        "stature.readers": {"picky": "faulty:PICKY", "absent": "no_such_module:READER"},
    }
    site.install(groups, faulty=FAULTY)
    for person, take in np.ndindex(2, 2):
        walk_file(tmp_path / "set", person + 1, take + 1)
    ran = stature("evaluate", tmp_path / "set", "--method", "crashes", "--method", "knn", "--json")
    assert "'crashes' from extra failed (ZeroDivisionError" in ran.rows[0]["error"]
    assert (ran.status, ran.rows[1]["rank1"]) == (1, 1)
    assert [
        sum(f"'{name}'" in each for each in caplog.messages) for name in ("knn", "picky", "absent")
    ] == [1, 1, 1]


def test_settings_that_a_method_no_longer_has_are_passed_over(
    stature, site, gallery, people, caplog
):
    site.install_example()
    with gallery.writing() as session:
        write_preference(session, "recipe.centroid", {"settings": {"gone": 3}})
    ran = stature("live", "--source", "parade", "--fast", "--method", "centroid")
    assert (ran.status, len(caplog.messages)) == (0, 1)
    assert "centroid uses its default settings" in caplog.text


BREAKING = """
from dataclasses import replace
from stature.features import Extractor
from stature.identifiers.knn import NearestNeighbours, NeighbourModel
from stature.sensors import Source, SourceKind

class ShortModel(NeighbourModel):
    def score(self, sample):
        scores = super().score(sample)
        return replace(scores, values=scores.values[:1])

class Short(NearestNeighbours):
    name, model_type = "short", ShortModel

    def fit(self, *arguments):
        return ShortModel(**vars(super().fit(*arguments)))

class Clashes(NearestNeighbours):
    name, extractors = "clashes", (Extractor("links", 2, lambda recording: {}),)

class Unmeasurable(NearestNeighbours):
    name, extractors = "unmeasurable", (Extractor("extra.none", 1, lambda recording: 1 / 0),)

class Garbled(Source):
    def frames(self):
        yield "a frame"

GARBLED = SourceKind("Garbled", lambda *_: Garbled("Garbled"))
"""


def test_plugins_that_break_the_protocol_are_named(stature, site, people, tmp_path):
    methods = {name.lower(): f"breaking:{name}" for name in ("Short", "Clashes", "Unmeasurable")}
    groups = {"stature.identifiers": methods, "stature.sources": {"garbled": "breaking:GARBLED"}}
    site.install(groups, breaking=BREAKING)
    files = [walk_file(tmp_path / "set", person, take) for person in (1, 2) for take in (8, 9)]
    assert "name its extractor after its package" in stature("train", "--method", "clashes").err
    assert "one score for each person" in stature("identify", files[0], "--method", "short").err
    live = stature("live", "--source", f"replay:{files[0]}", "--fast", "--method", "short")
    assert live.status == 0
    assert "'garbled' from extra failed" in stature("live", "--source", "garbled").err
    chosen = ("--method", "unmeasurable", "--method", "short", "--method", "knn")
    rows = stature("evaluate", tmp_path / "set", *chosen, "--json").rows
    assert ["from extra failed" in row.get("error", "") for row in rows] == [True, True, False]
