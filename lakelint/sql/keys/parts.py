"""The parts of one SELECT that decide its grain."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lakelint.sql.keys.conditions import Predicate
from lakelint.sql.keys.grains import Grain, Repeater
from lakelint.sql.keys.values import KeyValue, ValueForm

# Values of which a clause leaves one row for each combination, as GROUP BY does.
Distinguishing = Sequence[tuple[KeyValue, Repeater]]


@dataclass
class FromItem:
    """One table of a FROM clause, with its join to the tables before it."""

    alias: str
    grain: Grain
    repeater: Repeater
    is_lateral: bool = False  # Its rows depend on the row of the tables before it.
    keeps_earlier: bool = False  # As a left join does: rows with no match get nulls for this table.
    keeps_own: bool = False  # As a right join does: they get nulls for all the earlier tables.
    predicates: list[Predicate] = field(default_factory=list)  # They hold in a match.
    compared: list[KeyValue] = field(default_factory=list)  # The columns that decide a match.
    is_equijoin: bool = False  # The condition has only equalities between the two sides.
    matches_once: bool = False  # As in an ASOF join.
    never_matches: bool = False  # WHERE keeps only the rows with no match.


class StarItem(NamedTuple):
    sources: Sequence[int]
    left_out: frozenset[str]


@dataclass
class SelectParts:
    sources: list[FromItem] = field(default_factory=list)
    merged: dict[str, KeyValue] = field(default_factory=dict)  # The columns of USING.
    outputs: dict[str, KeyValue] = field(default_factory=dict)  # Those that a star does not give.
    stars: list[StarItem] = field(default_factory=list)
    predicates: list[Predicate] = field(default_factory=list)  # They hold in every row.
    groups: Distinguishing | None = None  # Empty for an aggregate with no GROUP BY.
    partitions: dict[KeyValue, Distinguishing] = field(default_factory=dict)  # By row number.
    distinct: Distinguishing | None = None
    exploding: list[Repeater] = field(default_factory=list)  # Calls such as `explode(a)`.
    is_one_row: bool = False
    is_understood: bool = True
    adds_nulls: bool = False  # It has rows that the proof does not see, such as ROLLUP's totals.

    def column(self, name: str, among: Iterable[int]) -> KeyValue | None:
        """A column of the first table that certainly has the name, or else of those that may."""
        among = list(among)
        if len(among) > 1 and name in self.merged:
            return self.merged[name]
        possible = [n for n in among if self.sources[n].grain.may_have(name)]
        found = [n for n in possible if name in self.sources[n].grain.names][:1] or possible
        return KeyValue(ValueForm.COLUMN, name, sources=tuple(found)) if found else None

    def output(self, name: str) -> KeyValue | None:
        starred = (n for star in self.stars if name not in star.left_out for n in star.sources)
        return self.outputs.get(name) or self.column(name, starred)

    def open_stars(self) -> list[int]:
        return [n for star in self.stars for n in star.sources if self.sources[n].grain.is_open]

    def is_always_there(self, number: int) -> bool:
        """False if some rows may have nulls in place of a table's row."""
        later = (item.keeps_own for item in self.sources[number + 1 :])
        return not (self.adds_nulls or self.sources[number].keeps_earlier or any(later))

    def is_filled_in_source(self, value: KeyValue) -> bool:
        """Whether a value is a column that has no nulls in its own table."""
        is_column = value.form is ValueForm.COLUMN
        return is_column and all(self.sources[n].grain.is_filled(value.text) for n in value.sources)
