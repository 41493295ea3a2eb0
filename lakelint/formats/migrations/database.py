"""The tables of a database, part of the way through its history."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lakelint.documents import Place
from lakelint.formats.migrations.cursor import NotUnderstood
from lakelint.formats.migrations.tokens import MYSQL, POSTGRES, SQLITE, MigrationToken
from lakelint.model.types import canonical

TEMPORARY = "pg_temp"
# In MySQL the schema is the connection's database, which no file names.
DEFAULT_SCHEMAS = {POSTGRES: "public", MYSQL: "", SQLITE: "main"}

_BOOLEAN = re.compile(r"^bool(?:ean)?$", re.I)
_DISPLAY_WIDTH = re.compile(r"^(\w*int(?:eger)?) ?\( ?\d+ ?\)", re.I)

Key = tuple[str, str]  # A schema and a name.


@dataclass(eq=False)
class UserType:
    """An enum, a domain or a composite. Columns share it, so they follow its changes."""

    spelling: str = ""  # Empty for an enum.
    labels: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return self.spelling or f"enum({','.join(self.labels)})"


class ReplayedColumn(NamedTuple):
    name: str
    at: Place  # Where it last changed.
    type: str = ""  # As written; only the array brackets, if it has a `user_type`.
    user_type: UserType | None = None
    required: bool | None = None  # None for a column that a query gives.
    generated_from: frozenset[str] = frozenset()  # The keys that its expression may name.

    def spelling(self, dialect: str) -> str | None:
        written = f"{self.user_type or ''} {self.type}".strip()
        if dialect == MYSQL:
            written = _BOOLEAN.sub("tinyint", _DISPLAY_WIDTH.sub(r"\1", written))
        return canonical(written, dialect) if written else None


@dataclass(eq=False)
class ReplayedTable:
    key: Key
    at: Place  # Where it got its name.
    columns: dict[str, ReplayedColumn] = field(default_factory=dict)
    is_known: bool = True  # False if its columns are not.
    dropped: dict[str, Place] = field(default_factory=dict)  # By lower-cased column name.
    parents: list["ReplayedTable"] = field(default_factory=list)
    is_partition: bool = False
    own: set[str] = field(default_factory=set)  # The columns that a child declares itself.
    renames: list[tuple[str, str]] = field(default_factory=list)  # Of its columns' keys, in order.
    view: "ReplayedView | None" = None


class ViewInput(NamedTuple):
    """A table, as it was when a view was made."""

    table: ReplayedTable
    key: Key
    columns: tuple[str, ...] | None  # Their keys; None if they were not known.
    renames: int  # How many it had had.


@dataclass(eq=False)
class ReplayedView:
    tokens: list[MigrationToken]  # Of its query.
    at: Place
    words: frozenset[str]  # Lower-cased.
    inputs: dict[
        tuple[str, ...], ViewInput
    ]  # By each lower-cased name in it that may be a table's.
    schema: str  # Of any other table that it names alone.
    doubt: str = ""  # Why it may no longer exist.
    is_certain: bool = True  # False if it was made under a condition, or code may have dropped it.


class SkippedStatement(NamedTuple):
    """A statement that may have changed some tables in a way that was not replayed."""

    at: Place
    reason: str
    tables: frozenset[str] = frozenset()  # Lower-cased; empty if it may be any.
    is_about_cascade: bool = False  # It ends when the view is dropped or made again.


class RefusedStatement(NamedTuple):
    """A statement that the engine refuses, so its migration fails."""

    at: Place
    reason: str
    is_proven: bool = True
    view: ReplayedView | None = None  # The view that loses what it reads, if that is the reason.


class Database:
    def __init__(self, dialect: str) -> None:
        self.dialect = dialect
        self.tables: dict[Key, ReplayedTable] = {}
        self.dropped: dict[Key, Place] = {}  # Where each name was last given up.
        self.children: dict[ReplayedTable, list[ReplayedTable]] = defaultdict(list)
        self.types: dict[Key, UserType] = {}
        self.routines_with_ddl: set[str] = set()
        self.routines_that_drop: set[str] = set()
        self.doubts: list[SkippedStatement] = []
        self.refusals: list[RefusedStatement] = []
        self.search_path = [DEFAULT_SCHEMAS[dialect]]
        self.is_conditional = False  # The statement being replayed may not run.
        self.is_guarded = False  # A handler or a condition may keep it from failing.

    def end_session(self) -> None:
        self.search_path = [DEFAULT_SCHEMAS[self.dialect]]
        for key in [key for key in self.tables if key[0] == TEMPORARY]:
            del self.tables[key]

    def fold(self, name: str) -> str:
        """Only PostgreSQL tells names apart by case."""
        return name if self.dialect == POSTGRES else name.lower()

    def candidates(self, parts: list[str]) -> list[Key]:
        """What a name may mean. The first is a temporary table's."""
        schemas = parts[-2:-1] or [TEMPORARY, *self.search_path]
        return [(self.fold(schema), self.fold(parts[-1])) for schema in schemas]

    def new_key(self, parts: list[str]) -> Key:
        schema = parts[-2] if len(parts) > 1 else self.search_path[0]
        return self.fold(schema), self.fold(parts[-1])

    def find(self, parts: list[str]) -> ReplayedTable | None:
        return next((self.tables[k] for k in self.candidates(parts) if k in self.tables), None)

    def type_key(self, parts: list[str]) -> Key | None:
        return next((key for key in self.candidates(parts) if key in self.types), None)

    def require_certainty(self) -> None:
        """What only adds is replayed even under a condition, which is nearly always a guard."""
        if self.is_conditional:
            raise NotUnderstood("it drops, renames or retypes inside a block that may not run")

    def refuse(self, refusal: RefusedStatement) -> None:
        if not self.is_guarded:
            self.refusals.append(refusal)

    def refuse_repeat(self, at: Place, what: str, table: str) -> None:
        """Notes that something is made twice, unless a skipped statement may have dropped it."""
        doubts = (d for d in self.doubts if d.tables or d.at.path == at.path)
        if not any(not doubt.tables or table.lower() in doubt.tables for doubt in doubts):
            self.refuse(
                RefusedStatement(at, f"an earlier statement already makes {what}", is_proven=False)
            )

    def add(self, table: ReplayedTable) -> None:
        self.tables[table.key] = table
        for parent in table.parents:
            self.children[parent].append(table)
        self._settle(table)

    def replace_view(self, old: ReplayedTable, new: ReplayedTable) -> None:
        """The views that read the old one go on to read the new one."""
        old.at, old.columns, old.is_known, old.view = new.at, new.columns, new.is_known, new.view
        self._settle(old)

    def _settle(self, table: ReplayedTable) -> None:
        if table.view:
            name = {table.key[1].lower()}
            self.doubts = [d for d in self.doubts if not (d.is_about_cascade and d.tables == name)]

    def drop(self, table: ReplayedTable, at: Place) -> None:
        self.require_certainty()
        self._settle(table)
        for each in list(self.family(table)):
            if self.tables.pop(each.key, None):
                self.dropped[each.key] = at

    def move(self, table: ReplayedTable, key: Key, at: Place) -> None:
        self.require_certainty()
        if self.tables.get(key, table) is not table:
            self.refuse_repeat(at, key[1], key[1])
        del self.tables[table.key]
        self.dropped[table.key] = at
        table.key, table.at = key, at
        self.tables[key] = table

    def family(self, table: ReplayedTable) -> Iterator[ReplayedTable]:
        """A table, with its partitions and all that inherit from it."""
        found, seen = [table], {table}
        for each in found:
            yield each
            fresh = [
                child
                for child in self.children.get(each, ())
                if each in child.parents and self.tables.get(child.key) is child
                if child not in seen
            ]
            seen.update(fresh)
            found += fresh

    def doubt(self, doubt: SkippedStatement) -> None:
        """A view that the statement may have dropped or replaced no longer proves a use."""
        self.doubts.append(doubt)
        for (_, name), table in self.tables.items():
            if table.view and (not doubt.tables or name.lower() in doubt.tables):
                table.view.doubt = f"the view may be gone, by a statement of {doubt.at.path}"

    def key_now(self, found: ViewInput) -> Key:
        """A view follows a rename, except in MySQL."""
        return found.key if self.dialect == MYSQL else found.table.key

    def name_now(self, found: ViewInput, column: str) -> str:
        """The key of the column that a view knows by this lower-cased name."""
        key = next((each for each in found.columns or () if each.lower() == column), column)
        for old, new in found.table.renames[found.renames :] if self.dialect != MYSQL else ():
            key = new if key == old else key
        return key
