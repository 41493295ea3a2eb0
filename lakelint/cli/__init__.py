"""The command line: the shortest way to each command."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn

from lakelint.cli.boundary import guarded

# Nearly all that a run allocates is in use until it ends, so frequent collections find nothing.
_ALLOCATIONS_PER_COLLECTION = 200_000
# A hook runs with these on every commit, and they take no value that would need parsing.
_HOOK_SWITCHES = frozenset({"--new-only", "--strict"})


def main() -> NoReturn:
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION, 50, 100)
    status = guarded(lambda: _dispatch(sys.argv[1:]))
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):  # Whoever wrote to it has dealt with its failure.
            stream.flush()
    os._exit(status)  # Tearing the interpreter down takes as long as checking a contract.


def _dispatch(arguments: list[str]) -> int:
    """With no option there is nothing to parse, and importing typer would double a small run."""
    from lakelint.checks import CHECKS
    from lakelint.cli.flags import Flags

    options = [argument for argument in arguments if argument.startswith("-")]
    match arguments:
        case [command, *paths] if command in (*CHECKS, "check") and not options:
            from lakelint.cli.checking import check_paths

            return check_paths(command, paths, Flags())
        case ["hook", name, *rest] if name in (*CHECKS, "all") and _HOOK_SWITCHES.issuperset(rest):
            from lakelint.cli.hook import check_commit

            flags = Flags(new_only="--new-only" in rest, strict="--strict" in rest)
            return check_commit(name, flags)

    from lakelint.cli.commands import app

    try:
        app(prog_name="lakelint")
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0
