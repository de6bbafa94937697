"""What a command loads decides how soon it starts."""

import subprocess
import sys
from importlib import import_module

import pytest

_LIST_MODULES = """
import atexit, sys
from stature.cli import main
atexit.register(lambda: print(*sys.modules))
main()
"""


def test_a_command_loads_no_other_commands_work(tmp_path):
    command = [sys.executable, "-c", _LIST_MODULES, "--db", tmp_path / "gallery.db", "people"]
    loaded = set(subprocess.check_output(command, encoding="utf-8").split())
    assert "stature.cli.manage" in loaded
    unneeded = {"stature.evaluation.study", "stature.live", "sqlalchemy.dialects.postgresql"}
    assert not loaded & {*unneeded, "PySide6", "polars"}


def test_help_lists_every_command_also_before_one(stature):
    assert all(name in stature("--help", "people").out for name in ("enroll", "faces", "doctor"))


@pytest.mark.parametrize("package", ["", ".gallery", ".sensors", ".evaluation"])
def test_every_lazily_imported_name_is_there(package):
    module = import_module(f"stature{package}")
    assert len([getattr(module, name) for name in module.__all__]) > 10
