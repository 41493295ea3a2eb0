"""Proves the edits for a column's new name, and finds remedies for the jobs that fail."""

from collections.abc import Callable

from lakelint.documents import Place
from lakelint.graph.graph import Graph
from lakelint.model.jobs import Job
from lakelint.model.tables import Table
from lakelint.renaming.columns import ColumnRename
from lakelint.renaming.draft import RenameDraft
from lakelint.renaming.job_plan import Tactic
from lakelint.renaming.meanings import Meanings
from lakelint.renaming.proof import (
    OTHER_CONSTANTS,
    Mismatch,
    Trial,
    has_same_constants,
    settings_of,
)
from lakelint.sql.index import Index, Reference, Resolution

BY_MACRO = "a macro writes the name, at {}:{}"
BY_TEMPLATE = "a template or a macro builds the name"
NOT_EDITABLE = "the name is not written here in a form that can be edited"
CAPTURED = "after the rename, the name would mean another column"
TAKEN = "it reads a column of the new name from {} already"
NO_NEW_NAME = "{} takes the column from a star or a template that cannot give it another name"
OTHER_COLUMNS = "the rename would change the other columns of {}, or their order"
COLLIDES = "{} would have two columns of the new name"
SHARED_TEXT = "an edit would also apply to {}, which keeps the old name"
GONE = ""  # In place of the old key, once no column has it.


class ColumnProof:
    def __init__(self, rename: ColumnRename, actual: Graph, draft: RenameDraft) -> None:
        self._rename, self._actual, self._draft = rename, actual, draft
        self._old, self._new = rename.names.old_key, rename.names.new_key
        self._trial = Trial(rename.graph, draft)
        self.has_remedies = False  # Another attempt may do better.
        self.harmed: set[str] = set()  # The files whose edits would change a value.

    def run(self) -> None:
        for job, edited in self._trial.pairs(self._rename.sources):
            count = len(self._draft.obstacles)
            if job in self._rename.sources:
                self._compare_names(job, edited)
            else:
                self._compare_bystander(job, edited)
            if not has_same_constants(job, edited):
                self._draft.block(self._first_word(job), OTHER_CONSTANTS)
                self.harmed.add(job.path)
            for table, successor in zip(job.tables, edited.tables, strict=False):
                self._compare_columns(table, successor)
            for fault in self._trial.new_faults(job, edited, self._actual, self._former):
                self._trial.report(fault)
            remedies = self._rename.remedies[job]
            has_failed = len(self._draft.obstacles) > count and not self.has_remedies
            if has_failed and remedies.tactic < remedies.last_tactic:
                remedies.tactic, self.has_remedies = Tactic(remedies.tactic + 1), True

    def _former(self, subject: str) -> str:
        return subject if self._rename.done else subject.replace(self._new, self._old)

    def _first_word(self, job: Job) -> Place:
        words = self._draft.words(job.path, self._old)
        return Place(job.path, offset=next((at.start for at in words), 0))

    def _compare_bystander(self, job: Job, edited: Job) -> None:
        """Checks a job that has nothing to do with the column, yet shares some text with one."""
        rename, after = self._rename, self._trial.after

        def traits(graph: Graph, each: Job) -> object:
            used = {use.origin[:2] for use in graph.compiled(each).uses}
            columns = [
                (*graph.schema(t).columns.values(), *(c.name for c in t.docs.described))
                for t in each.tables
            ]
            return used, columns, settings_of(each) if each.tables else {}

        if not job.stopped and traits(rename.graph, job) != traits(after, edited):
            self._draft.block(self._first_word(job), SHARED_TEXT.format(job.name))

    def _compare_names(self, job: Job, edited: Job) -> None:
        rename, after = self._rename, self._trial.after
        sources, before = rename.sources[job], rename.meanings(job)

        def keys(changed: dict[str, str]) -> Callable[[int, str], str]:
            return lambda source, key: changed.get(key, key) if source in sources else key

        was = keys({self._new: self._old} if rename.done else {})
        now = keys({self._new: self._old, self._old: GONE})
        meanings = Meanings(after.index(edited, with_macros=False), after.revision.documents)
        for mismatch in self._trial.mismatches(
            before, meanings, (was, now), (self._old, self._new)
        ):
            word, successor = mismatch
            was_broken = word.resolution is Resolution.MISSING or word.symbol is None
            is_mended = was_broken and successor and successor.name.lower() == self._new
            if not is_mended and word.at not in rename.handled[job]:
                self._explain(job, mismatch)

    def _explain(self, job: Job, mismatch: Mismatch) -> None:
        draft, (before, after) = self._draft, mismatch
        is_left = (
            after.name.lower() == self._old
            if after
            else not draft.is_edited(draft.stretch(before.at))
        )
        if before.name.lower() == self._old and is_left and not before.editable:
            draft.block(before.at, _why_unwritten(before, self._rename.graph.index(job)))
            return
        symbols = self._rename.meanings(job).symbols
        source = symbols[before.symbol].source if before.symbol is not None else None
        if before.name.lower() == self._new and source in self._rename.sources[job]:
            read = self._rename.graph.compiled(job).sources[source]
            draft.block(before.at, TAKEN.format(read.written or read.table))
            return
        draft.block(
            before.at, NOT_EDITABLE if is_left and before.name.lower() == self._old else CAPTURED
        )
        if not is_left or before.name.lower() == self._new:
            self.harmed.add(job.path)
            qualified = self._rename.remedies[job].qualified
            if before.editable and before.scope and before.at not in qualified:
                qualified.add(before.at)
                self.has_remedies = True

    def _compare_columns(self, table: Table, successor: Table) -> None:
        rename = self._rename
        before, after = rename.graph.schema(table), self._trial.after.schema(successor)
        is_renamed = table in rename.renamed
        expected = [self._new if is_renamed and key == self._old else key for key in before.columns]
        found = list(after.columns)
        if is_renamed and self._old not in before.columns:  # It is among the unknown columns.
            found = [key for key in found if key in expected or key != self._new]
        is_reordered = is_renamed and sorted(found) == sorted(expected)
        is_stuck = table in rename.owners and self._new not in after.columns
        is_same = found == expected or (is_reordered and not rename.walker.by_position(table))
        if is_same and not is_stuck:
            return
        reason = (NO_NEW_NAME if is_stuck else OTHER_COLUMNS).format(table.label)
        if is_renamed and self._new in before.columns:
            reason = COLLIDES.format(table.label)
        if not any(span.path == table.at.path for span in self._draft.obstacles):
            self._draft.block(self._first_word(rename.graph.catalog.writer[table]), reason)


def _why_unwritten(reference: Reference, with_macros: Index) -> str:
    for each in with_macros.references:
        if (each.at, each.name) == (reference.at, reference.name) and each.written_at != each.at:
            return BY_MACRO.format(*each.written_at[:2])
    return BY_TEMPLATE if reference.at.path.endswith(".sql") else NOT_EDITABLE
