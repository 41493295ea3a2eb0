"""Spreads independent work over the cores, where there is enough of it to pay."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

MAX_WORKERS = 8

# Forked workers inherit the task, so closures and open trees need no pickling.
_task: tuple[Callable[[Any], Any], Sequence[Any]] | None = None


def spread(
    work: Callable[[Item], Answer], items: Sequence[Item], *, least_per_worker: int
) -> Iterator[Answer]:
    """Like `map`. The answers must pickle, and what `work` caches may be lost."""
    global _task
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    workers = min(cores, MAX_WORKERS, len(items) // least_per_worker)
    if workers < 2 or _task is not None:
        yield from map(work, items)
        return

    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    _task = (work, items)
    pool = ProcessPoolExecutor(workers, get_context("fork"), initializer=_leave_interrupts)
    try:
        chunk = max(1, len(items) // (workers * 16))
        yield from pool.map(_work_on, range(len(items)), chunksize=chunk)
    finally:
        _task = None
        pool.shutdown(cancel_futures=True)


def _leave_interrupts() -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _work_on(index: int) -> Any:
    assert _task is not None
    work, items = _task
    try:
        return work(items[index])
    except Exception as error:
        from lakelint.blame import note_file

        note_file(error)  # A worker's frames do not reach the parent.
        raise
