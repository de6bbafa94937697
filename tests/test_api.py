import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import stature
from tests.simulated import walk, walk_file

DOCS = Path(__file__).parents[1] / "docs"


def python(*arguments, folder):
    ran = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout


def examples(page, language="python"):
    text = (DOCS / page).read_text(encoding="utf-8")
    return "\n".join(re.findall(f"```{language}\n(.*?)```", text, re.DOTALL))


@pytest.fixture
def lab(gallery, people):
    with stature.Gallery(str(gallery.path)) as opened:
        yield opened


def test_the_manuals_examples_run_without_qt_or_tensorflow(tmp_path):
    for command in examples("python.md", "sh").splitlines():
        python("-m", *command.split(), folder=tmp_path)
    check = "import sys; assert not {'PySide6', 'tensorflow', 'keras'} & set(sys.modules)"
    script = "\n".join([examples("python.md"), examples("evaluation.md"), check])
    (tmp_path / "script.py").write_text(script, encoding="utf-8")
    assert "<Recording of body 1: Kinect v2, 240 frames, 8.0 s>" in python(
        "script.py", folder=tmp_path
    )


def test_importing_the_package_loads_nothing_else(tmp_path):
    script = "import stature, sys; print('numpy' in sys.modules, 'Gallery' in dir(stature))"
    assert python("-c", script, folder=tmp_path).split() == ["False", "True"]
    assert all(getattr(stature, name) for name in stature.__all__)


def test_child_processes_do_not_run_the_script_again(tmp_path):
    (tmp_path / "script.py").write_text(
        "from stature.parallel import in_parallel\n"
        "print('started')\n"
        "print(sum(result() for result in in_parallel(abs, [-1] * 400)))\n"
    )
    assert python("script.py", folder=tmp_path).split() == ["started", "400"]


def test_results_are_short_and_turn_into_a_table(lab):
    results = lab.identify([walk(person, 9) for person in (*range(1, 6), 40)])
    table = results.to_table()
    assert table["person"].to_list() == [*(f"Simulated 0{n}" for n in range(1, 6)), None]
    assert table["decision"].to_list() == ["match"] * 5 + ["unknown"]
    assert len(repr(results)) < 600
    assert "Simulated 01" in str(results[0])
    assert sum(each.chance for each in results[0].candidates) + results[
        0
    ].someone_else == pytest.approx(1)


def test_a_bad_file_warns_among_good_ones_and_raises_alone(lab, tmp_path):
    good, bad = walk_file(tmp_path, 1, take=9), tmp_path / "missing.csv"
    for verb in (lab.identify, lab.enroll):
        with pytest.warns(stature.StatureWarning, match="missing.csv"):
            results = verb([bad, good])
        assert (len(results), [str(each.path) for each in results.errors]) == (1, [str(bad)])
        with pytest.raises(stature.FileError, match="no such file"):
            verb(bad)


def test_a_misfiled_walk_warns(lab):
    with pytest.warns(stature.StatureWarning, match="fits Simulated 01 better"):
        lab.enroll(walk(1, 9), person="Simulated 02")


def test_confirming_training_and_erasing(lab, tmp_path):
    [result] = lab.identify(walk(3, 9))
    assert lab.confirm(result).person == "Simulated 03"
    [model] = lab.train("knn", {"k": 1}, activate=True)
    assert (model.state, model.recordings) == ("ready", 16)
    assert lab.identify(walk(3, 8))[0].method == "knn"
    lab.backup(str(tmp_path / "copy.db"))
    lab.erase("simulated 03")
    with stature.Gallery(tmp_path / "copy.db", create=False) as copy:
        assert (len(lab.people()), len(copy.people())) == (4, 5)


def test_arrays_are_understood_as_a_file_would_be():
    original = walk(1)
    z_up_in_centimetres = 100 * original.positions[:, ::-1][..., [0, 2, 1]] * [1, -1, 1]
    names = [joint.value.title() for joint in reversed(original.skeleton.joints)]
    built = stature.recording_from_arrays(z_up_in_centimetres, joints=names, frame_rate=15)
    assert (built.skeleton, built.frame_rate) == (original.skeleton, pytest.approx(15))
    np.testing.assert_allclose(built.positions, original.positions, atol=1e-5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda lab: lab.enroll(walk(9)), "give `person`"),
        (lambda lab: lab.identify(walk(1), strictness="harsh"), "`strictness` cannot be"),
        (lambda lab: lab.identify(walk(1), units="feet"), "`units` cannot be"),
        (lambda lab: lab.identify(walk(1), seconds=0), "`seconds` must"),
        (lambda lab: lab.erase(), "give `person`"),
        (lambda lab: lab.identify([]), "`walks` is empty"),
        (lambda lab: lab.train(seed=-1), "`seed` must"),
        (lambda _: stature.recording_from_arrays(walk(1).positions, times=[0] * 150), "must rise"),
        (lambda _: stature.recording_from_arrays(np.ones((9, 75))), "`positions` must"),
        (lambda _: stature.recording_from_arrays(walk(1).positions, times=[0]), "`times` must"),
        (lambda _: stature.recording_from_arrays(39.37 * walk(1).positions), "with `units`: cm"),
    ],
)
def test_errors_name_arguments(lab, call, message):
    with pytest.raises(stature.StatureError, match=message):
        call(lab)


def test_evaluate_sweeps_settings(tmp_path):
    for person in (1, 2, 3, 4):
        for take in (1, 2):
            walk_file(tmp_path, person, take)
    one, three = stature.evaluate(str(tmp_path), "knn", {"k": [1, 3], "metric": "euclidean"})
    assert (one.label, one.tested, three.settings["k"]) == ("knn k=1 metric=euclidean", 8, 3)
    assert (one.rank1, one.fpir) == (1, 0)


def test_numpy_numbers_and_days_as_text_are_taken(lab):
    first = np.int64(lab.people()[0].person_id)
    lab.enroll(walk(1, 9), person_id=first, body=np.int64(1), consent="2024-01-01")
    assert lab.people()[0].consented_on == "2024-01-01"
    assert lab.train("knn", {"k": np.int64(1)}, seed=np.int64(3))[0].seed == 3
    lab.erase(person_id=first)
    lab.close()
    with pytest.raises(stature.StatureError, match="has been closed"):
        lab.people()
