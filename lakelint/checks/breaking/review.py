"""One comparison of the head with the base."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from lakelint.checks.breaking import promises
from lakelint.checks.breaking.catalogue import NOT_COMPARED
from lakelint.checks.breaking.columns import columns_of
from lakelint.checks.breaking.differences import Difference, compare, reordered, uncompared
from lakelint.checks.breaking.pairing import Pair, pair_tables
from lakelint.checks.breaking.verdicts import Judge
from lakelint.checks.compile.findings import brought_by, reached, unreadable
from lakelint.checks.context import Context, Outcome
from lakelint.checks.logic.changes import logic_changes
from lakelint.checks.rules import Problem
from lakelint.documents import YAML_SUFFIXES, Fault, Place
from lakelint.findings import Severity
from lakelint.findings.change import Change
from lakelint.formats.unsupported import unsupported_format
from lakelint.graph.comparison import Comparison
from lakelint.graph.walk import Walker
from lakelint.model.diagnostics import NOT_ANALYSED, SYNTAX
from lakelint.model.jobs import Job, Table
from lakelint.model.names import TableName


def review(context: Context) -> Outcome:
    return _Review(context).outcome()


class _Review:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._documents = context.documents
        self._changed = set(context.changed)
        self._base, self._head = context.base_graph, context.graph
        self._comparison = Comparison(self._base, self._head)
        self._not_compared: list[Problem] = []
        self._removed: dict[Table, Job] = {}
        self._lost_aliases: set[Table] = set()
        self._column_aliases: dict[tuple[Table, tuple[str, ...]], list[tuple[str, ...]]] = {}
        self._damaged = self._find_damaged()

    def outcome(self) -> Outcome:
        context, comparison = self._context, self._comparison
        before, after = (
            [t for job in jobs for t in job.tables if not t.is_intermediate]
            for jobs in (comparison.before, comparison.after)
        )
        wanted = set(reached(context, {table.at.path for table in before}))
        pairs = pair_tables(before, after, self._head.catalog, context.options.excludes)
        differences = [
            difference
            for pair in pairs
            if pair.before.at.path in wanted and self._is_wanted(pair.before.database)
            for difference in (*self._removal(pair), *self._differences(pair))
        ]
        judge = Judge(context, comparison, self._removed)
        changes = self._judge(differences, judge)
        self._note_unread_files()
        self._note_unsupported_files()

        outcome = brought_by(comparison, judge.failures.unexplained, context)
        faults = [*self._damaged.values()]
        faults += [fault for path in judge.unread for fault in self._head.catalog.faults[path]]
        findings = [NOT_COMPARED.finding(each, self._documents) for each in self._not_compared]
        findings += [*outcome.findings, *unreadable(faults, context)]
        logic = logic_changes(comparison, context)
        return outcome._replace(
            findings=list(dict.fromkeys(findings)), changes=changes, logic=logic
        )

    def _is_wanted(self, database: str) -> bool:
        """An application's own tables are no concern until something here reads one of them."""
        return not database or self._head.is_database_read(database) or database in self._once_read

    @cached_property
    def _once_read(self) -> set[str]:
        tables = (table for job in self._comparison.before for table in job.tables)
        return {t.database for t in tables if t.database and self._head.is_read(t)}

    @cached_property
    def _drops(self) -> dict[TableName, Place]:
        return dict(drop for job in self._comparison.after for drop in job.drops)

    def _find_damaged(self) -> dict[str, Fault]:
        """Files that held a job, and are now too broken for any reader to know them as its own."""
        paths = {job.path for job in self._comparison.before} & self._changed
        return {
            path: fault
            for path in sorted(paths)
            if path.lower().endswith((*YAML_SUFFIXES, ".json"))
            and self._documents.tree.kind(path) is not None
            and not self._head.catalog.in_file(path)  # A template need not be YAML.
            and (fault := self._documents[path].fault)
        }

    def _removal(self, pair: Pair) -> Iterator[Difference]:
        old, new, lost_names = pair
        path = old.at.path
        # A table that is missing because its file cannot be read is not called removed.
        if not lost_names or path in self._damaged or path in self._head.catalog.faults:
            return
        removed = replace(old, names=lost_names, relation=None)
        self._removed[removed] = self._base.catalog.writer[old]
        if lost_names[0] != old.names[0] or (new and old.outlives_job):
            in_warehouse = [name for name in lost_names if name.space == "table"]
            if not (new and in_warehouse and old.published_as not in ("", new.published_as)):
                self._lost_aliases.add(removed)
            is_readable = lost_names[0].space in ("table", "path")
            removed.label = str(lost_names[0]) if is_readable else old.label
        successor = new or next(
            (t for j in self._head.catalog.in_file(path) for t in j.tables), None
        )
        at = successor.at if successor else Place(path)
        at = next((self._drops[name] for name in lost_names if name in self._drops), at)
        yield Difference(removed, "asset_removed", None, (), str(lost_names[0]), "", at)

    def _differences(self, pair: Pair) -> Iterator[Difference]:
        old, new, _ = pair
        if new is None or (old.columns is None and old.relation is None):
            return
        # A model that another project builds from the same file is not this one's successor.
        if (
            old.outlives_job
            and old.at == new.at
            and set(old.names[1:]).isdisjoint(new.names)
            and old.names[0] == new.names[0]
            and new.at.path not in self._changed
        ):
            return
        before, after = columns_of(self._base, old), columns_of(self._head, new)
        if new.columns is None and (new.relation is None or (old.keeps_undeclared and old.columns)):
            self._lost_schema(old, new, is_inferred=new.relation is not None and not after.gaps)
            if new.relation is None or after.gaps:
                return
        for path, alias in old.column_aliases:
            self._column_aliases.setdefault((new, path), []).append(alias)
        found = list(compare(old, new, before, after))
        removed = [each.path for each in found if each.kind == "column_removed"]
        yield from (*found, *promises.weakened(old, new, removed, after.dialect))
        yield from filter(None, [reordered(new, before, after)])
        missing = before.by_key.keys() - after.by_key.keys()
        if (reason := uncompared(before, after)) and (missing or new.at.path in self._changed):
            self._report_uncompared(new, reason, bool(missing))

    def _lost_schema(self, old: Table, new: Table, *, is_inferred: bool) -> None:
        """Unless its steps still say what it has, nothing shows that its consumers are served."""
        declared = {column.name.lower() for column in old.columns or ()}
        head = self._head
        users = {
            reader.job.name
            for reader in ([] if is_inferred or new.relation is None else Walker(head).readers(new))
            for use in head.compiled(reader.job).uses
            if use.origin.source == reader.source and declared.intersection(use.origin.path[:1])
            if not use.origin.doubt and reader.job.path != new.at.path
        }
        reason = "it no longer declares its columns"
        if users:
            self._cannot_compare(new, f"{reason}, which {min(users)} uses", Severity.ERROR)
        else:
            self._cannot_compare(new, reason)

    def _report_uncompared(self, table: Table, reason: str, lacks_columns: bool) -> None:
        head = self._head
        job = head.catalog.writer[table]
        found = (each.code for each in head.compiled(job).diagnostics)
        # Another finding already says why, where the table's own code is the reason.
        if job.path in head.catalog.faults or not {NOT_ANALYSED, SYNTAX}.isdisjoint(found):
            return
        is_own = table.at.path in self._changed or job not in self._comparison.before
        is_explained = self._damaged or not self._changed.isdisjoint(head.catalog.faults)
        is_explained = is_explained or any(e.at.path in self._changed for e in self._not_compared)
        if is_own or not is_explained:
            is_at_stake = lacks_columns and is_own and bool(head.may_read(table))
            is_routine = not is_at_stake and (table.internal or not lacks_columns)
            self._cannot_compare(table, reason, Severity.NOTE if is_routine else None)

    def _cannot_compare(self, table: Table, reason: str, severity: Severity | None = None) -> None:
        message = f"{table.label} was not compared in full: {reason}"
        at, is_hidden = table.columns_at or table.at, table.is_measured
        self._not_compared.append(Problem(at, message, severity=severity, hide_source=is_hidden))

    def _note_unread_files(self) -> None:
        base, head, tree = self._base.catalog, self._head.catalog, self._documents.tree
        for path in self._context.in_scope(self._changed & base.faults.keys() - head.faults.keys()):
            if tree.kind(path):
                message = "the base's version of this file cannot be read, so nothing was compared"
                self._not_compared.append(Problem(Place(path), message))
        orphans = {
            job.project_file: job.path
            for job in reversed(self._comparison.before)
            if job.project_file and not tree.kind(job.project_file)
            if not job.observer and tree.kind(job.path) and job.path not in head.units_by_path
        }
        for project, path in orphans.items():
            if reached(self._context, [path]):
                message = (
                    f"{project} is deleted, so this model and those beside it are no longer built"
                )
                help = "restore the file, or delete the models with it"
                self._not_compared.append(Problem(Place(path), message, help, Severity.ERROR))

    def _note_unsupported_files(self) -> None:
        for path in self._context.in_scope(self._changed):
            if path.lower().endswith((*YAML_SUFFIXES, ".json")):
                old = self._base.revision.documents[path]
                if (reason := unsupported_format(old)) and old.data != self._documents[path].data:
                    message = f"this file changed, and was not compared: {reason}"
                    help = "convert it to ODCS 3, or review this change by hand"
                    self._not_compared.append(Problem(Place(path), message, help))

    def _judge(self, differences: list[Difference], judge: Judge) -> list[Change]:
        known = {(each.table, each.kind, each.path) for each in differences}
        edits: dict[tuple[str, Place], list[Difference]] = {}
        inherited = []
        for each in differences:
            if self._is_inherited(each, known):
                inherited.append(each)
            elif each.kind != "columns_reordered" or judge.takes_by_position([each.table]):
                # A promise may be written once for several tables.
                edits.setdefault((each.wording or each.hash, each.at), []).append(each)
        changes = []
        for done, alike in enumerate(edits.values()):
            self._context.progress(done, len(edits))
            found = alike[0]
            change = judge.judge(alike, self._column_aliases.get((found.table, found.path), ()))
            # A table's other names, such as its storage path, matter only to those who use them.
            # So does what a print has newly measured.
            is_aside = found.table in self._lost_aliases or found.table.is_measured
            if not is_aside or (change.finding and change.finding.related):
                changes.append(change)
        changes += filter(None, map(judge.judge_inherited, inherited))
        return sorted(changes, key=lambda change: (change.span, change.column or "", change.kind))

    def _is_inherited(
        self, found: Difference, known: set[tuple[Table, str, tuple[str, ...]]]
    ) -> bool:
        """A star gains and loses what its table does, and that change is reported there."""
        table, kind, path = found.table, found.kind, found.path
        if kind not in ("column_removed", "column_added", "columns_reordered") or len(path) > 1:
            return False
        head = self._head
        job, output = head.catalog.writer[table], head.output(table)
        field = output.fields.get(path[0]) if path else None
        if field is None and not (path and (found.before or found.after)):
            sources = [s.source for s in output.stars if not (path and path[0] in s.hidden)]
        else:
            sources = [origin.source for origin in field.origins] if field and field.starred else []
        reads = (head.compiled(job).sources[source] for source in sources)
        upstream = (t for read in reads for t in head.find(read, job).tables if t is not table)
        return any((each, kind, path) in known for each in upstream)
