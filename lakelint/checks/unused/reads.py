"""Which job reads which table, for the whole graph. Tests are no readers."""

from collections import defaultdict
from collections.abc import Sequence

from lakelint.documents import Place
from lakelint.graph.graph import Graph
from lakelint.graph.readers import Reader, Readers
from lakelint.model.jobs import Job
from lakelint.model.tables import ModelTable, SourceTable, Table
from lakelint.tree.external import is_external


class TableReads:
    def __init__(self, graph: Graph) -> None:
        self.jobs = [job for job in graph.catalog.jobs() if not job.is_test]
        # One definition gives a table for each project that installs it, and a model's latest
        # version gives two. All of them must be unused for the definition to be.
        self._twins: dict[Place, list[Table]] = defaultdict(list)
        self._readers: dict[Place, list[Reader]] = defaultdict(list)
        self._tables: dict[tuple[Job, int], list[Table]] = defaultdict(list)
        readers = Readers(graph, tests=False)
        for table in graph.catalog.tables():
            is_of_project = isinstance(table, (ModelTable, SourceTable))
            if is_of_project:
                self._twins[table.at].append(table)
            for reader in readers.of(table):
                self._tables[reader.job, reader.source].append(table)
                is_itself = table.outlives_job and reader.job.path == table.at.path
                if is_of_project and not is_itself:
                    self._readers[table.at].append(reader)

    def candidates(self) -> list[Table]:
        """A table for each model, seed and source of this checkout that is not public."""
        return [
            twins[0]
            for at, twins in self._twins.items()
            if not is_external(at.path) and all(table.internal for table in twins)
        ]

    def twins(self, table: Table) -> Sequence[Table]:
        """The tables that one definition gives, this one included."""
        return self._twins.get(table.at) or [table]

    def readers(self, table: Table) -> Sequence[Reader]:
        """The readers of a model, seed or source, other than its own SQL, settings and hooks."""
        return self._readers.get(table.at, ())

    def tables(self, job: Job, source: int) -> Sequence[Table]:
        """Every table that one of a job's sources may be."""
        return self._tables.get((job, source), ())
