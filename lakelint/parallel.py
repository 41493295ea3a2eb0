"""Spreads independent work over the cores, where there is enough of it to pay."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from math import ceil
from typing import Any, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

MAX_WORKERS = 8

_task: Callable[[int], Any] | None = None  # Set in a worker.
CORES_IN_USE: dict[object, int] = {}  # The teams that are at work, with their leaders' pids.


def cores() -> int:
    """How many processes can work at once. Forking is safe only on Linux, and without threads."""
    if sys.platform != "linux" or _task or CORES_IN_USE or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), MAX_WORKERS)


def is_fork() -> bool:
    """Whether this is a fork of a team, whose work counts only where it fills the cache."""
    return bool(CORES_IN_USE) and os.getpid() not in CORES_IN_USE.values()


def in_own_order(items: Iterator[Item]) -> Iterator[Item]:
    """In a fork of a team, shuffled: two processes that need the same things then seldom meet."""
    if not is_fork():
        return items
    from random import sample

    listed = list(items)
    return iter(sample(listed, len(listed)))


def spread(
    work: Callable[[Item], Answer],
    items: Sequence[Item],
    *,
    least_per_worker: int,
    most_per_worker: int = 250,
) -> Iterator[Answer]:
    """Like `map`. The answers must pickle, and what `work` caches may be lost.

    Workers are forks, so they inherit `work` and the items, which need not pickle.
    """
    workers = min(cores(), len(items) // least_per_worker)
    if workers < 2:
        yield from map(work, items)
        return

    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Each round has a new pool, which frees what the workers of the last one cached.
    rounds = ceil(len(items) / (workers * most_per_worker))
    share = ceil(len(items) / (workers * rounds))
    task = (lambda index: work(items[index]),)
    for start in range(0, len(items), workers * share):
        indexes = range(start, min(start + workers * share, len(items)))
        with ProcessPoolExecutor(workers, get_context("fork"), _start_worker, task) as pool:
            yield from pool.map(_run_task, indexes, chunksize=share)


def _start_worker(task: Callable[[int], Any]) -> None:
    global _task
    _task = task
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's workers would wait for ever on a parent that was killed."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run_task(index: int) -> Any:
    assert _task
    return _task(index)
