import os
import time

import pytest

from stature.progress import Cancelled
from stature.threads import in_threads


@pytest.fixture(params=[1, 2], autouse=True)
def cores(request, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: request.param)


def test_results_come_in_order_and_are_counted():
    steps = []
    assert in_threads(abs, range(0, -5, -1), "Working", steps.append) == [0, 1, 2, 3, 4]
    assert [(step.done, step.total) for step in steps] == [(done, 5) for done in range(5)]


def test_cancelling_drops_what_has_not_begun():
    begun = []

    def work(item):
        begun.append(item)
        time.sleep(0.01)

    def cancel(step):
        raise Cancelled

    with pytest.raises(Cancelled):
        in_threads(work, range(1000), "Working", cancel)
    assert len(begun) < 1000
