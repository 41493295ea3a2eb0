"""Spreads independent work over the cores, where there is enough of it to pay.

Each share gets a fork of its own, which inherits the task and whose exit frees its memory at
once. Loading and starting a `multiprocessing` pool would take a tenth of a typical run.
"""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NoReturn, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

MAX_WORKERS = 8

_is_worker = False


def cores() -> int:
    """How many processes can work at once. Forking is safe only on Linux, and without threads."""
    threading = sys.modules.get("threading")
    if sys.platform != "linux" or _is_worker or (threading and threading.active_count() > 1):
        return 1
    return min(len(os.sched_getaffinity(0)), MAX_WORKERS)


def spread(
    work: Callable[[Item], Answer],
    items: Sequence[Item],
    *,
    least_per_worker: int,
    most_per_worker: int = 250,
) -> Iterator[Answer]:
    """Like `map`. The answers must pickle, and what `work` caches may be lost."""
    workers = min(cores(), len(items) // least_per_worker)
    if workers < 2:
        yield from map(work, items)
        return

    rounds = -(-len(items) // (workers * most_per_worker))
    size = -(-len(items) // (workers * rounds))
    waiting = deque(items[start : start + size] for start in range(0, len(items), size))
    running: deque[_Worker[Answer]] = deque()

    def start_workers(count: int) -> None:
        while waiting and len(running) < count:
            running.append(_Worker(map(work, waiting.popleft())))

    try:
        if rounds == 1:  # Otherwise, later forks would inherit what this share leaves behind.
            own = waiting.popleft()
            start_workers(workers)
            yield from map(work, own)
        while waiting or running:
            start_workers(workers)
            yield from running[0].answers()
            running.popleft().end()
    finally:
        for worker in running:
            worker.end()


class _Worker(Generic[Answer]):
    def __init__(self, answers: Iterator[Answer]) -> None:
        self._pipe, writing = os.pipe()
        self._pid = os.fork()
        if not self._pid:
            os.close(self._pipe)
            _serve(answers, writing)
        os.close(writing)

    def answers(self) -> list[Answer]:
        import pickle

        with open(self._pipe, "rb", closefd=False) as pipe:
            sent = pipe.read()
        if not sent:
            raise ChildProcessError("a worker ended without an answer; memory may have run out")
        answers: list[Answer] | BaseException = pickle.loads(sent)
        if isinstance(answers, BaseException):
            raise answers
        return answers

    def end(self) -> None:
        import signal

        os.close(self._pipe)
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)


def _serve(answers: Iterator[object], pipe: int) -> NoReturn:
    global _is_worker
    try:
        _is_worker = True
        import pickle

        try:
            sent = pickle.dumps(list(answers), pickle.HIGHEST_PROTOCOL)
        except BaseException as error:
            from lakelint.blame import note_file

            note_file(error)  # A worker's frames do not reach the parent.
            sent = pickle.dumps(error)
        with open(pipe, "wb") as parent:
            parent.write(sent)
    finally:
        os._exit(0)
