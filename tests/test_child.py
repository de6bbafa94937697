import faulthandler
import multiprocessing
import os
import sys
import time

import pytest

from stature.child import Child, run_in_child
from stature.errors import FileError, StatureError
from stature.log import explain_error, log_path
from stature.progress import Cancelled, Step, silent


def count(progress):
    progress(Step("Counting", 1, 2, {"loss": 0.5}))
    return os.getpid()


def has_loaded_wave(progress):
    return "wave" in sys.modules


def fail(progress):
    raise FileError("walk.txt", "it is empty")


def crash(progress):
    os._exit(9)


class UnpicklableError(Exception):
    def __init__(self, first, second):
        super().__init__("a private name")


def trip_over(progress):
    raise UnpicklableError(1, 2)


def segfault(progress):
    faulthandler._sigsegv()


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


@pytest.mark.parametrize("work", [trip_over, segfault])
def test_where_a_child_went_wrong_reaches_the_log(work):
    with pytest.raises((RuntimeError, StatureError)) as raised:
        run_in_child(work, "Work", silent)
    assert str(log_path()) in explain_error(raised.value)
    assert f"in {work.__name__}" in log_path().read_text()


def test_cancelling_kills_a_child_that_no_longer_reports():
    def cancel(step):
        if step.label == "Hanging":
            raise Cancelled

    with pytest.raises(Cancelled):
        run_in_child(hang, "Work", cancel)
    assert not multiprocessing.active_children()


def test_imports_load_ahead_of_the_work_and_a_failed_one_is_left_to_it():
    with Child(["wave", "no_such_module"]) as child:
        assert child.run(has_loaded_wave, "Looking", silent)


def test_a_child_that_gets_no_work_is_gone_after_its_block():
    with Child():
        assert multiprocessing.active_children()
    assert not multiprocessing.active_children()
