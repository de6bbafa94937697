"""Where a library has no wheel, only its own part is lost, and Stature says why."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from stature.doctor import software
from stature.doctor.checks import Health
from stature.progress import silent
from tests.libraries import needs_tensorflow
from tests.simulated import enrol, walk_file

ROOT = Path(__file__).parents[2]
OPTIONAL_MODULES = ("tensorflow", "keras", "cv2", "h5py", "python_calamine")
WHY = "needs TensorFlow, which is not installed (it has no build for"


@pytest.fixture
def remove(monkeypatch):
    return lambda module: monkeypatch.setitem(sys.modules, module, None)


@pytest.mark.parametrize(
    ("system", "machine", "python", "expected"),
    [
        ("linux", "x86_64", "3.11", "tensorflow-cpu h5py opencv-python-headless"),
        ("win32", "AMD64", "3.14", "tensorflow-cpu h5py opencv-python-headless"),
        ("linux", "aarch64", "3.12", "tensorflow h5py opencv-python-headless"),
        ("darwin", "arm64", "3.13", "tensorflow h5py opencv-python-headless"),
        ("darwin", "x86_64", "3.11", "h5py opencv-python-headless"),
        ("win32", "ARM64", "3.13", "h5py"),
        ("win32", "AMD64", "3.15", "opencv-python-headless"),
    ],
)
def test_pip_is_asked_only_for_what_has_a_wheel(system, machine, python, expected):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    computer = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    requirements = map(Requirement, project["dependencies"])
    asked = {each.name for each in requirements if each.marker and each.marker.evaluate(computer)}
    assert asked == {*expected.split(), "python-calamine"}


def test_a_days_work_needs_none_of_them(tmp_path):
    """In fresh processes, children included, so that nothing is imported already."""
    (tmp_path / "sitecustomize.py").write_text(
        f"import sys; sys.modules.update(dict.fromkeys({OPTIONAL_MODULES}))"
    )
    for person in (1, 2, 3):
        for take in (1, 2):
            walk_file(tmp_path / "walks", person, take)
    walk_file(tmp_path, 2, take=9)
    script = """
import pkgutil, stature
from importlib import import_module
from stature.cli.app import make_app
from stature.cli.console import set_encodings

set_encodings()
for module in pkgutil.walk_packages(stature.__path__, "stature."):
    if not module.name.endswith(("training", "quiet_tensorflow", "hdf5")):
        if ".rebuild" not in module.name:
            import_module(module.name)
for command in (
    "enroll walks",
    "identify Simulated_02 --method svm",
    "evaluate walks --report report.html",
    "doctor",
):
    arguments = [word.replace("_", " ") for word in command.split()]
    assert not make_app()(["--db", "gallery.db", *arguments], standalone_mode=False)
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, encoding="utf-8"
    )
    assert "walk9.csv: Simulated 02" in printed
    assert "Only finding faces needs it" in printed
    assert "scikit-learn" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_report_lists_only_the_libraries_that_are_there(stature, tmp_path, monkeypatch):
    monkeypatch.setattr("stature.reports.html.document._LIBRARIES", ("numpy", "not-installed"))
    for person in (1, 2):
        for take in (1, 2):
            walk_file(tmp_path / "walks", person, take, seconds=3)
    assert stature("evaluate", tmp_path / "walks", "--report", tmp_path / "r.html").status == 0
    assert "with numpy" in (report := (tmp_path / "r.html").read_text(encoding="utf-8"))
    assert "not-installed" not in report


def test_the_networks_say_why_they_cannot_be_trained(stature, people, tmp_path, remove):
    remove("tensorflow")
    probe = walk_file(tmp_path, 1, take=9)
    for arguments in (["train", "--activate"], ["identify", probe]):
        ran = stature(*arguments, "--method", "dnn")
        assert ran.status == 1
        assert f"training dnn {WHY}" in ran.err
    assert stature("identify", probe, "--json").rows[0]["method"] == "signature"


def test_a_sweep_goes_on_without_the_networks(stature, tmp_path, remove):
    remove("tensorflow")
    for person in (1, 2, 3):
        for take in (1, 2):
            walk_file(tmp_path / "walks", person, take, seconds=3)
    methods = ["--method", "mlp", "--set", "width=10,20", "--method", "knn"]
    *networks, knn = stature("evaluate", tmp_path / "walks", *methods, "--json").rows
    assert [WHY in row["error"] for row in networks] == [True, True]
    assert knn["rank1"] == 1


@needs_tensorflow
def test_a_stored_network_serves_until_it_needs_training(
    stature, gallery, people, tmp_path, remove
):
    assert stature("train", "--method", "mlp", "--set", "epochs=5", "--activate").status == 0
    remove("tensorflow")
    probe = walk_file(tmp_path, 1, take=9)
    [result] = stature("identify", probe, "--json").rows
    assert (result["method"], result["person"]) == ("mlp", "Simulated 01")

    enrol(gallery, 6)
    assert f"training mlp {WHY}" in stature("identify", probe).err
    assert stature("train", "--method", "signature", "--activate").status == 0
    assert "Simulated 01" in stature("identify", probe).out


def test_files_that_need_a_missing_library_say_which(stature, people, tmp_path, remove):
    xlsxwriter = pytest.importorskip("xlsxwriter")
    from PIL import Image

    (tmp_path / "walk.h5").write_bytes(b"\x89HDF\r\n\x1a\n" + bytes(100))
    xlsxwriter.Workbook(tmp_path / "walk.xlsx").close()
    Image.new("L", (100, 100)).save(tmp_path / "face.png")
    for module in OPTIONAL_MODULES:
        remove(module)
    assert "walk.h5: reading HDF5 or MATLAB 7.3 needs h5py" in (
        stature("inspect", tmp_path / "walk.h5").err
    )
    assert "walk.xlsx: reading a workbook needs" in stature("inspect", tmp_path / "walk.xlsx").err
    stature("faces", "on", "Simulated 01")
    ran = stature("faces", "add", "Simulated 01", tmp_path / "face.png")
    assert "face.png: finding faces needs OpenCV" in ran.err


@pytest.mark.parametrize(
    ("builds", "health", "first_step"),
    [
        ((), Health.NOTE, "It has no build for Python 3.15"),
        (("tensorflow-cpu",), Health.WARNING, "Run: pip uninstall -y tensorflow-cpu"),
        (("tensorflow", "tensorflow-cpu"), Health.WARNING, "Run: pip uninstall -y tensorflow tens"),
    ],
)
def test_the_doctor_mends_tensorflow(monkeypatch, remove, builds, health, first_step):
    remove("tensorflow")
    monkeypatch.setattr(
        software, "installed_versions", lambda *names: {n: "2" for n in names if n in builds}
    )
    [check] = (each for each in software.check_software(silent) if each.topic == "TensorFlow")
    assert check.health is health
    assert check.steps[0].startswith(first_step)
    assert 'pip install "tensorflow' in check.steps[-1]
