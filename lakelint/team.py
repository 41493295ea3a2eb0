"""This process and some forks of it, which share out numbered tasks and send one another bytes.

A task must do no harm if it is done twice, or never by a fork. So nothing is locked, and a fork
that fails only costs time.
"""

import gc
import marshal
import mmap
import os
import signal
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import NoReturn

from lakelint.parallel import CORES_IN_USE

_FREE, _TAKEN, _DONE = range(3)
_LENGTH_BYTES = 8
_IN_MEMORY = "/dev/shm"

Parcels = dict[str, Callable[[], bytes]]  # By name. Each stays in its file until it is called.


class Team:
    """The leader goes through the tasks from the start, and the forks go backwards.

    So each process has long runs of neighbours, which often need the same work.
    """

    def __init__(self, size: int, tasks: int) -> None:
        self._size, self._tasks = size, range(tasks)
        self._states = mmap.mmap(-1, tasks)  # The forks share this memory.
        self._logs: dict[tuple[int, bool], _Log] = {}  # By process, and whether it is secret.
        self._number = 0  # Of this process.
        self._forks: list[int] = []
        self._unseen = dict.fromkeys(self._tasks)  # The tasks that the leader has not been given.

    @property
    def is_leader(self) -> bool:
        return self._number == 0

    def start(self, do: Callable[[int], object]) -> None:
        """Starts the forks, which `do` tasks until none is free. Always `stop` them."""
        leader = CORES_IN_USE[self] = os.getpid()
        gc.freeze()  # The collector writes to what it visits, which would copy the shared pages.
        with suppress(OSError):  # With no room for a file or a process, the leader does more.
            self._logs = {
                (number, is_secret): _Log(_IN_MEMORY if is_secret else None)
                for number in range(self._size)
                for is_secret in (False, True)
            }
            for number in range(1, self._size):
                if not (fork := os.fork()):
                    self._serve(number, leader, do)
                self._forks.append(fork)

    def stop(self) -> None:
        for fork in self._forks:
            with suppress(ProcessLookupError):
                os.kill(fork, signal.SIGKILL)
        self._wait()
        gc.unfreeze()
        CORES_IN_USE.pop(self, None)

    def before(self, task: int) -> Iterator[int]:
        """The tasks for the leader to do before this one.

        They are those that forks have finished, whose results it then only has to take, and free
        ones while a fork is busy with `task`.
        """
        if task not in self._unseen:
            return
        del self._unseen[task]
        is_own = self._take(task)
        while True:
            yield from self._given(each for each in self._unseen if self._states[each] == _DONE)
            if is_own or self._states[task] == _DONE:
                return
            if (free := next(filter(self._take, self._unseen), None)) is None:
                return self._wait()
            yield from self._given([free])

    def send(self, parcels: Mapping[str, bytes], *, is_secret: bool = False) -> Parcels:
        """Returns the parcels as the others will receive them. Secret ones never reach a disk."""
        log = self._logs.get((self._number, is_secret))
        return log.write(parcels) if parcels and log else {}

    def receive(self, *, is_secret: bool = False) -> Iterator[Parcels]:
        """What the others have sent since the last call."""
        for number in range(self._size):
            if number != self._number and (log := self._logs.get((number, is_secret))):
                yield from log.unread()

    def _given(self, tasks: Iterable[int]) -> Iterator[int]:
        for task in list(tasks):
            del self._unseen[task]
            yield task

    def _take(self, task: int) -> bool:
        if is_free := self._states[task] == _FREE:
            self._states[task] = _TAKEN
        return is_free

    def _wait(self) -> None:
        while self._forks:
            with suppress(ChildProcessError):  # A program that ignores SIGCHLD has none to reap.
                os.waitpid(self._forks[-1], 0)
            self._forks.pop()

    def _serve(self, number: int, leader: int, do: Callable[[int], object]) -> NoReturn:
        try:
            self._number = number
            end = len(self._tasks) * (number + 1) // self._size
            for task in filter(self._take, [*self._tasks[:end][::-1], *self._tasks[end:][::-1]]):
                if os.getppid() != leader:
                    break
                do(task)
                self._states[task] = _DONE
        finally:
            os._exit(0)  # Silently, whatever was raised. The leader redoes the task.


class _Log:
    """A nameless file that one process adds to, while the others read it.

    An entry is the length of its index, the index of names and sizes, and then the parcels.
    """

    def __init__(self, folder: str | None) -> None:
        with tempfile.TemporaryFile(dir=folder) as file:
            self._file = os.dup(file.fileno())
        weakref.finalize(self, os.close, self._file)
        self._end = 0  # Of what this process has written or read.

    def write(self, parcels: Mapping[str, bytes]) -> Parcels:
        """Empty if the disk is full. Nothing follows an entry that was cut short."""
        if os.fstat(self._file).st_size != self._end:
            return {}
        index = marshal.dumps({name: len(data) for name, data in parcels.items()})
        entry = b"".join([len(index).to_bytes(_LENGTH_BYTES, "big"), index, *parcels.values()])
        with suppress(OSError):
            os.write(self._file, entry)
        return next(self.unread(), {})

    def unread(self) -> Iterator[Parcels]:
        """The entries that are whole by now."""
        size = os.fstat(self._file).st_size
        while (start := self._end + _LENGTH_BYTES) <= size:
            length = int.from_bytes(self._read(self._end, _LENGTH_BYTES), "big")
            if (end := start + length) > size:
                return
            parcels: Parcels = {}
            for name, length in marshal.loads(self._read(start, end - start)).items():
                parcels[name] = partial(self._read, end, length)
                end += length
            if end > size:
                return
            self._end = end
            yield parcels

    def _read(self, start: int, length: int) -> bytes:
        return os.pread(self._file, length, start)
