"""Sorts the jobs that a column reaches into the three lists of a report."""

from collections.abc import Sequence
from typing import NamedTuple

from lakelint.datasets.lineage.trace import Reach, Stop
from lakelint.documents import Documents
from lakelint.findings.change import Consumer, Hop


class Consumers(NamedTuple):
    broken: tuple[Consumer, ...] = ()
    impacted: tuple[Consumer, ...] = ()
    revalidate: tuple[Consumer, ...] = ()


def sort_consumers(reaches: Sequence[Reach], documents: Documents) -> Consumers:
    """A file is in one list only, the worst that it qualifies for."""
    hops: dict[Stop, Hop] = {}
    tiers: list[list[Consumer]] = [[], [], []]
    worst: dict[str, int] = {}
    for reach in reaches:
        tier = 2 if reach.doubt else min(reach.read_from.depth, 1)
        stop = reach.written_to
        via = _hop(stop, hops) if stop else Hop(reach.job.name, _hop(reach.read_from, hops))
        span = documents.locate(reach.at)
        tiers[tier].append(
            Consumer(reach.job.name, span, reach.node, reach.reference, via, reach.doubt)
        )
        worst[span.path] = min(tier, worst.get(span.path, tier))
    return Consumers(
        *(
            tuple(consumer for consumer in consumers if worst[consumer.span.path] == tier)
            for tier, consumers in enumerate(tiers)
        )
    )


def _hop(last: Stop, hops: dict[Stop, Hop]) -> Hop:
    missing = []
    stop: Stop | None = last
    while stop and stop not in hops:
        missing.append(stop)
        stop = stop.previous
    for stop in reversed(missing):
        hops[stop] = Hop(stop.label, hops[stop.previous] if stop.previous else None)
    return hops[last]
