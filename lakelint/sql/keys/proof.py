"""The proof that some columns of one SELECT leave one row.

    select customer_id, count(*) from orders where status = 'paid' group by customer_id, status

The filter fixes `status`. So once `customer_id` is fixed too, there is one group.

An outer join puts nulls in place of a table's row. So a table's keys, and its join's condition,
count only once it is *settled*: all the rows in question have a row of it, or none has.
"""

from collections.abc import Collection, Iterable, Iterator

from lakelint.sql.keys.conditions import Predicate
from lakelint.sql.keys.facts import AT_MOST_ONE, NO_FACT, NOT_NULL, Fact, Facts, rules_out_null
from lakelint.sql.keys.grains import ONE_ROW, Closure, Repeater
from lakelint.sql.keys.parts import Distinguishing, SelectParts
from lakelint.sql.keys.values import KeyValue, ValueForm, first_of


class RowProof:
    """Starts from some fixed columns of the result, and fixes values until no more follow."""

    def __init__(self, parts: SelectParts, names: frozenset[str], facts: Facts) -> None:
        self._parts, self._names = parts, names
        self._all = range(len(parts.sources))
        self._fixed: set[KeyValue] = set()
        self._filled: set[KeyValue] = set()  # The values that are not null.
        self._given: list[set[str]] = [set() for _ in self._all]
        self._facts: list[set[tuple[str, Fact]]] = [set() for _ in self._all]
        self._unused: list[tuple[KeyValue, KeyValue]] = []  # The second determines the first.
        self._present: set[int] = set()  # The tables of which every row has a row.
        self._settled: set[int] = set()
        self._matched: set[int] = set()  # The joins whose condition is in use.
        self._decided: set[int] = set()  # Those in which all rows have the same matches.
        self._reach = len(parts.sources) - 1  # The join up to this table gave part of every row.
        self._nulls_may_repeat = parts.adds_nulls
        self._assume(parts.predicates)
        for name, fact in (*((name, NO_FACT) for name in sorted(names)), *sorted(facts)):
            if value := parts.output(name):
                self._learn(value, fact) if fact else self._fix(value)

    def closure(self) -> Closure:
        self._saturate()
        if not self._is_one_row() and self._merge_sides(despite_nulls=True):
            self._nulls_may_repeat = True
            self._saturate()
        is_given = self._names.__contains__
        if self._is_one_row():
            # That nulls may repeat a key is too much for a proof, and too little for a warning.
            return Closure(False, is_given, (), False) if self._nulls_may_repeat else ONE_ROW
        parts, blamed = self._parts, self._blamed_sources()
        partitions = [each for number, each in parts.partitions.items() if number in self._fixed]
        repeaters = [r for each in (*partitions, parts.groups) for r in self._unfixed(each)]
        for number in blamed:
            repeaters += [*self._closure_of(number).repeaters, parts.sources[number].repeater]
        repeaters += [*parts.exploding, *self._unfixed(parts.distinct)]
        is_understood = all(self._closure_of(number).is_understood for number in blamed)
        # A test that looks at a count of the rows, as in `not is_repeated`, passes over repeats.
        is_understood &= not any(value.has_part(ValueForm.COUNT) for value in self._fixed)
        fixes = is_given if self._nulls_may_repeat else self._fixes_output
        return Closure(False, fixes, repeaters, is_understood and parts.is_understood)

    def _saturate(self) -> None:
        # Asking a table what else is fixed may read its SQL, so that comes last.
        while (
            self._use_inner_joins()
            or self._use_equalities(asks=False)
            or self._merge_sides(despite_nulls=self._nulls_may_repeat)
            or self._use_equalities(asks=True)
            or self._use_outer_joins()
            or self._use_ranks()
        ):
            pass

    def _fix(self, value: KeyValue) -> None:
        self._fixed.add(value)
        for number in value.sources:
            self._given[number].add(value.text)
        for each in value.inputs if value.form is ValueForm.REVERSIBLE else ():
            self._fix(each)

    def _learn(self, value: KeyValue, fact: Fact, only: Collection[int] | None = None) -> None:
        """With `only`, the fact holds just in the rows that have a row of those tables."""
        for number in value.sources if fact else ():
            if only is None or number in only:
                self._facts[number].add((value.text, fact))
        if not rules_out_null(fact):
            return
        for each in value.inputs if value.passes_on_null else ():
            self._learn(each, NOT_NULL, only)
        if only is not None:
            return
        self._filled.add(value)
        self._present.update(value.sources)
        if value.form in (ValueForm.ROW_NUMBER, ValueForm.RANK) and fact == AT_MOST_ONE:
            self._fix(value)
        elif value.form is ValueForm.FLAG and fact == value.text:
            self._fix(value.inputs[0])

    def _assume(self, predicates: Iterable[Predicate], only: Collection[int] | None = None) -> None:
        for value, fact, equal in predicates:
            self._learn(value, fact, only)
            self._unused += [(value, equal)] if equal else []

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
        """This and the next steps return False if nothing new followed."""
        unused, self._unused = self._unused, []
        for value, equal in unused:
            if self._is_fixed(equal, asks=asks):
                self._fix(value)
            else:
                self._unused.append((value, equal))
        return len(self._unused) < len(unused)

    def _use_ranks(self) -> bool:
        before = len(self._fixed)
        for rank in [value for value in self._fixed if value.form is ValueForm.RANK]:
            for value in rank.order if all(map(self._is_fixed, rank.inputs)) else ():
                self._fix(value)
        return before < len(self._fixed)

    def _use_inner_joins(self) -> bool:
        """Works back from the last join, and takes the condition of each that found a match."""
        before = len(self._present), self._reach, len(self._matched)
        self._reach = min([self._reach, *self._present])
        for number in reversed(self._all):
            item = self._parts.sources[number]
            if number >= self._reach and not item.keeps_earlier:
                self._present.add(number)
            if number == self._reach and not item.keeps_own:
                self._reach -= 1
            if number in self._present and number > self._reach and number not in self._matched:
                self._matched.add(number)
                self._assume(item.predicates)
        return before != (len(self._present), self._reach, len(self._matched))

    def _use_outer_joins(self) -> bool:
        """Where all rows have the same matches, they may as well have one: nulls are fixed too."""
        before = len(self._decided), len(self._settled)
        for number in (n for n in self._all if n not in self._decided):
            item, has_earlier = self._parts.sources[number], number > self._reach
            earlier = (each for each in item.compared if number not in each.sources)
            own = (each for each in item.compared if number in each.sources)
            if item.keeps_earlier and has_earlier and self._has_its_inputs(number):
                if all(map(self._is_fixed, earlier)):
                    self._take_as_matched(number, only=[number])
            elif number in self._present and not has_earlier and all(map(self._is_fixed, own)):
                self._take_as_matched(number, only=range(number))
            if number not in self._present | self._settled:
                self._settle(number)
        return before != (len(self._decided), len(self._settled))

    def _take_as_matched(self, number: int, only: Collection[int] | None) -> None:
        self._decided.add(number)
        self._matched.add(number)
        self._present.add(number)
        self._reach = min(self._reach, number - 1)
        self._assume(self._parts.sources[number].predicates, only)

    def _settle(self, number: int) -> None:
        """Settles a table by a fixed column that is null only where the table has no row."""
        item = self._parts.sources[number]
        held = [] if item.keeps_own else item.predicates  # In every row that has the table.
        filled = {
            p.value.text for p in held if number in p.value.sources and rules_out_null(p.fact)
        }
        if any(name in filled or item.grain.is_filled(name) for name in self._given[number]):
            self._settled.add(number)
            for each in held:
                is_own = (each.value.tables | (each.equal or each.value).tables) <= {number}
                self._assume([each if is_own else each._replace(equal=None)], only=[number])

    def _merge_sides(self, *, despite_nulls: bool) -> bool:
        """Reads `coalesce(a.id, b.id)` over a join on those two."""
        before = len(self._decided), len(self._fixed)
        merges = {v: v for v in self._fixed if v.form is ValueForm.FIRST_OF}
        merges.update({first_of(reversed(v.inputs)): v for v in merges})
        for number, item in enumerate(self._parts.sources) if merges else ():
            pairs = [
                (p.equal, p.value, p.fact, merges.get(first_of((p.equal, p.value))))
                for p in item.predicates
                if p.equal and p.value.tables == {number} and number not in p.equal.tables
            ]
            if not (item.keeps_earlier and item.keeps_own):
                for earlier, own, _, merged in pairs:
                    if merged:
                        self._fix(kept := own if item.keeps_own else earlier)
                        self._learn(kept, NOT_NULL if merged in self._filled else NO_FACT)
                continue
            if number in self._decided or number < self._reach or not item.is_equijoin:
                continue
            # Nulls do not match, so a full join would give a row for those of each side.
            is_filled = self._parts.is_filled_in_source
            if all(
                merged and (despite_nulls or not fact or merged in self._filled or has_no_nulls)
                for earlier, own, fact, merged in pairs
                for has_no_nulls in [number == 1 and is_filled(earlier) and is_filled(own)]
            ):
                self._take_as_matched(number, only=None)
                for earlier, _, _, _ in pairs:
                    self._fix(earlier)
        return before != (len(self._decided), len(self._fixed))

    def _closure_of(self, number: int) -> Closure:
        grain = self._parts.sources[number].grain
        return grain.given(frozenset(self._given[number]), frozenset(self._facts[number]))

    def _has_its_inputs(self, number: int) -> bool:
        is_lateral = self._parts.sources[number].is_lateral
        return not is_lateral or self._are_one_row(range(number))

    def _is_settled(self, number: int) -> bool:
        return (number in self._present or number in self._settled) and self._has_its_inputs(number)

    def _source_fixes(self, number: int, name: str) -> bool:
        return self._is_one_row_of(number) or (
            self._is_settled(number) and self._closure_of(number).fixes(name)
        )

    def _is_one_row_of(self, number: int) -> bool:
        return self._is_settled(number) and self._gives_one_row(number)

    def _are_one_row(self, numbers: range) -> bool:
        """For the first tables. Each is a lateral one's input, so that is not asked again."""
        settled = self._present | self._settled
        return all(number in settled and self._gives_one_row(number) for number in numbers)

    def _gives_one_row(self, number: int) -> bool:
        item = self._parts.sources[number]
        is_single = item.never_matches or (item.matches_once and number in self._decided)
        return is_single or self._closure_of(number).is_one_row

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
        return self._are_one_row(self._all)

    def _unfixed(self, values: Distinguishing | None) -> Iterator[Repeater]:
        return (repeater for value, repeater in values or () if not self._is_fixed(value))

    def _blamed_sources(self) -> list[int]:
        """The tables that may give several rows, less those that only follow such a table."""
        loose = [number for number in self._all if not self._is_one_row_of(number)]
        return [number for number in loose if self._given[number]] or loose[:1]

    def _fixes_output(self, name: str) -> bool:
        value = self._parts.output(name)
        return name in self._names or bool(value and self._is_fixed(value))
