"""What a print's rules share: the mapping that they judge, and how they quote its values."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from lakelint.checks.prints.scalars import written
from lakelint.checks.rules import Problem, Rule, SkipRule, declare
from lakelint.documents import Place
from lakelint.findings import Severity

Block = dict[Any, Any]
Problems = Iterator[Problem]

WARNING = Severity.WARNING
REGENERATE = "undo the edit or run `dbprint generate --force`: this file is not written by hand"
LONGEST_SHOWN = 60


def define(
    code: str,
    section: str,
    title: str,
    explanation: str,
    severity: Severity = Severity.ERROR,
    help: str = REGENERATE,
    *,
    mandatory: bool = False,
) -> Rule:
    return declare(code, title, severity, explanation, help, mandatory=mandatory, section=section)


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
