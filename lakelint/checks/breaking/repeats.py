"""Turns warnings that ask for the same action into one. The first names the rest, now notes."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

from lakelint.checks.breaking.wording import MAX_NAMED
from lakelint.findings import Severity
from lakelint.findings.change import Change, some_names

_MANY_COLUMNS = 5


def warned_once(
    changes: Iterable[Change],
    action: Callable[[Change], Hashable],
    name: Callable[[Change], str],
    fewest: int = 2,
) -> Iterator[Change]:
    """`action` is equal for changes that belong together, and None for one that stands alone."""
    groups: dict[Hashable, list[Change]] = defaultdict(list)
    for change in changes:
        groups[action(change) or id(change)].append(change)
    for group in groups.values():
        first, *others = group
        if len(group) < fewest or not first.finding:
            yield from group
            continue
        names = some_names(list(map(name, others)), MAX_NAMED)
        message = f"{first.finding.message}; the same goes for {names}"
        yield first._replace(finding=first.finding._replace(message=message))
        for each in others:
            note = each.finding and each.finding._replace(severity=Severity.NOTE)
            yield each._replace(finding=note)


def revalidated_once(changes: Iterable[Change]) -> Iterator[Change]:
    """Joins the warnings for many columns of one table that list the same files to revalidate."""
    return warned_once(changes, _to_revalidate, lambda each: f"`{each.column}`", _MANY_COLUMNS)


def _to_revalidate(change: Change) -> Hashable:
    is_warning = change.finding and change.finding.severity is Severity.WARNING
    if not (is_warning and change.column and change.revalidate) or change.broken or change.impacted:
        return None
    return change.asset, change.kind, frozenset(each.span.path for each in change.revalidate)
