"""Follows a value, or a whole table, back to what it is made from."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

from lakelint.graph.graph import Graph
from lakelint.model.jobs import Job, Read, Table
from lakelint.sql.relations import AMBIGUOUS, Origin, Origins, Star, doubted, member_of
from lakelint.sql.schemas import Presence


class Ancestor:
    """A column, or a table, that a value is made from. Ancestors link forwards into routes."""

    __slots__ = ("doubt", "is_copy", "path", "read", "reader", "table")

    def __init__(
        self, table: Table | None, read: Read, origin: Origin, reader: "Ancestor | None"
    ) -> None:
        self.table = table  # None if the repository does not have it.
        self.read = read
        self.path = origin.path  # Empty for any of its columns.
        self.reader = reader  # None if the value that was asked about reads it directly.
        self.doubt: str = origin.doubt or (reader.doubt if reader else "")
        # The value is this column's own, all the way.
        self.is_copy: bool = origin.copy and bool(origin.path) and (not reader or reader.is_copy)

    @property
    def asset(self) -> str:
        return self.table.label if self.table else self.read.written or str(self.read.table)

    @property
    def label(self) -> str:
        return ".".join([self.asset, *self.path])

    def route(self) -> Iterator["Ancestor"]:
        """From here to the one that is read directly."""
        step: Ancestor | None = self
        while step:
            yield step
            step = step.reader


def upstream(
    graph: Graph,
    job: Job,
    origins: Origins,
    goes_on: Callable[[Ancestor], bool] = lambda ancestor: True,
) -> Iterator[Ancestor]:
    """Nearest first. `goes_on` says whether to look behind an ancestor."""
    # Of iterators, so that a caller who stops early pays only for what it has seen.
    pending = deque([_read_by(graph, job, origins, None)])
    seen = set()
    while pending:
        for ancestor in pending.popleft():
            table = ancestor.table
            key = (table or ancestor.asset, ancestor.path, ancestor.is_copy, bool(ancestor.doubt))
            if key not in seen:
                seen.add(key)
                yield ancestor
                pending.append(_behind(graph, ancestor, goes_on))


def _behind(
    graph: Graph, ancestor: Ancestor, goes_on: Callable[[Ancestor], bool]
) -> Iterator[Ancestor]:
    if (table := ancestor.table) and goes_on(ancestor):
        origins = origins_of(graph, table, ancestor.path)
        yield from _read_by(graph, graph.catalog.writer[table], origins, ancestor)


def origins_of(graph: Graph, table: Table, path: tuple[str, ...]) -> Origins:
    """What a column of a table is made from; with no column, the tables that its rows are."""
    output = graph.output(table)
    if not path:
        return tuple(Origin(source, (), False) for source in sorted(output.sources))
    key, members = path[0], path[1:]
    origins = output.origins(key)
    if key not in output.fields:
        origins = _of_stars(graph, graph.catalog.writer[table], origins, output.stars, key)
    return member_of(origins, members)


def _of_stars(graph: Graph, job: Job, origins: Origins, stars: Sequence[Star], key: str) -> Origins:
    """Of several joined stars, only one gives the column."""
    joined = {star.source for star in stars if not star.unioned and key not in star.hidden}
    if len(joined) < 2:
        return origins
    sources = graph.compiled(job).sources
    ranks = {source: _has(graph, graph.find(sources[source], job).tables, key) for source in joined}
    best = max(ranks.values())
    likeliest = {source for source, rank in ranks.items() if rank == best}
    kept = tuple(o for o in origins if o.source in likeliest or o.source not in joined)
    return kept if len(likeliest) == 1 else doubted(kept, AMBIGUOUS)


def _has(graph: Graph, tables: Sequence[Table], key: str) -> tuple[bool, Presence]:
    schemas = map(graph.schema, tables)
    return max(((key in s.columns, s.others) for s in schemas), default=(False, Presence.UNKNOWN))


def _read_by(
    graph: Graph, job: Job, origins: Origins, reader: Ancestor | None
) -> Iterator[Ancestor]:
    sources = graph.compiled(job).sources
    for origin in origins:
        read = sources[origin.source]
        found = graph.find(read, job)
        doubt = origin.doubt or read.doubt or (found.doubt if found.tables else "")
        unsure = origin._replace(doubt=doubt)
        # A print or a migration of a table that a job or a contract defines is the same table.
        tables: Sequence[Table | None] = [t for t in found.tables if not t.database] or found.tables
        if read.table.pattern and read.doubt:  # It fits too many tables to list them.
            tables = ()
        yield from (Ancestor(table, read, unsure, reader) for table in tables or [None])
