"""A schema change and the consumers it reaches."""

from collections.abc import Sequence
from datetime import date
from enum import Enum
from typing import NamedTuple

from lakelint.documents import Span
from lakelint.findings.finding import Finding
from lakelint.model.change_kinds import REMOVALS, ChangeKind


class Verdict(Enum):
    COMPATIBLE = "compatible"
    POSSIBLY_BREAKING = "possibly-breaking"
    BREAKING = "breaking"


class Hop:
    """One stop of a route. Routes share their beginnings, so a deep chain stays linear."""

    __slots__ = ("label", "previous")

    def __init__(self, label: str, previous: "Hop | None" = None) -> None:
        self.label = label  # Such as orders.amt.
        self.previous = previous


class Consumer(NamedTuple):
    name: str  # Its table, or else its pipeline, dashboard or test. It survives a moved file.
    span: Span
    node: str  # The step or node, such as transformations[0].
    reference: str  # The column as this consumer names it.
    via: Hop
    reason: str = ""  # Why nothing can be proven.
    is_test: bool = False
    kind: str = ""  # For `impact`: copy, derive, filter or join. Empty if that is not known.

    @property
    def route(self) -> list[str]:
        """The way the column took, from the producer to here."""
        labels = []
        hop: Hop | None = self.via
        while hop:
            labels.append(hop.label)
            hop = hop.previous
        return labels[::-1]


class Waiver(NamedTuple):
    hash: str
    reason: str
    owner: str
    expires: date
    consumers: tuple[str, ...]  # The names of the consumers that were reviewed.
    added: bool = False  # The waiver is new since the base.


class Change(NamedTuple):
    asset: str
    span: Span  # On the producer; for a deleted producer, line 1 of its former file.
    column: str | None
    kind: ChangeKind
    before: str
    after: str
    hash: str
    verdict: Verdict
    message: str
    broken: tuple[Consumer, ...] = ()
    impacted: tuple[Consumer, ...] = ()
    revalidate: tuple[Consumer, ...] = ()
    finding: Finding | None = None  # None if the change is compatible.
    waiver: Waiver | None = None

    @property
    def is_unread_removal(self) -> bool:
        return self.kind in REMOVALS and not (self.broken or self.impacted or self.revalidate)

    @property
    def is_compatible(self) -> bool:
        return self.verdict is Verdict.COMPATIBLE


class Coverage(NamedTuple):
    tables: int
    analysed: int  # The tables whose SQL or steps were understood.
    dialects: tuple[str, ...] = ()
    known_columns: int = 0  # The tables whose columns are all known.
    column_reads: int = 0  # The places at which the tables' jobs name a column.
    checked_reads: int = 0  # The places at which a wrong name would be noticed.
    packages: tuple[str, ...] = ()  # The installed packages that were read.


class Expression(NamedTuple):
    """A select item or a step's expression, as it is written."""

    text: str
    span: Span


class Start(NamedTuple):
    """A table or a column that `impact` was asked about. A pattern or a macro gives several."""

    asset: str
    column: str | None
    span: Span
    hops: Sequence[Hop] = ()  # Where its routes begin.
    sql: tuple[Expression, ...] = ()


class Impact(NamedTuple):
    """The consumers that a change to a table or column would reach."""

    asset: str
    column: str | None
    span: Span
    broken: tuple[Consumer, ...]
    impacted: tuple[Consumer, ...]
    revalidate: tuple[Consumer, ...]
    unread: tuple[tuple[Span, str], ...]  # Files that may hold more consumers, and why.
    coverage: Coverage
    carried: tuple[Consumer, ...] = ()  # The tables that only pass the column on, by a star.
    starts: tuple[Start, ...] = ()


class Source(NamedTuple):
    """A column or a table that another is made from."""

    asset: str
    column: str | None
    span: Span
    reader: int  # The number of the source that reads it, from 1; -n for `starts[n]`.
    reason: str = ""  # Why that is not certain.
    sql: tuple[Expression, ...] = ()


class Upstream(NamedTuple):
    asset: str
    column: str | None
    span: Span
    sources: tuple[Source, ...]  # Nearest first.
    unread: tuple[tuple[Span, str], ...]
    coverage: Coverage
    starts: tuple[Start, ...] = ()


def some_names(names: Sequence[str], most: int) -> str:
    """Lists at most `most` names and counts the rest, as in "a, b and 3 more"."""
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")
