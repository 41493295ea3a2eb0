"""Grains: what is known of the columns that tell a relation's rows apart.

The grain of `select id, sum(amount) as total from orders group by id`, given `id`, has one row.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from enum import Enum, auto
from itertools import combinations
from typing import NamedTuple

from sqlglot import exp

from lakelint.model.sql_text import Spot
from lakelint.sql.keys.facts import NOT_NULL, Fact, Facts

_MOST_QUESTIONS = 300  # To one relation. Only a query that is made to be slow asks more.

# The literal that a column is, or those in a surrogate key, each by its place in the expression.
Tags = Mapping[tuple[str | int, ...], Fact]


class RepeatKind(Enum):
    TABLE = auto()  # The first table of a FROM.
    JOIN = auto()
    UNNEST = auto()
    UNION = auto()
    GROUPING = auto()
    PARTITION = auto()  # A column of the partition in `row_number() over (...) = 1`.
    DISTINCT = auto()


class Repeater(NamedTuple):
    """A part of a query that may give several rows for one key."""

    kind: RepeatKind
    node: exp.Expr
    at: Spot
    label: str = ""  # The table that it brings in, if it names one.


class Closure(NamedTuple):
    """All that is fixed in a relation, once some of its columns are."""

    is_one_row: bool
    columns: Callable[[str], bool]  # Whether a column is fixed, where there may be several rows.
    repeaters: Sequence[Repeater] = ()  # Why there may be several.
    is_understood: bool = True  # False if SQL that cannot be followed may leave only one.

    def fixes(self, name: str) -> bool:
        return self.is_one_row or self.columns(name)


ONE_ROW = Closure(True, lambda name: True)


class Grain:
    """A relation of which nothing is known. Subclasses know more. Names are lower-cased."""

    def __init__(self, names: Sequence[str] = (), *, is_open: bool = True, label: str = "") -> None:
        self.names = names
        self.is_open = is_open  # It may have more columns than `names`.
        self.label = label
        self._closures: dict[tuple[frozenset[str], Facts], Closure] = {}

    def of_key(self, key: frozenset[str]) -> Closure:
        """A test of one column passes over nulls, but in a combination they repeat."""
        return self.given(key, frozenset((name, NOT_NULL) for name in key if len(key) == 1))

    def given(self, names: frozenset[str], facts: Facts) -> Closure:
        """Of the rows in which `facts` hold, and which agree on `names`, if only in being null."""
        if (question := (names, facts)) not in self._closures:
            # This also answers a relation that reads itself.
            self._closures[question] = Grain._closure(self, names, facts)
            if len(self._closures) < _MOST_QUESTIONS:
                self._closures[question] = self._closure(names, facts)
        return self._closures[question]

    def tags(self, name: str) -> Tags:
        """The literals that a column holds in every row."""
        return {}

    def is_filled(self, name: str) -> bool:
        """Whether a column is taken to have no nulls, as one that is declared unique is."""
        return False

    def may_have(self, name: str) -> bool:
        return self.is_open or name in self.names

    def _closure(self, names: frozenset[str], facts: Facts) -> Closure:
        return Closure(False, names.__contains__, is_understood=False)


class Elements(Grain):
    """The rows that UNNEST or the like makes of one value. Only `positions` tell them apart."""

    def __init__(self, names: Sequence[str], positions: Collection[str]) -> None:
        super().__init__(names)
        self._positions = positions

    def _closure(self, names: frozenset[str], facts: Facts) -> Closure:
        return Closure(not names.isdisjoint(self._positions), names.__contains__)


class LiteralRows(Grain):
    """Rows that the repository spells out, as a seed or VALUES does."""

    def __init__(self, names: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        super().__init__(names, is_open=False)
        self._rows = rows

    def _closure(self, names: frozenset[str], facts: Facts) -> Closure:
        chosen = [n for n, name in enumerate(self.names) if name in names]
        keys = {tuple(row[n] for n in chosen if n < len(row)) for row in self._rows}
        return Closure(len(keys) == len(self._rows), names.__contains__)


class Renamed(Grain):
    """A relation under a list of column names, as in `as t (a, b)`."""

    def __init__(self, inner: Grain, names: Sequence[str]) -> None:
        self._inner = inner
        self._own = dict(zip(names, inner.names, strict=False))
        rest = inner.names[len(names) :]
        super().__init__([*names, *rest], is_open=inner.is_open, label=inner.label)

    def tags(self, name: str) -> Tags:
        return self._inner.tags(self._own.get(name, name))

    def is_filled(self, name: str) -> bool:
        return self._inner.is_filled(self._own.get(name, name))

    def _closure(self, names: frozenset[str], facts: Facts) -> Closure:
        own = frozenset((self._own.get(name, name), fact) for name, fact in facts)
        inner = self._inner.given(frozenset(self._own.get(name, name) for name in names), own)
        return inner._replace(columns=lambda name: inner.fixes(self._own.get(name, name)))


class Stacked(Grain):
    """A union, whose arms all use the first arm's names. Each later arm comes with its UNION."""

    def __init__(self, arms: Sequence[Grain], unions: Sequence[Repeater], *, is_all: bool) -> None:
        names = list({name: None for arm in arms for name in arm.names})
        super().__init__(names, is_open=any(arm.is_open for arm in arms))
        self._arms, self._unions, self._is_all = arms, unions, is_all

    def _closure(self, names: frozenset[str], facts: Facts) -> Closure:
        if not (self._is_all or self.is_open) and names.issuperset(self.names):
            return ONE_ROW
        closures = [arm.given(names, facts) for arm in self._arms]
        repeaters = [each for closure in closures for each in closure.repeaters]
        is_understood = all(closure.is_understood for closure in closures)
        if overlapping := self._overlapping(names):
            return Closure(False, names.__contains__, [*overlapping, *repeaters], is_understood)
        return Closure(
            all(closure.is_one_row for closure in closures),
            lambda name: all(closure.fixes(name) for closure in closures),
            repeaters,
            is_understood,
        )

    def _overlapping(self, names: frozenset[str]) -> list[Repeater]:
        """The unions whose arm no constant among `names` tells from each earlier arm."""
        tags = [
            {(name, path): tag for name in names for path, tag in arm.tags(name).items()}
            for arm in self._arms
        ]
        later = {
            second
            for (_, ours), (second, theirs) in combinations(enumerate(tags), 2)
            if all(theirs.get(place, tag) == tag for place, tag in ours.items())
        }
        return [self._unions[number - 1] for number in sorted(later)]
