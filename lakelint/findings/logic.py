"""What a change does to the data. None of this is a finding."""

from collections.abc import Mapping
from enum import Enum, IntEnum
from typing import NamedTuple

from lakelint.documents import Span
from lakelint.model.enums import TextEnum

MOST_REMARKED_EDITS = 6  # The summary shows so many edits of a `Remark`.


class LogicKind(TextEnum):
    """What an edit of a table's logic may change."""

    VALUES = "values"  # The values of one column.
    ROWS = "rows"  # Which rows the table has.


class Rewrite(NamedTuple):
    """An expression or a clause. One side is empty if it was added or removed."""

    before: str
    after: str


class Risk(IntEnum):
    """What an edit touches, in the order in which a reviewer should look at it."""

    KEY = 1  # A column that identifies rows, or that other tables join on.
    JOIN = 2
    GRAIN = 3  # Grouping and deduplication.
    FILTER = 4
    INPUT = 5
    UNKNOWN = 6  # Code that cannot be followed.
    VALUES = 7
    ORIGIN = 8  # A column is still passed on as it is, but perhaps from another table.
    SETTING = 9
    ADDITION = 10


class Effect(NamedTuple):
    """What some edits do, such as "the join to `payments` is now inner, so rows may be lost"."""

    risk: Risk
    words: str  # Empty for the values of a column, which a report words for several at once.
    edits: tuple[Rewrite, ...] = ()


class Storage(Enum):
    """What becomes of a table's rows on the next run."""

    REBUILT = "rebuilt"
    INCREMENTAL = "incremental"  # They stay until a full refresh.
    PINNED = "pinned"  # As INCREMENTAL, but a setting makes the table ignore a full refresh.
    HISTORY = "history"  # They stay for good, as in a snapshot.


class Reached(NamedTuple):
    """A table or dashboard whose data may differ."""

    name: str
    path: str
    column: str | None  # None if the table's rows may differ.
    via: str  # The table through which it was first reached.
    is_dashboard: bool = False
    is_public: bool = False  # The table may be read from outside this repository.
    storage: Storage = Storage.REBUILT
    selector: str = ""  # Empty unless dbt builds it.
    is_overwritten: bool = False  # It has no incremental filter, and replaces rows by their key.


class LogicChange(NamedTuple):
    asset: str
    span: Span
    kind: LogicKind
    column: str | None
    effects: tuple[Effect, ...]
    tables: tuple[Reached, ...]  # The edited table. A setting or a package may edit many.
    cause: str = ""  # The edited macros or variables, if the job's own file is unchanged.
    reaches: tuple[Reached, ...] = ()  # Nearest first.
    edits: tuple[Rewrite, ...] = ()  # Those of all effects, each once.


class Remark(NamedTuple):
    """An edit that leaves existing data as it is, such as "adds `tax`"."""

    asset: str  # Empty if the words are a whole sentence.
    words: str
    edits: tuple[Rewrite, ...] = ()
    stale: Reached | None = None  # The table, if only a full refresh brings it up to date.
    is_risky: bool = False  # It takes something away, so it comes first and is never folded.


class EditKind(Enum):
    """What was edited in a file whose edit changes no data."""

    LAYOUT = "comments or layout"
    DESCRIPTIONS = "descriptions"
    META = "`meta`"
    TAGS = "tags"
    OTHER = "other"


class Overview(NamedTuple):
    """What a change does besides its schema changes and its logic changes."""

    changes: tuple[LogicChange, ...] = ()  # Of settings, packages, seeds and unanalysed code.
    remarks: tuple[Remark, ...] = ()
    other_files: Mapping[str, set[EditKind]] = {}  # Those with an edit to prose or layout.
    causes: Mapping[str, tuple[Rewrite, ...]] = {}  # The edited lines of a macro or a `set`.
    # What only seems removed, being renamed, disabled or a fault: a table, and a key or "".
    not_removed: frozenset[tuple[str, str]] = frozenset()
    mended: tuple[Remark, ...] = ()  # The errors of the base that are gone.
    withdrawn: tuple[Remark, ...] = ()  # The tables that are renamed or disabled.
    unread: tuple[str, ...] = ()  # The edited files of no format that lakelint reads.
    always_null: frozenset[tuple[str, str]] = frozenset()  # Removed columns: a table and a key.
    edited_files: int = 0  # How many of the edited files lakelint reads.
    unread_deleted: int = 0  # How many of `unread` are deleted. They come last.
    unmended: int = 0  # The errors that are left in the files of `mended`.


class AffectedTable(NamedTuple):
    asset: str
    path: str
    reason: str
    selector: str = ""  # Empty unless dbt builds it.


class Affected(NamedTuple):
    base: str
    tables: list[AffectedTable]
    unread: tuple[tuple[Span, str], ...] = ()  # Edited files that cannot be read, and why.
