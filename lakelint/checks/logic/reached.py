"""The tables and dashboards that each edit reaches, as reports describe them."""

from collections.abc import Iterator, Sequence

from lakelint.checks.logic.differences import LogicDifference
from lakelint.checks.logic.reach import Aspect, Part, reach
from lakelint.findings.logic import Reached, Storage
from lakelint.graph.graph import Graph
from lakelint.model.jobs import Job
from lakelint.model.tables import IntermediateTable, Table, kept_rows_of
from lakelint.tree.external import is_external, on_disk


def reached_by(
    graph: Graph, groups: Sequence[Sequence[Part]], compared: Sequence[LogicDifference]
) -> list[tuple[Reached, ...]]:
    """What each group of starts reaches, nearest first.

    If a table's rows may differ, its columns are not listed as well. A table that is new in
    `compared` has no stored rows yet.
    """
    found = reach(graph, groups)
    new = {each.after for each in compared if each.before is None}
    lists: list[dict[Reached, None]] = [{} for _ in groups]
    own: dict[Table | Job, int] = {}
    for number, group in enumerate(groups):
        for part in group:
            own[part.table] = own.get(part.table, 0) | 1 << number
    entries: dict[tuple[str, str, str | None], Reached] = {}
    for part, (mask, via) in found.items():
        target, key = part.table, part.key
        if key and (whole := found.get(Part(target, Aspect.ROWS))):
            mask &= ~whole.starts
        if mask := mask & ~own.get(target, 0):
            entry = described(graph, target, key, label_of(via.table) if via else "")
            if target in new:
                entry = entry._replace(storage=Storage.REBUILT)
            entry = entries.setdefault((entry.name, entry.path, entry.column), entry)
            for number in _bits(mask):
                lists[number][entry] = None
    return list(map(tuple, lists))


def described(graph: Graph, target: Table | Job, key: str = "", via: str = "") -> Reached:
    if isinstance(target, Job):
        return Reached(target.name, on_disk(target.path), None, via, is_dashboard=True)
    column = graph.schema(target).columns.get(key)
    name = None if not key else column.name if column else key
    found = Reached(target.label, on_disk(target.at.path), name, via)
    if isinstance(target, IntermediateTable):
        return found._replace(is_dashboard=True)
    job = graph.catalog.writer[target]
    selector = job.definition.selector if job.definition and not is_external(job.path) else ""
    storage = _storage(target, job)
    return found._replace(
        is_public=not target.internal,
        storage=storage,
        selector=selector,
        is_overwritten=bool(job.definition and job.definition.overwrites_rows),
    )


def label_of(target: Table | Job) -> str:
    return target.name if isinstance(target, Job) else target.label


def _storage(table: Table, job: Job) -> Storage:
    if table.keeps_history:
        return Storage.HISTORY
    if not kept_rows_of(table).on_addition:
        return Storage.REBUILT
    is_pinned = job.definition and job.definition.refuses_refresh
    return Storage.PINNED if is_pinned else Storage.INCREMENTAL


def _bits(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1
