"""Who reads a table or a column, and what it is made from."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from lakelint.checks.breaking.columns import columns_of
from lakelint.checks.breaking.consumers import Consumers, hop_of, sort_consumers, tier_of
from lakelint.checks.breaking.foreign_files import ForeignFiles
from lakelint.checks.breaking.targets import Target, targets
from lakelint.checks.compile.findings import coverage_of
from lakelint.checks.context import Context
from lakelint.documents import Span
from lakelint.findings.change import Consumer, Expression, Hop, Impact, Source, Start, Upstream
from lakelint.graph.edges import ANY_KEY, Path, origins_of
from lakelint.graph.outputs import SCHEMA_NODE
from lakelint.graph.walk import Ancestor, Hit, Visit, Walker, members_left, upstream
from lakelint.model.jobs import Job
from lakelint.model.sql_text import place_of
from lakelint.model.tables import Table
from lakelint.sql.usage import EdgeKind

STAR_NODE = "star"


def impact(context: Context, asked: str, *, tests: bool = True) -> Impact:
    """Every column and consumer that a target reaches. Several targets are followed at once."""
    graph, walker = context.graph, Walker(context.graph, tests=tests)
    found, is_search = targets(asked, graph)
    hops: dict[Visit, Hop] = {}
    starts, visits = [], []
    for target in found:
        variants = [Visit(table, target.path) for table in target.variants]
        starts.append(_start(context, target)._replace(hops=[hop_of(v, hops) for v in variants]))
        visits += variants
    walk = walker.downstream(visits, by_name=True)
    hits, reached = walk.hits, [*walk.visits.values(), *walk.doubtful]
    if len(starts) > 1:  # Each start shows its direct readers, even those that another has too.
        steps = [step for visit in visits for step in walker.steps(visit, by_name=True)]
        direct = [hit for hit, _ in steps if hit]
        hits = [*direct, *(hit for hit in hits if hit.read_from.depth)]
        reached = [*(v for _, to in steps for v in to), *(v for v in reached if v.depth > 1)]

    rows = _Rows(context, walker, visits, hops)
    consumers = sort_consumers(hits, context.documents.locate, hops=hops, kind_of=rows.kind_of_hit)
    listed = (*consumers.proven, *consumers.revalidate)
    named = ForeignFiles(context).consumers(walk.visits.values(), listed, hops)
    (broken, impacted, revalidate), carried = rows.other_columns(reached, hits)
    jobs = [*(graph.catalog.writer[target.variants[0]] for target in found), *(h.job for h in hits)]
    return Impact(
        *_subject(asked, starts, is_search=is_search),
        (*consumers.broken, *broken),
        (*consumers.impacted, *impacted),
        (*consumers.revalidate, *revalidate, *named),
        unread_files(context),
        coverage_of(list(dict.fromkeys(jobs)), context),
        carried,
        tuple(starts),
    )


class _Rows:
    """Gives each column that a walk reached its row, and says what each row holds."""

    def __init__(
        self, context: Context, walker: Walker, starts: Sequence[Visit], hops: dict[Visit, Hop]
    ) -> None:
        self._context, self._graph = context, context.graph
        self._walker, self._hops = walker, hops
        self._is_search = len({start.label for start in starts}) > 1
        # The nearest route to a column may derive it, while a longer one copies it.
        copies = walker.copies([start for start in starts if start.path])
        self._copies = {visit.column for visit in copies if visit.depth and not visit.doubt}

    def kind_of_hit(self, hit: Hit) -> str:
        """What a consumer makes of the column; empty for a test, or if that is not known."""
        job, visit = hit.job, hit.read_from
        if hit.written_to and not hit.written_to.is_vague:
            return self._kind_of_column(hit.written_to)
        if hit.written_to or visit.is_vague or not job.tables:
            return ""
        edges = self._walker.readers.edges_of(job)
        kinds = {
            str(edge.kind.value)
            for source, _ in self._graph.sources_for(job, visit.table)
            for edge in edges.to_rows(source, [visit.path[0], ANY_KEY])
            if members_left(visit.path, edge.source) is not None
        }
        return min(kinds, default="")

    def _kind_of_column(self, visit: Visit) -> str:
        if visit.is_vague:
            return ""
        is_copy = visit.is_copy or visit.column in self._copies
        return EdgeKind.COPY.value if is_copy else EdgeKind.DERIVE.value

    def other_columns(
        self, reached: Sequence[Visit], hits: Sequence[Hit]
    ) -> tuple[Consumers, tuple[Consumer, ...]]:
        """Rows for the columns that no hit names: the three lists, then those a star carries."""
        nearest = {hit.job: hit for hit in sorted(hits, key=tier_of, reverse=True)}
        seen = {self._identity(hit.written_to) for hit in hits if hit.written_to}
        tiers: list[list[Consumer]] = [[], [], []]
        carried = []
        for visit in reached:
            is_column = visit.previous and visit.path and not (visit.doubt and visit.is_vague)
            if not is_column or (identity := self._identity(visit)) in seen:
                continue
            seen.add(identity)
            hit = nearest.get(self._graph.catalog.writer[visit.table])
            if hit and (visit.doubt or not hit.doubt):
                tier = tier_of(hit._replace(doubt=visit.doubt))
                tiers[tier].append(self._row(visit, hit))
            elif not visit.doubt:
                carried.append(self._row(visit, None))
        return Consumers(*map(tuple, tiers)), tuple(carried)

    def _identity(self, visit: Visit) -> object:
        """Tells rows apart. Variants of a table share one; each start has its own direct rows."""
        start = visit.previous.label if visit.previous and visit.depth == 1 else ""
        return visit.label, visit.table.at.path, start if self._is_search else ""

    def _row(self, visit: Visit, hit: Hit | None) -> Consumer:
        table, read = visit.table, visit.previous.path if visit.previous else ()
        name, node, reference = table.label, STAR_NODE, "*"
        if hit:
            name = hit.job.name
            field = self._graph.output(table).fields.get(visit.path[0])
            if field and not field.starred:
                node, reference = SCHEMA_NODE if table.columns else hit.node, ".".join(read)
        span, via = _span(self._context, table, visit.path), hop_of(visit, self._hops)
        kind = self._kind_of_column(visit)
        return Consumer(name, span, node, reference, via, visit.doubt, kind=kind)


def sources(context: Context, asked: str, *, sql: bool = False) -> Upstream:
    """What each target is made from. With `sql`, every column comes with its expressions."""
    graph = context.graph
    found, is_search = targets(asked, graph)
    expressions = _expressions(context) if sql else lambda table, path: ()
    starts, listed, jobs = [], list[Source](), dict[Job, None]()
    for number, target in enumerate(found):
        starts.append(
            _start(context, target)._replace(sql=expressions(target.variants[0], target.path))
        )
        numbers: dict[Ancestor | None, int] = {None: -number}
        order: dict[tuple[str, Span], int] = {}
        for start in target.variants:
            jobs[job := graph.catalog.writer[start]] = None
            for each in upstream(graph, job, origins_of(graph, start, target.path)):
                if each.table:
                    jobs[graph.catalog.writer[each.table]] = None
                    span = _span(context, each.table, each.path)
                else:
                    span = context.documents.locate(each.read.at)
                numbers[each] = order.setdefault((each.label, span), len(listed) + 1)
                if numbers[each] > len(listed):
                    column, reader = ".".join(each.path) or None, numbers[each.reader]
                    steps = expressions(each.table, each.path) if each.table else ()
                    listed.append(Source(each.asset, column, span, reader, each.doubt, steps))
                elif not each.doubt:
                    listed[numbers[each] - 1] = listed[numbers[each] - 1]._replace(reason="")
    subject, coverage = (
        _subject(asked, starts, is_search=is_search),
        coverage_of(list(jobs), context),
    )
    return Upstream(*subject, tuple(listed), unread_files(context), coverage, tuple(starts))


def _expressions(context: Context) -> Callable[[Table, Path], tuple[Expression, ...]]:
    from lakelint.checks.breaking.expressions import ColumnExpressions

    graph = context.graph
    of_job = cache(partial(ColumnExpressions, graph))
    return lambda table, path: (
        of_job(graph.catalog.writer[table]).of(table, path[0]) if path else ()
    )


def _start(context: Context, target: Target) -> Start:
    table, path = target.variants[0], target.path
    return Start(table.label, ".".join(path) or None, _span(context, table, path))


def _subject(
    asked: str, starts: Sequence[Start], *, is_search: bool
) -> tuple[str, str | None, Span]:
    """The asset, column and place that head an answer. A search is named as it was asked."""
    first = starts[0]
    return (asked, None, first.span) if is_search else (first.asset, first.column, first.span)


def _span(context: Context, table: Table, path: Path) -> Span:
    graph, at = context.graph, table.at
    if path:
        output = graph.output(table)
        known = {column.name.lower(): column.at for column in table.docs.described}
        listed = columns_of(graph, table).by_key.get(path[0])
        unlisted = place_of(output.stars[0].at) if output.stars else known.get(path[0], at)
        at = listed.at if listed else unlisted
    return context.documents.locate(at)


def unread_files(context: Context) -> tuple[tuple[Span, str], ...]:
    """Where and why each file of the graph could not be read."""
    faults = dict.fromkeys(f for found in context.graph.catalog.faults.values() for f in found)
    return tuple((context.documents.locate(place), message) for place, message in faults)
