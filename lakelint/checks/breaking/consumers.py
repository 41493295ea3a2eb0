"""Sorts the jobs that a column reaches into the three lists of a report."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from lakelint.documents import Documents
from lakelint.findings.change import Consumer, Hop
from lakelint.graph.trace import Reach, Stop


class Consumers(NamedTuple):
    broken: tuple[Consumer, ...] = ()
    impacted: tuple[Consumer, ...] = ()
    revalidate: tuple[Consumer, ...] = ()


def sort_consumers(reaches: Sequence[Reach], documents: Documents) -> Consumers:
    """Each is in one list only, the worst that it qualifies for."""
    hops: dict[Stop, Hop] = {}
    tiers: list[list[tuple[Hashable, Consumer]]] = [[], [], []]
    worst: dict[Hashable, int] = {}
    for reach in reaches:
        tier = 2 if reach.doubt else min(reach.read_from.depth, 1)
        stop = reach.written_to
        via = _hop(stop, hops) if stop else Hop(reach.job.name, _hop(reach.read_from, hops))
        span = documents.locate(reach.at)
        consumer = Consumer(reach.job.name, span, reach.node, reach.reference, via, reach.doubt)
        unit = _unit(reach)
        tiers[tier].append((unit, consumer))
        worst[unit] = min(tier, worst.get(unit, tier))
    return Consumers(
        *(
            tuple(consumer for unit, consumer in consumers if worst[unit] == tier)
            for tier, consumers in enumerate(tiers)
        )
    )


def _unit(reach: Reach) -> Hashable:
    """A file counts as one consumer, unless it only collects the tests or dashboards of others."""
    is_collected = reach.job.observer and reach.job.path != reach.read_from.table.at.path
    return reach.job if is_collected else reach.at.path


def _hop(last: Stop, hops: dict[Stop, Hop]) -> Hop:
    missing = []
    stop: Stop | None = last
    while stop and stop not in hops:
        missing.append(stop)
        stop = stop.previous
    for stop in reversed(missing):
        hops[stop] = Hop(stop.label, hops[stop.previous] if stop.previous else None)
    return hops[last]
