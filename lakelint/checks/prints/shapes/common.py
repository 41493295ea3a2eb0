"""The scalars and blocks that several files share."""

import re
from typing import Any

from lakelint.checks.prints.scalars import INTEGERS, NUMBERS
from lakelint.checks.prints.shapes.forms import TEXT, Conditional, ListOf, Record, Scalar, Shape

# Larger integers overflow in float arithmetic.
_LIMIT = 10**300
_INSTANT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z").fullmatch


def is_number(value: Any) -> bool:
    return isinstance(value, float) or (type(value) in INTEGERS and -_LIMIT < value < _LIMIT)


def is_count(value: Any) -> bool:
    return type(value) in NUMBERS and 0 <= value < _LIMIT and value % 1 == 0


def one_of(*words: str) -> Scalar:
    return Scalar(words[0] if len(words) == 1 else f"one of {', '.join(words)}", words.__contains__)


def or_null(shape: Shape) -> Shape:
    return Conditional(lambda value: _NULL if value is None else shape)


_NULL = Scalar("null", lambda value: value is None)
NAME = Scalar("text that is not empty", lambda value: type(value) is str and value != "")
FLAG = Scalar("true or false", lambda value: type(value) is bool)
TRUE = Scalar("true or left out", lambda value: value is True)
NUMBER = Scalar("a number", is_number)
AMOUNT = Scalar("a number from 0", lambda value: is_number(value) and value >= 0)
SHARE = Scalar("a number from 0 to 1", lambda value: type(value) in NUMBERS and 0 <= value <= 1)
INTEGER = Scalar("a whole number", lambda value: is_number(value) and value % 1 == 0)
COUNT = Scalar("a whole number from 0", is_count)
POSITIVE = Scalar("a whole number from 1", lambda value: is_count(value) and value > 0)
CELL_TYPES = NUMBERS | {str, bool}
CELL = Scalar("text, a number or a boolean", lambda value: type(value) in CELL_TYPES)
INSTANT = Scalar(
    "a UTC time such as '2026-03-09T14:27:36Z'",
    lambda value: type(value) is str and _INSTANT(value) is not None,
)

OBJECT_TYPE = one_of("table", "view", "matview")
METHOD = one_of("exact", "approximate")
ACTION = one_of("NO ACTION", "CASCADE", "SET NULL", "SET DEFAULT", "RESTRICT")
NAMES = ListOf(NAME, non_empty=True)
SELECTORS = Record({}, {"include": ListOf(TEXT), "exclude": ListOf(TEXT)})
SOURCE = {"table": NAME, "column": NAME}

_KEY_EXPRESSION = Record({"expression": NAME}, {"column": NAME})
PHYSICAL_LAYOUT = Record(
    {
        "mechanism": one_of("cluster", "partition", "sort"),
        "keys": ListOf(_KEY_EXPRESSION, non_empty=True),
    }
)
MERGING = Record(
    {
        "engine": NAME,
        "key": ListOf(_KEY_EXPRESSION),
        "one_row_per_key": FLAG,
        "rows": one_of("stored", "merged"),
    }
)
_GRAIN_KEY = Record(
    {
        "columns": ListOf(NAME, non_empty=True, unique=True),
        "detection": one_of("declared", "measured"),
    }
)
GRAIN = Record({"keys": ListOf(_GRAIN_KEY)}, {"search": Record({"exhausted": FLAG})})
