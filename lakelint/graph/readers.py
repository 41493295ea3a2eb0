"""Finds the steps that read a table, and says how certain each is to mean that table.

    select id from orders

This is a reader of `sales.orders`. If migrations also make an `orders` in another database, it
is a reader of both, with a doubt.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from lakelint.graph.batches import compiled_in_batches
from lakelint.graph.catalog import Found
from lakelint.graph.edges import WHOLE_TABLE, Edges, Path
from lakelint.graph.graph import Graph
from lakelint.model.jobs import Job
from lakelint.model.severity import Severity
from lakelint.model.steps import Lookup, Purpose, Read
from lakelint.model.tables import Table, database_of, kept_rows_of
from lakelint.sql.schemas import Presence
from lakelint.tree.external import on_disk

ONE_OF_MANY = "its pattern matches other files too"
GOES_STALE = "the table that it reads stays in the warehouse, but is no longer kept up to date"
ONLY_WARNS = "it is skipped with a warning where the table is missing"


class Reader(NamedTuple):
    """One step that reads a table."""

    job: Job
    source: int
    read: Read
    found: Found
    edges: Edges  # The edges of the whole job.

    @property
    def doubt(self) -> str:
        """Why the step may be reading another table, or none."""
        return self.read.doubt or self.found.doubt or self.job.why_not_run


def sole_table(read: Read, found: Found) -> Table | None:
    """The one table of a job that a step is certain to read; None if there is no such table."""
    built = [table for table in found.tables if table.relation is not None]
    is_certain = len(built) == 1 and not (read.doubt or read.table.pattern or found.doubt)
    return built[0] if is_certain else None


class Readers:
    def __init__(self, graph: Graph, removed: Sequence[Table] = (), *, tests: bool = True) -> None:
        """Finds the readers of the graph's tables, and of the `removed` ones of the base."""
        self._graph = graph
        self._removed: dict[str, list[Table]] = defaultdict(list)
        for table in removed:
            self._removed[table.label].append(table)
        self._tests = tests
        self._readers: dict[tuple[Table, bool], list[Reader]] = {}
        self._expected: list[tuple[Table, bool]] = []
        self._edges: dict[Job, Edges] = {}

    def of(self, table: Table, *, details: bool = True) -> list[Reader]:
        """A table's readers. Without `details`, a dashboard's view stands for its fields."""
        if (table, details) not in self._readers:
            self._find_expected([*self._expected, (table, details)])
            self._expected = []
        return self._readers[table, details]

    def expect(self, table: Table, *, details: bool) -> None:
        """Says that `of` will be asked, so that the readers of many tables compile together."""
        self._expected.append((table, details))

    def _find_expected(self, expected: Iterable[tuple[Table, bool]]) -> None:
        unseen = (key for key in dict.fromkeys(expected) if key not in self._readers)
        candidates = {key: self._candidates(*key) for key in unseen}
        list(compiled_in_batches(self._graph, dict.fromkeys(chain(*candidates.values()))))
        for (table, details), jobs in candidates.items():
            self._readers[table, details] = [r for job in jobs for r in self._in_job(job, table)]

    def _candidates(self, table: Table, details: bool) -> list[Job]:
        reads = self._graph.reads_of(table, tests=self._tests)
        return list({job: 0 for job, read in reads if details or read.purpose is not Purpose.FIELD})

    def _in_job(self, job: Job, table: Table) -> Iterator[Reader]:
        for number, read in self._graph.sources_for(job, table):
            found = self._find(read, job, table)
            if table in found.tables:
                yield Reader(job, number, read, found, self.edges_of(job))

    def edges_of(self, job: Job) -> Edges:
        if job not in self._edges:
            self._edges[job] = Edges(job, self._graph.compiled(job))
        return self._edges[job]

    def _find(self, read: Read, job: Job, table: Table) -> Found:
        """What a step reads, given that its name fits `table`."""
        if read.table.pattern and read.doubt:
            return Found([table])  # A name that a template works out fits too many to list them.
        catalog = self._graph.catalog
        found = catalog.find(read, job.path, [table] if self._is_removed(table) else [])
        if table not in found.tables and (doubt := catalog.only_by_name(read, job.path, table)):
            return Found([table], doubt=doubt)
        return found

    def _is_removed(self, table: Table) -> bool:
        return table in self._removed.get(table.label, ())

    def doubt_about_removal(self, table: Table, reader: Reader) -> str:
        """Why a reader may still run once the table is gone."""
        read = reader.read
        if doubt := self.other_supplier(table, WHOLE_TABLE, reader):
            return doubt
        if read.table.pattern and len(reader.found.tables) > 1:
            return ONE_OF_MANY
        if table.outlives_job and read.table.space == "table" and self._is_removed(table):
            return "" if read.lookup is Lookup.DASHBOARD else GOES_STALE
        is_skipped = read.dependency.if_missing is Severity.WARNING and self._is_removed(table)
        return ONLY_WARNS if is_skipped and read.dependency.outlives_removal else ""

    def other_supplier(self, table: Table, path: Path, reader: Reader) -> str:
        """A doubt, if the name may mean a table of another database, or one that a job builds."""
        for other in reader.found.tables if table.authority.describes_database else ():
            is_built = other.relation is not None and not other.authority.describes_database
            is_rebuilt = is_built and not (kept_rows_of(other).fill and path)
            is_elsewhere = database_of(other) not in ("", database_of(table))
            if is_rebuilt or (is_elsewhere and not table.authority.outranks(other.authority)):
                schema = self._graph.schema(other)
                is_open = schema.others is Presence.UNKNOWN
                if not path or path[0] in schema.columns or is_open:
                    source = on_disk(database_of(other) or other.at.path)
                    return f"it may be reading the table of the same name from {source}"
        return ""
