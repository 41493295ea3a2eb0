"""What a new masking of a column does to the jobs that read it.

`nullify` keeps the column's type and leaves only nulls. Every other strategy writes text, and only
`hash` keeps equal values equal and different ones different. A plain copy is harmed only where it
cannot hold the new values, so the walk follows copies and stops at any other use.
"""

from collections.abc import Iterator
from functools import cache

from lakelint.checks.breaking.differences import Difference
from lakelint.checks.breaking.promises import expanded
from lakelint.graph.comparison import Comparison
from lakelint.graph.edges import origins_of
from lakelint.graph.graph import Graph
from lakelint.graph.outputs import SCHEMA_NODE
from lakelint.graph.readers import Reader
from lakelint.graph.walk import Hit, Visit, Walk, Walker, copies_in, upstream
from lakelint.model import guarantees as g
from lakelint.model.guarantees import Guarantee
from lakelint.model.jobs import Job
from lakelint.model.maskings import DESTROYING, HASH, NULLIFY, writes_text
from lakelint.model.sql_text import Spot, place_of
from lakelint.model.steps import Transform
from lakelint.model.tables import Column, Table
from lakelint.sql.relations import Origin, Origins
from lakelint.sql.schemas import BOOLEAN, DATETIME, NUMBER, value_type
from lakelint.sql.usage import How, Use


def masked_walk(difference: Difference, walker: Walker, comparison: Comparison) -> Walk:
    """The jobs that a changed masking harms. A hit has a `fault` if its job refuses the values."""
    table, (key,) = difference.table, difference.path
    head, base = comparison.head, comparison.base
    earlier = [
        old for old in base.catalog.written_as(table.names[0]) if old.at.path == table.at.path
    ]
    before = _masking_of(base, earlier[0], key) if earlier else difference.before
    after = _masking_of(head, table, key)
    if before == after and (after == HASH or after in DESTROYING):
        return Walk([], {})  # The column is already masked this way upstream.
    return _MaskedWalk(head, walker, before, after).from_start(Visit(table, (key,)))


class _MaskedWalk:
    def __init__(self, graph: Graph, walker: Walker, before: str, after: str) -> None:
        self._graph = graph
        self._promises = cache(self._promises_of)
        self._walker = walker
        self._masking = after
        self._becomes_text = writes_text(after) and not writes_text(before)

    def from_start(self, start: Visit) -> Walk:
        hits: dict[Job, Hit] = {}
        visits = self._walker.copies([start], self._keeps_the_values)
        proven = {visit.column: visit for visit in visits if not visit.doubt}
        for visit in (v for v in visits if not v.doubt or v.column not in proven):
            for reader in self._walker.readers.of(visit.table):
                refusals = (self._refusal(c, visit, reader.job) for c in copies_in(reader, visit))
                uses = self._uses(visit, reader, visit.doubt or reader.doubt)
                for hit in (*filter(None, refusals), *uses):
                    hits[reader.job] = min(hits.get(reader.job, hit), hit, key=_weakness)
        return Walk(list(hits.values()), proven)

    def _keeps_the_values(self, copy: Visit) -> bool:
        """False if a copy's own masking is the same or destroys the values, so nothing changes."""
        column = _declared(copy.table, copy.path[0])
        return not column or column.masking not in (self._masking, *DESTROYING)

    def _refusal(self, copy: Visit, read_from: Visit, job: Job) -> Hit | None:
        table, key = copy.table, copy.path[0]
        column, field = _declared(table, key), self._graph.output(table).fields.get(key)
        if field is None or not (fault := self._fault(table, key, column, field.type.family)):
            return None
        at, doubt = place_of(field.at), copy.doubt
        return Hit(job, SCHEMA_NODE, at, field.name, doubt, read_from, copy, fault=fault)

    def _fault(self, table: Table, key: str, column: Column | None, family: str) -> str:
        """Why a copy cannot hold the masked values; empty if it can."""
        promised = [each for each in self._promises(table) if each.column.lower() == key]
        if self._masking == NULLIFY:
            is_required = (column and column.required) or any(map(g.requires_a_value, promised))
            return f"`{key}` is required there, and is now always null" if is_required else ""
        if column and table.policy.converts:  # It is cast before any masking of its own.
            family = value_type(column.type).family
        if self._becomes_text and family in (NUMBER, DATETIME, BOOLEAN):
            return f"`{key}` is a {family} there, and the masked text cannot be cast to one"
        if self._becomes_text and any(e.kind == g.ONE_OF and not e.is_advisory for e in promised):
            return f"the masked text is none of the values that `{key}` accepts there"
        return ""

    def _promises_of(self, table: Table) -> list[Guarantee]:
        dialect = self._graph.dialect(self._graph.catalog.writer[table])
        return list(expanded(table.guarantees, dialect.name))

    def _uses(self, visit: Visit, reader: Reader, doubt: str) -> Iterator[Hit]:
        """The reader's uses of the masked column that now give other results."""
        job = reader.job
        for first in reader.edges.compiled.uses:
            is_read = _reads(first.origin, reader.source, visit.path[0])
            if is_read and (use := self._harmed(first, job)):
                unsure = doubt or ("" if use.how == How.MENTIONED else use.origin.doubt)
                yield Hit(job, use.node, place_of(use.at), use.reference, unsure, visit)

    def _harmed(self, first: Use, job: Job) -> Use | None:
        """The first harmed use among those with the same origin and `how` as `first`."""
        origin = first.origin
        if first.how == How.COPIED and len(origin.path) == 1:
            # A copy may still be computed with or filtered on, under the name that it was given.
            return first if self._masking and not origin.copy else None
        joined = [
            _inherited_masking(self._graph, job, other)
            for join in self._graph.compiled(job).equalities
            for own, other in ((join.left, join.right), (join.right, join.left))
            if origin in own
        ]
        if any(masking != self._masking for masking in joined):
            return first
        if not self._masking:  # Plain values harm nobody.
            return None
        if not (joined and self._masking == HASH) and not self._checks_for_nulls(first, job):
            return first
        index = self._graph.index(job)
        steps = (step for step in job.steps if isinstance(step, Transform))
        harmless: list[Spot] = [name.at for step in steps for name in step.drops]
        if self._masking == HASH:  # Two hashes still match.
            harmless += [at for join in index.equalities for at in (join.at, join.right_at)]
        same = (use for use in index.uses if (use.origin, use.how) == (origin, first.how))
        harmed = (u for u in same if u.at not in harmless and not self._checks_for_nulls(u, job))
        return next(harmed, None)

    def _checks_for_nulls(self, use: Use, job: Job) -> bool:
        """Whether a use belongs to a rule that only refuses nulls, which masked text passes."""
        at = place_of(use.at)
        promised = (each for table in job.tables for each in self._promises(table))
        here = [
            e for e in promised if e.at.path == at.path and at.keys[: len(e.at.keys)] == e.at.keys
        ]
        return writes_text(self._masking) and {each.subject for each in here} == {g.NULLS}


def _reads(origin: Origin, source: int, key: str) -> bool:
    is_covered = origin.path[0] == key if origin.path else key not in origin.hidden
    return origin.source == source and is_covered


def _weakness(hit: Hit) -> tuple[bool, bool]:
    return bool(hit.doubt), not hit.fault


def _declared(table: Table | None, key: str) -> Column | None:
    columns = table.columns or () if table else ()
    return next((column for column in columns if column.name.lower() == key), None)


def _masking_of(graph: Graph, table: Table, key: str) -> str:
    """The masking of a column, or else that of the column which it copies."""
    column = _declared(table, key)
    if column and column.masking:
        return column.masking
    return _inherited_masking(graph, graph.catalog.writer[table], origins_of(graph, table, (key,)))


def _inherited_masking(graph: Graph, job: Job, origins: Origins) -> str:
    """The masking of the nearest masked column that a value copies; empty if there is none."""

    copied = upstream(graph, job, origins, copies_only=True)
    columns = (_declared(each.table, each.path[0]) for each in copied)
    return next((column.masking for column in columns if column and column.masking), "")
