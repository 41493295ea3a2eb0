"""How a print's rules are declared, and skipped where their input was reported as invalid."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from lakelint.checks.prints.scalars import written
from lakelint.checks.rules import Problem, Rule, declare
from lakelint.documents import Place
from lakelint.findings import Severity

Block = dict[Any, Any]
Problems = Iterator[Problem]

WARNING = Severity.WARNING
REGENERATE = "undo the edit or run `dbprint generate --force`: this file is not written by hand"
LONGEST_SHOWN = 60


class SkipRule(Exception):
    """A rule needs a value that is absent or mistyped, which another finding reports."""


class Code(NamedTuple):
    rule: Rule
    section: str  # Of the format's specification.


CodedProblems = Iterator[tuple[Code, Problem]]


def define(
    code: str,
    section: str,
    title: str,
    explanation: str,
    severity: Severity = Severity.ERROR,
    help: str = REGENERATE,
    *,
    mandatory: bool = False,
) -> Code:
    explanation += f"\n\n    See section {section} of the dbprint v1 specification."
    return Code(declare(code, title, severity, explanation, help, mandatory=mandatory), section)


class Subject:
    """A mapping that rules judge. Reading a key that it lacks skips the rule."""

    label = ""  # What messages call it.

    def __init__(self, data: Block, place: Place) -> None:
        self.data = data
        self.place = place

    def __getitem__(self, key: str) -> Any:
        try:
            return self.data[key]
        except KeyError:
            raise SkipRule from None

    def __contains__(self, key: object) -> bool:
        return key in self.data

    def get(self, key: str, default: Any = None) -> Any:
        return self.data.get(key, default)

    def at(self, *keys: Hashable) -> Place:
        return Place(self.place.path, self.place.keys + keys)

    def problem(
        self, text: str, *keys: Hashable, related: Iterable[tuple[Place, str]] = ()
    ) -> Problem:
        message = f"{self.label}: {text}" if self.label else text
        return Problem(self.at(*keys), message, related=tuple(related))


Judged = TypeVar("Judged", bound=Subject)


class Invariants(Generic[Judged]):
    """The rules for one kind of subject. Calling it makes a decorator that adds one."""

    def __init__(self, help: str = REGENERATE) -> None:
        self._help = help
        self._members: list[tuple[str, Code, Callable[[Judged], Problems]]] = []

    def __call__(
        self,
        code: str,
        section: str,
        title: str,
        severity: Severity = Severity.ERROR,
        *,
        on: str = "",
        help: str = "",
        explanation: str = "",
    ) -> Callable[[Callable[[Judged], Problems]], Code]:
        """With `on`, the rule runs only where the subject has that key."""

        def add(check: Callable[[Judged], Problems]) -> Code:
            text = explanation or check.__doc__ or title
            defined = define(code, section, title, text, severity, help or self._help)
            return self.also(defined, on=on)(check)

        return add

    def also(self, code: Code, *, on: str = "") -> Callable[[Callable[[Judged], Problems]], Code]:
        """Raise a code that another kind of subject declares."""

        def add(check: Callable[[Judged], Problems]) -> Code:
            self._members.append((on, code, check))
            return code

        return add

    def judge(self, subject: Judged) -> CodedProblems:
        present = subject.data.keys()
        for key, code, check in self._members:
            if not key or key in present:
                try:
                    if key:
                        subject[key]  # Raises if the value is mistyped.
                    for problem in check(subject):
                        yield code, problem
                except SkipRule:
                    continue


def show(value: Any) -> str:
    """A value as a message quotes it."""
    if isinstance(value, list):
        return "[" + ", ".join(map(show, value)) + "]"
    if isinstance(value, dict):
        return "a mapping"
    text = f"'{value}'" if isinstance(value, str) else written(value)
    return text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + "..."


def listing(names: Iterable[Any]) -> str:
    return ", ".join(map(str, names)) or "nothing"
