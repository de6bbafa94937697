import multiprocessing
import os
from contextlib import closing

import pytest

from stature.errors import FileError, StatureError
from stature.parallel import in_parallel

MANY = range(300)


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)


def square(number):
    if number == 7:
        raise FileError("seven.txt", "it is empty")
    return number**2, os.getpid()


@pytest.mark.parametrize(("items", "elsewhere"), [(range(10), False), (MANY, True)])
def test_results_and_errors_come_in_order(items, elsewhere):
    for number, result in zip(items, in_parallel(square, items), strict=True):
        if number == 7:
            with pytest.raises(FileError, match=r"seven\.txt"):
                result()
        else:
            assert (result()[0], result()[1] != os.getpid()) == (number**2, elsewhere)


def test_stopping_early_leaves_no_worker():
    with closing(in_parallel(square, MANY)) as results:
        next(results)
    assert not multiprocessing.active_children()


def test_a_worker_that_dies_gives_one_message():
    with pytest.raises(StatureError, match="stopped unexpectedly"):
        list(in_parallel(os._exit, MANY))
