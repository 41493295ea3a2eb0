"""One comparison of the head with the base."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from lakelint.checks.breaking import promises
from lakelint.checks.breaking.columns import columns_of
from lakelint.checks.breaking.differences import Difference, compare, reordered, uncompared
from lakelint.checks.breaking.not_compared import NotCompared
from lakelint.checks.breaking.pairing import Pair, pair_tables
from lakelint.checks.breaking.repeats import revalidated_once
from lakelint.checks.breaking.stopped import newly_stopped
from lakelint.checks.breaking.verdicts import Judge
from lakelint.checks.compile.findings import brought_by, reached, unreadable
from lakelint.checks.context import Context, Outcome
from lakelint.checks.logic.changes import logic_changes
from lakelint.documents import Place
from lakelint.documents.schema import closest
from lakelint.findings.change import Change
from lakelint.graph.compiled import Output
from lakelint.model.change_kinds import REMOVALS, ChangeKind
from lakelint.model.diagnostics import Code
from lakelint.model.jobs import Job
from lakelint.model.names import TableName
from lakelint.model.tables import (
    DatabaseTable,
    IntermediateTable,
    MigratedTable,
    ModelTable,
    Table,
    database_of,
    is_case_sensitive,
)


def review(context: Context) -> Outcome:
    return _Review(context).outcome()


class _Review:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._changed = set(context.changed)
        self._base, self._head = context.base_graph, context.graph
        self._comparison = context.comparison
        self._not_compared = NotCompared(context, self._comparison)
        self._removed: dict[Table, Job] = {}
        self._lost_aliases: set[Table] = set()
        self._column_aliases: dict[tuple[Table, tuple[str, ...]], list[tuple[str, ...]]] = {}

    def outcome(self) -> Outcome:
        context, comparison = self._context, self._comparison
        before, after = (
            [t for job in jobs for t in job.tables if not isinstance(t, IntermediateTable)]
            for jobs in (comparison.before, comparison.after)
        )
        wanted = set(reached(context, {table.at.path for table in before}))
        pairs = pair_tables(before, after, self._head.catalog, context.options.excludes)
        differences = [
            difference
            for pair in pairs
            if pair.before.at.path in wanted
            if self._is_wanted(pair.before) or self._head.may_read(pair.before)
            for difference in (
                *self._removal(pair),
                *newly_stopped(pair.before, pair.after, comparison),
                *self._differences(pair),
            )
        ]
        judge = Judge(context, comparison, self._removed)
        changes = self._judge(differences, judge)
        findings = self._not_compared.findings()

        outcome = brought_by(comparison, judge.failures.unexplained, context)
        faults = [*self._not_compared.damaged.values()]
        faults += [fault for path in judge.unread for fault in self._head.catalog.faults[path]]
        findings += [*outcome.findings, *unreadable(faults, context)]
        logic = logic_changes(comparison, context)
        return outcome._replace(
            findings=list(dict.fromkeys(findings)), changes=changes, logic=logic
        )

    def _is_wanted(self, table: Table) -> bool:
        """Whether a table's changes matter. A database's do only if a job reads from it."""
        database = database_of(table)
        return not database or self._head.is_database_read(database) or database in self._once_read

    @cached_property
    def _once_read(self) -> set[str]:
        tables = (table for job in self._comparison.before for table in job.tables)
        return {
            t.database for t in tables if isinstance(t, DatabaseTable) and self._head.is_read(t)
        }

    @cached_property
    def _drops(self) -> dict[TableName, Place]:
        return dict(
            drop for job in self._comparison.after if job.database for drop in job.database.drops
        )

    def _removal(self, pair: Pair) -> Iterator[Difference]:
        old, new, lost_names = pair
        path = old.at.path
        # A table that is missing because its file cannot be read is not called removed.
        if (
            not lost_names
            or path in self._not_compared.damaged
            or path in self._head.catalog.faults
        ):
            return
        removed = replace(old, names=lost_names, relation=None)
        self._removed[removed] = self._base.catalog.writer[old]
        loses_only_aliases = lost_names[0] != old.names[0] or (new and old.outlives_job)
        if loses_only_aliases:
            if not _loses_published_name(pair):
                self._lost_aliases.add(removed)
            is_readable = lost_names[0].space in ("table", "path")
            removed.label = str(lost_names[0]) if is_readable else old.label
        successor = new or next(
            (t for j in self._head.catalog.in_file(path) for t in j.tables), None
        )
        at = successor.at if successor else Place(path)
        at = next((self._drops[name] for name in lost_names if name in self._drops), at)
        yield Difference(removed, ChangeKind.ASSET_REMOVED, None, (), str(lost_names[0]), "", at)

    def _differences(self, pair: Pair) -> Iterator[Difference]:
        old, new = pair.before, pair.after
        if new is None or (old.columns is None and old.relation is None):
            return
        if self._is_of_another_project(old, new):
            return
        if is_case_sensitive(old) and old.label != new.label and self._head.is_read(new):
            self._not_compared.note_recased(old, new)
        before, after = columns_of(self._base, old), columns_of(self._head, new)
        loses_schema = new.columns is None and (
            new.relation is None or (old.policy.keeps_undeclared and old.columns)
        )
        if loses_schema:
            is_inferred = new.relation is not None and not after.gaps
            self._not_compared.note_lost_schema(old, new, is_inferred=is_inferred)
            if not is_inferred:
                return
        for path, alias in old.column_aliases:
            self._column_aliases.setdefault((new, path), []).append(alias)
        found = list(compare(old, new, before, after))
        if before.dialect != after.dialect and self._is_only_guessed_anew(old, new):
            found = [each for each in found if not each.is_inferred]
        found = self._without_mended_typos(old, found)
        removed = [each.path for each in found if each.kind is ChangeKind.COLUMN_REMOVED]
        yield from (*found, *promises.weakened(old, new, removed, after.dialect))
        yield from filter(None, [reordered(new, before, after)])
        if isinstance(old, MigratedTable) and isinstance(new, MigratedTable) and new.dumped:
            from lakelint.checks.breaking.dumps import only_in_dump

            yield from only_in_dump(old, new)
        missing = before.by_key.keys() - after.by_key.keys()
        if (reason := uncompared(before, after)) and (missing or new.at.path in self._changed):
            self._not_compared.note_unknown_columns(new, reason, lacks_columns=bool(missing))

    def _without_mended_typos(self, old: Table, found: list[Difference]) -> list[Difference]:
        """Where `select amout` becomes `select amount`, no table ever had the first column."""
        added = [each.path[0] for each in found if each.kind is ChangeKind.COLUMN_ADDED]
        typos = [
            (ChangeKind.COLUMN_REMOVED, (each.subject,))
            for each in self._base.compiled(self._base.catalog.writer[old]).diagnostics
            if each.code is Code.UNKNOWN_COLUMN and each.proven and closest(each.subject, added)
        ]
        return [each for each in found if (each.kind, each.path) not in typos]

    def _is_only_guessed_anew(self, old: Table, new: Table) -> bool:
        """Whether a table's file is as it was, and its dialect is a guess on both sides.

        An edit elsewhere can change the guess, and with it what `cast(a as numeric)` seems to give.
        """
        jobs = (self._base.catalog.writer[old], self._head.catalog.writer[new])
        return not any(job.dialect.known_name or job.path in self._changed for job in jobs)

    def _is_of_another_project(self, old: Table, new: Table) -> bool:
        """Whether `new` is only another project's build of the same file, and so no successor."""
        return (
            old.outlives_job
            and old.at == new.at
            and set(old.names[1:]).isdisjoint(new.names)
            and old.names[0] == new.names[0]
            and new.at.path not in self._changed
        )

    def _judge(self, differences: list[Difference], judge: Judge) -> list[Change]:
        known = {(each.table, each.kind, each.path) for each in differences}
        edits: dict[tuple[str, Place], list[Difference]] = {}
        inherited = []
        for each in differences:
            if self._is_inherited(each, known):
                inherited.append(each)
            elif each.kind is not ChangeKind.COLUMNS_REORDERED or judge.walker.by_position(
                each.table
            ):
                # A promise may be written once for several tables.
                edits.setdefault((each.wording or each.hash, each.at), []).append(each)
        changes = []
        for done, alike in enumerate(edits.values()):
            self._context.progress(done, len(edits))
            found = alike[0]
            change = judge.judge(alike, self._column_aliases.get((found.table, found.path), ()))
            # A table's other names, such as its storage path, matter only to those who use them.
            # The same goes for what a print has newly measured.
            needs_a_user = found.table in self._lost_aliases or found.table.authority.may_be_stale
            if not self._is_wanted(found.table):  # Only its own views read the database.
                changes += [change] if change.broken and found.kind in REMOVALS else []
            elif not needs_a_user or (change.finding and change.finding.related):
                changes.append(change)
        changes += filter(None, map(judge.judge_inherited, inherited))
        changes = sorted(judge.stored_rows.warned_once(sorted(changes, key=_order)), key=_order)
        return sorted(revalidated_once(changes), key=_order)

    def _is_inherited(
        self, found: Difference, known: set[tuple[Table, ChangeKind, tuple[str, ...]]]
    ) -> bool:
        """Whether a star only passes on a change of its source, where it is reported instead."""
        table, kind, path = found.table, found.kind, found.path
        if (
            kind
            not in (
                ChangeKind.COLUMN_REMOVED,
                ChangeKind.COLUMN_ADDED,
                ChangeKind.COLUMNS_REORDERED,
            )
            or len(path) > 1
        ):
            return False
        head = self._head
        job, sources = head.catalog.writer[table], _starred_sources(found, head.output(table))
        reads = (head.compiled(job).sources[source] for source in sources)
        upstream = (t for read in reads for t in head.find(read, job).tables if t is not table)
        return any((each, kind, path) in known for each in upstream)


def _order(change: Change) -> tuple[object, ...]:
    return change.span, change.column or "", change.kind


def _starred_sources(found: Difference, output: Output) -> list[int]:
    """The sources whose star may bring the column or, with no column, the order of all."""
    if not found.path:
        return [star.source for star in output.stars]
    key = found.path[0]
    if field := output.fields.get(key):
        return [origin.source for origin in field.origins] if field.starred else []
    has_declared_type = found.before or found.after
    return [] if has_declared_type else [s.source for s in output.stars if key not in s.hidden]


def _loses_published_name(pair: Pair) -> bool:
    """Whether the table stays, but not under the warehouse name that others are meant to use."""
    old, new, lost_names = pair
    return (
        new is not None
        and isinstance(old, ModelTable)
        and any(name.space == "table" for name in lost_names)
        and old.published_as not in ("", new.published_as if isinstance(new, ModelTable) else "")
    )
