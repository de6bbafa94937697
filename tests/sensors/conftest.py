import multiprocessing
import sys
from pathlib import Path

import pytest


@pytest.fixture
def fake_azure(monkeypatch):
    """Puts the fake driver first on the path, which children inherit. Call it to break it."""
    monkeypatch.syspath_prepend(Path(__file__).parent / "fake_drivers")
    yield lambda fault: monkeypatch.setenv("FAKE_AZURE", fault)
    sys.modules.pop("pykinect_azure", None)


@pytest.fixture(autouse=True)
def no_child_is_left():
    before = set(multiprocessing.active_children())
    yield
    assert set(multiprocessing.active_children()) <= before
