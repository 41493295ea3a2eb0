"""The things that a name can mean. A whole table is just its `Table`."""

from typing import NamedTuple

from lakelint.documents import Place, Span
from lakelint.model.jobs import Job
from lakelint.model.tables import Table


class JobSymbol(NamedTuple):
    """A column, a CTE or an alias, as one job's index has it."""

    job: Job
    id: int


class TableColumn(NamedTuple):
    table: Table
    key: str


class MacroName(NamedTuple):
    """A macro or a generic test."""

    name: str  # With its package.
    at: Place
    source: str


class VariableName(NamedTuple):
    name: str
    at: Place | None  # None if no file gives it a value.


class Unresolved(NamedTuple):
    """A name whose meaning is not known, or that means nothing."""

    name: str
    reason: str
    at: Place | None = None  # The file or the entry of a table that is disabled.


ColumnSubject = JobSymbol | TableColumn
Subject = ColumnSubject | Table | MacroName | VariableName | Unresolved


class NameAtCursor(NamedTuple):
    """One word may both read a column and give one its name, as in `select amount from orders`."""

    span: Span
    reads: list[Subject]
    declares: list[Subject]

    @property
    def subjects(self) -> list[Subject]:
        return [*self.reads, *self.declares]
