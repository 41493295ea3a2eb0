"""Follows a column, or a whole table, along edges: downstream to its readers, or upstream.

    select cents / 100 as amount from orders    -- payments
    select * from payments where amount > 0     -- refunds

Downstream of `orders.cents` are `payments.amount` and then `refunds.amount`. Upstream of
`refunds.amount` are the other two. `follow` is the one traversal. Each question gives it a step,
which picks the edges to take.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from lakelint.documents import Place
from lakelint.graph.edges import ANY_KEY, UNKNOWN_COLUMNS, WHOLE_TABLE, Path, kind_of, origins_of
from lakelint.graph.graph import Graph
from lakelint.graph.outputs import SCHEMA_NODE
from lakelint.graph.readers import Reader, Readers
from lakelint.model.diagnostics import Cause
from lakelint.model.doubts import Doubt
from lakelint.model.jobs import Job
from lakelint.model.sql_text import place_of
from lakelint.model.steps import Read
from lakelint.model.tables import IntermediateTable, Table
from lakelint.model.types import has_member
from lakelint.sql.relations import UNNAMED, Origin, Origins
from lakelint.sql.usage import EdgeKind, How, Use

WHOLE_STRUCT = "it reads the whole struct"
ONLY_DECLARED = "it declares the dependency, but not what it reads"
BY_POSITION = "it takes the columns by position"

Stop = TypeVar("Stop")


def follow(
    starts: Iterable[Stop],
    step: Callable[[Stop], Iterable[Stop]],
    identity: Callable[[Stop], Hashable] = lambda stop: stop,
    waits: Callable[[Stop], object] = lambda stop: False,
) -> Iterator[Stop]:
    """Every stop that `step` leads to, the starts included: nearest first, one for each identity.

    No step is taken from a stop that `waits` while there is another to take. Steps are taken only
    as the result is read, so a caller that stops early pays only for what it has seen.
    """
    ready, waiting, seen = deque[Stop](), deque[Stop](), set()
    found = starts
    while True:
        for stop in found:
            if (key := identity(stop)) not in seen:
                seen.add(key)
                (waiting if waits(stop) else ready).append(stop)
                yield stop
        if not (ready or waiting):
            return
        found = step((ready or waiting).popleft())


class Visit:
    """A column that the followed one has flowed into. Visits link back into routes."""

    __slots__ = ("_label", "depth", "doubt", "is_copy", "is_vague", "path", "previous", "table")

    def __init__(
        self, table: Table, path: Path, doubt: str = "", previous: "Visit | None" = None
    ) -> None:
        self.table = table
        self.path = path
        self.doubt = doubt
        self.previous = previous
        self._label = ""
        self.depth: int = previous.depth + 1 if previous else 0
        self.is_copy: bool = not previous or previous.is_copy  # The column has the start's values.
        # Somewhere on the route, the walk lost track of which column is meant.
        self.is_vague: bool = path in (WHOLE_TABLE, UNKNOWN_COLUMNS) or bool(
            previous and previous.is_vague
        )

    @property
    def column(self) -> tuple[Table, Path]:
        return self.table, self.path

    @property
    def label(self) -> str:
        if not self._label:
            names = (part for part in self.path if not part.startswith(UNNAMED))
            self._label = ".".join([self.table.label, *names])
        return self._label


class Hit(NamedTuple):
    """How the followed column reaches one job."""

    job: Job
    node: str
    at: Place
    reference: str
    doubt: str  # Empty if the use is proven.
    read_from: Visit
    written_to: Visit | None = None  # The first of the job's columns that it flows into.
    by_name: str = ""  # Why the job was only searched for the column's name.
    fault: str = ""  # What compiling the job reports.

    def route(self) -> Iterator[Visit]:
        """The columns on the way, from the one that the job reads back to the start."""
        visit: Visit | None = self.read_from
        while visit:
            yield visit
            visit = visit.previous


class Walk(NamedTuple):
    hits: list[Hit]  # Each job once, nearest first.
    visits: dict[tuple[Table, Path], Visit]  # The starts, and the columns that are proven reached.
    doubtful: Sequence[Visit] = ()  # The other columns that may be reached.


class Walker:
    """Walks downstream. It remembers each table's readers, so use one for many questions."""

    def __init__(
        self,
        graph: Graph,
        removed: Sequence[Table] = (),
        lacking: Callable[[Job], set[Cause]] = lambda job: set(),
        *,
        tests: bool = True,
    ) -> None:
        """Walks the graph's tables, and the `removed` ones that only the base has.

        `lacking` gives the columns that a job is proven to miss. A use of one is certain, even if
        another input of the job seems able to supply the name.
        """
        self._graph = graph
        self._lacking = lacking
        self.readers = Readers(graph, removed, tests=tests)

    def downstream(self, starts: Sequence[Visit], *, by_name: bool = False) -> Walk:
        """The jobs and columns that the starts reach. A proven route wins over a doubtful one.

        With `by_name`, it counts as a proven use if a direct reader that cannot be analysed has
        the column's name among its words.
        """
        hits: dict[Job, Hit] = {}
        proven: dict[tuple[Table, Path], Visit] = {}
        doubtful = []

        def step(visit: Visit) -> Iterator[Visit]:
            if visit.doubt and visit.column in proven:
                return
            for hit, onward in self.steps(visit, by_name=by_name and not visit.depth):
                keep_surest(hits, hit)
                yield from onward

        for visit in follow(starts, step, _identity, waits=lambda visit: visit.doubt):
            self.readers.expect(visit.table, details=not visit.is_vague)
            if visit.doubt:
                doubtful.append(visit)
            else:
                proven[visit.column] = visit
        return Walk(list(hits.values()), proven, [v for v in doubtful if v.column not in proven])

    def steps(
        self, visit: Visit, *, by_name: bool = False
    ) -> Iterator[tuple[Hit | None, list[Visit]]]:
        """Gives each direct reader's use of the column, and the columns that it makes from it."""
        for reader in self.readers.of(visit.table, details=not visit.is_vague):
            if visit.path:
                yield self._follow_column(visit, reader, by_name)
            else:
                yield self._follow_table(visit, reader)

    def copies(
        self, starts: Sequence[Visit], goes_on: Callable[[Visit], bool] | None = None
    ) -> list[Visit]:
        """The starts, and every column that is a copy of one. `goes_on` can refuse a copy."""

        def step(visit: Visit) -> Iterator[Visit]:
            for reader in self.readers.of(visit.table):
                yield from filter(goes_on, copies_in(reader, visit))

        return list(follow(starts, step, _identity, waits=lambda visit: visit.doubt))

    def by_position(self, table: Table) -> list[Hit]:
        """The jobs that depend on the order of a table's columns, directly or behind stars."""

        def step(visit: Visit) -> Iterator[Visit]:
            for reader in self.readers.of(visit.table):
                for onward in reader.edges.through_stars(reader.source, ANY_KEY):
                    yield Visit(onward, WHOLE_TABLE, previous=visit)

        return [
            Hit(reader.job, use.node, place_of(use.at), "*", BY_POSITION, visit)
            for visit in follow([Visit(table, WHOLE_TABLE)], step, _identity)
            for reader in self.readers.of(visit.table)
            if (use := reader.edges.compiled.by_position.get(reader.source))
        ]

    def _follow_table(self, visit: Visit, reader: Reader) -> tuple[Hit | None, list[Visit]]:
        job, source, read, edges = reader.job, reader.source, reader.read, reader.edges
        uses = [use for same in edges.uses[source].values() for use in same]
        doubt = visit.doubt or reader.doubt
        if visit.previous is None:
            doubt = self.readers.doubt_about_removal(visit.table, reader) or doubt
        elif job is self._graph.catalog.writer.get(visit.table):
            return None, []
        if all(use.origin.doubt for use in uses):
            if not read.loads:
                doubt = doubt or ONLY_DECLARED
            elif uses and visit.previous:
                doubt = doubt or uses[0].origin.doubt
        elif visit.previous and not read.loads:
            return None, []  # A key that points at a table takes no data from it.
        onward = [
            Visit(table, WHOLE_TABLE, doubt or _doubt_of(output.opaque, source), visit)
            for table, output in edges.outputs
            if source in output.sources
        ]
        first = onward[0] if onward else None
        return Hit(job, read.node, read.at, read.table.last, doubt, visit, first), onward

    def _follow_column(
        self, visit: Visit, reader: Reader, by_name: bool
    ) -> tuple[Hit | None, list[Visit]]:
        job, source, edges = reader.job, reader.source, reader.edges
        inherited = (
            visit.doubt
            or reader.doubt
            or self.readers.other_supplier(visit.table, visit.path, reader)
        )
        uses = edges.uses[source]
        keys = [visit.path[0], ANY_KEY]
        if visit.path == UNKNOWN_COLUMNS:
            known = self._graph.schema(visit.table).columns
            keys = [key for key in uses if key not in known]

        def doubt_of(origin: Origin) -> str:
            is_settled = origin.doubt is Doubt.AMBIGUOUS and (source, origin.path) in self._lacking(
                job
            )
            return "" if is_settled else origin.doubt

        found: list[tuple[str, Use]] = []
        for use in (use for key in keys for use in uses.get(key, ())):
            members = members_left(visit.path, use.origin)
            if members is None or (members and use.how == How.COPIED and use.origin.copy):
                continue
            is_named = by_name and use.how == How.MENTIONED and not members
            doubt = "" if is_named else doubt_of(use.origin)
            found.append((doubt or (WHOLE_STRUCT if members else ""), use))

        onward = []
        for edge in edges.to_columns(source, keys):
            origin = edge.source
            members = members_left(visit.path, origin)
            if members is None or edge.target is None:
                continue
            table, path = edge.target
            doubt = doubt_of(origin) or (WHOLE_STRUCT if members and not origin.copy else "")
            if members and origin.copy and path:
                path += members
                column = next((c for c in table.columns or () if c.name.lower() == path[0]), None)
                if column and column.type and has_member(column.type, members):
                    found.append(
                        (doubt, Use(origin, SCHEMA_NODE, column.at, ".".join(path), How.NAMED))
                    )
            onward.append(Visit(table, path, inherited or doubt, visit))
            onward[-1].is_copy &= edge.kind is EdgeKind.COPY
            onward[-1].is_vague |= not origin.path and not isinstance(table, IntermediateTable)
        onward += self._passed_on(visit, reader, inherited)

        if not found:
            return None, onward
        doubt, use = min(
            found, key=lambda pair: (bool(pair[0]), pair[1].how == How.MENTIONED and not pair[0])
        )
        matched = use.origin.doubt if use.how == How.MENTIONED and not doubt else ""
        at, first = place_of(use.at), onward[0] if onward else None
        hit = Hit(job, use.node, at, use.reference, inherited or doubt, visit, first, matched)
        return hit, onward

    def _passed_on(self, visit: Visit, reader: Reader, doubt: str) -> Iterator[Visit]:
        """The copies of a column that the reader's stars make."""
        key = visit.path[0]
        is_lost = key not in self._graph.schema(visit.table).columns and key != UNNAMED
        for table in reader.edges.through_stars(reader.source, key):
            output = self._graph.output(table)
            # Another star may give the name, now that this one does not.
            if key not in output.fields and not (is_lost and key in output.schema.columns):
                yield Visit(table, visit.path, doubt, visit)


def keep_surest(hits: dict[Job, Hit], hit: Hit | None) -> None:
    """Keeps a job's first proven hit, or else its first."""
    if hit and ((known := hits.get(hit.job)) is None or (known.doubt and not hit.doubt)):
        hits[hit.job] = hit


def copies_in(reader: Reader, visit: Visit) -> Iterator[Visit]:
    """The columns of one reader's tables that hold the visited column's own values."""
    edges, key, doubt = reader.edges, visit.path[0], visit.doubt or reader.doubt
    named = {table for table, output in edges.outputs if key in output.fields}
    for table in edges.through_stars(reader.source, key):
        if table not in named:
            yield Visit(table, visit.path, doubt, visit)
    for origin, target, kind, unsure in edges.to_columns(reader.source, [key]):
        if kind is EdgeKind.COPY and target and target[1] not in (WHOLE_TABLE, UNKNOWN_COLUMNS):
            shared, members = visit.path[: len(origin.path)], visit.path[len(origin.path) :]
            if shared == origin.path:
                yield Visit(target[0], target[1] + members, doubt or unsure, visit)


def members_left(followed: Path, origin: Origin) -> Path | None:
    """The struct members of `followed` below what an origin reads; None if it is not read."""
    if not origin.path:
        return None if followed[0] in origin.hidden else ()
    if followed == UNKNOWN_COLUMNS:
        return ()
    shared = min(len(followed), len(origin.path))
    return followed[shared:] if followed[:shared] == origin.path[:shared] else None


def _identity(visit: Visit) -> Hashable:
    """Tells visits apart, so that a column is visited again by a proven or less vague route."""
    return visit.table, visit.path, visit.is_vague if visit.doubt else None


def _doubt_of(origins: Origins, source: int) -> str:
    return next((origin.doubt for origin in origins if origin.source == source), "")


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
        # Every step from this column to the value asked about is a plain copy.
        self.is_copy: bool = kind_of(origin) is EdgeKind.COPY and (not reader or reader.is_copy)

    @property
    def is_proven_copy(self) -> bool:
        return self.is_copy and not self.doubt

    @property
    def asset(self) -> str:
        return self.table.label if self.table else self.read.written or str(self.read.table)

    @property
    def label(self) -> str:
        return ".".join([self.asset, *self.path])

    def route(self) -> Iterator["Ancestor"]:
        """This ancestor and its readers, as far as the one that is read directly."""
        step: Ancestor | None = self
        while step:
            yield step
            step = step.reader


def upstream(
    graph: Graph,
    job: Job,
    origins: Origins,
    goes_on: Callable[[Ancestor], bool] = lambda ancestor: True,
    *,
    copies_only: bool = False,
) -> Iterator[Ancestor]:
    """What a value of a job is made from, nearest first. `goes_on` says where to look further.

    With `copies_only`, just the columns that the value is proven to be a copy of.
    """

    def step(ancestor: Ancestor) -> Iterator[Ancestor]:
        if (table := ancestor.table) and goes_on(ancestor):
            behind = origins_of(graph, table, ancestor.path)
            yield from _ancestors(graph, graph.catalog.writer[table], behind, ancestor, copies_only)

    def identity(each: Ancestor) -> Hashable:
        return each.table or each.asset, each.path, each.is_copy, bool(each.doubt)

    return follow(_ancestors(graph, job, origins, None, copies_only), step, identity)


def _ancestors(
    graph: Graph, job: Job, origins: Origins, reader: Ancestor | None, copies_only: bool
) -> Iterator[Ancestor]:
    """The tables and columns that some origins of a job stand for."""
    sources = graph.compiled(job).sources
    for origin in origins:
        read = sources[origin.source]
        found = graph.find(read, job)
        doubt = origin.doubt or read.doubt or (found.doubt if found.tables else "")
        if copies_only and (doubt or kind_of(origin) is not EdgeKind.COPY):
            continue
        unsure = origin._replace(doubt=doubt) if doubt else origin
        # A print or a migration of a table that a job or a contract defines is the same table.
        tables: Sequence[Table | None] = [
            t for t in found.tables if not t.authority.describes_database
        ] or found.tables
        if read.table.pattern and read.doubt:  # It fits too many tables to list them.
            tables = ()
        yield from (Ancestor(table, read, unsure, reader) for table in tables or [None])
