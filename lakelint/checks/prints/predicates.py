"""The predicates of claims and assertions: equality, a range or a set."""

import re
from datetime import timedelta
from math import inf, isnan
from typing import Any

from lakelint.checks.prints.arithmetic import instant, leading_year
from lakelint.checks.prints.shapes.common import CELL_TYPES, is_number

_DAY = timedelta(days=1).total_seconds()


class Unassertable(Exception):
    """A predicate cannot be evaluated. The message says why, and quotes no value."""


class UnknownStat(Unassertable):
    pass


class MalformedPredicate(Unassertable):
    pass


class Inapplicable(Unassertable):
    pass


class Redacted(Unassertable):
    pass


def word_of(predicate: Any) -> str:
    if not isinstance(predicate, str) or instant(predicate):
        raise MalformedPredicate("it takes one word, as text")
    return predicate


def bounds_of(predicate: Any) -> dict[str, Any]:
    """The bounds that are not null. One value is a range from itself to itself."""
    if not isinstance(predicate, dict):
        return {"min": predicate, "max": predicate}
    if predicate.keys() - {"min", "max"}:
        raise MalformedPredicate("a range takes only min and max")
    if all(bound is None for bound in predicate.values()):
        raise MalformedPredicate("it states no bound")
    return {key: bound for key, bound in predicate.items() if bound is not None}


def members_of(predicate: Any) -> list[Any]:
    if not isinstance(predicate, list):
        raise MalformedPredicate("accepted_values takes a list")
    return [member for member in predicate if member is not None]


def equals(expected: Any, actual: Any) -> bool:
    if _kind(expected) != _kind(actual):
        raise MalformedPredicate(f"the statistic is {_kind(actual)}, not {_kind(expected)}")
    return bool(expected == actual)


def is_within(bounds: dict[str, Any], actual: Any) -> bool:
    """`actual` is a number or a temporal value."""
    scale, position = _position(actual)
    holds = True
    for key, bound in bounds.items():
        bound_scale, limit = _position(bound)
        if bound_scale != scale or isnan(limit[0]):
            raise MalformedPredicate(f"the statistic is {scale}, and the bound is not")
        is_inside = position >= limit if key == "min" else position <= limit
        holds = holds and is_inside and not isnan(position[0])
    return holds


def outside_set(members: list[Any], values: list[Any]) -> list[Any]:
    """The listed values that a set does not accept."""
    kinds = set(map(_kind, values))
    if not all(type(m) in CELL_TYPES and (_kind(m) in kinds or not kinds) for m in members):
        raise MalformedPredicate("the set holds another type than the column's values")
    identities = set(map(identity, members))
    return [value for value in values if identity(value) not in identities]


def identity(value: Any) -> tuple[str, Any]:
    """What is equal for two spellings of one cell value, and differs between 1 and true."""
    if isinstance(value, float) and isnan(value):
        return "NaN", None
    return _kind(value), (isinstance(value, str) and instant(value)) or value


def _kind(value: Any) -> str:
    if isinstance(value, bool):
        return "a boolean"
    if is_number(value):
        return "a number"
    return "text" if isinstance(value, str) else "not a single value"


def _position(value: Any) -> tuple[str, tuple[float, int]]:
    """The scale that a value is on and its place there, with microseconds apart to stay exact."""
    if is_number(value):
        return "a number", (value, 0)
    if isinstance(value, str):
        if moment := instant(value):
            return "a date", (moment.replace(microsecond=0).timestamp(), moment.microsecond)
        if moment := instant(f"1970-01-01T{value}"):
            seconds = moment.replace(microsecond=0).timestamp() % _DAY
            return "a time of day", (seconds, moment.microsecond)
        year = None if re.fullmatch(r"-?\d+", value) else leading_year(value)
        if year is not None and not 1 <= year <= 9999:
            return "a date", (inf if year > 0 else -inf, 0)
    raise MalformedPredicate("a bound is a number, or an ISO date or time")
