import multiprocessing
import os
import time

import pytest

from stature.child import run_in_child
from stature.errors import FileError, StatureError
from stature.progress import Cancelled, Step, silent


def count(progress):
    progress(Step("Counting", 1, 2, {"loss": 0.5}))
    return os.getpid()


def fail(progress):
    raise FileError("walk.txt", "it is empty")


def crash(progress):
    os._exit(9)


def hang(progress):
    progress(Step("Hanging"))
    time.sleep(600)


def test_progress_and_the_result_come_back_from_another_process():
    steps = []
    assert run_in_child(count, "Work", steps.append) != os.getpid()
    assert [step.metrics for step in steps if step.metrics] == [{"loss": 0.5}]


def test_an_error_comes_back_as_itself():
    with pytest.raises(FileError, match=r"walk\.txt: it is empty"):
        run_in_child(fail, "Work", silent)


def test_a_crash_becomes_a_message():
    with pytest.raises(StatureError, match=r"Work stopped unexpectedly \(exit code 9\)"):
        run_in_child(crash, "Work", silent)


def test_cancelling_kills_a_child_that_no_longer_reports():
    def cancel(step):
        if step.label == "Hanging":
            raise Cancelled

    with pytest.raises(Cancelled):
        run_in_child(hang, "Work", cancel)
    assert not multiprocessing.active_children()
