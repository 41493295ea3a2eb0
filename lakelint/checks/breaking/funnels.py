"""Walks once below the columns that many changes flow into.

If 500 models are unioned into one and each loses `amount`, their 500 walks differ only in the first
step. The rest is walked for the first change, and the others get it with their own routes.
"""

from collections.abc import Hashable, Sequence

from lakelint.checks.breaking.consumers import hop_of
from lakelint.findings.change import Hop
from lakelint.graph.walk import Hit, Visit, Walk, Walker, keep_surest
from lakelint.model.jobs import Job


class Funnels:
    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        # By what the first step reaches: those visits in the first such walk, and the rest of it.
        self._rests: dict[Hashable, tuple[list[Visit], Walk]] = {}

    def downstream(self, starts: Sequence[Visit], hops: dict[Visit, Hop], *, by_name: bool) -> Walk:
        """As `Walker.downstream`, but a route holds only if `hop_of` makes it with `hops`."""
        hits: dict[Job, Hit] = {}
        reached: list[Visit] = []
        own = {start.column: start for start in starts}
        for start in own.values():
            for hit, onward in self._walker.steps(start, by_name=by_name):
                keep_surest(hits, hit)
                reached += onward
        key = tuple((each.column, each.doubt, each.is_copy, each.is_vague) for each in reached)
        if key not in self._rests:
            self._rests[key] = reached, self._walker.downstream(reached)
        shared, rest = self._rests[key]
        if any(visit.column in own for visit in rest.doubtful) or own.keys() & rest.visits.keys():
            # A cycle leads back, so the rest depends on where the walk began.
            return self._walker.downstream(starts, by_name=by_name)
        hops.update((old, hop_of(new, hops)) for old, new in zip(shared, reached, strict=True))
        for hit in rest.hits:
            keep_surest(hits, hit)
        return Walk(list(hits.values()), own | rest.visits, rest.doubtful)
