import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# Tests run side by side, so a thread pool in each would only compete for the same cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets that STATURE_DATA names."""
    folder = os.environ.get("STATURE_DATA")
    if not folder:
        pytest.skip("STATURE_DATA is not set")
    return Path(folder)
