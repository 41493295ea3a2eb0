"""Names the file that a crash happened on. It reads the traceback, so a run pays nothing."""

import os
from collections.abc import Mapping
from traceback import walk_tb
from typing import Any

_PACKAGE = os.path.dirname(__file__) + os.sep
# The attributes under which the stages keep something that has a `path`.
_PLACES = ("document", "at", "place", "span")


def note_file(error: BaseException) -> None:
    """Keep the file and source line on the error, since frames do not outlive a worker."""
    for frame, line in reversed(list(walk_tb(error.__traceback__))):
        source = frame.f_code.co_filename
        if source.startswith(_PACKAGE):
            vars(error).setdefault("raised_at", f"{source.removeprefix(_PACKAGE)}:{line}")
            if path := _file_among(frame.f_locals):
                vars(error).setdefault("working_on", path)
                return


def describe_crash(error: BaseException) -> str:
    note_file(error)
    notes = vars(error)
    file = f" while working on {notes['working_on']}" if "working_on" in notes else ""
    source = f" ({notes['raised_at']})" if "raised_at" in notes else ""
    return f"internal error{file}: {type(error).__name__}: {error}{source}"


def _file_among(variables: Mapping[str, Any]) -> str | None:
    holders = list(variables.values())
    holders += [getattr(holder, name, None) for holder in holders for name in _PLACES]
    paths = [variables.get("path"), *(getattr(holder, "path", None) for holder in holders)]
    return next((path for path in paths if path and isinstance(path, str)), None)
