"""What a template refers to and comes to, and the spaces that its names are matched in."""

import re
from typing import Any, NamedTuple

from lakelint.formats.dbt.templates.text import Text

REFS = "dbt-ref"  # The asking project, the version if it is pinned, and the model.
SOURCES = "dbt-source"  # The asking project, the source and its table.
UNPLACED = "dbt-unplaced"  # The asking project, and another's table whose schema is not known.


class Reference(NamedTuple):
    """A call of `ref` or `source`, or `this`."""

    kind: str
    names: tuple[str, ...]
    version: str
    offset: int


class Doubt(NamedTuple):
    offset: int
    reason: str
    relations: tuple[str, ...] = ()  # Those of which any column may be read; empty for all.


class Expansion:
    """What a template comes to. With no queries, its code could not be followed at all."""

    def __init__(self) -> None:
        self.references: dict[str, Reference] = {}  # By the name that the SQL has for each.
        self.queries: list[Text] = []  # Those that give the model its columns.
        self.side_queries: list[Text] = []  # Those that only read.
        self.has_other_columns = False  # Branches that were not taken may give more.
        self.config: dict[str, Any] = {}
        self.doubts: list[Doubt] = []


def has_computed_call(kind: str, text: str) -> bool:
    """Whether a template may call `ref` or `source` with a name that is not spelled out."""
    literal = r"""\s*(?:\w+\s*=\s*)?(?:"[^"]*"|'[^']*'|[\d.]+)\s*"""
    spelled_out = rf"{literal}(?:,{literal})*(?:,\s*)?\)"
    return bool(re.search(rf"{kind}(?<!\w{kind})\s*\((?!{spelled_out})", text))
