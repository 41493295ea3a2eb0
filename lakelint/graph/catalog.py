"""Which table a name means."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from posixpath import commonpath

from lakelint.documents import Fault
from lakelint.formats.reader import Reader
from lakelint.model.jobs import Job, Table
from lakelint.model.names import TableName, closeness


class Catalog:
    """The jobs and tables of one tree, in every format."""

    def __init__(self, readers: Sequence[Reader]) -> None:
        self.readers = readers
        self.writer: dict[Table, Job] = {}
        self._removed: dict[str, list[Table]] = defaultdict(list)
        self._best: dict[TableName, list[Table]] = {}

    @property
    def faults(self) -> dict[str, Fault]:
        return {path: fault for reader in self.readers for path, fault in reader.faults.items()}

    def tables_of(self, jobs: Iterable[Job]) -> list[Table]:
        found = {table: job for job in jobs for table in job.tables}
        self.writer.update(found)
        return list(found)

    def defined_in(self, paths: Sequence[str]) -> list[Table]:
        return self.tables_of(job for reader in self.readers for job in reader.defined_in(paths))

    def all_tables(self) -> list[Table]:
        return self.tables_of(job for reader in self.readers for job in reader.jobs())

    def written_as(self, name: TableName) -> list[Table]:
        """The tables that may go by this name, however well or badly it fits."""
        tables = self.tables_of(job for reader in self.readers for job in reader.writing(name))
        return [table for table in tables if fit(name, table)]

    def keep_removed(self, table: Table) -> None:
        """Let names go on finding a table that only the base has."""
        for last in {name.last for name in table.names}:
            self._removed[last].append(table)
        self._best.clear()

    def find(self, name: TableName, asked_from: str) -> list[Table]:
        """The tables that a name fits best; between equals, those nearest the asking file."""
        if name not in self._best:
            self._best[name] = self._best_fits(name)
        tables = self._best[name]
        if name.pattern or len({table.names[0] for table in tables}) < 2:
            return tables
        shared = [len(commonpath([asked_from, table.at.path])) for table in tables]
        most = max(shared)
        return [table for table, count in zip(tables, shared, strict=True) if count == most]

    def readers_of(self, table: Table) -> list[Job]:
        """At least the jobs that read a table."""
        found = {job: 0 for name in table.names for r in self.readers for job in r.reading(name)}
        return list(found)

    def _best_fits(self, name: TableName) -> list[Table]:
        lasts = list(self._removed) if name.pattern else [name.last]
        removed = [table for last in lasts for table in self._removed.get(last, ())]
        fits = {t: score for t in (*self.written_as(name), *removed) if (score := fit(name, t))}
        best = max(fits.values(), default=0)
        return [table for table, score in fits.items() if score == best]


def fit(name: TableName, table: Table) -> int:
    return max([closeness(name, offered) for offered in table.names], default=0)
