"""Jobs: what a reader makes of a contract, pipeline, model, test or dashboard.

A job reads tables into named relations, passes them through steps (`steps.py`), and writes tables
(`tables.py`).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lakelint.documents import Fault, Place
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.enums import TextEnum
from lakelint.model.names import TableName
from lakelint.model.sql_text import Sql
from lakelint.model.steps import Query, Step, Transform
from lakelint.model.tables import Table


class Basis(TextEnum):
    """How a job's dialect is known."""

    STATED = "stated"  # In the settings or a profile, so the dialect's rules can prove a fault.
    USUAL = "usual"  # The format's usual engine, though others may run the job.
    GUESSED = "guessed"  # The dialect is merely the one that parses the SQL.
    INHERITED = "inherited"  # That of the job which writes the table that this job reads.


# With this setting of ClickHouse, an alias no longer hides a column of the same name.
PREFER_COLUMNS = "prefer_column_name_to_alias"


class Dialect(NamedTuple):
    name: str = ""  # Empty to take whichever parses the SQL.
    basis: Basis = Basis.GUESSED
    prefers_columns: bool = False  # The job turns on the setting `PREFER_COLUMNS`.

    @property
    def known_name(self) -> str:
        """The dialect's name, or nothing if it is only a guess."""
        return "" if self.basis is Basis.GUESSED else self.name


ANY_DIALECT = Dialect()
OF_ITS_INPUT = Dialect("", Basis.INHERITED)


class Role(TextEnum):
    """What a job is for. Only a producer loads data; the others observe it."""

    PRODUCER = "producer"
    DASHBOARD = "dashboard"  # It shows data to people.
    TEST = "test"  # It checks data.
    SUPPORT = "support"  # Anything else, such as a hook or a source's declaration.


class JobProject(NamedTuple):
    """The project that a job belongs to, in a format that has projects."""

    file: str  # Without this file, such as dbt_project.yml, the job is no job at all.
    packages: str = ""  # Describes the packages outside the tree that may give the job a table.
    installed: tuple[str, ...] = ()  # The names of those packages that were read from the disk.


class JobDatabase(NamedTuple):
    """The database that a job describes part of. Nothing is reported of one that no job reads."""

    folder: str  # As `DatabaseTable.database`.
    drops: Sequence[tuple[TableName, Place]] = ()  # Where the job takes tables away.


class Stopped(NamedTuple):
    """Why a job is not run."""

    at: Place
    reason: str  # Such as "it is disabled in its registry".
    is_certain: bool = True  # False if something outside the repository may still run it.


class PackageUse(NamedTuple):
    """A package from outside the tree, as one job meets it."""

    version: str  # As it is written.
    release: str  # A digest of all that decides what is installed.
    code: str  # Changes with the package's code that the job runs. Empty if it runs none.


class Definition(NamedTuple):
    """What decides a job's tables besides its steps. Each mapping gives a digest for a name."""

    settings: Mapping[str, str] = {}  # These may change the data.
    storage: Mapping[str, str] = {}  # These change only how the data is stored.
    macros: Mapping[str, str] = {}  # Those that its steps are made from, as `package.name`.
    variables: Mapping[str, str] = {}  # Those that its steps are made from.
    packages: Mapping[str, PackageUse] = {}  # The external packages that the job may use.
    # A digest of the job's code, less comments and layout, if the steps show only part of it.
    unresolved: str = ""
    rows_in_file: bool = False  # The job's file holds the data itself, as a seed does.
    selector: str = ""  # How `dbt --select` names the job.
    refuses_refresh: bool = False  # A full refresh leaves its stored rows as they are.
    overwrites_rows: bool = False  # Each run selects as the first did, and replaces rows by key.

    @property
    def templates(self) -> dict[str, str]:
        """The macros and variables together, under the labels that reports show."""
        labelled = {f"macro {name}": digest for name, digest in self.macros.items()}
        return labelled | {f"var {name}": digest for name, digest in self.variables.items()}


@dataclass(eq=False, slots=True)
class Job:
    """A contract, pipeline, model, test or dashboard."""

    name: str
    path: str
    steps: Sequence[Step] = ()  # In run order.
    tables: Sequence[Table] = ()
    dialect: Dialect = ANY_DIALECT  # A dialect in the settings overrides this one.
    role: Role = Role.PRODUCER
    diagnostics: Sequence[Diagnostic] = ()  # What its reader found.
    group: str = ""
    type_dialect: str = ""  # The dialect of its declared types, if that is not `dialect`.
    # Lower-cased patterns of the columns that its runtime supplies to any step that names them.
    supplied: Sequence[str] = ()
    project: JobProject | None = None
    # Each code with the rule that it once was. Stored settings and comments may use the old name.
    former_codes: Sequence[tuple[Code, str]] = ()
    database: JobDatabase | None = None
    definition: Definition | None = None
    holds_secret: bool = False  # Nothing that is made from it is written to the cache.
    stopped: Stopped | None = None

    @property
    def why_not_run(self) -> str:
        """Empty unless the job is certain not to run."""
        return self.stopped.reason if self.stopped and self.stopped.is_certain else ""

    @property
    def has_sql(self) -> bool:
        """Whether a step runs a query, or filters by an expression."""
        uses = (use for step in self.steps if isinstance(step, Transform) for use in step.uses)
        return any(isinstance(each, (Query, Sql)) for each in (*self.steps, *uses))

    @property
    def queries(self) -> list[Sql]:
        """The SQL of its queries, on every branch of their templates."""
        steps = (step for step in self.steps if isinstance(step, Query))
        return [sql for step in steps for sql in (step.sql, *step.variants)]

    @property
    def is_dashboard(self) -> bool:
        return self.role is Role.DASHBOARD

    @property
    def is_test(self) -> bool:
        return self.role is Role.TEST

    @property
    def only_observes(self) -> bool:
        return self.role is not Role.PRODUCER


class Reading(NamedTuple):
    """What a reader makes of one file."""

    jobs: Sequence[Job] = ()
    faults: Sequence[Fault] = ()  # Why the file, or one that it needs, cannot be read.
    is_own: bool = True  # False for a file that turns out not to be of the format.


NOT_OURS = Reading(is_own=False)
