"""Runs a function over tasks in worker processes that Ctrl-C or a crash never leaves behind."""

import contextlib
import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from typing import Any, TypeVar

from pokelog.errors import Failure, UserError, describe

Task = TypeVar("Task")
Result = TypeVar("Result")

_RESULTS_HELD_PER_JOB = 16  # while an earlier task is still running


def available_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_tasks(
    function: Callable[[Task], Result], tasks: Iterable[Task], jobs: int, *, ordered: bool = True
) -> Generator[Result, None, None]:
    """Like `map`, drawing tasks only as workers come free. Tasks and results must pickle.

    The standard pools cannot stop a running task, and can hang when a worker is killed.
    """
    remaining = iter(tasks)
    first = list(itertools.islice(remaining, jobs))
    queue = itertools.chain(first, remaining)
    if len(first) < 2:
        yield from map(function, queue)
        return
    context = multiprocessing.get_context("spawn")
    workers, connections = [], []
    try:
        with _interrupts_held():
            for _ in first:
                ours, theirs = context.Pipe()
                worker = context.Process(target=_serve, args=(function, theirs), daemon=True)
                worker.start()
                theirs.close()
                workers.append(worker)
                connections.append(ours)
        yield from _dispatch(connections, queue, ordered)
    finally:
        for worker in workers:
            worker.kill()
        for worker, connection in zip(workers, connections, strict=True):
            worker.join()
            connection.close()


def _dispatch(connections: list[Any], tasks: Iterator[Any], ordered: bool) -> Iterator[Any]:
    idle = list(connections)
    running: dict[Any, int] = {}
    done: dict[int, Any] = {}
    numbered = enumerate(tasks)
    due = 0
    while True:
        ready = []
        while done and (due in done or not ordered):
            ready.append(done.pop(due if ordered else next(iter(done))))
            due += 1
        if len(done) < _RESULTS_HELD_PER_JOB * len(connections):
            for number, task in itertools.islice(numbered, len(idle)):
                connection = idle.pop()
                running[connection] = number
                with _worker_alive():
                    connection.send(task)
        yield from ready
        if not running:
            return
        answered: list[Any] = wait(running)
        for connection in answered:
            with _worker_alive():
                result, error = connection.recv()
            if error is not None:
                raise error
            done[running.pop(connection)] = result
            idle.append(connection)


@contextlib.contextmanager
def _worker_alive() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError) as error:
        raise Failure(
            "A worker process died, perhaps for lack of memory. Finished work is kept: "
            "run the command again, with fewer --jobs."
        ) from error


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit the mask, so Ctrl-C cannot hit one while it is still importing."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it later would lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(function: Callable[[Any], Any], connection: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, OSError):
        while True:
            task = connection.recv()
            try:
                connection.send((function(task), None))
            except (UserError, OSError) as error:
                connection.send((None, error))
            except Exception as error:
                connection.send((None, Failure(f"A worker failed: {describe(error)}")))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
