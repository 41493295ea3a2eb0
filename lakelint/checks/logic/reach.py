"""Follows differences in data to every table and dashboard whose data may then differ.

Unlike the walk for what breaks, this needs no proof: whatever is in doubt is reached.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from lakelint.graph.compiled import Output
from lakelint.graph.edges import ANY_KEY, UNKNOWN_COLUMNS, WHOLE_TABLE, key_of
from lakelint.graph.graph import Graph
from lakelint.graph.readers import Reader, Readers, sole_table
from lakelint.graph.walk import follow
from lakelint.model.jobs import Job
from lakelint.model.tables import Table
from lakelint.sql.relations import Origin


class Aspect(Enum):
    """What differs about a table."""

    ROWS = "rows"  # Anything at all.
    VALUES = "values"  # One column's values or type, or whether the table has it.
    NAME = "name"  # Only one column's name. A reader that spells the new name gets what it had.
    LAYOUT = "layout"  # The number or the order of the columns.


class Part(NamedTuple):
    """A part of a table that may differ."""

    table: Table | Job  # A job stands for a dashboard.
    aspect: Aspect
    key: str = ANY_KEY  # The column, for VALUES and NAME.


class Reach(NamedTuple):
    starts: int  # A bit for each group of starts that gets here.
    via: Part | None  # The first part to get here; None for a start.


def reach(graph: Graph, groups: Sequence[Sequence[Part]]) -> dict[Part, Reach]:
    """The parts that some groups of starts reach, nearest first.

    All groups are followed at once, so a shared route is paid for once.
    """
    flows = _Flows(graph)
    found: dict[Part, Reach] = {}
    for number, group in enumerate(groups):
        for part in group:
            found[part] = Reach(found.get(part, Reach(0, None)).starts | 1 << number, None)
    passes: Counter[Part] = Counter()

    def step(part: Part) -> Iterator[Part]:
        passes[part] += 1
        for following in flows.onward(part):
            known = found.get(following) or Reach(0, part)
            if found[part].starts & ~known.starts:
                found[following] = Reach(known.starts | found[part].starts, known.via)
                yield following

    # A part is passed again if more starts have got there since the last time.
    for _ in follow(list(found), step, lambda part: (part, passes[part])):
        pass
    return found


class _Flows:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._readers = Readers(graph, tests=False)
        self._flows: dict[tuple[Job, int], _Flow] = {}
        self._onward: dict[Part, list[Part]] = {}

    def onward(self, part: Part) -> list[Part]:
        """The parts that a part reaches directly."""
        if part not in self._onward and isinstance(part.table, Table):
            # A dashboard's single fields matter only when one column is followed.
            readers = self._readers.of(part.table, details=part.key != ANY_KEY)
            self._onward[part] = [p for reader in readers for p in self._flow(reader).onward(part)]
        return self._onward.get(part, [])

    def _flow(self, reader: Reader) -> "_Flow":
        if (key := (reader.job, reader.source)) not in self._flows:
            self._flows[key] = _Flow(self._graph, reader)
        return self._flows[key]


class _Flow:
    """What a difference in one source does to one job. Where edges fall short, it reaches all."""

    def __init__(self, graph: Graph, reader: Reader) -> None:
        job, source, read, found, edges = reader
        self._source, self._edges = source, edges
        self._follows_renames = sole_table(read, found) is not None
        compiled, outputs = edges.compiled, _outputs_from(reader)
        used = [use.origin for same in edges.uses[source].values() for use in same]
        self._all = [Part(each, Aspect.ROWS) for each in outputs or _stands_for(graph, job)]
        if not (read.loads or read.doubt) and any(not origin.doubt for origin in used):
            self._all = []  # A key that points at a table takes no data from it.
        # A table that is named but not visibly read may be read in any way.
        is_unseen = not (used or any(source in output.sources for output in compiled.outputs))
        has_history = any(table.keeps_history for table in outputs)
        self._takes_any = is_unseen or has_history or not read.loads
        if outputs and (used := [origin for origin in used if origin.doubt]):
            fields = (field for output in compiled.outputs for field in output.fields.values())
            written = {(o.source, o.path) for field in fields for o in field.origins}
            used = [origin for origin in used if (origin.source, origin.path) not in written]
        # The uses that no edge accounts for. Each may decide anything.
        self._loose: dict[str, list[Origin]] = defaultdict(list)
        for origin in used:
            self._loose[key_of(origin)].append(origin)

    def onward(self, part: Part) -> list[Part]:
        edges, source, aspect, key = self._edges, self._source, part.aspect, part.key
        if aspect is Aspect.NAME and not self._follows_renames:
            aspect = Aspect.VALUES
        is_moved = aspect is Aspect.LAYOUT and source in edges.compiled.by_position
        if aspect is Aspect.ROWS or self._takes_any or is_moved:
            return self._all
        keys = [key, ANY_KEY] if aspect is Aspect.VALUES else [ANY_KEY]
        deciding = [edge.source for edge in edges.to_rows(source, keys)]
        deciding += [origin for each in keys for origin in self._loose.get(each, ())]
        found = list(self._all) if any(_reads(origin, key) for origin in deciding) else []
        for edge in edges.to_columns(source, keys):
            if edge.target and _reads(edge.source, key):
                table, path = edge.target
                is_named = path not in (WHOLE_TABLE, UNKNOWN_COLUMNS)
                found.append(
                    Part(table, Aspect.VALUES, path[0]) if is_named else Part(table, Aspect.ROWS)
                )
        found += [Part(table, aspect, key) for table in edges.through_stars(source, key)]
        return list(dict.fromkeys(found))


def _reads(origin: Origin, key: str) -> bool:
    return bool(origin.path) or key not in origin.hidden


def _outputs_from(reader: Reader) -> dict[Table, Output]:
    """The tables that take rows from a source. If none does, it may affect any of the job's."""
    built = {table: out for table, out in reader.edges.outputs if table.relation is not None}
    return {table: out for table, out in built.items() if reader.source in out.sources} or built


def _stands_for(graph: Graph, job: Job) -> Sequence[Table | Job]:
    """What a job that builds no table affects: a hook its model, and a dashboard itself."""
    if job.why_not_run:
        return []
    namesakes = (other for other in graph.catalog.in_file(job.path) if other.name == job.name)
    tables = [table for other in namesakes for table in other.tables]
    return tables or ([job] if job.is_dashboard else [])
