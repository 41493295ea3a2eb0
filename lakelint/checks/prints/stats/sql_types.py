"""The little that the field matrix needs to know of a column's SQL type."""

import re
from functools import lru_cache

_WRAPPER = re.compile(r"(?:nullable\(|lowcardinality\(|simpleaggregatefunction\([^,]*,\s*)*")
_FLOAT = r"real|double|b?float\d*"
_NUMERIC = (
    rf"{_FLOAT}|u?(?:tiny|small|medium|big|huge)?int(?:eger|\d*)"
    r"|dec|decimal\d*|decfloat|fixed|(?:big)?num(?:eric|ber)?|bigdecimal|money"
)
_LENGTHLESS = re.compile(
    rf"{_NUMERIC}|bool|boolean|jsonb?|variant|object|super|date|date32|datetime(?:64)?|year"
    r"|time(?:64|_ns)?|timestamp(?:_\w+)?"
    r"|struct|record|array|map|tuple|geometry|geography"
)
# Short names that producers read as numbers or times on one engine and as text on another.
_AMBIGUOUS = ("int2", "int4", "float4", "float8")


@lru_cache(maxsize=1024)
def _base(sql_type: str) -> str:
    """The first word, inside any wrapper: `Nullable(Int32)` is `int32`, and `INT[]` an array."""
    text = sql_type.strip().lower()
    if text.endswith("]"):
        return "array"
    return re.split(r"[\s(<)]", _WRAPPER.sub("", text, count=1), maxsplit=1)[0]


def has_length(sql_type: str) -> bool | None:
    """Whether its values are text or bytes; None where producers may differ."""
    base = _base(sql_type)
    return None if base in _AMBIGUOUS else not _LENGTHLESS.fullmatch(base)


def has_date_and_time(sql_type: str) -> bool:
    return _base(sql_type).startswith(("timestamp", "datetime"))


def is_numeric(sql_type: str) -> bool:
    return re.fullmatch(_NUMERIC, _base(sql_type)) is not None


def is_floating_point(sql_type: str) -> bool:
    return re.fullmatch(_FLOAT, _base(sql_type)) is not None
