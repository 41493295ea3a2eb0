"""The one thread that uses the workspaces."""

from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

Answer = TypeVar("Answer")


class Worker:
    """Does tasks in order, and `when_idle` each time that none is waiting.

    `when_idle` says whether it has more to do. It must not raise.
    """

    def __init__(self, when_idle: Callable[[], bool]) -> None:
        self._when_idle = when_idle
        self._tasks: SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = SimpleQueue()
        # As a daemon, it cannot keep the server alive with a long compile.
        Thread(target=self._run, name="worker", daemon=True).start()

    def submit(self, task: Callable[[], Answer]) -> Future[Answer]:
        """A task whose future is cancelled in time is never started."""
        future: Future[Answer] = Future()
        self._tasks.put((future, task))
        return future

    def _run(self) -> None:
        while True:
            future, task = self._tasks.get()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(task())
                except BaseException as error:  # A panic in a compiled dependency too.
                    future.set_exception(error)
            while self._tasks.empty() and self._when_idle():
                pass
