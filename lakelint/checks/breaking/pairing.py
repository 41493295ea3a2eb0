"""Matches each table of the base with what became of it. Files and node ids do not count."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lakelint.graph.catalog import Catalog, fit
from lakelint.model.jobs import Table
from lakelint.model.names import TableName


class Pair(NamedTuple):
    before: Table
    after: Table | None
    lost_names: Sequence[TableName] = ()  # Those that no longer lead to it.


def pair_tables(before: Sequence[Table], after: Sequence[Table], head: Catalog) -> Iterator[Pair]:
    """Pair the tables that the changed files define at the base and at the head."""
    unpaired: dict[TableName, list[Table]] = defaultdict(list)
    for table in after:
        unpaired[table.names[0]].append(table)
    known = {table.names[0] for table in before}

    # Where several jobs write one table, those that stayed in their file pair off first.
    moved = []
    for old in before:
        writers = unpaired[old.names[0]]
        new = next((table for table in writers if table.at.path == old.at.path), None)
        if new is None:
            moved.append(old)
        else:
            writers.remove(new)
            yield from _pairs(old, new, head)

    newcomers = {table for table in after if table.names[0] not in known}
    for old in moved:
        identity = old.names[0]
        if unpaired[identity]:
            yield from _pairs(old, unpaired[identity].pop(0), head)
        elif not any(table.names[0] == identity for table in head.written_as(identity)):
            alike = (t for name in old.names for t in head.written_as(name) if t in newcomers)
            new = next(alike, None)
            yield from _pairs(old, new, head) if new else [Pair(old, None, old.names)]


def _pairs(old: Table, new: Table, head: Catalog) -> Iterator[Pair]:
    """A name that has passed to another table is not lost, but its readers get that one now."""
    heirs = {
        name: [table for table in head.written_as(name) if name in table.names]
        for name in old.names
        if not fit(name, new)
    }
    yield Pair(old, new, [name for name, tables in heirs.items() if not tables])
    for heir in dict.fromkeys(table for tables in heirs.values() for table in tables):
        yield Pair(old, heir)
