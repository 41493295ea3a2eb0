"""The grain of one SELECT, and the proof that some of its columns leave one row.

    select customer_id, count(*) from orders where status = 'paid' group by customer_id, status

The filter fixes `status`. So once `customer_id` is fixed too, there is one group.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lakelint.sql.keys.grains import ONE_ROW, Closure, Grain, Repeater
from lakelint.sql.keys.values import KeyValue, ValueForm

Equality = tuple[KeyValue, KeyValue]
# Values of which a clause leaves one row for each combination, as GROUP BY does.
Distinguishing = Sequence[tuple[KeyValue, Repeater]]


@dataclass
class FromItem:
    """One table of a FROM clause."""

    alias: str
    grain: Grain
    repeater: Repeater
    # Of a left join: the columns of earlier tables that decide whether a row finds a match, and
    # what is equal if it does. None for any other table.
    decided_by: list[KeyValue] | None = None
    equalities: list[Equality] = field(default_factory=list)
    is_lateral: bool = False  # Its rows depend on the row of the tables before it.
    matches_once: bool = False  # As in an ASOF join, or an anti-join.
    keeps_unmatched: bool = False  # As in a right join. Those rows have nulls in earlier tables.


class StarItem(NamedTuple):
    sources: Sequence[int]
    left_out: frozenset[str]


@dataclass
class SelectParts:
    sources: list[FromItem] = field(default_factory=list)
    outputs: dict[str, KeyValue] = field(default_factory=dict)  # Those that a star does not give.
    stars: list[StarItem] = field(default_factory=list)
    equalities: list[Equality] = field(default_factory=list)  # They hold in every row.
    literals: dict[KeyValue, str] = field(default_factory=dict)
    groups: Distinguishing | None = None  # Empty for an aggregate with no GROUP BY.
    partitions: dict[KeyValue, Distinguishing] = field(default_factory=dict)  # By row number.
    distinct: Distinguishing | None = None
    exploding: list[Repeater] = field(default_factory=list)  # Calls such as `explode(a)`.
    is_one_row: bool = False
    is_understood: bool = True

    def column(self, name: str, among: Iterable[int]) -> KeyValue | None:
        """A column of those tables that certainly have the name, or else of those that may."""
        possible = [n for n in among if self.sources[n].grain.may_have(name)]
        found = [n for n in possible if name in self.sources[n].grain.names] or possible
        return KeyValue(ValueForm.COLUMN, name, sources=tuple(found)) if found else None

    def output(self, name: str) -> KeyValue | None:
        starred = (n for star in self.stars if name not in star.left_out for n in star.sources)
        return self.outputs.get(name) or self.column(name, starred)

    def open_stars(self) -> list[int]:
        return [n for star in self.stars for n in star.sources if self.sources[n].grain.is_open]


class Selected(Grain):
    def __init__(self, parts: SelectParts, names: Sequence[str]) -> None:
        super().__init__(names, is_open=bool(parts.open_stars()) or not parts.is_understood)
        self._parts = parts

    def constant(self, name: str) -> str | None:
        value = self._parts.output(name)
        return self._tag(value) if value else None

    def _tag(self, value: KeyValue) -> str | None:
        """A value's literal, or the literals that went into a surrogate key."""
        if value in self._parts.literals:
            return self._parts.literals[value]
        if value.form is ValueForm.COLUMN:
            return self._parts.sources[value.sources[0]].grain.constant(value.text)
        if value.form is ValueForm.REVERSIBLE:
            return " ".join(dict.fromkeys(filter(None, map(self._tag, value.inputs)))) or None
        is_constant = value.form is ValueForm.DERIVED and not value.inputs
        return value.text if is_constant else None

    def _closure(self, names: frozenset[str]) -> Closure:
        return ONE_ROW if self._parts.is_one_row else _Proof(self._parts, names).closure()


class _Proof:
    """Starts from some fixed columns of the result, and fixes values until no more follow."""

    def __init__(self, parts: SelectParts, names: frozenset[str]) -> None:
        self._parts, self._names = parts, names
        self._fixed: set[KeyValue] = set()
        self._given: list[set[str]] = [set() for _ in parts.sources]
        self._unused = list(parts.equalities)
        self._waiting = {n for n, item in enumerate(parts.sources) if item.decided_by is not None}
        self._waiting.update(n for n, item in enumerate(parts.sources) if item.is_lateral)
        self._matched = {v for item in parts.sources for pair in item.equalities for v in pair}
        self._matched.update(value for pair in parts.equalities for value in pair)
        values = [value for value in map(parts.output, sorted(names)) if value]
        for value in values:
            self._fix(value)
        # A test of one column passes over nulls, but in a combination or a hash they repeat.
        counts_nulls = len(values) > 1 or any(v.form is ValueForm.REVERSIBLE for v in values)
        self._unmatched = {
            number
            for number, item in enumerate(parts.sources)
            if counts_nulls and item.keeps_unmatched and not self._given[number]
        }

    def closure(self) -> Closure:
        # Asking a table what else is fixed may read its SQL, so that comes last.
        while self._use_equalities(asks=False) or self._use_equalities(asks=True) or self._widen():
            pass
        if self._is_one_row():
            return ONE_ROW
        parts, blamed = self._parts, self._blamed_sources()
        partitions = [each for number, each in parts.partitions.items() if number in self._fixed]
        repeaters = [r for each in (*partitions, parts.groups) for r in self._unfixed(each)]
        for number in blamed:
            repeaters += [*self._closure_of(number).repeaters, parts.sources[number].repeater]
        repeaters += [*parts.exploding, *self._unfixed(parts.distinct)]
        is_understood = all(self._closure_of(number).is_understood for number in blamed)
        return Closure(False, self._fixes_output, repeaters, is_understood and parts.is_understood)

    def _fix(self, value: KeyValue) -> None:
        self._fixed.add(value)
        for number in value.sources:
            self._given[number].add(value.text)
        # In `coalesce(a.id, b.id)` over a join on those two, each is the key or is null.
        is_joined = value.form is ValueForm.FIRST_OF and self._matched.issuperset(value.inputs)
        for each in value.inputs if is_joined or value.form is ValueForm.REVERSIBLE else ():
            self._fix(each)

    def _is_fixed(self, value: KeyValue, *, asks: bool = True) -> bool:
        if value in self._fixed:
            return True
        if value.form is ValueForm.COLUMN:
            return any(
                value.text in self._given[n] or (asks and self._source_fixes(n, value.text))
                for n in value.sources
            )
        if value.form in (ValueForm.OPAQUE, ValueForm.ROW_NUMBER):
            return False
        return all(self._is_fixed(each, asks=asks) for each in (*value.inputs, *value.order))

    def _use_equalities(self, *, asks: bool) -> bool:
        unused, count = self._unused, len(self._unused)
        self._unused = []
        for pair in unused:
            if any(self._is_fixed(side, asks=asks) for side in pair):
                self._fix(pair[0])
                self._fix(pair[1])
            else:
                self._unused.append(pair)
        return len(self._unused) < count

    def _widen(self) -> bool:
        """Takes in the left joins and the ranks whose turn has come. False if there were none."""
        before = len(self._waiting), len(self._fixed)
        for number in sorted(self._waiting):
            item = self._parts.sources[number]
            if item.is_lateral:
                is_ready = all(map(self._is_one_row_of, range(number)))
            else:
                # A key's test passes over nulls, so a fixed column of the table means a match.
                is_ready = bool(self._given[number]) or all(
                    map(self._is_fixed, item.decided_by or ())
                )
            if is_ready:
                self._waiting.remove(number)
                self._unused += item.equalities
        for rank in [value for value in self._fixed if value.form is ValueForm.RANK]:
            for value in rank.order if all(map(self._is_fixed, rank.inputs)) else ():
                self._fix(value)
        return before != (len(self._waiting), len(self._fixed))

    def _closure_of(self, number: int) -> Closure:
        return self._parts.sources[number].grain.given(frozenset(self._given[number]))

    def _source_fixes(self, number: int, name: str) -> bool:
        return self._is_one_row_of(number) or (
            number not in self._waiting and self._closure_of(number).fixes(name)
        )

    def _is_one_row_of(self, number: int) -> bool:
        if number in self._waiting or number in self._unmatched:
            return False
        return self._parts.sources[number].matches_once or self._closure_of(number).is_one_row

    def _is_one_row(self) -> bool:
        parts = self._parts
        if parts.distinct is not None and not any(self._unfixed(parts.distinct)):
            return True
        if parts.exploding:
            return False
        numbers = (value for value in self._fixed if value.form is ValueForm.ROW_NUMBER)
        if any(all(map(self._is_fixed, number.inputs)) for number in numbers):
            return True
        if parts.groups is not None:
            return not any(self._unfixed(parts.groups))
        return all(map(self._is_one_row_of, range(len(parts.sources))))

    def _unfixed(self, values: Distinguishing | None) -> Iterator[Repeater]:
        return (repeater for value, repeater in values or () if not self._is_fixed(value))

    def _blamed_sources(self) -> list[int]:
        """The tables that may give several rows, less those that only follow such a table."""
        loose = [n for n in range(len(self._given)) if not self._is_one_row_of(n)]
        return [number for number in loose if self._given[number]] or loose[:1]

    def _fixes_output(self, name: str) -> bool:
        value = self._parts.output(name)
        return name in self._names or bool(value and self._is_fixed(value))
