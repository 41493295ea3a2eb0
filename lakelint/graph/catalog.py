"""The jobs and tables of one tree, and the one place where a table's name is resolved.

For `select id from sales.orders`, the catalog takes every table whose name ends in `orders`, and
keeps those with which most parts of the name agree. That number of parts is the *closeness*.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from posixpath import commonpath
from typing import Any, NamedTuple, TypeVar

from lakelint.cache.encoding import digest, digest_of_text
from lakelint.cache.revision import Revision
from lakelint.documents import Fault
from lakelint.graph.name_index import NameIndex
from lakelint.graph.outlines import (
    Outlines,
    marks,
    other_files,
    own_digest,
    words_read,
    words_written,
)
from lakelint.graph.revealed import unlisted_source, with_later_listing
from lakelint.graph.units import (
    ANY_TABLE,
    Unit,
    files_of,
    key_of,
    offered,
    reading_of,
    traces,
    words_for,
)
from lakelint.model.diagnostics import Code
from lakelint.model.doubts import Doubt
from lakelint.model.holes import has_hole
from lakelint.model.jobs import Job, Reading
from lakelint.model.names import ANY, IN_DATABASE, TableName, also_offered, also_wanted, closeness
from lakelint.model.sql_text import Sql
from lakelint.model.steps import Lookup, Read
from lakelint.model.tables import (
    Authority,
    MigratedTable,
    ModelTable,
    SourceTable,
    Table,
    copy_setting_of,
    kept_rows_of,
)
from lakelint.model.traces import NO_TRACE, Trace
from lakelint.tree.base import with_folders
from lakelint.tree.external import is_external, is_installed

SEVERAL_TABLES = "the name of the table that it reads fits several"
QUALIFIED = 2  # A closeness: the table's own name agrees, and so does a schema or database.

_Item = TypeVar("_Item")


class Found(NamedTuple):
    """The tables that a name means, and how sure that is."""

    tables: Sequence[Table] = ()
    closeness: int = 0
    is_loose: bool = False  # The match is weak: by folder, say, or without the schema.
    doubt: str = ""


_NOT_FOUND = Found()


class Outdated(NamedTuple):
    """What a catalog forgot, since some files were read differently."""

    units: set[Unit]
    jobs: set[Job]
    written: set[str]  # The `key_of` each name that may find other tables now.
    read: set[str]  # The words that may have other readers now.


class Catalog:
    """Finds tables by name. A file's jobs are loaded when a question first needs them."""

    def __init__(self, revision: Revision, progress: Callable[[int, int], None]) -> None:
        self._store = revision.records.store
        self.outlines = Outlines(revision, progress)
        self.head: Catalog | None = None  # For a base, the catalog that it is compared with.
        self.writer: dict[Table, Job] = {}
        self.keys: dict[Job, str] = {}  # Equal for jobs that compile alike.
        self._readings: dict[Unit, Reading] = {}
        self._unlisted: dict[Unit, str] = {}  # Of a base's units with such a source: their keys.
        self._units: dict[Job, Unit] = {}
        self._named: dict[str, list[Table]] = {}
        self._unit_tables: dict[Unit, dict[str, list[Table]]] = {}
        self._indexes: dict[str, NameIndex[Table]] = {}
        self._found: dict[str, dict[tuple[TableName, bool], Found]] = {}  # By `key_of`.
        self._resolved: dict[tuple[object, ...], Found] = {}

    def catch_up(self, progress: Callable[[int, int], None]) -> Outdated | None:
        """Follows an update of the revision. None if a new catalog is needed."""
        if (replaced := self.outlines.catch_up(progress)) is None:
            return None
        outlines = [*replaced.values(), *map(self.outlines.__getitem__, replaced)]
        relisted = (unit for unit in self._unlisted if unit not in replaced)
        outlines += (self.outlines[u] for u in relisted if self._read(u)[1] != self._unlisted[u])
        # Units with one digest have the same jobs, which `share` may have loaded.
        digests = {outline.digest for outline in outlines}
        by_digest = self.outlines.index(own_digest)
        units = {*replaced, *(unit for each in digests for unit in by_digest.get(each, ()))}
        readings = [*map(self._store.peek, digests), *(self._readings.get(u) for u in units)]
        outdated = Outdated(
            units,
            {job for reading in readings if reading for job in reading.jobs},
            {ANY_TABLE, *(w for each in outlines for w in words_written(each))} if units else set(),
            {word for each in outlines for word in words_read(each)},
        )
        self._forget(outdated)
        return outdated

    def _forget(self, outdated: Outdated) -> None:
        discard(outdated.units, self._readings, self._unlisted, self._unit_tables)
        discard(outdated.jobs, self.keys, self._units)
        discard([table for job in outdated.jobs for table in job.tables], self.writer)
        discard(outdated.written, self._named, self._indexes, self._found)
        self._resolved = {}
        if outdated.units:
            discard(("faults", "read_faults"), vars(self))

    def _read(self, unit: Unit) -> tuple[Reading, str]:
        """A unit's reading, and the start of its jobs' keys."""
        outlined = self.outlines[unit]
        reading = reading_of(self.outlines.sources[unit], unit, outlined)
        key = outlined.steps_digest
        if self.head and self.head.outlines.get(unit) != outlined:
            jobs = [with_later_listing(job, self.head.written_as) for job in reading.jobs]
            if jobs != list(reading.jobs):
                return reading._replace(jobs=jobs), digest([key, [job.tables for job in jobs]])
        return reading, key

    def reading(self, unit: Unit) -> Reading:
        if unit not in self._readings:
            reading, key = self._read(unit)
            is_listed_later = key != self.outlines[unit].steps_digest
            if self.head and (is_listed_later or any(map(unlisted_source, reading.jobs))):
                self._unlisted[unit] = key
            self._readings[unit] = reading
            for index, job in enumerate(reading.jobs):
                self.keys[job] = f"{key}.{index}"
                self._units[job] = unit
                self.writer.update(dict.fromkeys(job.tables, job))
        return self._readings[unit]

    def jobs(self, units: Iterable[Unit] | None = None) -> list[Job]:
        chosen = self.outlines if units is None else units
        return list({job: None for unit in chosen for job in self.reading(unit).jobs})

    def unit_of(self, job: Job) -> Unit:
        return self._units[job]

    def share(self, other: "Catalog", jobs: Iterable[Job]) -> None:
        """Takes over jobs that both trees have, and that only the other catalog has loaded."""
        for job in jobs:
            if job not in self.keys:
                self.keys[job] = other.keys[job]
                self._units[job] = other._units[job]
                self.writer.update(dict.fromkeys(job.tables, job))

    def trace(self, job: Job, sql: Sql) -> Trace:
        """What macros wrote in one of a job's queries. This reads the job's file again."""
        unit = self._units[job]
        if not (source := self.outlines.sources.get(unit)):
            return NO_TRACE
        return traces(source, *unit).get(digest_of_text(sql.text), NO_TRACE)

    def tables(self) -> list[Table]:
        return [table for job in self.jobs() for table in job.tables]

    def in_file(self, path: str) -> list[Job]:
        return self.jobs(self.units_by_path.get(path, ()))

    def written_in(self, paths: Collection[str]) -> list[Job]:
        """The jobs that some files define or describe. A model's tests are read with the model."""
        indexes = (self.units_by_path, self.outlines.index(other_files))
        units = {unit for index in indexes for path in paths for unit in index.get(path, ())}
        wanted, jobs = set(paths), self.jobs(self.outlines.in_order(units))
        return [job for job in jobs if job.path in wanted or wanted & files_of(job)]

    def files_in(self, scope: Collection[str]) -> list[str]:
        """This checkout's files that have units, of some files and folders."""
        by_path, named = self.units_by_path, set(scope)
        if "" not in named and named.isdisjoint(self._folders):
            units = self.outlines.in_order(by_path[path][0] for path in named if path in by_path)
            return [unit[1] for unit in units if not is_external(unit[1])]
        own = (path for path in by_path if not is_external(path))
        return [path for path in own if "" in named or not named.isdisjoint(with_folders([path]))]

    @cached_property
    def _folders(self) -> set[str]:
        return with_folders({path.rpartition("/")[0] for path in self.units_by_path})

    @property
    def has_personal(self) -> bool:
        """Whether a file tags a column as personal. No job is loaded to know."""
        return "personal" in self.outlines.index(marks)

    @cached_property
    def units_by_path(self) -> dict[str, list[Unit]]:
        found = defaultdict(list)
        for unit in self.outlines:
            found[unit[1]].append(unit)
        return dict(found)

    @cached_property
    def faults(self) -> dict[str, Sequence[Fault]]:
        """Why each unreadable file cannot be read. The fault may be in a file that it needs."""
        units = self.outlines.index(marks).get("faults", ())
        return {unit[1]: self.reading(unit).faults for unit in units}

    @cached_property
    def read_faults(self) -> set[tuple[Code, str]]:
        """The code and the subject of all that the readers found."""
        return {(d.code, d.subject) for job in self.jobs() for d in job.diagnostics}

    def may_read(self, names: Iterable[TableName]) -> list[Unit]:
        """Every unit that reads a table of one of these names, and perhaps some that do not."""
        return self.with_words(index_words(names))

    def with_words(self, words: Iterable[str]) -> list[Unit]:
        return list({unit: None for word in words for unit in self.outlines.reading(word)})

    def last_parts(self) -> Iterable[str]:
        return self.outlines.index(words_written).keys()

    def written_as(self, name: TableName) -> list[Table]:
        """The tables that may go by this name, however well or badly it fits."""
        return [table for table in self.alike(name) if fit(name, table)]

    def namesakes(self, name: TableName, asked_from: str = "") -> list[Table]:
        """The tables that have a name with the same last part as `name`."""
        return _visible(self._all_namesakes(name), asked_from)

    def alike(self, name: TableName, asked_from: str = "") -> list[Table]:
        """The namesakes that may fit `name`. An index finds them, as there may be very many."""
        key = key_of(name)
        if key not in self._indexes:
            self._indexes[key] = NameIndex((t, offered(t)) for t in self._all_namesakes(name))
        return _visible(self._indexes[key].like([name]), asked_from)

    def _all_namesakes(self, name: TableName) -> list[Table]:
        key = key_of(name)
        if key not in self._named:
            units = self.outlines.index(words_written).get(key, ())
            named = (table for unit in units for table in self._tables_of(unit).get(key, ()))
            self._named[key] = self.tables() if name.pattern else list(dict.fromkeys(named))
        return self._named[key]

    def _tables_of(self, unit: Unit) -> dict[str, list[Table]]:
        """A unit's tables, by the last parts of their names. A LookML view may have thousands."""
        if unit not in self._unit_tables:
            tables = (table for job in self.reading(unit).jobs for table in job.tables)
            self._unit_tables[unit] = _index((t, map(key_of, offered(t))) for t in tables)
        return self._unit_tables[unit]

    def find(self, read: Read, asked_from: str, removed: Sequence[Table] = ()) -> Found:
        """The tables that a step reads, among the tree's own and the base's `removed` ones."""
        key = (read, asked_from, *removed)
        if (found := self._resolved.get(key)) is None:
            found = self._resolved[key] = self._resolve(read, asked_from, removed)
        return found

    def _resolve(self, read: Read, asked_from: str, removed: Sequence[Table]) -> Found:
        if read.lookup is Lookup.BUILT:
            return self._built(read, asked_from)
        found = self._with_listing(self._written(read, asked_from, removed), read, asked_from)
        existing = self._existing(read, asked_from, removed)
        if not existing:
            return found
        is_by_name = read.lookup.needs_schema and found.closeness < QUALIFIED
        if not found.tables or found.doubt is Doubt.PRESUMED or is_by_name:
            return Found(existing, QUALIFIED)
        return found._replace(tables=[*found.tables, *existing])

    def _with_listing(self, found: Found, read: Read, asked_from: str) -> Found:
        """Adds the listed source that a step names, if its place in the warehouse found others."""
        if not (read.otherwise and found.tables) or isinstance(found.tables[0], SourceTable):
            return found
        names = (name for name in read.otherwise if name.space != read.table.space)
        named = next(filter(None, (self._best(name, asked_from).tables for name in names)), ())
        listed = [table for table in named if table.authority is Authority.LISTING]
        if not listed:
            return found
        if found.doubt or found.closeness < QUALIFIED:
            return Found(listed, QUALIFIED)
        return found._replace(tables=[*found.tables, *listed])

    def only_by_name(self, read: Read, asked_from: str, table: Table) -> str:
        """A doubt, if a step may be reading a copy of a database's table that `find` omits."""
        name = next((name for name in read.names if may_be_copy(name, table)), None)
        if not name or self._best(name, asked_from).tables or self._existing(read, asked_from, ()):
            return ""
        schema = name.parts[-2] if len(name.parts) > 1 else ANY
        if schema == ANY or has_hole(schema) or not copy_setting_of(table):
            return f"it reads a table called {name.last}, but its schema is not known"
        setting = copy_setting_of(table).replace(": SCHEMA", f": {schema}")
        return (
            f"only the table's name agrees; if {schema}.{name.last} is {table.label} or a copy of "
            f"it, add `{setting}` to .lakelint.yaml"
        )

    def fillers(self, table: Table) -> list[Table]:
        """The tables of the jobs that add rows to `table`, if migrations make it."""
        name = table.names[0]
        namesakes = self.namesakes(name) if isinstance(table, MigratedTable) else ()
        return [t for t in namesakes if kept_rows_of(t).fill and fit(name, t) >= QUALIFIED]

    def _existing(self, read: Read, asked_from: str, removed: Sequence[Table]) -> list[Table]:
        """The tables of migrations and prints that a step names, with their schema."""
        for name in read.names:
            if name.space in ("table", IN_DATABASE) and not name.pattern:
                tables = dict.fromkeys((*self.alike(name, asked_from), *removed))
                existing = (table for table in tables if table.authority.describes_database)
                if found := [table for table in existing if fit(name, table) >= QUALIFIED]:
                    return found
        return []

    def _written(self, read: Read, asked_from: str, removed: Sequence[Table]) -> Found:
        """The tables of jobs and contracts that a step names. Its names are tried in turn."""
        loose = [each for name in read.names for each in also_wanted(name)]
        for index, name in enumerate((*read.names, *loose)):
            found = self._best(name, asked_from)
            gone = _best_of(name, removed) if removed else _NOT_FOUND
            # A table that has taken over the name is what the step reads now.
            if (
                gone.tables
                and gone.closeness >= found.closeness
                and not self._has_heir(read, index, asked_from)
            ):
                same = found.tables if gone.closeness == found.closeness else ()
                found = gone._replace(tables=[*same, *gone.tables])
            if found.tables and read.lookup.needs_schema and found.closeness < QUALIFIED:
                return found._replace(is_loose=True, doubt=_schema_doubt(read, found.tables))
            if found.tables:
                found = _nearest(found, name, asked_from)
                return found._replace(is_loose=True) if index >= len(read.names) else found
        presumed = [t for name in read.presumed for t in self._best(name, asked_from).tables]
        return Found(presumed, is_loose=True, doubt=Doubt.PRESUMED)

    def _has_heir(self, read: Read, index: int, asked_from: str) -> bool:
        """Whether one of a step's names after `index` finds a table."""
        if read.lookup.needs_schema:
            return False
        later = (name for name in read.names[index + 1 :] if name.space == read.table.space)
        return any(self._best(name, asked_from).tables for name in later)

    def _best(self, name: TableName, asked_from: str) -> Found:
        known, key = self._found.setdefault(key_of(name), {}), (name, is_external(asked_from))
        if key not in known:
            known[key] = _best_of(name, self.alike(name, asked_from))
        return known[key]

    def _built(self, read: Read, asked_from: str) -> Found:
        """The one table that a job builds under the name of a contract, if that is certain."""
        for name in read.names:
            namesakes = self.namesakes(name, asked_from)
            found = _best_of(name, [table for table in namesakes if table.relation is not None])
            # By its own name alone, the contract may as well be of a declared source.
            is_source = any(t.authority in (Authority.DOCS, Authority.LISTING) for t in namesakes)
            if len(found.tables) == 1 and (found.closeness >= QUALIFIED or not is_source):
                return found
        return Found()


def discard(keys: Iterable[_Item], *maps: dict[_Item, Any]) -> None:
    for key in keys:
        for each in maps:
            each.pop(key, None)


def _visible(tables: Iterable[Table], asked_from: str) -> list[Table]:
    """Hides the tables of external checkouts from this checkout's files: they only consume."""
    if is_external(asked_from):
        return list(tables)
    return [t for t in tables if not is_external(t.at.path) or is_installed(t.at.path)]


def _schema_doubt(read: Read, tables: Iterable[Table]) -> str:
    reason = f"only the last part of {read.written or read.table} agrees with the table's name"
    if len(read.table.parts) < 2 or read.table.parts[-2] == ANY:
        reason = f"{reason}, since it does not say the schema"
        if read.lookup is Lookup.DASHBOARD and len(read.table.parts) < 2:
            sections = "`lookml`, `cube` or `superset`"
            return f"{reason}; set `schema` under {sections} in .lakelint.yaml"
        return reason
    setting = next((t.placed_by for t in tables if isinstance(t, ModelTable) and t.placed_by), "")
    return f"{reason}; if it is this table, set {setting} in .lakelint.yaml" if setting else reason


def _index(words_by_item: Iterable[tuple[_Item, Iterable[str]]]) -> dict[str, list[_Item]]:
    index = defaultdict(list)
    for item, words in words_by_item:
        for word in words:
            index[word].append(item)
    return dict(index)


def index_words(names: Iterable[TableName]) -> tuple[str, ...]:
    """Words to look up in outlines. A unit that reads one of these names has at least one."""
    distinct = {
        name.parts if name.space == "path" else (name.space, name.last, name.pattern): name
        for name in names
    }
    spellings = (each for name in distinct.values() for each in (name, *also_offered(name)))
    return tuple(sorted({word for name in spellings for word in words_for(name)}))


def fit(name: TableName, table: Table) -> int:
    """The closeness of `name` to the best of a table's names; 0 if none can be meant."""
    space = name.space
    return max([closeness(name, own) for own in offered(table) if own.space == space], default=0)


def may_be_copy(name: TableName, table: Table) -> bool:
    """Whether `name` may mean a loader's copy of a database's table, in another schema."""
    own = table.names[0]
    if not table.authority.describes_database or (name.space, name.last) != (own.space, own.last):
        return False
    return bool(copy_setting_of(table) or closeness(name, own))


def _best_of(name: TableName, tables: Iterable[Table]) -> Found:
    own = (table for table in tables if not table.authority.describes_database)
    fits = {table: score for table in own if (score := fit(name, table))}
    best = max(fits.values(), default=0)
    return Found([table for table, score in fits.items() if score == best], best)


def _nearest(found: Found, name: TableName, asked_from: str) -> Found:
    """Among different tables that fit equally well, keeps those nearest the asking file."""
    if name.pattern or _is_one_table(found.tables):
        return found
    shared = [len(commonpath([asked_from, table.at.path])) for table in found.tables]
    most = max(shared)
    tables = [t for t, count in zip(found.tables, shared, strict=True) if count == most]
    return found._replace(tables=tables, doubt="" if _is_one_table(tables) else SEVERAL_TABLES)


def _is_one_table(tables: Sequence[Table]) -> bool:
    """Whether all of `tables` describe one table, as a job and the contract for it do."""
    built = {table.names[0] for table in tables if table.relation is not None}
    return len(built) < 2 and len({t.names[0] for t in tables if t.relation is None}) < 2
