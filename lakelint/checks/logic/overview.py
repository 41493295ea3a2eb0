"""What a change does besides its schema and logic changes: additions, settings, macros, tests."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from copy import copy

from lakelint.checks.compile.findings import reached
from lakelint.checks.context import Context
from lakelint.checks.logic.account import Account
from lakelint.checks.logic.affected import with_edited_files
from lakelint.checks.logic.changes import is_listed
from lakelint.checks.logic.differences import LogicDifference
from lakelint.checks.logic.edited_keys import as_rewrites, is_of_test
from lakelint.checks.logic.edited_macros import macro_edits, remark_on
from lakelint.checks.logic.edited_tests import tests_by_fate
from lakelint.checks.logic.mended import tell_mended
from lakelint.checks.logic.reach import Aspect, Part
from lakelint.checks.logic.reached import described, reached_by
from lakelint.checks.logic.table_edits import TableEdits
from lakelint.checks.logic.table_fates import TableFates
from lakelint.findings import Severity
from lakelint.findings.change import some_names
from lakelint.findings.logic import (
    EditKind,
    Effect,
    LogicChange,
    LogicKind,
    Overview,
    Remark,
    Rewrite,
)
from lakelint.findings.result import Result
from lakelint.masking import is_secret_name
from lakelint.model.tables import Table

_MOST_TESTS = 8
_CAUSE = re.compile(r"\b(macro|set) (?:\w+\.)?(\w+)")


def with_overview(result: Result, context: Context, scope: tuple[str, ...] = ("",)) -> Result:
    """Adds the overview of the files in `scope`, if `breaking` gave the result."""
    if result.logic is None or not context.changed:
        return result
    context = copy(context)
    context.scope = scope
    return result._replace(overview=_Survey(context, result).overview())


class _Survey:
    def __init__(self, context: Context, result: Result) -> None:
        self._context, self._comparison, self._head = context, context.comparison, context.graph
        self._logic = result.logic or ()
        self._account = account = Account(context, result)
        self._text, self._files = account.text, account.files
        self._macros = list(macro_edits(self._comparison, account.files.every))
        self._edits = TableEdits(account, self._macros)
        self._fates = TableFates(account, result.changes)
        self._with_errors = {f.span.path for f in result.findings if f.severity is Severity.ERROR}

    def overview(self) -> Overview:
        context, account = self._context, self._account
        found = list(with_edited_files(self._comparison, set(context.changed)))
        wanted = set(reached(context, {each.after.at.path for each in found}))
        mended, unmended = tell_mended(account)
        for each in found:
            if each.after.at.path in wanted and is_listed(each.after, context):
                if each.before:
                    self._edits.tell(each)
                else:
                    self._fates.tell_new(each.after)
        self._fates.tell_gone()
        changes, causes = tuple(self._changes(found)), self._causes()
        tags = dict(self._files.tags())
        switches = dict(self._files.switches(account.named))
        account.told.update(tags, switches)
        remarks = [*self._macro_remarks(causes), *account.remarks, *self._tests(), *tags.values()]
        remarks += switches.values()
        remarks += self._files.remarks(account.told, account.named, self._with_errors)
        unread = self._files.unread()
        deleted = {path for path in unread if not context.documents.tree.kind(path)}
        return Overview(
            changes,
            tuple(dict.fromkeys(remarks)),
            self._other_files(),
            causes,
            frozenset(account.not_removed),
            mended,
            tuple(dict.fromkeys(self._fates.withdrawn)),
            tuple(sorted(unread, key=deleted.__contains__)),
            frozenset(account.always_null),
            len(self._files.every),
            len(deleted),
            unmended,
        )

    def _causes(self) -> dict[str, tuple[Rewrite, ...]]:
        """The edits behind each cause, since the line that uses a macro or a `set` is unchanged."""
        found: dict[str, dict[Rewrite, None]] = defaultdict(dict)
        for cause, path in dict.fromkeys((each.cause, each.span.path) for each in self._logic):
            for kind, name in _CAUSE.findall(cause):
                of_macro = [e for macro in self._macros if macro.name == name for e in macro.edits]
                edits = of_macro if kind == "macro" else self._of_set(path, name)
                found[cause].update(dict.fromkeys(edits))
        return {cause: tuple(edits) for cause, edits in found.items()}

    def _of_set(self, path: str, name: str) -> list[Rewrite]:
        is_secret = is_secret_name(name) or self._files.has_secret(path)
        return [] if is_secret else self._text.of_variable(path, name)

    def _changes(self, compared: Sequence[LogicDifference]) -> Iterator[LogicChange]:
        """One change for all that one cause does to the same tables."""
        merged: dict[tuple[str, tuple[Table, ...]], list[Effect]] = defaultdict(list)
        for (cause, effect), own in self._account.groups.items():
            edits = dict.fromkeys(edit for each in own.values() for edit in each)
            merged[cause, tuple(own)].append(effect._replace(edits=tuple(edits)))
        starts = [[Part(table, Aspect.ROWS) for table in tables] for _, tables in merged]
        for (key, effects), reaches in zip(
            merged.items(), reached_by(self._head, starts, compared), strict=True
        ):
            cause, tables = key
            edited = tuple(dict.fromkeys(described(self._head, table) for table in tables))
            name, span = tables[0].label, self._context.documents.locate(tables[0].at)
            yield LogicChange(
                name, span, LogicKind.ROWS, None, tuple(effects), edited, cause, reaches
            )

    def _macro_remarks(self, causes: Mapping[str, Sequence[Rewrite]]) -> Iterator[Remark]:
        """Each macro by name, with its callers. A logic change may have shown its lines."""
        shown = {edit for edits in causes.values() for edit in edits}
        differing = {table.name for change in self._logic for table in change.tables}
        differing.update(table.label for own in self._account.groups.values() for table in own)
        for macro in sorted(self._macros, key=lambda macro: macro.fate != "edited"):
            if macro.fate == "moved" and self._account.moves.get(macro.paths[1]) == macro.paths[0]:
                continue  # Its whole file has moved.
            self._account.told.update(macro.paths)
            remark = remark_on(macro, differing)
            yield remark._replace(edits=()) if shown.issuperset(macro.edits) else remark

    def _tests(self) -> Iterator[Remark]:
        for fate, tests in tests_by_fate(self._comparison).items():
            wanted = set(reached(self._context, {job.path for job in tests}))
            if tests := [job for job in tests if job.path in wanted]:
                self._account.told.update(job.path for job in tests)
                names = some_names(
                    list(dict.fromkeys(f"`{job.name}`" for job in tests)), _MOST_TESTS
                )
                paths = dict.fromkeys(job.path for job in tests if not job.holds_secret)
                edits = [e for path in paths for e in self._test_edits(path, fate)]
                yield Remark("", f"Tests {fate}: {names}", tuple(edits), is_risky=fate == "removed")

    def _test_edits(self, path: str, fate: str) -> Sequence[Rewrite]:
        """The lines of a test's own file, or the arguments and settings in a properties file."""
        if path.endswith(".sql"):
            return [] if fate == "removed" else self._files.lines(path)
        edits = [edit for edit in self._files.keys(path) if is_of_test(edit)]
        return as_rewrites(edits) if fate == "changed" else []

    def _other_files(self) -> dict[str, set[EditKind]]:
        """Descriptions are left out where a table is said to have edited ones."""
        return {
            path: kinds
            for path, kinds in self._files.harmless(self._account.told).items()
            if kinds - {EditKind.OTHER} != {EditKind.DESCRIPTIONS}
            or self._edits.described.isdisjoint(
                re.findall(r"\w+", self._files.documents(path)[1].text)
            )
        }
