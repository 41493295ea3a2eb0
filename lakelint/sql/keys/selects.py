"""The grain of one SELECT."""

from collections.abc import Sequence

from lakelint.sql.keys.facts import Facts
from lakelint.sql.keys.grains import ONE_ROW, Closure, Grain, Tags
from lakelint.sql.keys.parts import SelectParts
from lakelint.sql.keys.proof import RowProof
from lakelint.sql.keys.values import FIRST_FILLED, KeyValue, ValueForm


class Selected(Grain):
    def __init__(self, parts: SelectParts, names: Sequence[str]) -> None:
        super().__init__(names, is_open=bool(parts.open_stars()) or not parts.is_understood)
        self._parts = parts
        filtered = () if parts.adds_nulls else parts.predicates
        self._literals = {p.value: p.equal.literal for p in filtered if p.equal and p.equal.literal}

    def tags(self, name: str) -> Tags:
        value = self._parts.output(name)
        return self._tags(value) if value else {}

    def is_filled(self, name: str) -> bool:
        parts, value = self._parts, self._parts.output(name)
        is_there = value is not None and all(map(parts.is_always_there, value.sources))
        return bool(value and is_there and parts.is_filled_in_source(value))

    def _tags(self, value: KeyValue) -> Tags:
        parts = self._parts
        if literal := value.literal or self._literals.get(value):
            return {(): literal}
        if value.form is ValueForm.COLUMN and parts.is_always_there(value.sources[0]):
            return parts.sources[value.sources[0]].grain.tags(value.text)
        if value.form is not ValueForm.REVERSIBLE:
            return {}
        if value.text == "cast":
            return self._tags(value.inputs[0])
        # A `coalesce` may give its default, or not, so only what is always the same counts.
        inputs = value.inputs[:1] if value.text == FIRST_FILLED else value.inputs
        return {
            (value.text, number, *path): literal
            for number, each in enumerate(inputs)
            for path, literal in self._tags(each).items()
        }

    def _closure(self, names: frozenset[str], facts: Facts) -> Closure:
        return ONE_ROW if self._parts.is_one_row else RowProof(self._parts, names, facts).closure()
