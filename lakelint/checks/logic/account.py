"""What has been said of a change so far, so that each edit is told, and told once."""

from collections import defaultdict
from collections.abc import Sequence

from lakelint.checks.context import Context
from lakelint.checks.logic.edited_text import EditedText
from lakelint.checks.logic.files import EditedFiles
from lakelint.checks.logic.moves import moved_files
from lakelint.checks.logic.reached import described
from lakelint.findings.logic import (
    Effect,
    Remark,
    Rewrite,
    Risk,
    Storage,
)
from lakelint.findings.result import Result
from lakelint.model.tables import Table


class Account:
    def __init__(self, context: Context, result: Result) -> None:
        self.context = context
        documents = context.base_graph.revision.documents, context.graph.revision.documents
        self.moves = moved_files(context.changed, *documents)
        self.text = EditedText(context.comparison, self.moves)
        self.files = EditedFiles(context, self.text, self.moves)
        self.remarks: list[Remark] = []
        # The tables that share a cause and an effect, each with its own edits.
        self.groups: dict[tuple[str, Effect], dict[Table, tuple[Rewrite, ...]]] = defaultdict(dict)
        self.with_logic = {change.span.path for change in result.logic or ()}
        # The files whose edits some line tells of.
        self.told = self.with_logic | {change.span.path for change in result.changes}
        # The files whose syntax is mended by a few lines, which say all there is.
        self.only_mended: set[str] = set()
        self.named: set[str] = set()  # The new and the removed tables.
        self.not_removed: set[tuple[str, str]] = set()  # As in `Overview`.
        self.always_null: set[tuple[str, str]] = set()  # As in `Overview`.

    def change(self, table: Table, effect: Effect, cause: str = "") -> None:
        """Tells of an edit that may change a table's data."""
        shared = effect._replace(edits=()) if effect.risk is Risk.SETTING else effect
        self.groups[cause, shared][table] = effect.edits
        self.told.add(table.at.path)

    def remark(
        self,
        table: Table,
        words: str,
        edits: Sequence[Rewrite] = (),
        *,
        needs_refresh: bool = False,
        is_risky: bool = False,
    ) -> None:
        own = described(self.context.graph, table)
        is_stale = needs_refresh and own.storage in (Storage.INCREMENTAL, Storage.PINNED)
        remark = Remark(own.name, words, tuple(dict.fromkeys(edits)), own if is_stale else None)
        self.remarks.append(remark._replace(is_risky=is_risky))
        self.told.add(table.at.path)
