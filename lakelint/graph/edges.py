"""The edges of a compiled job: what each column that it reads does for the tables that it writes.

    select o.id, o.cents / 100 as amount from orders o join shops s on s.id = o.shop where s.is_open

`orders.id` is copied to `id`, `amount` is derived from `orders.cents`, `shops.id` and `orders.shop`
join, and `shops.is_open` filters. These edges go from table to table, and come from the cache.
The edges in `sql/index.py` also stop at each CTE, and need the job to be compiled again.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from lakelint.graph.compiled import Compiled
from lakelint.graph.graph import Graph
from lakelint.model.doubts import Doubt
from lakelint.model.jobs import Job
from lakelint.model.tables import Table
from lakelint.sql.relations import UNNAMED, Origin, Origins, Star, doubted, member_of
from lakelint.sql.schemas import Presence
from lakelint.sql.usage import EdgeKind, Use

# A path is a column's key and its struct members, or one of these two.
Path = tuple[str, ...]
WHOLE_TABLE: Path = ()
UNKNOWN_COLUMNS: Path = (UNNAMED,)  # Whichever of a table's columns have unknown names.

ANY_KEY = ""  # In place of a column's key, for an origin that may be any column.


class JobEdge(NamedTuple):
    source: Origin
    target: tuple[Table, Path] | None  # None for a filter or a join, which decides the job's rows.
    kind: EdgeKind
    doubt: str = ""


_ByColumn = dict[tuple[int, str], list[JobEdge]]


class Edges:
    """One job's edges and uses, looked up by the number of a source and the key of its column."""

    def __init__(self, job: Job, compiled: Compiled) -> None:
        self.compiled = compiled
        self.outputs = list(zip(job.tables, compiled.outputs, strict=True))

    def to_columns(self, source: int, keys: Iterable[str]) -> list[JobEdge]:
        """The edges from some columns to the values made from them, except through a star."""
        return [edge for key in keys for edge in self._to_columns.get((source, key), ())]

    def to_rows(self, source: int, keys: Iterable[str]) -> list[JobEdge]:
        """The filters and joins on some columns."""
        return [edge for key in keys for edge in self._to_rows.get((source, key), ())]

    def through_stars(self, source: int, key: str) -> Iterator[Table]:
        """The tables to which a star copies a column, under the same key."""
        for table, stars in self._stars.get(source, {}).items():
            if any(key not in star.hidden for star in stars):
                yield table

    @cached_property
    def _stars(self) -> dict[int, dict[Table, list[Star]]]:
        found: dict[int, dict[Table, list[Star]]] = {}
        for table, output in self.outputs:
            for star in output.stars:
                found.setdefault(star.source, {}).setdefault(table, []).append(star)
        return found

    @cached_property
    def uses(self) -> dict[int, dict[str, list[Use]]]:
        """Where the job names columns, by source and key."""
        found: dict[int, dict[str, list[Use]]] = defaultdict(lambda: defaultdict(list))
        for use in self.compiled.uses:
            found[use.origin.source][key_of(use.origin)].append(use)
        return found

    @cached_property
    def _to_columns(self) -> _ByColumn:
        found: _ByColumn = defaultdict(list)
        for table, output in self.outputs:
            written: list[tuple[Path, Origins]]
            written = [((key,), field.origins) for key, field in output.fields.items()]
            written += [(UNKNOWN_COLUMNS, output.unknown or ()), (WHOLE_TABLE, output.opaque)]
            written += [(WHOLE_TABLE, star.mixed) for star in output.stars]
            for path, origins in written:
                for origin in origins:
                    edge = JobEdge(origin, (table, path), kind_of(origin), origin.doubt)
                    found[origin.source, key_of(origin)].append(edge)
        return found

    @cached_property
    def _to_rows(self) -> _ByColumn:
        found: _ByColumn = defaultdict(list)
        for origin, kind in self.compiled.filters.items():
            found[origin.source, key_of(origin)].append(JobEdge(origin, None, kind, origin.doubt))
        return found


def key_of(origin: Origin) -> str:
    return origin.path[0] if origin.path else ANY_KEY


def kind_of(origin: Origin) -> EdgeKind:
    return EdgeKind.COPY if origin.copy and origin.path else EdgeKind.DERIVE


def origins_of(graph: Graph, table: Table, path: Path) -> Origins:
    """The origins of a column. For a whole table, the sources that give it its rows."""
    output = graph.output(table)
    if not path:
        return tuple(Origin(source, (), False) for source in sorted(output.sources))
    key, members = path[0], path[1:]
    origins = output.origins(key)
    if key not in output.fields:
        origins = _of_stars(graph, graph.catalog.writer[table], origins, output.stars, key)
    return member_of(origins, members)


def _of_stars(graph: Graph, job: Job, origins: Origins, stars: Sequence[Star], key: str) -> Origins:
    """Of several joined stars, keeps the one whose table is likeliest to have the column."""
    joined = {star.source for star in stars if not star.unioned and key not in star.hidden}
    if len(joined) < 2:
        return origins
    sources = graph.compiled(job).sources
    ranks = {source: _has(graph, graph.find(sources[source], job).tables, key) for source in joined}
    best = max(ranks.values())
    likeliest = {source for source, rank in ranks.items() if rank == best}
    kept = tuple(o for o in origins if o.source in likeliest or o.source not in joined)
    return kept if len(likeliest) == 1 else doubted(kept, Doubt.AMBIGUOUS)


def _has(graph: Graph, tables: Sequence[Table], key: str) -> tuple[bool, Presence]:
    schemas = map(graph.schema, tables)
    return max(((key in s.columns, s.others) for s in schemas), default=(False, Presence.UNKNOWN))
