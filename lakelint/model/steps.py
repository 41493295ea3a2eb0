"""Steps: what a job does, in run order.

A step takes relations by name and makes the relation that `into` names. So a dbt model with
`select id from {{ ref('orders') }}` is a `Read` of orders into a relation, and a `Query` over that.
Every step also has a `node`, which is how reports name it, such as transformations[0].
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lakelint.documents import Place
from lakelint.model.enums import TextEnum
from lakelint.model.names import Namespace, TableName
from lakelint.model.severity import Severity
from lakelint.model.sql_text import Name, Sql


class Lookup(TextEnum):
    """How the name in a `Read` is matched with tables."""

    BEST_FIT = "best fit"  # The tables whose names agree with it most.
    # The name is written as the warehouse has it, so a table is proven to be meant only if the
    # schema agrees too. Any other table that the name finds may be meant.
    WAREHOUSE = "warehouse"
    # As WAREHOUSE, and a table that is no longer kept up to date is as bad as none.
    DASHBOARD = "dashboard"
    BUILT = "built"  # Only the table that a job builds, and no other contract for it.
    DECLARED = "declared"  # As BEST_FIT, and the table has no columns but those that it declares.

    @property
    def needs_schema(self) -> bool:
        return self in (Lookup.WAREHOUSE, Lookup.DASHBOARD)


class Purpose(TextEnum):
    """Why a job reads a table."""

    LOAD = "load"  # The job takes the table's rows.
    # A dashboard's field reads the table. A walk over a whole table reports its view instead.
    FIELD = "field"
    # The job only refers to the table, as a foreign key does, so losing it may break nothing.
    REFER = "refer"


class Dependency(NamedTuple):
    """What a job's runner demands of a table that the job reads."""

    if_missing: Severity | None = None  # How bad finding no table is; None if it may be elsewhere.
    runs_after: bool = False  # The table is built first, so a cycle of these cannot run.
    needs_public: bool = False  # The table is of a project that is run apart.
    outlives_removal: bool = True  # False if the run after a table's removal fails all the same.


NO_DEPENDENCY = Dependency()


class Read(NamedTuple):
    """Makes a table available as a relation. It uses no column."""

    node: str
    at: Place
    into: str  # A later step may make a relation of the same name.
    table: TableName
    purpose: Purpose = Purpose.LOAD
    otherwise: tuple[TableName, ...] = ()  # Tried in turn, if no table has the first name.
    lookup: Lookup = Lookup.BEST_FIT
    dependency: Dependency = NO_DEPENDENCY
    written: str = ""  # For messages, such as ref('orders').
    doubt: str = ""  # Why the table that the name finds may not be the one that is read.
    # The inputs that the job declares. If no name finds a table, the step may read any of them.
    presumed: tuple[TableName, ...] = ()

    @property
    def names(self) -> tuple[TableName, ...]:
        return (self.table, *self.otherwise)

    @property
    def loads(self) -> bool:
        """Whether the job takes rows from the table, and so fails without it."""
        return self.purpose is not Purpose.REFER

    def built_first(self) -> "Read":
        """The same read, of a table that the runner builds before it runs this job."""
        return self._replace(dependency=self.dependency._replace(runs_after=True))


class Query(NamedTuple):
    """A SQL statement."""

    node: str
    at: Place
    into: str
    sql: Sql
    # The relation that each lower-cased table name in the SQL stands for.
    relations: Mapping[str, str]
    namespace: Namespace | None = None  # Where any other table name is looked up.
    # What the template gives on other branches. A fault counts only if all of them have it.
    variants: Sequence[Sql] = ()
    wrapped: bool = False  # The SQL is put in brackets to run, so no semicolon may end it.
    proves_faults: bool = True  # False where the SQL may never run as it stands.
    is_avoidable: bool = False  # The query is not run again once its table exists.
    is_exact: bool = True  # False where its template repeats a part an unknown number of times.
    # The variables and temporary tables that its script has by then. A hole stands for any name.
    declared: tuple[str, ...] = ()


AS_READ = "as read"


class Assign(NamedTuple):
    """A column that a step writes."""

    name: Name
    reads: Sequence[Name | Sql] = ()
    copy: bool = False  # The column holds the values read, at most trimmed, re-cased or cast.
    keeps_type: bool = False
    gives: str = ""  # The family of its type, or AS_READ, where the step changes the values.


class Transform(NamedTuple):
    """Any step that names its columns: a select, derive, rename, filter, aggregate or rule."""

    node: str
    at: Place
    into: str
    source: str
    assigns: Sequence[Assign] = ()  # All read from `source`, not from one another.
    uses: Sequence[Name | Sql] = ()  # Read without being written anywhere, as by a filter.
    drops: Sequence[Name] = ()  # Used, and not passed on.
    keep_others: bool = True
    adds_unknown: bool = False  # It also writes columns that are named by data, as a pivot does.
    proves_faults: bool = True  # False where what it names is only likely to be a column.
    logic: str = ""  # The step's operation and options, as text. They also decide the result.
    decides_rows: bool = True  # False where `uses` only say how the table is stored.
    leads: bool = False  # What it writes comes before the other columns.


class CombineBy(TextEnum):
    """How a `Combine` puts its sources together."""

    JOIN = "join"  # A shared name comes from the first source that has it.
    NAME = "name"  # A union that matches columns by name.
    POSITION = "position"  # A union that matches columns by position.
    EITHER = "either"  # The rows come from any one of the sources.


class Combine(NamedTuple):
    """A join or a union: the columns of all sources. It uses only `keys`."""

    node: str
    at: Place
    into: str
    sources: Sequence[str]
    # Columns compared for equality, each with the relation it belongs to.
    keys: Sequence[tuple[tuple[str, Name], tuple[str, Name]]] = ()
    by: CombineBy = CombineBy.JOIN
    numbers_repeats: bool = False  # A join also keeps a later column of a shared name, as `name_1`.


class Opaque(NamedTuple):
    """Code that may read any column of its sources and write anything."""

    node: str
    at: Place
    into: str
    sources: Sequence[str]
    reason: str
    words: Sequence[Name] = ()  # The words of the code, outside its comments.


class Promise(NamedTuple):
    """Columns that a contract says a table has, where another job builds that table."""

    node: str
    at: Place
    into: str
    source: str
    columns: Sequence[Name]


Step = Read | Query | Transform | Combine | Opaque | Promise
