"""The checks. Each is a package with `run(context) -> Outcome`."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # An idle hook needs only the names.
    from lakelint.checks.context import Context, Outcome

CHECKS = ("contracts", "prints", "compile", "breaking")


def load_check(name: str) -> Callable[["Context"], "Outcome"]:
    """Import a check only when it runs."""
    run: Callable[[Context], Outcome] = import_module(f"{__name__}.{name}").run
    return run
