"""What an editor shows about the name under the pointer. Empty text means not known."""

from collections.abc import Sequence
from typing import NamedTuple

from lakelint.documents import Span


class ReaderCounts(NamedTuple):
    """The jobs that read a table's column directly."""

    proven: int  # Those that are not tests.
    tests: int
    possible: int


class HoverOrigin(NamedTuple):
    label: str
    is_proven: bool


class ColumnHover(NamedTuple):
    name: str  # With its table, if it is a table's.
    type: str
    is_type_documented: bool  # Only the documentation gives the type, which proves nothing.
    description: str
    # The columns that it is computed from, or else the first ones that it is a copy of.
    origins: Sequence[HoverOrigin] | None  # Empty if it reads no column; None if not known.
    is_copy: bool
    readers: ReaderCounts | int  # For a column that no table has, the uses in its own job.
    doubt: str  # Why the name may mean something else.


class HoverRow(NamedTuple):
    name: str
    type: str
    is_certain: bool  # False if it may lack this name, as on some branches of a template.


class ColumnsHover(NamedTuple):
    """A table, a CTE, an alias or a star."""

    name: str
    description: str
    columns: Sequence[HoverRow]
    is_open: bool  # It may have more columns.


class MacroHover(NamedTuple):
    name: str
    parameters: str | None  # As written, with their defaults. None if they cannot be read.


class VariableHover(NamedTuple):
    name: str
    value: str  # Empty if no file gives it one.


class UnknownHover(NamedTuple):
    name: str
    reason: str


HoverPart = ColumnHover | ColumnsHover | MacroHover | VariableHover | UnknownHover


class Hover(NamedTuple):
    span: Span
    parts: Sequence[HoverPart]  # One for each thing that the name may mean.
