"""Names the file that a crash happened on."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def working_on(path: str) -> Iterator[None]:
    """A crash inside this block names the file. The innermost block wins."""
    try:
        yield
    except BaseException as error:
        vars(error).setdefault("working_on", path)  # An attribute survives the trip from a worker.
        raise


def describe_crash(error: BaseException) -> str:
    path = vars(error).get("working_on")
    file = f" while working on {path}" if path else ""
    return f"internal error{file}: {type(error).__name__}: {error}"
