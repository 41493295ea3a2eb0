"""One table's statistics, as facts that hold however much of the table was read."""

from collections.abc import Callable, Collection
from typing import Generic, NamedTuple, TypeVar

from lakelint.checks.prints.folder import PrintFolder
from lakelint.checks.prints.invariants import StandDown
from lakelint.checks.prints.shapes.damaged import sound
from lakelint.checks.prints.stats.subjects import Column, Statistics
from lakelint.checks.prints.table import Table
from lakelint.documents import Place

Value = TypeVar("Value")


class Measured(Generic[Value]):
    """A value and where it is written. Do not show that line: it may hold protected cells."""

    def __init__(self, value: Value, at: Place) -> None:
        self.value = value
        self.at = at


class ColumnProfile(NamedTuple):
    name: str
    physical_name: str
    at: Place
    nulls: Measured[int] | None  # Among the rows scanned.
    # Rows that repeat another's value, by an exact count. Nulls are not repeats.
    repeats: Measured[int] | None
    sensitivity: Measured[str] | None


class Profile(NamedTuple):
    profiled_at: Measured[str]
    scan: str  # "full", "sample" or "filter". Only a full scan proves that something is absent.
    rows: int  # Those scanned.
    columns: dict[str, ColumnProfile]  # By lower-case name.
    keys: list[Measured[frozenset[str]]]  # Sets of columns declared or measured to be unique.
    distinct_counts: dict[str, int]  # Exact ones, with null counted as one value.

    def repeats_on(self, names: Collection[str]) -> bool:
        """Whether some rows are proven to agree on all of these columns."""
        if not names or any(name not in self.distinct_counts for name in names):
            return False
        combinations = 1
        for name in names:
            combinations *= self.distinct_counts[name]
        return combinations < self.rows


def read_profile(home: PrintFolder, name: str) -> Profile | None:
    table = Table(home, name).statistics
    try:
        columns = [table.column(key) for key in table["columns"]]
        counts = {column.name: _known(_distinct_count, column) for column in columns}
        return Profile(
            Measured(table["profiled_at"], table.at("profiled_at")),
            _scan(table),
            table.rows,
            {column.name: _profile_of(column) for column in columns},
            _keys(table),
            {key: count for key, count in counts.items() if count is not None},
        )
    except StandDown:
        return None


def _known(measure: Callable[[Column], Value], column: Column) -> Value | None:
    try:
        return measure(column)
    except StandDown:
        return None


def _scan(table: Statistics) -> str:
    if not table.is_scoped:
        return "full"
    return "filter" if "filter" in table["scope"] else "sample"


def _keys(table: Statistics) -> list[Measured[frozenset[str]]]:
    return [
        Measured(frozenset(key["columns"]), table.at("grain", "keys", index))
        for index, key in enumerate(sound(sound(table.data, "grain", {}), "keys", ()))
        if sound(key, "columns")
    ]


def _profile_of(column: Column) -> ColumnProfile:
    return ColumnProfile(
        column.name,
        sound(column.data, "physical_name", column.name),
        column.place,
        _known(_nulls, column),
        _known(_repeats, column),
        _known(_sensitivity, column),
    )


def _nulls(column: Column) -> Measured[int]:
    return Measured(column.rows - column.non_null, column.at("null_count"))


def _exact_cardinality(column: Column) -> int:
    if column["cardinality_method"] != "exact" or column["cardinality"] > column.non_null:
        raise StandDown
    return int(column["cardinality"])


def _repeats(column: Column) -> Measured[int]:
    return Measured(column.non_null - _exact_cardinality(column), column.at("cardinality"))


def _distinct_count(column: Column) -> int:
    return _exact_cardinality(column) + bool(column["null_count"])


def _sensitivity(column: Column) -> Measured[str] | None:
    category = column.inferred.get("sensitivity")
    return Measured(category, column.at("inferred", "sensitivity")) if category else None
