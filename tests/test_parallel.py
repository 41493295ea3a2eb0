import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import BrokenExecutor

import pytest

from lakelint import parallel
from lakelint.blame import describe_crash, working_on
from lakelint.parallel import spread


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 3)


@pytest.mark.parametrize("count", [0, 1, 5, 6, 7, 40])
def test_answers_come_in_order(count):
    answers = spread(lambda n: n * n, range(count), least_per_worker=2, most_per_worker=4)
    assert list(answers) == [n * n for n in range(count)]


def test_large_answers_come_from_several_processes():
    all_at_work = multiprocessing.Barrier(3)

    def work(_):
        all_at_work.wait(60)
        return os.getpid(), "x" * 200_000

    answers = list(spread(work, range(3), least_per_worker=1))
    assert len({pid for pid, _ in answers}) == 3


def test_an_error_in_a_worker_is_raised():
    with pytest.raises(ZeroDivisionError):
        list(spread(lambda n: 1 / n, [2, 1, 0], least_per_worker=1))


def test_a_killed_worker_is_an_error():
    with pytest.raises(BrokenExecutor):
        list(
            spread(lambda n: n and os.kill(os.getpid(), signal.SIGKILL), [0, 1], least_per_worker=1)
        )


def test_a_crash_in_a_worker_names_the_innermost_file():
    def work(number):
        with working_on("lake"), working_on(f"lake/{number}.yaml"):
            return 1 / number

    with pytest.raises(ZeroDivisionError) as raised:
        list(spread(work, [1, 0], least_per_worker=1))
    assert "while working on lake/0.yaml: ZeroDivisionError" in describe_crash(raised.value)
    assert describe_crash(KeyError(1)) == "internal error: KeyError: 1"


def test_workers_end_with_a_parent_that_is_killed():
    code = (
        "import os, time, lakelint.parallel as parallel\n"
        "parallel.cores = lambda: 2\n"
        "work = lambda n: os.kill(os.getppid(), 9) if n else time.sleep(60)\n"
        "list(parallel.spread(work, [0, 1], least_per_worker=1))"
    )
    # Its output stays open for as long as any worker lives.
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=30)
    assert (done.returncode, done.stderr) == (-signal.SIGKILL, b"")
