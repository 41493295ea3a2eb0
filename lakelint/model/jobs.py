"""The model that every format is read into.

A job reads tables into named relations, passes them through steps, and writes tables.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lakelint.documents import Place
from lakelint.model.names import TableName

# In SQL, a column or function of this name stands for text that could not be resolved. It may
# read any column in scope; in a select list with no alias it may add any; as a table it is any.
UNRESOLVED = "lakelint_unresolved"
# In a select list, `lakelint_columns((select * from t), 'alias', 'prefix', 'suffix', 'a', 'b')`
# stands for the names of t's columns but a and b, whichever those are when it runs.
COLUMNS_OF = "lakelint_columns"


class Name(NamedTuple):
    """A column, named where a job uses it. Letter case never matters."""

    text: str
    at: Place


class Sql(NamedTuple):
    """A query or an expression."""

    text: str
    at: Place
    # Where `text[start:end]` was written, if `text` is not simply the string at `at`.
    place_of: Callable[[int, int], Place] | None = None


class Read(NamedTuple):
    """Makes a table available. It uses no column."""

    node: str  # How reports name the step, such as transformations[0].
    at: Place
    into: str  # The relation it makes. A later step may make one of the same name.
    table: TableName
    # False where only a dependency is declared, so a missing table is not proven to break it.
    loads: bool = True


class Query(NamedTuple):
    node: str
    at: Place
    into: str
    sql: Sql
    # The relation that each lower-cased table name in the SQL stands for.
    relations: Mapping[str, str]
    # The table that any other name stands for, given its parts; a `Job.mentions` entry finds it.
    other_table: Callable[[tuple[str, ...]], TableName | None] | None = None


class Assign(NamedTuple):
    """A column that a step writes."""

    name: Name
    reads: Sequence[Name | Sql] = ()
    copy: bool = False  # It holds the values that it reads, at most trimmed, re-cased or cast.


class Transform(NamedTuple):
    """Any step that names its columns: select, derive, rename, filter, aggregate, a rule."""

    node: str
    at: Place
    into: str
    source: str
    assigns: Sequence[Assign] = ()  # All read from `source`, not from one another.
    uses: Sequence[Name | Sql] = ()  # Read without being written anywhere, as by a filter.
    drops: Sequence[Name] = ()  # Used, and not passed on.
    keep_others: bool = True
    adds_unknown: bool = False  # It also writes columns that are named by data, as a pivot does.


class Combine(NamedTuple):
    """A join or a union: the columns of all sources. It uses only `keys`."""

    node: str
    at: Place
    into: str
    sources: Sequence[str]
    # Columns compared for equality, each with the relation it belongs to.
    keys: Sequence[tuple[tuple[str, Name], tuple[str, Name]]] = ()
    union: bool = False  # A shared name comes from every source, not from the first that has it.


class Opaque(NamedTuple):
    """Code that may read any column of its sources and write anything."""

    node: str
    at: Place
    into: str
    sources: Sequence[str]
    reason: str


Step = Read | Query | Transform | Combine | Opaque


class Column(NamedTuple):
    name: str
    at: Place
    type: str | None = None  # As `model.types` parses it; None if it is not declared.
    required: bool | None = None  # None if the format does not say.
    generated: bool = False  # The runtime fills it, so no step has to.
    personal: bool | None = None  # None if it is not tagged either way.
    masking: str | None = None  # Lower-cased, such as hash.
    unique: bool = False
    # The type without regard to dialect, so that naming the dialect changes no column.
    spelling: str | None = None


@dataclass(eq=False, slots=True)
class Table:
    label: str  # How reports name it, such as sales.orders.
    # The first is its identity across revisions; a consumer may use any of them.
    names: Sequence[TableName]
    at: Place
    # The relation written to it, from which each declared column is taken by name. None for
    # a table that is only declared.
    relation: str | None = None
    columns: Sequence[Column] | None = None  # None if no schema is declared.
    columns_at: Place | None = None
    key: Sequence[Name] = ()
    inferred: bool = False  # With no declared schema, compare the columns of `relation`.
    keeps_undeclared: bool = True  # Columns of `relation` that are not declared are written too.
    internal: bool = False  # Only this repository reads it, so losing an unread column is routine.
    outlives_job: bool = False  # Once removed, it stays in the warehouse and only goes stale.
    keeps_history: bool = False  # It holds a row for each version of a key.
    qualifiers_guessed: bool = False  # Nothing says which schema or database it is in.


@dataclass(eq=False, slots=True)
class Job:
    """A contract, pipeline, model, test or dashboard. A reader gives the same object each time."""

    name: str
    path: str
    steps: Sequence[Step] = ()  # In run order.
    tables: Sequence[Table] = ()
    mentions: Sequence[TableName] = ()  # Tables that its SQL may name directly.
    dialect: str | None = None  # The SQL dialect that its format suggests; the settings win.
    # It only observes, as a test or a dashboard does; nothing is loaded by it.
    observer: bool = False
