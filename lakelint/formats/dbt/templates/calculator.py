"""Computes with values that may be unknown, within a budget of work."""

from collections.abc import Callable, Iterable, Iterator, Set, ValuesView
from typing import Any

from jinja2 import TemplateError

from lakelint.formats.dbt.templates.branches import Branches, Question
from lakelint.formats.dbt.templates.operations import NEGATIONS, OPERATORS
from lakelint.formats.dbt.templates.text import PastLimit, Text, joined
from lakelint.formats.dbt.templates.values import NO_GUESS, Unknown, is_resolved

MAX_STEPS = 1_000_000
_CHARACTERS_PER_STEP = 100
_PAIRS_PER_STEP = 4
_FAILURES = (TemplateError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class Calculator:
    def __init__(self) -> None:
        self.branches = Branches()
        self.site = 0  # The offset of the tag, in the model's own file, that is being worked out.
        # The variables that cannot have their declared values, given the branches of this pass.
        self.overridden: set[str] = set()
        self._steps = 0

    def spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise PastLimit(f"it takes more than the limit of {MAX_STEPS:,} steps to expand")

    def settled(self, value: Any) -> Any:
        """The likely value, where there is one."""
        if isinstance(value, Unknown) and value.guess is not NO_GUESS:
            return value.guess if self.overridden.isdisjoint(value.variables) else value
        return value

    def truth(self, value: Any, question: Question | None = None) -> bool:
        if not isinstance(value, Unknown):
            return bool(value)
        guess = self.settled(value)
        likely = guess is not value and bool(guess)
        answer = self.branches.decide(question or Question(value.label), likely, self.site)
        if answer != likely:
            self.overridden |= value.variables
        return answer

    def compare(self, operator: str, left: Any, right: Any) -> bool:
        if operator in NEGATIONS:
            return not self.compare(NEGATIONS[operator], left, right)
        if not self.weigh([self.settled(left), self.settled(right)]):
            outcome = self.unknown(operator, [left, right])
        else:
            outcome = self.apply(operator, OPERATORS[operator], left, right)
        if operator == "eq" and isinstance(left, Unknown) and isinstance(right, str):
            return self.truth(outcome, Question(left.label, right))
        return self.truth(outcome)

    def apply(self, name: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Call a harmless function. If it fails, or an argument is unknown, so is the result."""
        given = [*args, *kwargs.values()]
        values = [self.settled(value) for value in given]
        # Some, such as `select("in", ...)`, go through their arguments once for each item.
        self.spend(self._cost(values[:1]) * self._cost(values[1:]) // _PAIRS_PER_STEP)
        if any(isinstance(value, Unknown) for value in values):
            return self.unknown(name, given)
        try:
            result = function(*values[: len(args)], **dict(zip(kwargs, values[len(args) :])))  # noqa: B905
            if isinstance(result, (Iterator, Set, ValuesView, range)):
                result = list(self._weighed(result))
            elif isinstance(result, list):
                self.spend(len(result))
        except _FAILURES:
            return self.unknown(name, given)
        if any(isinstance(value, Unknown) for value in given):
            return self.unknown(name, given, self.settled(result))
        return result

    def unknown(self, operation: str, operands: list[Any], guess: Any = NO_GUESS) -> Unknown:
        self.weigh(operands)
        unknowns = [value for value in operands if isinstance(value, Unknown)]
        labels = [value.label if isinstance(value, Unknown) else repr(value) for value in operands]
        variables = frozenset().union(*(value.variables for value in unknowns))
        guess = NO_GUESS if isinstance(guess, Unknown) else guess
        return Unknown(str(hash((operation, *labels))), guess, variables)

    def text(self, value: Any) -> str:
        value = self.settled(value)
        if isinstance(value, str):
            return value
        self.weigh([value])
        return str(value)

    def concatenate(self, values: Iterable[Any]) -> Text:
        text = joined([self.text(value) for value in values], self.site)
        self.spend(len(text) // _CHARACTERS_PER_STEP + len(text.pieces) // 4)
        return text

    def join(self, items: Any, separator: Any = "") -> Text:
        return self.concatenate([part for i in self.items(items) for part in (separator, i)][1:])

    def items(self, value: Any) -> list[Any]:
        """What a loop over a value meets. One unknown item stands for all of an unknown list."""
        value = self.settled(value)
        if is_resolved(value) and isinstance(value, Iterable):
            items = list(value)
            self.spend(len(items))
            return items
        return [] if value is None else [self.unknown("item", [value])]

    def weigh(self, values: list[Any]) -> bool:
        """Pay for all that the values hold, before Python walks them. True if all is resolved."""
        resolved = True
        pending = list(values)
        while pending:
            value = pending.pop()
            if isinstance(value, (list, tuple, dict)):
                self.spend(len(value))
                pending += [*value, *value.values()] if isinstance(value, dict) else value
                continue
            if isinstance(value, str):
                self.spend(len(value) // _CHARACTERS_PER_STEP)
            resolved = resolved and is_resolved(value)
        return resolved

    def _cost(self, values: list[Any]) -> int:
        before = self._steps
        self.weigh(values)
        return self._steps - before

    def _weighed(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            if isinstance(item, Iterator):  # It would do its work later, unpaid.
                raise TypeError
            self.weigh([[item]])
            yield item
