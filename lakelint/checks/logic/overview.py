"""What a change does besides its schema and logic changes: additions, settings, packages, tests."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy

from lakelint.checks.compile.findings import reached
from lakelint.checks.context import Context
from lakelint.checks.logic.affected import (
    edited_tests,
    has_edited_rows,
    has_unseen_edit,
    with_edited_files,
)
from lakelint.checks.logic.changes import cause_of, is_listed
from lakelint.checks.logic.clause_names import listed
from lakelint.checks.logic.code import JobCode
from lakelint.checks.logic.differences import LogicDifference, changed_keys
from lakelint.checks.logic.edit_kinds import kinds_of_edit
from lakelint.checks.logic.edited_text import MACRO, EditedText
from lakelint.checks.logic.edits import LogicEdits
from lakelint.checks.logic.effects import work_of
from lakelint.checks.logic.reach import Aspect, Part
from lakelint.checks.logic.reached import described, reached_by
from lakelint.documents import YAML_SUFFIXES, Document
from lakelint.findings.change import some_names
from lakelint.findings.logic import (
    EditKind,
    Effect,
    LogicChange,
    LogicKind,
    Overview,
    Remark,
    Rewrite,
    Risk,
    Storage,
)
from lakelint.findings.result import Result
from lakelint.masking import holds_secret, is_secret_name
from lakelint.model.jobs import Definition, Job
from lakelint.model.tables import Authority, SourceTable, Table
from lakelint.sql.relations import UNNAMED

_MOST_COLUMNS = 8
_MOST_TESTS = 4
_NONE = Definition()
_NEW = {Storage.REBUILT: "table", Storage.HISTORY: "snapshot"}
_CAUSE = re.compile(r"\b(macro|set) (?:\w+\.)?(\w+)")
_LAID_OUT_ONCE = ("partition_by", "cluster_by", "dist", "sort")  # When the table is created.


def with_overview(result: Result, context: Context, scope: tuple[str, ...] = ("",)) -> Result:
    """Adds the overview of the files in `scope`, if `breaking` gave the result."""
    if result.logic is None or not context.changed:
        return result
    context = copy(context)
    context.scope = scope
    return result._replace(overview=_Survey(context, result.logic).overview())


class _Survey:
    def __init__(self, context: Context, logic: Sequence[LogicChange]) -> None:
        self._context, self._comparison = context, context.comparison
        self._base, self._head = context.base_graph, context.graph
        self._changed = set(context.changed)
        self._text = EditedText(self._comparison)
        self._with_logic = {change.span.path for change in logic}
        self._explained = set(self._with_logic)  # The files whose edits the summary tells of.
        self._has_cause_elsewhere = any(change.cause for change in logic)
        self._remarks: list[Remark] = []
        self._logic = logic
        self._described: set[str] = set()  # The tables that are said to have edited descriptions.
        self._macro_edits: dict[str, list[Rewrite]] = defaultdict(list)
        self._renamed: set[tuple[str, str]] = set()
        # The tables that share a cause and an effect, each with its own edits.
        self._groups: dict[tuple[str, Effect], dict[Table, tuple[Rewrite, ...]]] = defaultdict(dict)

    def overview(self) -> Overview:
        context = self._context
        found = list(with_edited_files(self._comparison, self._changed))
        wanted = set(reached(context, {each.after.at.path for each in found}))
        for each in found:
            path = each.after.at.path
            if path in wanted and is_listed(each.after, context):
                self._survey(each)
        remarks = dict.fromkeys([*self._macros(), *self._remarks, *self._tests(), *self._tags()])
        changes = tuple(self._changes(found))
        return Overview(
            changes, tuple(remarks), self._other_files(), self._causes(), frozenset(self._renamed)
        )

    def _causes(self) -> dict[str, tuple[Rewrite, ...]]:
        """The edits behind each cause, since the line that uses a macro or a `set` is unchanged."""
        found: dict[str, dict[Rewrite, None]] = defaultdict(dict)
        for cause, path in dict.fromkeys((each.cause, each.span.path) for each in self._logic):
            for kind, name in _CAUSE.findall(cause):
                edits = self._macro_edits[name] if kind == "macro" else self._of_set(path, name)
                found[cause].update(dict.fromkeys(edits))
        return {cause: tuple(edits) for cause, edits in found.items()}

    def _of_set(self, path: str, name: str) -> list[Rewrite]:
        is_secret = is_secret_name(name) or self._has_secret(path)
        return [] if is_secret else self._text.of_variable(path, name)

    def _has_secret(self, path: str) -> bool:
        return any(holds_secret(document.text) for document in self._documents(path))

    def _documents(self, path: str) -> tuple[Document, Document]:
        return self._base.revision.documents[path], self._head.revision.documents[path]

    def _tags(self) -> Iterator[Remark]:
        """Tags change no data, but schedulers choose what to run by them."""
        for path in self._edited_files():
            old, new = self._documents(path)
            if not (old.text and new.text and "tags" in old.text + new.text):
                continue
            if path.endswith(YAML_SUFFIXES):
                is_edited = EditKind.TAGS in kinds_of_edit(path, old, new)
                edits = self._text.entries(path, "tags")
            else:
                edits = self._text.argument(path, "tags") if path.endswith(".sql") else []
                is_edited = any(_tags_in(was) != _tags_in(now) for was, now in edits)
            if is_edited:
                self._explained.add(path)
                words = "has edited tags, so a job that selects by tag may run other models"
                yield Remark(path.rpartition("/")[2], words, tuple(edits))

    def _changes(self, compared: Sequence[LogicDifference]) -> Iterator[LogicChange]:
        """One change for all that one cause does to the same tables."""
        merged: dict[tuple[str, tuple[Table, ...]], list[Effect]] = defaultdict(list)
        for (cause, effect), own in self._groups.items():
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

    def _macros(self) -> Iterator[Remark]:
        """The edited lines of macros. Where a model calls one, its own line shows no difference."""
        context = self._context
        for path in context.in_scope(sorted(p for p in self._changed if p.endswith(".sql"))):
            old, new = (document.text for document in self._documents(path))
            names = MACRO.findall(new or old)
            if names and not context.options.excludes(path):
                is_secret = any(map(is_secret_name, names)) or self._has_secret(path)
                lines = self._text.lines(path) if old and new and not is_secret else []
                for name, edits in self._text.of_macros(path).items() if lines else ():
                    self._macro_edits[name] += edits
                fate = "edited" if old and new else "added" if new else "removed"
                self._explained.add(path)
                yield Remark("", f"Macros {fate} in `{path.rpartition('/')[2]}`", tuple(lines))

    def _survey(self, found: LogicDifference) -> None:
        table = found.after
        new = self._head.catalog.writer[table]
        if found.before is None:
            self._remark(table, self._novelty(table, new))
            return
        old = self._base.catalog.writer[found.before]
        was, now = old.definition or _NONE, new.definition or _NONE
        self._has_cause_elsewhere |= was.templates != now.templates
        settings = []
        if old is not new:
            self._columns(found, old, new)
            settings = self._settings(found, old, new)
        if has_edited_rows(self._comparison, old, new, self._changed):
            self._change(table, Effect(Risk.INPUT, "the seed's rows are edited"))
        is_told = new.path in self._with_logic or found.columns or found.renamed
        if not is_told and has_unseen_edit(self._comparison, old, new, self._changed):
            self._unseen_edit(table, old, new, settings)

    def _unseen_edit(self, table: Table, old: Job, new: Job, settings: Sequence[str]) -> None:
        """Tells of an edit in code that is not wholly followed, unless it is only of `settings`."""
        is_own = new.path in self._changed
        lines = (
            self._text.lines(new.path) if is_own and new.project and not new.holds_secret else []
        )
        keys = (*settings, "tags") if lines else ()
        arguments = [edit for key in keys for edit in self._text.argument(new.path, key)]
        edits = tuple(
            line
            for line in lines
            if not (_is_of_settings(line, settings) or any(_is_of(line, a) for a in arguments))
        )
        cause = "" if is_own else cause_of(old, new, self._comparison)
        if (settings or arguments) and not (edits or cause or new.holds_secret):
            return
        effect = Effect(Risk.UNKNOWN, "its code changed, and not all of it can be followed", edits)
        self._change(table, effect, cause)

    def _novelty(self, table: Table, job: Job) -> str:
        head = self._head
        if isinstance(table, SourceTable):
            return "is new"
        kind = _NEW.get(described(head, table).storage, "incremental table")
        kind = "seed" if (job.definition or _NONE).rows_in_file else kind
        reads = (read for read in head.compiled(job).sources if read.loads)
        inputs = listed(t.label for r in reads for t in head.find(r, job).tables if t is not table)
        code = JobCode(job, head)
        work = work_of(code.pieces, code)
        made = f", made from {inputs}" if inputs else ""
        return f"is a new {kind}{made}{work and '; it '}{work}"

    def _columns(self, found: LogicDifference, old: Job, new: Job) -> None:
        assert found.before
        table, had = found.after, self._base.schema(found.before).columns
        columns = self._head.schema(table).columns
        if table.authority is Authority.LISTING and found.before.authority is Authority.DOCS:
            return
        if found.renamed:
            self._renamed.update((table.label, former) for former in found.renamed.values())
            pairs = [f"`{former}` to `{key}`" for key, former in found.renamed.items()]
            self._remark(table, f"renames {some_names(pairs, _MOST_COLUMNS)}", needs_refresh=True)
        added = [k for k in found.columns if k in columns and k not in had and UNNAMED not in k]
        if added:
            edits = LogicEdits(self._base, old, self._head, new)
            written = (r for key in added[:_MOST_COLUMNS] for r in edits.of_column(key).rewrites)
            computed = (r for r in written if not r.before and not re.fullmatch(r"[\w.]+", r.after))
            names = some_names([f"`{columns[key].name}`" for key in added], _MOST_COLUMNS)
            self._remark(table, f"adds {names}", list(computed), needs_refresh=True)

    def _settings(self, found: LogicDifference, old: Job, new: Job) -> list[str]:
        """Tells of the changed settings and packages, and returns the names of those settings."""
        table, was, now = found.after, old.definition or _NONE, new.definition or _NONE
        before, after = {**was.storage, **was.settings}, {**now.storage, **now.settings}
        keys = changed_keys(before, after)
        for key in keys:
            if key == "unique_key" and found.rows:
                continue  # That is a logic change.
            if key == "stored descriptions":
                self._remark(table, "has edited descriptions")
                self._described.add(table.label)
                continue
            fate = "is removed" if key not in after else "changed" if key in before else "is added"
            edits = self._setting_edits(table, new, key)
            words = f"the {key} changed" if " " in key else f"the setting `{key}` {fate}"
            if key in was.settings or key in now.settings:
                self._change(table, Effect(Risk.SETTING, words, tuple(edits)))
            else:
                needs_refresh = key in _LAID_OUT_ONCE
                self._remark(
                    table, f"is stored differently: {words}", edits, needs_refresh=needs_refresh
                )
        for package, version in now.packages.items():
            if (former := was.packages.get(package, version)) != version:
                words = f"its version goes from `{_version(former)}` to `{_version(version)}`"
                self._change(table, Effect(Risk.SETTING, words), f"package {package}")
        return keys

    def _setting_edits(self, table: Table, job: Job, key: str) -> list[Rewrite]:
        if not job.project or job.holds_secret:
            return []
        if job.path in self._changed and (edits := self._text.argument(job.path, key)):
            return edits
        self._has_cause_elsewhere = True
        files = {job.path, job.project.file, *(each.at.path for each in table.docs.described[:1])}
        edited = sorted(path for path in files & self._changed if path.endswith(YAML_SUFFIXES))
        edits = list(
            dict.fromkeys(edit for path in edited for edit in self._text.entries(path, key))
        )
        return edits if len(edits) == 1 else []  # Any of several may be another table's.

    def _tests(self) -> Iterator[Remark]:
        comparison = self._comparison
        before, after = (
            {job.name: job for job in jobs if job.is_test and job.definition}
            for jobs in (comparison.before, comparison.after)
        )
        edited = edited_tests(comparison)
        fates = {
            "removed": [job for name, job in before.items() if name not in after],
            "changed": [job for job in edited if job.name in before],
            "added": [job for job in edited if job.name not in before],
        }
        for fate, tests in fates.items():
            wanted = set(reached(self._context, {job.path for job in tests}))
            if tests := [job for job in tests if job.path in wanted]:
                self._explained.update(job.path for job in tests)
                names = some_names(
                    list(dict.fromkeys(f"`{job.name}`" for job in tests)), _MOST_TESTS
                )
                files = (j.path for j in tests if j.path.endswith(".sql") and not j.holds_secret)
                edits = [e for path in files if fate == "changed" for e in self._text.lines(path)]
                yield Remark("", f"Tests {fate}: {names}", tuple(edits))

    def _change(self, table: Table, effect: Effect, cause: str = "") -> None:
        shared = effect._replace(edits=()) if effect.risk is Risk.SETTING else effect
        self._groups[cause, shared][table] = effect.edits
        self._explained.add(table.at.path)
        self._has_cause_elsewhere |= bool(cause)

    def _remark(
        self,
        table: Table,
        words: str,
        edits: Sequence[Rewrite] = (),
        *,
        needs_refresh: bool = False,
    ) -> None:
        own = described(self._head, table)
        is_stale = needs_refresh and own.storage in (Storage.INCREMENTAL, Storage.PINNED)
        remark = Remark(own.name, words, tuple(dict.fromkeys(edits)), own if is_stale else None)
        self._remarks.append(remark)
        self._explained.add(table.at.path)

    def _edited_files(self) -> list[str]:
        catalog, excludes = self._head.catalog, self._context.options.excludes
        return [
            path
            for path in self._context.in_scope(sorted(self._changed))
            if path in catalog.units_by_path and path not in catalog.faults and not excludes(path)
        ]

    def _other_files(self) -> dict[str, set[EditKind]]:
        """A macro's or a project's file is left out if it may be the cause of a listed change."""
        catalog = self._head.catalog
        found = {
            path: kinds_of_edit(path, *self._documents(path))
            for path in self._edited_files()
            if path not in self._explained
            if not self._has_cause_elsewhere or any(job.tables for job in catalog.in_file(path))
        }
        return {
            path: kinds
            for path, kinds in found.items()
            if kinds != {EditKind.DESCRIPTIONS}
            or self._described.isdisjoint(re.findall(r"\w+", self._documents(path)[1].text))
        }


def _tags_in(argument: str) -> set[str]:
    return set(re.findall(r"[\w:.-]+", argument.partition("tags")[2].lstrip("\"' =:")))


def _is_of_settings(line: Rewrite, settings: Sequence[str]) -> bool:
    """Whether an edited line only gives one of these settings, or opens or closes their tag."""
    text = " ".join(line)
    is_bare = not re.search(r"\w", text.replace("config", ""))
    return bool(settings) and (is_bare or any(key in text for key in settings))


def _is_of(line: Rewrite, argument: Rewrite) -> bool:
    """Whether an edited line differs only in an argument, or is one of the argument's own lines."""
    sides = list(zip(line, argument, strict=True))
    old, new = (re.sub(r"[\s,]", "", text.replace(whole, "")) for text, whole in sides)
    has_string = any(quote in "".join(line) for quote in "'\"")
    return old == new or (has_string and all(text.rstrip(",") in whole for text, whole in sides))


def _version(written: str) -> str:
    """A package's version, without the quotes and brackets of its definition."""
    parts = dict.fromkeys(re.findall(r"[^\[\]', ]+", written.replace("None", " ")))
    return ", ".join(parts) or "any"
