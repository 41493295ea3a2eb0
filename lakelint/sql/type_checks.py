"""Which families of types an engine certainly refuses to mix. Other engines convert them."""

import re
from collections.abc import Iterable

from lakelint.sql.schemas import (
    BOOLEAN,
    DATETIME,
    NO_TYPE,
    NULL,
    NUMBER,
    STRING_LITERAL,
    TEXT,
    ValueType,
)

EQUALITY, ORDERING, CHOICE, UNION, CAST = "equality", "ordering", "choice", "union", "cast"

# A literal that no engine reads as a number or a date.
_WORD = ValueType(STRING_LITERAL, "string")
_IS_WORD = re.compile(r"(?!.*(?:inf|nan|now|today|tomorrow|yesterday|epoch|lakelint))[a-z][a-z _]*")


def _pairs(*pairs: tuple[str, str]) -> frozenset[frozenset[str]]:
    return frozenset(map(frozenset, pairs))


_NEVER = _pairs((NUMBER, DATETIME), (BOOLEAN, DATETIME))
_TEXT = _pairs((TEXT, NUMBER), (TEXT, DATETIME), (TEXT, BOOLEAN))
_STRICT = _NEVER | _TEXT | _pairs((BOOLEAN, NUMBER))
_STRICT_LITERALS = _STRICT | _pairs((STRING_LITERAL, NUMBER), (STRING_LITERAL, BOOLEAN))
_OPERATIONS = (EQUALITY, ORDERING, CHOICE, UNION)
_CLASHES = {
    "postgres": dict.fromkeys(_OPERATIONS, _STRICT),
    "bigquery": dict.fromkeys(_OPERATIONS, _STRICT_LITERALS),
    "trino": dict.fromkeys(_OPERATIONS, _STRICT_LITERALS),
    "duckdb": {EQUALITY: _NEVER, ORDERING: _NEVER | _TEXT, CHOICE: _NEVER | _TEXT, UNION: _NEVER},
}
# A word fails as a number here only for the rows that reach it, which in a CASE may be none.
_CONVERTED_WHEN_REACHED = {
    ("duckdb", CHOICE),
    ("duckdb", UNION),
    ("trino", CAST),
    ("bigquery", CAST),
}


def literal_type(text: str) -> ValueType:
    return _WORD if _IS_WORD.fullmatch(text.lower()) else ValueType(STRING_LITERAL)


def clash(
    typing: str, operation: str, types: Iterable[ValueType]
) -> tuple[ValueType, ValueType] | None:
    """Two of some types that cannot meet in an operation."""
    by_family = {type.family: type for type in types}
    may_be_text = bool(by_family.pop("", None) or by_family.keys() & {TEXT, STRING_LITERAL})
    if len(by_family) < 2 or typing not in _CLASHES:
        return None
    # DuckDB makes text of all the arms of a union if one is text.
    if (typing, operation) == ("duckdb", UNION) and may_be_text:
        return None
    found = list(by_family.values())
    for index, first in enumerate(found):
        for second in found[index + 1 :]:
            families = frozenset((first.family, second.family))
            if families in (_NEVER if operation == CAST else _CLASHES[typing][operation]):
                return first, second
            is_converted = (typing, operation) not in _CONVERTED_WHEN_REACHED
            if is_converted and _WORD in (first, second) and families & {NUMBER, DATETIME}:
                return first, second
    return None


def common_type(types: Iterable[ValueType]) -> ValueType:
    """The type of a value that may be any of these."""
    typed = {type for type in types if type.family != NULL}
    if len(typed) < 2:
        return typed.pop() if typed else ValueType(NULL)
    families = {type.family for type in typed}
    if families == {TEXT, STRING_LITERAL}:
        return ValueType(TEXT)
    return ValueType(families.pop()) if len(families) == 1 else NO_TYPE


def union_type(typing: str, types: list[ValueType]) -> ValueType:
    families = {type.family for type in types}
    # DuckDB makes text of a number or a date that meets text.
    if typing == "duckdb" and TEXT in families and len(families - {NULL}) > 1:
        return NO_TYPE if "" in families else ValueType(TEXT)
    return common_type(types)


def as_column(type: ValueType) -> ValueType:
    """The type that a value has once a query has given it."""
    if type.family == STRING_LITERAL:
        return ValueType(TEXT)
    return NO_TYPE if type.family == NULL else type
