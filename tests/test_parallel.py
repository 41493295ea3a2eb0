import os
import signal

import pytest

from lakelint import parallel
from lakelint.parallel import spread


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 3)


@pytest.mark.parametrize("count", [0, 1, 5, 6, 7, 40])
def test_answers_come_in_order(count):
    answers = spread(lambda n: n * n, range(count), least_per_worker=2, most_per_worker=4)
    assert list(answers) == [n * n for n in range(count)]


def test_large_answers_come_from_several_processes():
    answers = list(spread(lambda _: (os.getpid(), "x" * 200_000), range(3), least_per_worker=1))
    assert len({pid for pid, _ in answers}) == 3


def test_an_error_in_a_worker_is_raised():
    with pytest.raises(ZeroDivisionError):
        list(spread(lambda n: 1 / n, [2, 1, 0], least_per_worker=1))


def test_a_killed_worker_is_an_error():
    with pytest.raises(ChildProcessError):
        list(
            spread(lambda n: n and os.kill(os.getpid(), signal.SIGKILL), [0, 1], least_per_worker=1)
        )
