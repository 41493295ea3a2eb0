"""What a contract promises of a table's data, beyond the names and types of its columns."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timezone
from functools import lru_cache
from math import isfinite
from typing import NamedTuple

from lakelint.documents import Place

# The kinds of guarantee. Waiver hashes cover these words, so none may change.
AT_LEAST = "at least"
AT_MOST = "at most"
ONE_OF = "one of"
MATCHES = "matching"
UNIQUE = "unique"  # Its `values` are columns.
CONDITION = "condition"  # Its `text` is SQL that holds for each row.
STATEMENT = "statement"  # Free text, which is kept only while its `text` is unchanged.
IN_FORCE = "in force"  # A statement without which no other guarantee counts.

# Subjects that several formats share.
VALUES = "values"
NULLS = "nulls"
ROWS = "rows"
SENSITIVITY = "sensitivity"
PERCENT = "%"

_DAY = 86_400
_SECONDS = {
    unit: seconds
    for seconds, units in {
        0.001: "ms millisecond",
        1: "s sec second",
        60: "m min minute",
        3600: "h hr hour hourly",
        _DAY: "d day daily",
        7 * _DAY: "w wk week weekly",
        365 / 12 * _DAY: "mo month monthly",
        365 * _DAY: "y yr year yearly",
    }.items()
    for unit in units.split()
}
_QUANTITY = re.compile(r"([-+]?[\d.]+(?:e[-+]?\d+)?)?\s*([a-z%/ ]*)")
_ISO_DURATION = re.compile(
    r"p(?:(?P<y>\d+)y)?(?:(?P<mo>\d+)m)?(?:(?P<w>\d+)w)?(?:(?P<d>\d+)d)?"
    r"(?:t(?:(?P<h>\d+)h)?(?:(?P<m>\d+)m)?(?:(?P<s>\d+)s)?)?"
)


class Guarantee(NamedTuple):
    kind: str
    at: Place
    column: str = ""  # With any struct members; empty for the whole table.
    subject: str = VALUES  # What is limited.
    text: str = ""  # The limit, pattern or statement, as it is shown.
    values: tuple[str, ...] = ()
    # The bound. For ONE_OF and MATCHES, how many values may be invalid.
    limit: float = 0
    unit: str = ""
    is_exclusive: bool = False
    is_advisory: bool = False  # Breaking it only gives a warning.
    is_shared: bool = False  # The guarantee is written once for several tables.


def bound(
    kind: str, at: Place, column: str, subject: str, written: str, *, exclusive: bool = False
) -> Guarantee:
    """A limit such as 30, 99.9%, 6h or 2030-01-01. One that cannot be read is a statement."""
    written = written.strip()
    if (measured := measure(written)) is None:
        return statement(at, column, f"{subject} {kind} {written}")
    return Guarantee(kind, at, column, subject, written, (), *measured, exclusive)


def statement(at: Place, column: str, text: str) -> Guarantee:
    return Guarantee(STATEMENT, at, column, text=text)


def one_of(at: Place, column: str, values: Iterable[object]) -> Guarantee:
    """The values that a column may hold. Null is left out: another guarantee covers it."""
    texts = {_spelling(value) for value in values if value is not None}
    return Guarantee(ONE_OF, at, column, values=tuple(sorted(texts)))


def unique(at: Place, columns: Iterable[str]) -> Guarantee:
    return Guarantee(UNIQUE, at, values=tuple(sorted({name.lower() for name in columns})))


def not_null(at: Place, column: str) -> Guarantee:
    return Guarantee(AT_MOST, at, column, NULLS, "0")


def requires_a_value(guarantee: Guarantee) -> bool:
    """Whether a row with a null in the guarantee's column is refused."""
    is_not_null = (guarantee.kind, guarantee.subject, guarantee.limit) == (AT_MOST, NULLS, 0)
    return is_not_null and not guarantee.is_advisory


def tagged(at: Place, column: str, *, personal: bool) -> Guarantee:
    """A column's tag, as a level of sensitivity. Personal ranks above sensitive."""
    text = "personal" if personal else "sensitive"
    return Guarantee(AT_LEAST, at, column, SENSITIVITY, text, limit=1 + personal)


@lru_cache(maxsize=1024)
def measure(written: str) -> tuple[float, str] | None:
    """Reads a limit as a number and its unit. Durations and instants are in seconds."""
    text = written.lower()
    with suppress(ValueError, OverflowError):
        if (found := _ISO_DURATION.fullmatch(text)) and found.lastgroup:
            return sum(float(n) * _SECONDS[unit] for unit, n in found.groupdict("0").items()), "s"
        if found := _QUANTITY.fullmatch(text):
            unit = found[2].strip().replace("percent", PERCENT)
            if seconds := _SECONDS.get(unit) or _SECONDS.get(unit.removesuffix("s")):
                return float(found[1] or 1) * seconds, "s"
            return (float(found[1]), unit) if found[1] and isfinite(float(found[1])) else None
        day = "1970-01-01T" if text[2:3] == ":" else ""
        instant = datetime.fromisoformat(day + written.replace("Z", "+00:00"))
        return instant.replace(tzinfo=instant.tzinfo or timezone.utc).timestamp(), "instant"
    return None


def _spelling(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
