"""What a change of columns does to the tables that keep their rows between runs."""

from collections.abc import Hashable, Iterator, Sequence

from lakelint.checks.breaking.differences import Difference
from lakelint.checks.breaking.fillers import is_migrated_too
from lakelint.checks.breaking.repeats import warned_once
from lakelint.findings.change import Change
from lakelint.graph.graph import Graph
from lakelint.model.change_kinds import ChangeKind
from lakelint.model.tables import Table, kept_rows_of


def backfill_advice(table: Table) -> str:
    """What to do about a column that a table's stored rows lack. Empty if it keeps no rows."""
    if not kept_rows_of(table).on_addition:
        return ""
    if table.keeps_history:  # A full refresh would lose the history.
        return "backfill the column, if the stored rows need it"
    return "plan a full refresh or a backfill, if the stored rows need the column"


class StoredRows:
    def __init__(self, head: Graph) -> None:
        self._head = head
        self._said: set[tuple[str, ChangeKind]] = set()
        # For private tables: each change's kind, column and effect, by its hash.
        self._edits: dict[str, tuple[object, ...]] = {}

    def effect(self, difference: Difference) -> str:
        """What a change does to the stored rows. Empty if already said for this table and kind."""
        table, kind = difference.table, difference.kind
        kept = kept_rows_of(table)
        effect = {
            ChangeKind.COLUMN_REMOVED: kept.on_removal,
            ChangeKind.COLUMN_ADDED: kept.on_addition,
        }.get(kind)
        if not effect or (table.at.path, kind) in self._said:
            return ""
        if kept.fill and is_migrated_too(difference, self._head):
            return ""
        self._said.add((table.at.path, kind))
        if difference.renamed_to:  # A rename is one edit, though it also adds a column.
            self._said.add((table.at.path, ChangeKind.COLUMN_ADDED))
        if table.internal:
            self._edits[difference.hash] = (kind, difference.path, effect)
        return effect

    def warned_once(self, changes: Sequence[Change]) -> Iterator[Change]:
        """If many tables get the same edit, the first warning names all. The rest become notes."""
        return warned_once(changes, self._unread_edit, lambda change: change.asset)

    def _unread_edit(self, change: Change) -> Hashable:
        has_consumers = change.broken or change.impacted or change.revalidate
        return None if has_consumers else self._edits.get(change.hash)
