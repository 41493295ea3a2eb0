"""Names the file that an internal error happened on, and keeps the error to that file."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from lakelint.errors import CannotRun
from lakelint.stages import Staged

Answer = TypeVar("Answer")

# These come from the machine or the repository, so the next file would fare no better.
_ENDS_THE_RUN = (CannotRun, MemoryError, OSError)


def is_debugging() -> bool:
    return bool(os.environ.get("LAKELINT_DEBUG"))


def contained(path: str, work: Callable[[], Answer], instead: Callable[[str], Answer]) -> Answer:
    """The answer of `work`, or after an internal error, that of `instead(reason)`.

    `instead` must report the file as not checked. With LAKELINT_DEBUG the error is raised.
    """
    try:
        return work()
    except BaseException as error:
        reason = _reason_for(error, path)
    return instead(reason)


def contained_stages(
    path: str, work: Staged[Answer], instead: Callable[[str], Answer]
) -> Staged[Answer]:
    """As `contained`, for work that is done in stages."""
    try:
        return (yield from work)
    except BaseException as error:
        reason = _reason_for(error, path)
    return instead(reason)


def _reason_for(error: BaseException, path: str) -> str:
    """What to report of an internal error. One that must end the run is raised again."""
    if isinstance(error, _ENDS_THE_RUN) or not isinstance(error, Exception) or is_debugging():
        _name_file(error, path)
        raise error
    kind = type(error).__name__  # The error's own text may quote a secret from the file.
    return f"internal error ({kind}); set LAKELINT_DEBUG=1 for the details to report"


@contextmanager
def working_on(path: str) -> Iterator[None]:
    """A crash inside this block names the file. The innermost block wins."""
    try:
        yield
    except BaseException as error:
        _name_file(error, path)
        raise


def _name_file(error: BaseException, path: str) -> None:
    """An attribute survives the trip from a worker."""
    vars(error)["working_on"] = vars(error).get("working_on") or path


def describe_crash(error: BaseException) -> str:
    path = vars(error).get("working_on")
    file = f" while working on {path}" if path else ""
    return f"internal error{file}: {type(error).__name__}: {error}"
