"""Says which tables and files a review could not compare, so that none passes for clean."""

from collections.abc import Iterator

from lakelint.checks.breaking.catalogue import NOT_COMPARED
from lakelint.checks.compile.findings import reached
from lakelint.checks.context import Context
from lakelint.checks.rules import Problem
from lakelint.documents import DOCUMENT_SUFFIXES, Fault, Place
from lakelint.findings import Finding, Severity
from lakelint.formats.unsupported import unsupported_format
from lakelint.graph.comparison import Comparison
from lakelint.graph.readers import Readers
from lakelint.model.diagnostics import Code
from lakelint.model.jobs import Job
from lakelint.model.tables import DatabaseTable, PrintedTable, SourceTable, Table


class NotCompared:
    def __init__(self, context: Context, comparison: Comparison) -> None:
        self._context = context
        self._documents = context.documents
        self._changed = set(context.changed)
        self._comparison = comparison
        self._base, self._head = comparison.base, comparison.head
        self._problems: list[Problem] = []
        self.damaged = self._find_damaged()

    def findings(self) -> list[Finding]:
        """The findings for the tables noted so far, and then for whole files."""
        files = (*self._unreadable_at_base(), *self._deleted_projects(), *self._unsupported_files())
        return [NOT_COMPARED.finding(each, self._documents) for each in (*self._problems, *files)]

    def note_lost_schema(self, old: Table, new: Table, *, is_inferred: bool) -> None:
        """Notes a table that lost its schema: an error if it is used and cannot be inferred."""
        if isinstance(new, SourceTable) and new.at.path in self._head.catalog.faults:
            return  # Its list of columns cannot be read, which has a finding of its own.
        reason = "it no longer declares its columns"
        if not is_inferred and new.relation is not None and (users := self._users(old, new)):
            self._note(new, f"{reason}, which {min(users)} uses", Severity.ERROR)
        else:
            self._note(new, reason)

    def note_recased(self, old: Table, new: Table) -> None:
        """Notes a table whose name changed only in case, which matching names cannot check."""
        if old.label.lower() == new.label.lower():
            self._note(
                new, f"it was {old.label}, and each reader must now write it in its new case"
            )

    def note_unknown_columns(self, table: Table, reason: str, *, lacks_columns: bool) -> None:
        """Notes a table whose columns are not all known.

        `lacks_columns` says that a column of the base is not among those known at the head.
        """
        job = self._head.catalog.writer[table]
        is_mended = job.path in self._changed and job.path in self._base.catalog.faults
        if self._has_own_finding(job) or is_mended:
            return
        is_edited = table.at.path in self._changed or job not in self._comparison.before
        if is_edited or not self._is_explained_elsewhere():
            may_break_readers = lacks_columns and is_edited and bool(self._head.may_read(table))
            is_routine = not may_break_readers and (table.internal or not lacks_columns)
            self._note(table, reason, Severity.NOTE if is_routine else None)

    def _note(self, table: Table, reason: str, severity: Severity | None = None) -> None:
        if isinstance(table, DatabaseTable) and not self._head.is_database_read(table.database):
            return
        message = f"{table.label} was not compared in full: {reason}"
        at, is_hidden = table.columns_at or table.at, isinstance(table, PrintedTable)
        self._problems.append(Problem(at, message, severity=severity, hide_source=is_hidden))

    def _users(self, old: Table, new: Table) -> set[str]:
        """The jobs of other files that are proven to use a column which the table declared."""
        declared = {column.name.lower() for column in old.columns or ()}
        return {
            reader.job.name
            for reader in Readers(self._head).of(new)
            for use in self._head.compiled(reader.job).uses
            if use.origin.source == reader.source and declared.intersection(use.origin.path[:1])
            if not use.origin.doubt and reader.job.path != new.at.path
        }

    def _has_own_finding(self, job: Job) -> bool:
        """Whether another finding already says that the job's code could not be followed."""
        codes = {each.code for each in self._head.compiled(job).diagnostics}
        return job.path in self._head.catalog.faults or bool(
            codes & {Code.NOT_ANALYSED, Code.SYNTAX}
        )

    def _is_explained_elsewhere(self) -> bool:
        """Whether a changed file is reported already, and so is the likely reason."""
        return (
            bool(self.damaged)
            or not self._changed.isdisjoint(self._head.catalog.faults)
            or any(each.at.path in self._changed for each in self._problems)
        )

    def _find_damaged(self) -> dict[str, Fault]:
        """Files that held a job, and are now too broken for any reader to know them as its own."""
        paths = {job.path for job in self._comparison.before} & self._changed
        return {
            path: fault
            for path in sorted(paths)
            if path.lower().endswith(DOCUMENT_SUFFIXES)
            and self._documents.tree.kind(path) is not None
            and not self._head.catalog.in_file(path)  # A template need not be YAML.
            and (fault := self._documents[path].fault)
        }

    def _unreadable_at_base(self) -> Iterator[Problem]:
        mended = self._base.catalog.faults.keys() - self._head.catalog.faults.keys()
        for path in self._context.in_scope(self._changed & mended):
            if self._documents.tree.kind(path):
                message = "the base's version of this file cannot be read, so nothing was compared"
                help = (
                    "if this change only mends the file, there is nothing to do; otherwise pass "
                    "`--base` a commit in which the file can be read"
                )
                yield Problem(Place(path), message, help)

    def _deleted_projects(self) -> Iterator[Problem]:
        """Reports each deleted project file, on the first model that it leaves behind."""
        head, tree = self._head.catalog, self._documents.tree
        orphans = {
            job.project.file: job.path
            for job in reversed(self._comparison.before)
            if job.project and not tree.kind(job.project.file)
            if not job.only_observes and tree.kind(job.path) and job.path not in head.units_by_path
        }
        for project, path in orphans.items():
            if reached(self._context, [path]):
                message = (
                    f"{project} is deleted, so this model and those beside it are no longer built"
                )
                help = "restore the file, or delete the models with it"
                yield Problem(Place(path), message, help, Severity.ERROR)

    def _unsupported_files(self) -> Iterator[Problem]:
        for path in self._context.in_scope(self._changed):
            if path.lower().endswith(DOCUMENT_SUFFIXES):
                old = self._base.revision.documents[path]
                if (reason := unsupported_format(old)) and old.data != self._documents[path].data:
                    message = f"this file changed, and was not compared: {reason}"
                    help = "convert it to ODCS 3, or review this change by hand"
                    yield Problem(Place(path), message, help)
