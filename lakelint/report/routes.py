"""Routes of bounded length, so that a report on a deep chain stays linear in its consumers."""

from lakelint.findings.change import Hop

LAST_STOPS = 6


class Routes:
    """Remembers where each hop's route starts and how long it is."""

    def __init__(self) -> None:
        self._origins: dict[Hop, tuple[Hop, int]] = {}

    def labels(self, hop: Hop) -> list[str]:
        """The stops from the producer on. A long route keeps its first and last ones."""
        origin, length = self._origin(hop)
        kept = length if length <= LAST_STOPS + 2 else LAST_STOPS
        stops = [hop]
        while len(stops) < kept and stops[-1].previous:
            stops.append(stops[-1].previous)
        labels = [stop.label for stop in reversed(stops)]
        if kept == length:
            return labels
        return [origin.label, f"({length - kept - 1} more)", *labels]

    def _origin(self, hop: Hop) -> tuple[Hop, int]:
        unknown = []
        while hop not in self._origins and hop.previous:
            unknown.append(hop)
            hop = hop.previous
        origin, length = self._origins.get(hop, (hop, 1))
        for stop in reversed(unknown):
            length += 1
            self._origins[stop] = (origin, length)
        return origin, length
