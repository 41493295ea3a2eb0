"""Follows one column, or a whole table, to every job that it reaches."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lakelint.documents import Place
from lakelint.graph.flow import Flow
from lakelint.graph.graph import Lineage
from lakelint.model.jobs import Job, Table
from lakelint.model.types import has_member
from lakelint.sql.relations import UNNAMED, Origin, Origins, Presence, Source, place_of
from lakelint.sql.uses import ANY_COLUMN, Use

WHOLE_TABLE: tuple[str, ...] = ()
WHOLE_STRUCT = "it reads the whole struct"
ONE_OF_MANY = "its pattern matches other files too"
GOES_STALE = "the table that it reads stays in the warehouse, but is no longer kept up to date"
ONLY_DECLARED = "it declares the dependency, but not what it reads"

# Whichever of a table's columns have names that are not known.
_UNKNOWN_COLUMNS = (UNNAMED,)


class Stop:
    """A column that the traced one has flowed into. Stops link back into routes."""

    __slots__ = ("depth", "doubt", "path", "previous", "table")

    def __init__(
        self, table: Table, path: tuple[str, ...], doubt: str = "", previous: "Stop | None" = None
    ) -> None:
        self.table = table
        self.path = path
        self.doubt = doubt
        self.previous = previous
        self.depth: int = previous.depth + 1 if previous else 0

    @property
    def label(self) -> str:
        return ".".join([self.table.label, *(p for p in self.path if not p.startswith(UNNAMED))])


class Reach(NamedTuple):
    """How the column reaches one job."""

    job: Job
    node: str
    at: Place
    reference: str
    doubt: str  # Empty if the use is proven.
    read_from: Stop
    written_to: Stop | None


class Trace(NamedTuple):
    reaches: list[Reach]  # Each job once, nearest first.
    tables: set[Table]  # Those that the column is proven to flow into, and its own.


class _Feed(NamedTuple):
    origin: Origin
    table: Table
    path: tuple[str, ...]


class Tracer:
    def __init__(self, lineage: Lineage) -> None:
        self._lineage = lineage
        self._feeds: dict[Flow, dict[tuple[Source, str], list[_Feed]]] = {}

    def trace(self, tables: Sequence[Table], path: tuple[str, ...]) -> Trace:
        """Several jobs may write variants of one table. A proven use wins over a doubtful one."""
        reached: dict[Job, Reach] = {}
        seen = {(table, path) for table in tables}
        proven, doubtful = deque(Stop(table, path) for table in tables), deque[Stop]()
        queued_in_doubt = set()
        while proven or doubtful:
            stop = (proven or doubtful).popleft()
            if stop.doubt and (stop.table, stop.path) in seen:
                continue
            for flow, source in self._lineage.consumers(stop.table):
                follow = self._follow_column if stop.path else self._follow_table
                use, onward = follow(stop, flow, source)
                known = reached.get(flow.job)
                if use and (known is None or (known.doubt and not use.doubt)):
                    reached[flow.job] = use._replace(written_to=onward[0] if onward else None)
                for following in onward:
                    key = (following.table, following.path)
                    if following.doubt and key not in queued_in_doubt:
                        queued_in_doubt.add(key)
                        doubtful.append(following)
                    elif not following.doubt and key not in seen:
                        seen.add(key)
                        proven.append(following)
        return Trace(list(reached.values()), {table for table, _ in seen})

    @property
    def met_unreadable_file(self) -> bool:
        return bool(self._lineage.catalog.faults)

    def _follow_table(
        self, stop: Stop, flow: Flow, source: Source
    ) -> tuple[Reach | None, list[Stop]]:
        read = source.read
        uses = [use for same in flow.ledger.uses.get(source, {}).values() for use in same.values()]
        doubt = stop.doubt or source.doubt
        if read.table.pattern and len(source.tables) > 1 and not stop.previous:
            doubt = ONE_OF_MANY
        if stop.table.outlives_job and read.table.space == "table" and self._is_removed(stop.table):
            doubt = GOES_STALE
        if all(use.origin.doubt for use in uses):
            if not read.loads:
                doubt = doubt or ONLY_DECLARED
            elif uses and stop.previous:
                doubt = doubt or uses[0].origin.doubt
        elif stop.previous and not read.loads:
            return None, []  # A key that points at a table takes no data from it.
        onward = [
            Stop(table, WHOLE_TABLE, doubt or next(_doubts(rows.opaque, source), ""), stop)
            for table, rows in flow.outputs.items()
            if source in rows.sources
        ]
        return Reach(flow.job, read.node, read.at, read.table.last, doubt, stop, None), onward

    def _is_removed(self, table: Table) -> bool:
        return table not in self._lineage.catalog.writer

    def _follow_column(
        self, stop: Stop, flow: Flow, source: Source
    ) -> tuple[Reach | None, list[Stop]]:
        inherited = stop.doubt or source.doubt
        by_column = flow.ledger.uses.get(source, {})
        columns = [stop.path[0], ANY_COLUMN]
        if stop.path == _UNKNOWN_COLUMNS:
            presence = self._lineage.presence
            columns = [c for c in by_column if not c or presence(stop.table, c) < Presence.GONE]

        found: list[tuple[str, Use]] = []
        for use in (use for column in columns for use in by_column.get(column, {}).values()):
            members = _members_left(stop.path, use.origin)
            if members is not None and not (members and use.passed_on and use.origin.copy):
                found.append((use.origin.doubt or (WHOLE_STRUCT if members else ""), use))

        onward = []
        feeds = self._feeds_of(flow)
        for origin, table, path in (f for c in columns for f in feeds.get((source, c), ())):
            members = _members_left(stop.path, origin)
            if members is None:
                continue
            doubt = origin.doubt or (WHOLE_STRUCT if members and not origin.copy else "")
            if members and origin.copy and path:
                path += members
                column = self._lineage.declared(table).get(path[0])
                if column and column.type and has_member(column.type, members):
                    found.append((doubt, Use(origin, "schema", column.at, ".".join(path), False)))
            onward.append(Stop(table, path, inherited or doubt, stop))
        onward += self._passed_on(stop, flow, source, inherited)

        if not found:
            return None, onward
        doubt, use = min(found, key=lambda pair: bool(pair[0]))
        at = place_of(use.at)
        return Reach(flow.job, use.node, at, use.reference, inherited or doubt, stop, None), onward

    def _passed_on(self, stop: Stop, flow: Flow, source: Source, doubt: str) -> Iterator[Stop]:
        name = stop.path[0]
        for table, rows in flow.outputs.items():
            relation = rows.relation
            if name in relation.fields or not relation.passages:
                continue
            if stop.path == _UNKNOWN_COLUMNS:
                passes = any(passage.source is source for passage in relation.passages)
            else:
                passes = any(o.source is source and o.path for o in relation.origins(name))
            if passes:
                yield Stop(table, stop.path, doubt, stop)

    def _feeds_of(self, flow: Flow) -> dict[tuple[Source, str], list[_Feed]]:
        """For each column read, the columns written from it."""
        if flow not in self._feeds:
            feeds = self._feeds[flow] = defaultdict(list)
            for table, (relation, _, opaque) in flow.outputs.items():
                written: list[tuple[tuple[str, ...], Origins]]
                written = [((key,), field.origins) for key, field in relation.fields.items()]
                written += [(_UNKNOWN_COLUMNS, relation.unknown or ()), (WHOLE_TABLE, opaque)]
                written += [(WHOLE_TABLE, passage.mixed) for passage in relation.passages]
                for path, origins in written:
                    for origin in origins:
                        column = origin.path[0] if origin.path else ANY_COLUMN
                        feeds[origin.source, column].append(_Feed(origin, table, path))
        return self._feeds[flow]


def _members_left(traced: tuple[str, ...], origin: Origin) -> tuple[str, ...] | None:
    """How far the traced member lies inside what is read; None if it is not read at all."""
    if not origin.path:
        return None if traced[0] in origin.hidden else ()
    if traced == _UNKNOWN_COLUMNS:
        return ()
    shared = min(len(traced), len(origin.path))
    return traced[shared:] if traced[:shared] == origin.path[:shared] else None


def _doubts(origins: Iterable[Origin], source: Source) -> Iterator[str]:
    return (origin.doubt for origin in origins if origin.source is source)
