"""What a job knows of a table that it reads: its columns, and the type of each.

In `select cast(id as bigint) as id, id + 1 as next`, `id` has the exact type `bigint`. Of `next`,
only the class `integer` and the family `number` are known.
"""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from lakelint.model.holes import Hole
from lakelint.model.types.model import Member, Type
from lakelint.model.types.parser import parse
from lakelint.model.types.scalars import family

# Families of types. A change of type is judged by these, since the exact type is seldom certain.
NUMBER = "number"
TEXT = "text"
DATETIME = "date or timestamp"
BOOLEAN = "boolean"
INTERVAL = "interval"
STRING_LITERAL = "string literal"  # In most dialects it takes the type of whatever it meets.
NULL = "null"

# The classes of each family. Faults are judged by classes, which `engines` describes.
NUMBERS = ("decimal", "float", "integer")
DATETIMES = ("date", "timestamp", "timestamptz")
_CLASSES = {
    NUMBER: NUMBERS,
    TEXT: ("string",),
    DATETIME: DATETIMES,
    BOOLEAN: ("boolean",),
    INTERVAL: ("interval",),
}
_FAMILIES = {
    **dict.fromkeys(("integer", "number"), NUMBER),
    **dict.fromkeys(("date", "timestamp"), DATETIME),
    "string": TEXT,
    "boolean": BOOLEAN,
}
# By the name that `model.types` gives a type, or else by its logical type.
_CLASSES_OF_NAMES = {
    **{name: (name,) for name in ("integer", "string", "boolean", "date", "time", "interval")},
    **{name: (name,) for name in ("json", "array", "struct", "map", "float")},
    "double": ("float",),
    "binary": ("bytes",),
    "timestamp": ("timestamp", "timestamptz"),  # Some engines give a bare TIMESTAMP a zone.
    "timestamp_ntz": ("timestamp",),
    "timestamp_tz": ("timestamptz",),
    "timestamp_ltz": ("timestamptz",),
}


class ValueType(NamedTuple):
    """What is certain of a value's type. Each part is empty if it is not known."""

    family: str = ""
    exact: str = ""  # As `model.types` spells it.
    classes: tuple[str, ...] = ()  # The value is of one of these.
    holds: tuple["ValueType", ...] = ()  # An array's element, or a map's key and value.
    members: tuple[tuple[str, "ValueType"], ...] = ()  # All of a struct's, by lower-cased name.

    def __str__(self) -> str:
        return self.exact or self.family

    @property
    def possible(self) -> tuple[str, ...]:
        """The classes that the value may have. Empty if it may have any."""
        return self.classes or _CLASSES.get(self.family, ())

    @property
    def inexact(self) -> "ValueType":
        """The type of a value that is computed from this one, and may have another size."""
        return self._replace(exact="") if self.exact else self


NO_TYPE = ValueType()


def of_classes(classes: Iterable[str], holds: tuple[ValueType, ...] = ()) -> ValueType:
    """The type of a value that has one of these classes."""
    found = set(classes)
    if not found or "other" in found:
        return NO_TYPE
    families = (name for name, own in _CLASSES.items() if found.issubset(own))
    return ValueType(next(families, ""), "", tuple(sorted(found)), holds)


@lru_cache(maxsize=4096)
def value_type(canonical: str | None) -> ValueType:
    """Read a type as `model.types` spells it, or the name of a family."""
    if not canonical or canonical in (NUMBER, TEXT, DATETIME):
        return ValueType(canonical or "")
    physical = parse(canonical).physical
    if physical.name == "any":
        return NO_TYPE
    found = _inexact_type(physical)
    return found._replace(family=_FAMILIES.get(family(physical), ""), exact=str(physical))


def _inexact_type(type: Type) -> ValueType:
    if type.logical and (type.logical.members or type.logical.parts):
        type = type if type.members or type.parts else type.logical
    if type.name == "tuple" and (named := _tuple_members(type)):
        type = Type("struct", members=named)
    if type.name == "decimal":
        # Snowflake's integers are decimals, and a decimal with no size may be a guess.
        classes: tuple[str, ...] = ("decimal",) if type.arguments else NUMBERS
        if type.numbers[1:] == (0,):
            classes = ("decimal", "integer")
    else:
        classes = _CLASSES_OF_NAMES.get(type.name) or _CLASSES_OF_NAMES.get(family(type), ())
    members = tuple((each.name, _inexact_type(each.type)) for each in type.members or ())
    return of_classes(classes, tuple(map(_inexact_type, type.parts)))._replace(members=members)


def _tuple_members(type: Type) -> tuple[Member, ...]:
    """The members of ClickHouse's `Tuple(city String)`; none unless each has a plain name."""
    pairs = [argument.partition(" ")[::2] for argument in type.arguments]
    if not all(name.isidentifier() and rest[:1].isalpha() for name, rest in pairs):
        return ()
    return tuple(Member(name, parse(rest, "clickhouse")) for name, rest in pairs)


class Presence(IntEnum):
    """Whether a table has a column that is not among its known ones."""

    ABSENT = 0
    UNSEEN = 1  # It was not there when the table was measured.
    UNLIKELY = 2  # It is not declared, but a table may be wider than its declaration.
    UNKNOWN = 3


class SchemaColumn(NamedTuple):
    name: str
    type: ValueType = NO_TYPE
    certain: bool = True  # False if it has this name only on some branches or engines.
    quoted: bool | None = None  # None if it is not known whether its name keeps its case.


class Schema(NamedTuple):
    columns: Mapping[str, SchemaColumn] = {}  # By lower-cased name, in order.
    others: Presence = Presence.UNKNOWN
    excluded: frozenset[str] = frozenset()  # Certainly not among the others.
    ordered: bool = True  # The number and order of `columns` are certain.
    keyless: bool = False  # It certainly has no primary key.
    label: str = ""  # The table, for messages.
    # The name that qualifies its columns in SQL, if a template names the table with no alias.
    sql_name: str | Hole = ""
    # The keys that renamed columns had at the base. Fingerprints spell these instead.
    former_keys: Mapping[str, str] = {}
    pseudo_columns: frozenset[str] = frozenset()  # It may have these, but no star gives them.


OPEN = Schema()
