"""CPU time, wall time and peak memory of a command and every process that it starts."""

import ctypes
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

LAKELINT = str(Path(sys.executable).with_name("lakelint"))
MOST_RUNS = 11
SECONDS_TO_SPEND = 8  # On each command. A slower one runs once.

_QUIET = {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
_PR_SET_CHILD_SUBREAPER = 36
_SECONDS_BETWEEN_SAMPLES = 0.05
_MOST_SPENT_SAMPLING = 0.01  # Of one core.


class Command(NamedTuple):
    arguments: Sequence[str]
    folder: Path
    statuses: Collection[int] = (0,)  # Any other exit status means that something else was timed.
    environment: Mapping[str, str] = {}
    cache: Path | None = None  # Each run starts with a copy of it, or else with an empty cache.
    prepare: Callable[[], object] = lambda: None  # Before each run.


class Timing(NamedTuple):
    cpu: float  # Seconds, user and system.
    wall: float
    megabytes: int  # The peak of all its processes together.

    def __str__(self) -> str:
        return f"{self.cpu * 1000:,.0f} ms ({self.wall * 1000:,.0f} ms), {self.megabytes} MB"


def apart(write: Callable[..., object], *arguments: object) -> None:
    """Generate an input in a process of its own: a command inherits this one's peak memory."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write, *arguments).result()


def side_by_side(commands: Sequence[Command], most_runs: int = MOST_RUNS) -> list[Timing]:
    """The median of each. The commands take turns, so that a busy moment slows them all alike."""
    runs: list[list[Timing]] = [[] for _ in commands]
    for _ in range(most_runs):
        for command, done in zip(commands, runs, strict=True):
            if sum(run.wall for run in done) < SECONDS_TO_SPEND:
                with tempfile.TemporaryDirectory() as cache:
                    if command.cache:
                        shutil.copytree(command.cache, cache, dirs_exist_ok=True)
                    done.append(once(command, Path(cache)))
    return list(map(median, runs))


def median(runs: Sequence[Timing]) -> Timing:
    cpu, wall, megabytes = zip(*runs, strict=True)
    return Timing(statistics.median(cpu), statistics.median(wall), max(megabytes))


def once(command: Command, cache: Path) -> Timing:
    """One run, which reads and fills this cache."""
    command.prepare()
    cache.mkdir(exist_ok=True)
    environment = {**os.environ, **_QUIET, **command.environment, "LAKELINT_CACHE_DIR": str(cache)}
    # A process that outlives its parent becomes this one's child, so its CPU time is counted too.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            command.arguments,
            cwd=command.folder,
            env=environment,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        has_ended = threading.Event()
        with ThreadPoolExecutor(1) as watcher:
            together = watcher.submit(_peak_together, process.pid, has_ended)
            try:
                _, status, usage = os.wait4(process.pid, 0)
                wall = time.perf_counter() - start
            finally:
                has_ended.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        usages = [usage]
        with suppress(ChildProcessError):
            while True:
                usages.append(os.wait4(-process.pid, 0)[2])
        if process.returncode not in command.statuses:
            output.seek(0)
            said = output.read().decode(errors="replace")[-2000:]
            sys.exit(f"{' '.join(command.arguments)} exited {process.returncode}:\n{said}")
    cpu = sum(each.ru_utime + each.ru_stime for each in usages)
    return Timing(cpu, wall, max(together.result(), *(each.ru_maxrss for each in usages)) // 1024)


def _peak_together(pid: int, has_ended: threading.Event) -> int:
    """The most kilobytes that a process and its descendants were seen to hold at once."""
    peak, pause = 0, _SECONDS_BETWEEN_SAMPLES
    while not has_ended.wait(pause):
        start = time.thread_time()
        with suppress(OSError):  # One has just ended.
            if len(pids := list(_in_session(pid))) > 1:
                peak = max(peak, sum(map(_share_of_memory, pids)))
        pause = max(_SECONDS_BETWEEN_SAMPLES, (time.thread_time() - start) / _MOST_SPENT_SAMPLING)
    return peak


def _in_session(leader: int) -> Iterator[int]:
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with suppress(ProcessLookupError):
            if os.getsid(pid) == leader:
                yield pid


def _share_of_memory(pid: int) -> int:
    """In kilobytes. A page that two processes share counts half for each."""
    lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
