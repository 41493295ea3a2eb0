"""The command line: its one error boundary, and the shortest way to each command."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn

CANNOT_RUN = 2
INTERRUPTED = 130

# Nearly all that a run allocates is in use until it ends, so frequent collections find nothing.
_ALLOCATIONS_PER_COLLECTION = 200_000


def main() -> NoReturn:
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION, 50, 100)
    status = _guarded(sys.argv[1:])
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):  # Whoever wrote to it has dealt with its failure.
            stream.flush()
    os._exit(status)  # Tearing the interpreter down takes as long as checking a contract.


def _guarded(arguments: list[str]) -> int:
    try:
        return _dispatch(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BaseException as error:  # A panic in a compiled dependency is no `Exception`.
        _complain(error)
        return CANNOT_RUN


def _dispatch(arguments: list[str]) -> int:
    """With no option there is nothing to parse, and importing typer would double a small run."""
    from lakelint.checks import CHECKS
    from lakelint.cli.flags import Flags

    if not any(argument.startswith("-") for argument in arguments):
        match arguments:
            case [command, *paths] if command in (*CHECKS, "check"):
                from lakelint.cli.checking import check_paths

                return check_paths(command, paths, Flags())
            case ["hook", name] if name in (*CHECKS, "all"):
                from lakelint.cli.hook import check_commit

                return check_commit(name, Flags())

    from lakelint.cli.commands import app

    try:
        app(prog_name="lakelint")
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0


def _complain(error: BaseException) -> None:
    from lakelint.cli.console import tell
    from lakelint.errors import CannotRun

    if isinstance(error, CannotRun):
        tell(str(error))
        return

    from traceback import format_exception

    from lakelint.blame import describe_crash

    tell(describe_crash(error))
    if os.environ.get("LAKELINT_DEBUG"):
        tell("".join(format_exception(error)).rstrip())
    else:
        tell("no verdict was reached; set LAKELINT_DEBUG=1 for the details to put in a bug report")
