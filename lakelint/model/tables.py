"""Tables: what a job writes or declares, and what other jobs read by name.

`Table` holds what every table has. Each kind adds what only its kind has:

    ModelTable          built in a warehouse, such as a dbt model
    IntermediateTable   only hands a value from one job to others, such as a dashboard's field
    SourceTable         loaded by something outside the repository, such as a dbt source
    MigratedTable       made by a database's migrations
    PrintedTable        seen in a database by a print

A table's `authority` says where the knowledge of its columns comes from, and what that proves.
A new format uses one of these kinds or adds its own. It adds no field to `Table`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar, NamedTuple

from lakelint.documents import Place
from lakelint.model.access import PUBLIC, Access
from lakelint.model.enums import TextEnum
from lakelint.model.guarantees import Guarantee
from lakelint.model.holes import Hole
from lakelint.model.names import TableName
from lakelint.model.sql_text import Name


class Authority(IntEnum):
    """Where a table's columns are known from. If several describe one table, the lowest wins."""

    CODE = 1  # The steps of the job that builds it.
    LISTING = 2  # A list of all that the warehouse's table has, as in the sources file.
    CONTRACT = 3  # A declared list of columns, such as a contract or a seed's header.
    MIGRATIONS = 4
    PRINT = 5
    DOCS = 6  # The table is only named or described, which proves nothing about its columns.

    @property
    def describes_database(self) -> bool:
        """Whether this authority says what exists in a database, whichever job fills the table.

        A name finds such a table only if the schema agrees, and may find a job's table as well.
        """
        return self in _OF_A_DATABASE

    @property
    def may_be_stale(self) -> bool:
        """Whether the columns are those of some earlier day, so that a missing one is no error."""
        return self is Authority.PRINT

    def outranks(self, other: "Authority") -> bool:
        return self < other


_OF_A_DATABASE = (Authority.MIGRATIONS, Authority.PRINT)


class Column(NamedTuple):
    """A column that a file declares or describes."""

    name: str
    at: Place
    # As `model.types` spells it; None if it is not declared.
    type: str | None = None
    required: bool | None = None  # None if the format does not say.
    generated: bool = False  # The runtime fills it, so no step has to.
    personal: bool | None = None  # None if it is not tagged either way.
    masking: str | None = None  # Lower-cased, such as hash.
    unique: bool = False
    # The type as read in no dialect. If this stays the same while the dialect changes, and `type`
    # with it, then the column has not changed.
    spelling: str | None = None
    # The type or family of types that it has in the job's dialect, if that is not `type`.
    stored_as: str | None = None
    # The type as it goes into a change's hash, if that is not `type`. Users store those hashes in
    # waivers, so it keeps the first release's spelling: see `model.types.hashed`.
    hashed_as: str | None = None


class TableDocs(NamedTuple):
    """What a table's documentation says of its columns. It promises nothing."""

    described: Sequence[Column] = ()
    tagged: Sequence[Column] = ()  # Said to be personal or not, besides the declared columns.
    tag_advice: str = ""  # How to tag a column as personal. Empty if none can or need be tagged.


class NullFill(NamedTuple):
    """The declared columns that a runtime fills with nulls where nothing gives them."""

    columns: frozenset[str] = frozenset()  # Lower-cased.
    failing_nodes: frozenset[str] = frozenset()  # Steps that still fail if they name one of them.


NO_NULL_FILL = NullFill()


class ColumnPolicy(NamedTuple):
    """How a table's declared columns bind the relation that is written to it."""

    keeps_undeclared: bool = True  # Columns of the relation that are not declared are written too.
    enforced: bool = False  # The relation must have exactly the declared columns and types.
    converts: bool = True  # Values are cast to the declared types.
    null_fill: NullFill = NO_NULL_FILL


class Fill(TextEnum):
    """Which columns a job must give when it adds rows to a table that already exists."""

    ITS_COLUMNS = "its columns"  # Each of the table's. Any other column is left out.
    SAME_COLUMNS = "same columns"  # Exactly the table's.


class KeptRows(NamedTuple):
    """What a change of columns does to a table that keeps its rows between runs."""

    on_removal: str = ""  # The effect of removing a column, worded for a message.
    on_addition: str = ""
    fill: Fill | None = None  # None if the job sets the table's columns itself.


class Listing(NamedTuple):
    """What comes with a list of all the columns that a source has."""

    advice: str = ""  # What to do if the table has a column that the list lacks.
    pseudo_columns: frozenset[str] = (
        frozenset()
    )  # Lower-cased. They can be read, though not listed.
    quoted: frozenset[str] = frozenset()  # The columns that a query has to quote.
    is_case_sensitive: bool = False  # As in PostgreSQL, a change of case renames a column.


_NO_LISTING = Listing()
_NO_DOCS, _USUAL_POLICY, _NO_KEPT_ROWS = TableDocs(), ColumnPolicy(), KeptRows()


@dataclass(eq=False, slots=True)
class Table:
    """A table, view or file that a job writes or declares."""

    # Whether a table of this kind stays in the warehouse once its job is removed, and goes stale.
    outlives_job: ClassVar[bool] = False

    label: str  # How reports name the table, such as sales.orders.
    # The first name is the table's identity across revisions, which waiver hashes cover.
    names: Sequence[TableName]
    at: Place
    # The relation that is written to the table, from which each declared column is taken by name.
    # None for a table that is only declared.
    relation: str | None = None
    columns: Sequence[Column] | None = None  # None if no schema is declared.
    columns_at: Place | None = None
    key: Sequence[Name] = ()
    policy: ColumnPolicy = _USUAL_POLICY
    docs: TableDocs = _NO_DOCS
    guarantees: Sequence[Guarantee] = ()
    internal: bool = False  # Only this repository reads it, so losing an unread column is routine.
    keeps_history: bool = False  # The table holds a row for each version of a key.
    qualifiers_guessed: bool = False  # Nothing says which schema or database the table is in.
    sole_name: TableName | None = None  # The one of `names` that no other table may have.
    # The name that qualifies its columns in SQL, if a template names the table with no alias.
    sql_name: str | Hole = ""
    # Other ways to refer to a column, such as by its id: the column's path, then the other path.
    column_aliases: Sequence[tuple[tuple[str, ...], tuple[str, ...]]] = ()

    @property
    def authority(self) -> Authority:
        if self.columns is not None:
            return Authority.CONTRACT
        return Authority.DOCS if self.relation is None else Authority.CODE

    @property
    def is_stored(self) -> bool:
        """False for a query that is only pasted into the queries that read it."""
        return True


@dataclass(eq=False, slots=True)
class ModelTable(Table):
    """A table or view that a project builds in a warehouse, such as a dbt model or seed."""

    outlives_job: ClassVar[bool] = True

    is_ephemeral: bool = False
    keyless: bool = False  # Nothing can give the table a primary key in the warehouse.
    sole_place: TableName | None = None  # The one of `names` that says where it alone is built.
    access: Access = PUBLIC
    published_as: str = ""  # Its name in the warehouse, where others are meant to use that.
    placed_by: str = ""  # The setting that says which schema the table is in.
    kept_rows: KeptRows = _NO_KEPT_ROWS

    @property
    def is_stored(self) -> bool:
        return not self.is_ephemeral


@dataclass(eq=False, slots=True)
class IntermediateTable(Table):
    """A value that one job hands to others, such as a dashboard's field.

    Lineage passes through it, but its own changes are not reported.
    """

    @property
    def is_stored(self) -> bool:
        return False


@dataclass(eq=False, slots=True)
class SourceTable(Table):
    """A table that a project reads and does not build. Its `columns`, if any, are all it has."""

    listing: Listing = _NO_LISTING

    @property
    def authority(self) -> Authority:
        return Authority.DOCS if self.columns is None else Authority.LISTING


@dataclass(eq=False, slots=True)
class DatabaseTable(Table):
    """A table that is known to exist in a database, whoever fills it."""

    database: str = ""  # The folder that describes the database.


class Dumped(NamedTuple):
    """A table as a dump of its database has it. With no columns, the dump lacks the table."""

    at: Place
    columns: Sequence[Column]


@dataclass(eq=False, slots=True)
class MigratedTable(DatabaseTable):
    """A table or view that is left once a database's migrations have all run."""

    dropped: Sequence[tuple[str, Place]] = ()  # Where each former column was dropped or renamed.
    dumped: Dumped | None = None  # None if no dump lies beside the migrations, or it does not tell.
    # A tool such as Fivetran may copy the table into a schema of the warehouse. Until the settings
    # say which, this is the setting to suggest in messages, with SCHEMA for the schema's name.
    copy_setting: str = ""
    is_case_sensitive: bool = False  # As in PostgreSQL, a name with capitals has to be quoted.

    @property
    def authority(self) -> Authority:
        return Authority.MIGRATIONS


@dataclass(eq=False, slots=True)
class PrintedTable(DatabaseTable):
    """A table as a print saw it on some day. Reports hide a print's lines, which hold real data."""

    @property
    def authority(self) -> Authority:
        return Authority.PRINT


def schema_givers(tables: Sequence[Table]) -> list[Table]:
    """Choose, among the tables that one name finds, those whose columns a reader gets."""
    if built := [table for table in tables if table.relation is not None]:
        return built
    if any(table.outlives_job for table in tables):  # A seed's header is newer than any listing.
        tables = [table for table in tables if table.authority is not Authority.LISTING]
    best = _of_best_authority(tables)
    # A table that is only documented may be another one than the contract's, so both count.
    return preferred(tables) if best and best[0].authority is Authority.CONTRACT else best


def preferred(tables: Sequence[Table]) -> list[Table]:
    """Choose, among descriptions of one table, those that a report should name.

    A model, contract or source goes before the migrations or the print of the same table.
    """
    own = [table for table in tables if not table.authority.describes_database]
    return own or _of_best_authority(tables)


def _of_best_authority(tables: Sequence[Table]) -> list[Table]:
    best = min((table.authority for table in tables), default=None)
    return [table for table in tables if table.authority is best]


def database_of(table: Table) -> str:
    """The folder that describes a table's database. Empty unless migrations or a print do."""
    return table.database if isinstance(table, DatabaseTable) else ""


def copy_setting_of(table: Table) -> str:
    return table.copy_setting if isinstance(table, MigratedTable) else ""


def is_case_sensitive(table: Table) -> bool:
    if isinstance(table, MigratedTable):
        return table.is_case_sensitive
    return listing_of(table).is_case_sensitive


def listing_of(table: Table) -> Listing:
    return table.listing if isinstance(table, SourceTable) else _NO_LISTING


def kept_rows_of(table: Table) -> KeptRows:
    return table.kept_rows if isinstance(table, ModelTable) else _NO_KEPT_ROWS


def sole_place_of(table: Table) -> TableName | None:
    return table.sole_place if isinstance(table, ModelTable) else None


def access_of(table: Table) -> Access:
    return table.access if isinstance(table, ModelTable) else PUBLIC
