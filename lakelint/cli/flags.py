"""The options of a checking command, as typed."""

from collections.abc import Sequence
from typing import NamedTuple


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
