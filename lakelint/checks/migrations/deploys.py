"""Judges the deploy that a change asks for: its new files, on the database that the base built."""

from collections import defaultdict
from collections.abc import Iterator
from posixpath import basename, dirname

from lakelint.blame import contained
from lakelint.checks.breaking.catalogue import NOT_COMPARED
from lakelint.checks.context import Context
from lakelint.checks.migrations.catalogue import EDITED, REFUSED
from lakelint.checks.migrations.edits import first_edit
from lakelint.checks.rules import Problem, Rule
from lakelint.documents import Place
from lakelint.findings import Finding, Severity
from lakelint.formats.migrations import tools
from lakelint.formats.migrations.database import Database, RefusedStatement
from lakelint.formats.migrations.jobs import dialect_of
from lakelint.formats.migrations.layouts import histories, options_of
from lakelint.formats.migrations.replay import replay_files
from lakelint.formats.migrations.tools import MigrationHistory, version_of
from lakelint.model.names import TableName
from lakelint.registry import is_code_migration
from lakelint.tree import PathKind

_CALLBACKS = ("beforeMigrate", "beforeEachMigrate")  # They often drop the views.


def review_deploys(context: Context) -> list[Finding]:
    revision, changed = context.graph.revision, set(context.in_scope(context.changed))
    problems = [
        found
        for root, history in histories(revision).items()
        if history.tool != tools.DUMP and options_of(revision, root).get("loaded") is not False
        if (own := changed & {*history.paths, *(p for pair in history.missing for p in pair)})
        for found in _problems(context, root, min(own))
    ]
    return [rule.finding(problem, context.documents) for rule, problem in dict.fromkeys(problems)]


def _problems(context: Context, root: str, path: str) -> list[tuple[Rule, Problem]]:
    def unchecked(reason: str) -> list[tuple[Rule, Problem]]:
        message = f"the migrations of {root or '.'} were not checked: {reason}"
        return [(NOT_COMPARED, Problem(Place(path), message, hide_source=True))]

    return contained(path, lambda: _Deploy(context, root).problems(), unchecked)


class _Deploy:
    def __init__(self, context: Context, root: str) -> None:
        self._context, self._root = context, root
        self._changed = set(context.changed)
        self._base, self._head = context.base_graph.revision, context.graph.revision
        self._history = histories(self._head)[root]
        self._earlier = self._same_history_at_base()
        self._dialect = dialect_of(self._head, root)
        self._is_read = context.graph.is_database_read(root or ".")

    def problems(self) -> list[tuple[Rule, Problem]]:
        refused = [*self._missing_scripts(), *self._repeated_versions()]
        edits = list(self._edits())
        database, refusals = self._deployed(is_rewritten=bool(edits))
        return [
            *((REFUSED, each) for each in (*refused, *self._refused(database, refusals))),
            *((EDITED, each) for each in (*edits, *self._renumbered()) if self._is_read),
            *((NOT_COMPARED, each) for each in self._unknown_tables(database)),
        ]

    def _same_history_at_base(self) -> MigrationHistory:
        """The base's history with most of the same files, or of the same names if it was moved."""
        paths, gone = set(self._history.paths), self._changed - set(self._history.paths)
        names = set(map(_own_name, paths))

        def shared(history: MigrationHistory) -> int:
            return sum(p in paths or (p in gone and _own_name(p) in names) for p in history.paths)

        candidates = [each for each in histories(self._base).values() if shared(each)]
        return max(candidates, key=shared, default=MigrationHistory(self._history.tool, []))

    def _missing_scripts(self) -> Iterator[Problem]:
        for manifest, script in self._history.missing:
            if (manifest, script) not in self._earlier.missing:
                message = f"{self._history.tool.name} cannot run {script}, which does not exist"
                at = Place(manifest, word=basename(script).removesuffix(".sql"))
                yield Problem(at, message, "add the script, or take it off the list")

    def _repeated_versions(self) -> Iterator[Problem]:
        """A base that repeats a version is deployed by some tool that allows it."""
        tool = self._history.tool
        if not tool.has_unique_versions or _sharing_a_version(self._earlier):
            return
        if tool == tools.GOLANG_MIGRATE and self._has_unread_steps():
            return  # It runs no code, so another tool has only borrowed its names.
        for paths in _sharing_a_version(self._history):
            first, *others = sorted(paths, key=lambda path: path in self._changed)
            message = f"{first} has the same version, and {tool.name} cannot run both"
            yield from (Problem(Place(p), message, "give it the next free version") for p in others)

    def _edits(self) -> Iterator[Problem]:
        history = self._history
        kept = (self._changed & {*self._earlier.paths} & {*history.paths}) - {*history.repeatable}
        added = (self._changed & {*history.paths}) - {*self._earlier.paths}
        # Sqitch reworks a change by moving its text to another file.
        copies = {self._head.document(p).text for p in added if history.tool == tools.SQITCH}
        for path in sorted(kept - self._context.graph.catalog.faults.keys()):
            old, new = self._base.document(path), self._head.document(path)
            if (
                old.text in copies
                or (offset := first_edit(old, new, history.tool, self._dialect)) is None
            ):
                continue
            message = "the base already has this migration, and a database that has run it "
            if history.tool.has_checksums or history.tool == tools.LIQUIBASE:
                message += f"no longer matches {history.tool.name}'s checksum"
            else:
                message += "never gets this edit"
            yield Problem(Place(path, offset=offset), message)

    def _renumbered(self) -> Iterator[Problem]:
        """Files that only get another version. One that the base uses twice has to."""
        before, after = {*self._earlier.paths}, {*self._history.paths}
        repeated = {path for paths in _sharing_a_version(self._earlier) for path in paths}
        gone = {self._base.document(p).text: p for p in sorted(before - after - repeated)}
        for path in sorted(after - before):
            old = gone.get(self._head.document(path).text)
            if old and version_of(old) != version_of(path):
                message = f"the base has this migration as {old}, so a database may run it twice"
                yield Problem(Place(path), message, "restore the file's name")

    def _deployed(self, *, is_rewritten: bool) -> tuple[Database, list[RefusedStatement]]:
        """The database after the deploy, and the refusals that the base does not have.

        If the change does more than add files, as a squash does, the head is run from its start.
        """
        history, earlier = self._history, self._earlier
        database = replay_files(map(self._base.document, earlier.paths), Database(self._dialect))
        known = {(_own_name(each.at.path), each.reason) for each in database.refusals}
        database.refusals.clear()
        pending = [path for path in history.paths if path in self._changed]
        run_before = {*earlier.paths} - {*history.repeatable}
        if is_rewritten or not run_before <= {*history.paths} - {*pending}:
            database, pending = Database(self._dialect), history.paths
        replay_files(map(self._head.document, pending), database)
        new = [r for r in database.refusals if (_own_name(r.at.path), r.reason) not in known]
        return database, [each for each in new if each.at.path in self._changed]

    def _refused(self, database: Database, refusals: list[RefusedStatement]) -> Iterator[Problem]:
        remaining = {table.view for table in database.tables.values() if table.view}
        # A view that stays without what it reads is listed as broken, under the removal.
        refusals = [each for each in refusals if each.view not in remaining]
        is_whole = bool(refusals) and not self._has_unread_steps()
        for each in refusals:
            if each.is_proven and is_whole:
                yield Problem(each.at, each.reason)
            elif self._is_read:
                message = f"{each.reason} (unless something that was not replayed clears the way)"
                yield Problem(each.at, message, severity=Severity.WARNING)

    def _has_unread_steps(self) -> bool:
        """Whether a deploy also runs code, changes that are not SQL, or a Flyway callback."""
        folders = {self._root, *map(dirname, self._history.paths)}
        tree = self._context.documents.tree
        present = (each for each in folders if tree.kind(each) is PathKind.FOLDER)
        names = [name for folder in present for name in tree.entries(folder)]
        return bool(self._history.unread) or any(
            is_code_migration(name) or name.startswith(_CALLBACKS) for name in names
        )

    def _unknown_tables(self, database: Database) -> Iterator[Problem]:
        """Edits of tables that something reads, but that this history never makes.

        In a history that is read, each is `compile.not-analysed` already.
        """
        catalog = self._context.graph.catalog
        known = {name.lower() for _, name in (*database.tables, *database.dropped)}
        for doubt in () if self._is_read else database.doubts:
            for name in sorted(doubt.tables - known) if doubt.at.path in self._changed else ():
                if any(unit[0] != "migrations" for unit in catalog.may_read([TableName((name,))])):
                    help = "commit a dump beside the migrations, or review this change by hand"
                    yield Problem(doubt.at, f"{name} was not compared: {doubt.reason}", help)


def _sharing_a_version(history: MigrationHistory) -> list[list[str]]:
    by_version = defaultdict(list)
    for path in history.paths:
        # dbmate and Supabase compare versions as text.
        is_text = history.tool in (tools.DBMATE, tools.SUPABASE)
        width = len(basename(path)) - len(basename(path).lstrip("0")) if is_text else 0
        by_version[version_of(path), width].append(path)
    return [paths for (version, _), paths in by_version.items() if version and len(paths) > 1]


def _own_name(path: str) -> str:
    """The part of a migration's path that stays when its folder is moved."""
    has_own_folder = basename(path) in ("migration.sql", "up.sql")
    return basename(dirname(path) if has_own_folder else path)
