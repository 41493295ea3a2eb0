"""Wall time and peak memory of whole processes."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

LAKELINT = str(Path(sys.executable).with_name("lakelint"))
MOST_RUNS = 15
LEAST_RUNS = 3
SECONDS_TO_SPEND = 5

_QUIET = {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}


class Command(NamedTuple):
    arguments: Sequence[str]
    status: int  # Any other exit status means that something else was timed.
    environment: Mapping[str, str] = {}


class Timing(NamedTuple):
    seconds: float  # The median.
    megabytes: int  # The peak of its largest process.

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.0f} ms, {self.megabytes} MB"


def apart(write: Callable[..., object], *arguments: object) -> None:
    """Generate an input in a process of its own: a command inherits this one's peak memory."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write, *arguments).result()


def side_by_side(commands: Sequence[Command], folder: Path) -> list[Timing]:
    """Run the commands in turn, so that a busy moment slows them all alike."""
    rounds: list[list[Timing]] = []
    deadline = time.monotonic() + SECONDS_TO_SPEND
    while len(rounds) < LEAST_RUNS or (len(rounds) < MOST_RUNS and time.monotonic() < deadline):
        rounds.append([_once(command, folder) for command in commands])
    return [
        Timing(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs))
        for runs in zip(*rounds, strict=True)
    ]


def _once(command: Command, folder: Path) -> Timing:
    environment = {**os.environ, **_QUIET, **command.environment}
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            command.arguments, cwd=folder, env=environment, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != command.status:
            output.seek(0)
            said = output.read().decode(errors="replace")[-2000:]
            sys.exit(f"{' '.join(command.arguments)} exited {process.returncode}:\n{said}")
    return Timing(seconds, usage.ru_maxrss // 1024)
