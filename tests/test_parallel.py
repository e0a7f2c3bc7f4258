import multiprocessing
import os
import time

import pytest

from pokelog.errors import Failure, WrongCall
from pokelog.parallel import run_tasks


def square(number):
    if number == 0:
        time.sleep(0.3)
    return number * number, os.getpid()


def misbehave(how):
    if how == "die":
        os._exit(9)
    if how == "refuse":
        raise WrongCall("no")
    if how == "bug":
        raise KeyError("missing")
    time.sleep(600)


@pytest.mark.parametrize("ordered", [True, False])
def test_every_task_runs_once_in_other_processes(ordered):
    squares, processes = zip(*run_tasks(square, range(100), 2, ordered=ordered), strict=True)
    assert list(squares if ordered else sorted(squares)) == [n * n for n in range(100)]
    assert len(set(processes) - {os.getpid()}) == 2


@pytest.mark.parametrize(
    ("how", "error", "says"),
    [("die", Failure, "died"), ("refuse", WrongCall, "no"), ("bug", Failure, "KeyError")],
)
def test_a_failing_worker_ends_the_run_and_the_other_workers(how, error, says):
    with pytest.raises(error, match=says):
        list(run_tasks(misbehave, ["sleep", how], 2))
    assert multiprocessing.active_children() == []
