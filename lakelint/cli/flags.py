"""The options of a checking command, as typed."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from lakelint.errors import CannotRun

# What `lakelogic lint` calls the levels.
LEVEL_ALIASES = {"critical": "error", "info": "note", "none": "never"}
FAIL_ON = ("error", "warning", "note", "never", *LEVEL_ALIASES)
_UNITS = {"d": "days", "h": "hours", "m": "minutes", "s": "seconds"}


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
    max_age: str | None = None
    no_cache: bool = False
    with_: Sequence[str] = ()


def flags_from(given: dict[str, object]) -> Flags:
    """The checking options among a command's parameters."""
    flags = Flags._make(given[name] for name in Flags._fields)
    return flags._replace(
        fail_on=LEVEL_ALIASES.get(flags.fail_on, flags.fail_on),
        with_=flags.with_ or (),
        select=",".join(flags.select or ()).replace(",", " ").split(),
        ignore=",".join(flags.ignore or ()).replace(",", " ").split(),
    )


def duration(text: str) -> timedelta:
    match = re.fullmatch(r"([0-9]{1,9})([dhms])", text.lower())
    if not match:
        raise CannotRun(
            f"`{text}` is not a duration; write a number and one unit, such as 7d or 12h"
        )
    return timedelta(**{_UNITS[match[2]]: int(match[1])})
