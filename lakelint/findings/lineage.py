"""The lineage of a whole checkout, as `lakelint explore` shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lakelint.documents import Span
from lakelint.findings.change import Coverage, Expression
from lakelint.findings.logic import Rewrite

WHOLE = ""  # In place of a column's key, for the table itself.

# The kinds of link, besides those of `EdgeKind`.
NAMES = "read"  # The reader names the column, but makes no column from it and filters nothing.
FEEDS = "rows"  # From table to table.


@dataclass(eq=False, slots=True)
class CardRow:
    """A column, or what is said of its table as a whole."""

    name: str
    span: Span | None = None
    type: str = ""
    description: str = ""
    tests: list[str] = field(default_factory=list)
    personal: str = ""  # Empty, or how the column is known to hold personal data.
    sql: Sequence[Expression] = ()
    remark: str = ""  # What is not known of it.


@dataclass(eq=False, slots=True)
class Card:
    """A table, a view with its fields, or a job that only reads, such as a dashboard."""

    label: str
    kind: str  # Such as model, source or dashboard.
    rows: dict[str, CardRow]  # By key. The first is `WHOLE`.

    @property
    def whole(self) -> CardRow:
        return self.rows[WHOLE]


class Point(NamedTuple):
    card: Card
    key: str = WHOLE


class Link(NamedTuple):
    """One step of lineage. Unless its kind is `FEEDS`, a source of `WHOLE` means any column."""

    source: Point
    target: Point
    kind: str
    doubt: str = ""


class Consequence(NamedTuple):
    """What a change does to one consumer."""

    mark: str  # broken, impacted, revalidate or differs.
    name: str
    point: Point | None  # None for a consumer with no card, such as a test.
    reason: str = ""


class ChangeEntry(NamedTuple):
    """One thing that differs from the base."""

    verdict: str  # That of a schema change, or else waived, error, warning, logic or added.
    mark: str  # What happened to `point`: removed, added, changed or broken.
    name: str
    point: Point | None
    message: str
    span: Span
    edits: Sequence[Rewrite] = ()
    effects: Sequence[Consequence] = ()


class Lineage(NamedTuple):
    cards: Sequence[Card]
    links: Sequence[Link]
    coverage: Coverage
    unread: Sequence[tuple[Span, str]]  # The files that cannot be read, and why.
    base: str | None = None
    entries: Sequence[ChangeEntry] = ()
