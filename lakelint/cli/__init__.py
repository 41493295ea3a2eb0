"""The command line."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn

from lakelint.cli.boundary import guarded

# Nearly all that a run allocates is in use until it ends, so frequent collections find nothing.
# A run of a few seconds ends before the first.
_ALLOCATIONS_PER_COLLECTION = 1_000_000


def main() -> NoReturn:
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION, 10, 100)
    status = guarded(lambda: _dispatch(sys.argv[1:]))
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):  # Whoever wrote to it has dealt with its failure.
            stream.flush()
    os._exit(status)  # Tearing the interpreter down takes as long as checking a contract.


def _dispatch(arguments: list[str]) -> int:
    if arguments[:1] == ["hook"]:
        from lakelint.cli.hook import is_idle

        if is_idle(arguments[1:]):
            return 0

    from lakelint.cli.commands import app

    # typer builds every command that it has before it runs one.
    named = [each for each in app.registered_commands if [each.name] == arguments[:1]]
    if named:
        app.registered_commands, app.registered_groups = named, []
    try:
        app(prog_name="lakelint")
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0
