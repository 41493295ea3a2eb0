"""Sorts the jobs that a column reaches into the three lists of a report."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple

from lakelint.documents import Place, Span
from lakelint.findings.change import Consumer, Hop
from lakelint.graph.walk import Hit, Visit
from lakelint.model.jobs import Job

BROKEN, IMPACTED, REVALIDATE = range(3)


class Consumers(NamedTuple):
    broken: tuple[Consumer, ...] = ()
    impacted: tuple[Consumer, ...] = ()
    revalidate: tuple[Consumer, ...] = ()

    @property
    def proven(self) -> tuple[Consumer, ...]:
        return (*self.broken, *self.impacted)


def sort_consumers(
    hits: Sequence[Hit],
    locate: Callable[[Place], Span],
    failing: Collection[Job] = (),
    is_new: Callable[[Job], bool] = lambda job: False,
    hops: dict[Visit, Hop] | None = None,
    kind_of: Callable[[Hit], str] = lambda hit: "",
) -> Consumers:
    """Puts each consumer in the worst list that it qualifies for. `failing` jobs are broken."""
    hops = {} if hops is None else hops
    tiers: list[dict[Hashable, tuple[Hashable, Consumer]]] = [{}, {}, {}]
    worst: dict[Hashable, int] = {}
    files = defaultdict(set)
    for hit in hits:
        files[hit.job.name].add(hit.job.path)
    for hit in hits:
        job, visit = hit.job, hit.written_to
        tier = BROKEN if job in failing else tier_of(hit)
        via = hop_of(visit, hops) if visit else Hop(job.name, hop_of(hit.read_from, hops))
        # A waiver lists consumers by name, and must not cover a new one of the same name.
        name = f"{job.name} ({job.path})" if len(files[job.name]) > 1 and is_new(job) else job.name
        reason = hit.doubt or (hit.by_name and f"matched by name, since {hit.by_name}")
        span = locate(hit.at)
        consumer = Consumer(
            name, span, hit.node, hit.reference, via, reason, job.is_test, kind_of(hit)
        )
        unit = _unit(hit)
        # A package's file is compiled in each project that installs it.
        tiers[tier].setdefault((name, consumer.span), (unit, consumer))
        worst[unit] = min(tier, worst.get(unit, tier))
    return Consumers(
        *(
            tuple(consumer for unit, consumer in consumers.values() if worst[unit] == tier)
            for tier, consumers in enumerate(tiers)
        )
    )


def tier_of(hit: Hit) -> int:
    """A proven use is broken if it reads the column itself, and impacted if it is further down."""
    if hit.doubt:
        return REVALIDATE
    return IMPACTED if hit.read_from.depth else BROKEN


def _unit(hit: Hit) -> Hashable:
    """A file is one consumer, unless it describes a database or collects tests or dashboards."""
    is_collected = hit.job.only_observes and hit.job.path != hit.read_from.table.at.path
    return (
        (hit.job.path, hit.job.name, hit.node) if is_collected or hit.job.database else hit.at.path
    )


def hop_of(last: Visit, hops: dict[Visit, Hop]) -> Hop:
    """The route to a visit. `hops` keeps those made so far, so that routes share beginnings."""
    missing = []
    visit: Visit | None = last
    while visit and visit not in hops:
        missing.append(visit)
        visit = visit.previous
    for visit in reversed(missing):
        hops[visit] = Hop(visit.label, hops[visit.previous] if visit.previous else None)
    return hops[last]
