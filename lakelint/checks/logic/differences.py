"""How one table's data can differ from the base's, given inputs that hold the same data."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lakelint.graph.comparison import Comparison
from lakelint.model.jobs import Table
from lakelint.sql.relations import UNNAMED


class Difference(NamedTuple):
    before: Table | None  # None if it is new.
    after: Table
    rows: bool = False
    values: tuple[str, ...] = ()  # The keys of the columns whose logic differs.
    columns: tuple[str, ...] = ()  # Of those that were added, removed, retyped or masked.
    reordered: bool = False


def differences(comparison: Comparison, *, edited_only: bool = False) -> Iterator[Difference]:
    """One for each table that the comparison holds, or each edited one, even if nothing differs."""
    for job in comparison.after:
        earlier = [table for old in comparison.earlier(job) for table in old.tables]
        for table in job.tables:
            old = predecessor(table, earlier)
            if not (edited_only and old is table):
                yield _compared(comparison, old, table) if old else Difference(None, table)


def predecessor(table: Table, earlier: list[Table]) -> Table | None:
    """Several projects may build one file, and one job may write a table twice."""
    namesakes = [old for old in earlier if old.names[0] == table.names[0]]
    likenesses = (
        (old is table, old.sole_name == table.sole_name, old.relation == table.relation)
        for old in namesakes
    )
    best = max(zip(likenesses, namesakes, strict=True), key=lambda pair: pair[0], default=None)
    return best[1] if best and best[0][1] else None


def changed_keys(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    return [key for key in {**before, **after} if before.get(key) != after.get(key)]


def _compared(comparison: Comparison, old: Table, new: Table) -> Difference:
    base, head = comparison.base, comparison.head
    before, after = base.output(old), head.output(new)
    sides = ((before, old), (after, new))
    hidden = [key for out, _ in sides for star in out.stars for key in sorted(star.hidden)]
    keys = dict.fromkeys([*after.schema.columns, *before.schema.columns, *hidden])
    maskings = [{c.name.lower(): c.masking for c in table.columns or ()} for _, table in sides]
    values, columns = [], []
    for key in (key for key in keys if not key.startswith(UNNAMED)):
        was, now = before.logic(key), after.logic(key)
        types = {out.schema.columns[key].type for out, _ in sides if key in out.schema.columns}
        if was and now and was != now:
            values.append(key)
        elif was != now or len(types) > 1 or maskings[0].get(key) != maskings[1].get(key):
            columns.append(key)
    rows = (before.rows, before.open_stars) != (after.rows, after.open_stars)
    reordered = list(before.schema.columns) != list(after.schema.columns)
    return Difference(old, new, rows, tuple(values), tuple(columns), reordered)
