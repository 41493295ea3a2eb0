"""The answer of `lakelint unused`."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from lakelint.documents import Span
from lakelint.findings.result import Result


class UnusedKind(Enum):
    """The kinds of thing that are listed, in the order in which reports show them."""

    TABLE = "table"
    SOURCE = "source"
    COLUMN = "column"
    CTE = "cte"
    MACRO = "macro"


class UnusedEntry(NamedTuple):
    kind: UnusedKind
    asset: str  # The table or the macro. For a column, its table; for a CTE, its job.
    span: Span
    part: str = ""  # The name of the column or the CTE.
    # The unused columns that a column feeds, or the unused macros that call a macro.
    goes_with: Sequence[str] = ()
    is_starred: bool = False  # A star copies the column from another table, so no line names it.
    is_generated: bool = False  # A tag of the template writes the column's name.
    note: str = ""  # What else to know before deleting it.


class Undecided(NamedTuple):
    """Something that has no known reader, and is not proven to have none."""

    asset: str
    defined_in: str
    reason: str
    path: str  # The file that may use it.


class UnusedAnswer(NamedTuple):
    entries: Sequence[UnusedEntry]
    undecided: Sequence[Undecided]
    unread: Sequence[tuple[Span, str]]  # The files that could not be read, each with the reason.
    as_findings: Result  # The entries as notes, for the formats that show findings.
