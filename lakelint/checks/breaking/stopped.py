"""Jobs that a change stops from running, so that their tables stay but go stale."""

from collections.abc import Iterator

from lakelint.checks.breaking.differences import Difference
from lakelint.graph.comparison import Comparison
from lakelint.graph.graph import Graph
from lakelint.graph.walk import Hit, Visit, Walk, Walker
from lakelint.model.change_kinds import ChangeKind
from lakelint.model.tables import Table


def newly_stopped(old: Table, new: Table | None, comparison: Comparison) -> Iterator[Difference]:
    """A table that was written at the base, and that no job which still runs writes."""
    catalog = comparison.head.catalog
    if new is None or comparison.base.catalog.writer[old].stopped:
        return
    stopped = catalog.writer[new].stopped
    twins = (each for each in catalog.written_as(new.names[0]) if each.relation is not None)
    if stopped and all(catalog.writer[each].stopped for each in twins):
        yield Difference(
            new, ChangeKind.ASSET_DISABLED, None, (), "", "", stopped.at, wording=stopped.reason
        )


def stale_walk(table: Table, walker: Walker, head: Graph) -> Walk:
    """The jobs that still run, and now read stale rows."""
    walk = walker.downstream([Visit(table, ())])

    def runs(hit: Hit) -> bool:
        """A stopped table on the way was stale already, or is reported itself."""
        between = (head.catalog.writer[visit.table] for visit in hit.route() if visit.previous)
        return not any(job.why_not_run for job in (hit.job, *between))

    return walk._replace(hits=list(filter(runs, walk.hits)))
