"""The macros and variables that a project's templates can use, found without parsing them."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

from lakelint.documents.node import NOTHING, Node
from lakelint.formats.dbt.project import Project
from lakelint.formats.dbt.references import has_computed_call
from lakelint.formats.dbt.words import Words

_PACKAGES_WITH_STANDINS = ("", "dbt", "dbt_utils", "dbt_date", "fivetran_utils")
_TAG = re.compile(
    r"\{#.*?(?:#\}|\Z)|\{%[-+]?\s*(?:(macro|snapshot)\s+(\w+)|(end)(?:macro|snapshot)\s*[-+]?%\})",
    re.DOTALL,
)


class Block(NamedTuple):
    """A macro or snapshot, with its tags."""

    name: str
    start: int
    text: str


def blocks(text: str) -> Iterator[Block]:
    opened: list[re.Match[str]] = []
    for tag in _TAG.finditer(text):
        if tag[1]:
            opened.append(tag)
        elif tag[3] and opened and (first := opened.pop()) and not opened:
            yield Block(first[2], first.start(), text[first.start() : tag.end()])
    for first in opened[:1]:  # Parsing it will tell what is wrong.
        yield Block(first[2], first.start(), text[first.start() :])


class Macros:
    """As one project sees them."""

    def __init__(self, project: Project, defined_by: Callable[[Project], dict[str, str]]) -> None:
        self._project = project
        self._defined_by = defined_by

    def variable(self, name: str, default: Any) -> Any:
        declared = self._project.variable(name)
        return default if declared is NOTHING else declared.value

    def macro(self, name: str, nearest: str) -> tuple[str, str] | None:
        package, _, name = name.rpartition(".")
        project = self._project
        owners = [each for each in project.family if each.name == (package or nearest)]
        for owner in owners if package else (*owners, project, *project.installers):
            if source := self._defined_by(owner).get(name):
                return source, owner.name
        if package in _PACKAGES_WITH_STANDINS:
            source = _standins().get(name.removeprefix("default__"))
            return (source, "") if source else None
        return None

    def naming(self, table: str) -> set[str]:
        """The macros and variables by which a template may name a table without spelling it."""
        return self.with_callers(self._snippets.holding(table))

    def computing(self, kind: str) -> set[str]:
        """Those by which it may call `ref` or `source` with any name."""
        texts = self._snippets.texts
        return self.with_callers(n for n, text in texts.items() if has_computed_call(kind, text))

    def with_callers(self, names: Iterable[str]) -> set[str]:
        found: set[str] = set()
        pending = list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += [*self._snippets.holding(name), name.partition("__")[2] or name]
        return found

    @cached_property
    def _snippets(self) -> Words[str]:
        texts: dict[str, str] = {}
        for project in self._project.family:
            variables = variables_of(project.settings)
            for name, text in (*self._defined_by(project).items(), *variables):
                texts[name] = f"{texts.get(name, '')}\n{text}"
        return Words(texts)


def macros_of(project: Project) -> dict[str, str]:
    texts = map(project.text, project.files("macros"))
    return {block.name: block.text for text in texts for block in blocks(text)}


def variables_of(settings: Node) -> Iterator[tuple[str, str]]:
    """A mapping is either one variable or those of a package."""
    for member in settings["vars"].members():
        for variable in (member, *member.members()):
            yield variable.key, str(variable.value)


@cache
def _standins() -> dict[str, str]:
    with open(os.path.join(os.path.dirname(__file__), "standins.sql"), encoding="utf-8") as file:
        return {block.name: block.text for block in blocks(file.read())}
