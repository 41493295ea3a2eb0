"""Tallies the verdicts of a peer and of lakelint on the same seeded edits."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple


class Trial(NamedTuple):
    kind: str
    edit: str
    peer_fails: bool
    lakelint_fails: bool
    detail: str = ""  # What each said.
    codes_differ: bool = False


def report(trials: Iterable[Trial]) -> None:
    """Print each difference as it is found, then a table."""
    counts: dict[str, Counter[tuple[bool, bool]]] = {}
    for trial in trials:
        counts.setdefault(trial.kind, Counter())[trial.peer_fails, trial.lakelint_fails] += 1
        if trial.peer_fails != trial.lakelint_fails or trial.codes_differ:
            who = "the peer" if trial.peer_fails else "lakelint"
            verdict = f"only {who} fails" if trial.peer_fails != trial.lakelint_fails else "codes"
            print(f"{verdict}: {trial.edit}\n    {trial.detail}", flush=True)
    print("\n| Edit | Both fail | Both pass | Only the peer fails | Only lakelint fails |")
    print("|---" * 5 + "|")
    for kind, count in [*sorted(counts.items()), ("All", sum(counts.values(), Counter()))]:
        cells = [count[True, True], count[False, False], count[True, False], count[False, True]]
        print("|", " | ".join(map(str, [kind, *cells])), "|")
