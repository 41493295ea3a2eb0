"""The options of a checking command, as typed."""

from collections.abc import Sequence
from typing import NamedTuple

FAIL_ON = ("error", "warning", "note", "never")


class Flags(NamedTuple):
    format: str = "text"
    output: str | None = None
    fail_on: str = "error"
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    new_only: bool = False
    strict: bool = False
    statistics: bool = False
    fix: bool = False
    diff: bool = False


def flags_from(given: dict[str, object]) -> Flags:
    """The checking options among a command's parameters."""
    flags = Flags._make(given[name] for name in Flags._fields)
    return flags._replace(
        select=",".join(flags.select or ()).replace(",", " ").split(),
        ignore=",".join(flags.ignore or ()).replace(",", " ").split(),
    )
