"""How one table's data can differ from the base's, given inputs that hold the same data."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lakelint.checks.logic.renames import Renames, maskings_of
from lakelint.graph.comparison import Comparison
from lakelint.graph.compiled import Output
from lakelint.model.tables import Table
from lakelint.sql.relations import UNNAMED


class LogicDifference(NamedTuple):
    before: Table | None  # None if the table is new.
    after: Table
    rows: bool = False
    values: tuple[str, ...] = ()  # The keys of the columns whose logic differs.
    columns: tuple[str, ...] = ()  # The keys of the columns added, removed, retyped or masked.
    reordered: bool = False
    # The former key of each column that only got a new name, by its new key. Neither key is in
    # `values` or `columns`.
    renamed: Mapping[str, str] = {}


_EDITED: WeakKeyDictionary[Comparison, list[LogicDifference]] = WeakKeyDictionary()


def differences(comparison: Comparison, *, edited_only: bool = False) -> Iterator[LogicDifference]:
    """A difference for each table that the comparison holds, even if nothing differs.

    With `edited_only`, only edited jobs count, and only `rows` and `values` can be relied on.
    """
    earlier: dict[Table, Table | None] = {}
    for job in comparison.after:
        jobs = comparison.earlier(job)
        if job.tables and len(jobs) > 1:  # The first of equal candidates is taken.
            jobs = [*filter(None, [comparison.counterpart(job)]), *jobs]
        tables = [table for old in jobs for table in old.tables]
        earlier.update({table: predecessor(table, tables) for table in job.tables})
    base, head, renames = comparison.base, comparison.head, Renames(comparison, earlier)
    for new, old in earlier.items():
        if old is None:
            yield LogicDifference(None, new)
        elif not (edited_only and old is new):
            found = _compared(old, new, base.output(old), head.output(new), {})
            job = head.catalog.writer[new]
            meets_rename = not edited_only and (found.columns or renames.is_named_by(job))
            if found.rows or found.values or meets_rename:
                found = _compared(old, new, base.output(old), renames.output(new), renames.of(new))
            yield found


def edited_differences(comparison: Comparison) -> list[LogicDifference]:
    """The differences of the edited jobs. Several checks ask, so they are worked out once."""
    if comparison not in _EDITED:
        _EDITED[comparison] = list(differences(comparison, edited_only=True))
    return _EDITED[comparison]


def predecessor(table: Table, earlier: list[Table]) -> Table | None:
    """The one of `earlier` that became `table`. Several may have its name, as in two projects."""
    namesakes = [old for old in earlier if old.names[0] == table.names[0]]
    likenesses = (
        (old is table, old.sole_name == table.sole_name, old.relation == table.relation)
        for old in namesakes
    )
    best = max(zip(likenesses, namesakes, strict=True), key=lambda pair: pair[0], default=None)
    return best[1] if best and best[0][1] else None


def changed_keys(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    return [key for key in {**before, **after} if before.get(key) != after.get(key)]


def _compared(
    old: Table, new: Table, before: Output, after: Output, renamed: Mapping[str, str]
) -> LogicDifference:
    sides = ((before, old), (after, new))
    hidden = [key for out, _ in sides for star in out.stars for key in sorted(star.hidden)]
    keys = dict.fromkeys([*after.schema.columns, *before.schema.columns, *hidden])
    maskings = [maskings_of(old), maskings_of(new)]
    settled = {*renamed, *renamed.values()}
    values, columns = [], []
    for key in (key for key in keys if key not in settled and not key.startswith(UNNAMED)):
        was, now = before.fingerprint(key), after.fingerprint(key)
        types = {out.schema.columns[key].type for out, _ in sides if key in out.schema.columns}
        if was and now and was != now:
            values.append(key)
        elif was != now or len(types) > 1 or maskings[0].get(key) != maskings[1].get(key):
            columns.append(key)
    rows = (before.rows, before.open_stars) != (after.rows, after.open_stars)
    reordered = list(before.schema.columns) != [renamed.get(k, k) for k in after.schema.columns]
    return LogicDifference(old, new, rows, tuple(values), tuple(columns), reordered, renamed)
