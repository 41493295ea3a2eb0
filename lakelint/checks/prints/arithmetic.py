"""The format's sums, each written once: rounding, ratios, instants and sketches."""

import re
from binascii import a2b_base64, b2a_base64
from bisect import bisect_left
from datetime import datetime, timedelta, timezone
from functools import lru_cache
from math import inf, ulp
from struct import unpack
from typing import Any, NamedTuple

STEP = 0.000001
NEARLY_ALL = 0.999999
SKETCH_METHOD = "kmv_md5_lo64"
SKETCH_SIZE = 1024
_HASH_SPACE = 2**64

_INSTANT = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?"
    r"\s?(?:Z|([+-])(\d\d):?(\d\d)?)?)?"
).fullmatch


def rounded(value: float) -> float:
    """Six decimals, or six significant figures where that would leave zero."""
    return round(value, 6) or float(f"{value:.6g}")


def ratio(count: int, rows: int, *, capped: bool = False) -> float:
    """A share that is never rounded down to none, nor, if `capped`, up to all."""
    if not rows or not count:
        return 0.0
    share = max(round(count / rows, 6), STEP)
    return min(share, NEARLY_ALL) if capped and count != rows else share


def differs(stated: float, recomputed: float) -> bool:
    return abs(stated - recomputed) > STEP


def decimal(value: float) -> str:
    """A rounded number as a print writes it, without an exponent."""
    text = f"{value:.6f}".rstrip("0")
    return text + "0" if text.endswith(".") else text


def exceeds(value: float, bound: float) -> bool:
    """Whether more than rounding puts a value above a bound."""
    return value > bound and value - bound > max(STEP, 2 * ulp(bound))


def distribution(top: int, bottom: int, rows: int, tail_total: int | None = None) -> str:
    """`tail_total` is the sum of the listed counts, where the list is truncated."""
    if top / rows >= 0.95:
        return "dominant_value"
    if tail_total is not None and tail_total / rows < 0.3:
        return "long_tail"
    return "imbalanced" if bottom and top / bottom > 2 else "uniform"


def instant(value: Any) -> datetime | None:
    """An ISO date or time, or a year. Without an offset it is UTC."""
    return _instant(f"{value:04}-01-01" if type(value) is int else str(value))


@lru_cache(maxsize=256)  # A column's bounds are compared with each of its other values.
def _instant(text: str) -> datetime | None:
    match = _INSTANT(text)
    if not match:
        return None
    year, month, day, hour, minute, second, fraction, sign, hours, minutes = match.groups("0")
    micro = int(fraction[:6].ljust(6, "0"))
    try:
        offset = timedelta(hours=int(hours), minutes=int(minutes))
        zone = timezone(-offset if sign == "-" else offset)
        return datetime(
            int(year), int(month), int(day), int(hour), int(minute), int(second), micro, zone
        )
    except ValueError:
        return None


def leading_year(value: Any) -> float | None:
    """What orders a temporal value that is beyond the calendar."""
    text = str(value).lower()
    if text in ("infinity", "-infinity"):
        return -inf if text[0] == "-" else inf
    match = re.match(r"(-?\d{1,12})(?:-\d\d-\d\d|$)", text)
    if not match:
        return None
    return -int(match[1]) if "bc" in text else int(match[1])


def is_later(value: Any, other: Any) -> bool:
    """False too where two temporal values cannot be compared."""
    first, second = instant(value), instant(other)
    if first and second:
        return first > second
    year, other_year = leading_year(value), leading_year(other)
    return year is not None and other_year is not None and year > other_year


def day_count(earlier: Any, later: Any) -> int | None:
    """The whole days elapsed, if both are instants."""
    start, end = instant(earlier), instant(later)
    return (end - start).days if start and end else None


def hashes(encoded: str) -> tuple[int, ...] | None:
    """The hashes of a sketch, unless its text is not plain base64 of 8-byte words."""
    try:
        packed = a2b_base64(encoded)
    except ValueError:
        return None
    # The decoder skips what is not base64, and then the text is longer than it should be.
    if len(packed) % 8 or len(b2a_base64(packed, newline=False)) != len(encoded):
        return None
    return unpack(f">{len(packed) // 8}Q", packed)


class Overlap(NamedTuple):
    answerable_count: int
    containment: float
    target_coverage: float


def overlap(
    child: tuple[int, ...], parent: tuple[int, ...], child_distinct: int, parent_distinct: int
) -> Overlap | None:
    """What two ascending sketches say of an edge; None if they cover no hash in common."""
    threshold = min(_threshold(child), _threshold(parent))
    answerable = child[: bisect_left(child, threshold)]
    if not answerable:
        return None
    matched = len(set(parent).intersection(answerable))
    if len(child) < SKETCH_SIZE:
        shared = matched / len(answerable) * child_distinct
    else:
        shared = round(matched * _HASH_SPACE / threshold)
    return Overlap(
        len(answerable),
        min(1.0, round(shared / child_distinct, 6)),
        min(1.0, round(shared / parent_distinct, 6)),
    )


def _threshold(sketch: tuple[int, ...]) -> int:
    return sketch[-1] if len(sketch) >= SKETCH_SIZE else _HASH_SPACE
