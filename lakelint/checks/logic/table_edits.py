"""A table's edits besides those to its logic: columns, settings, packages and a seed's rows."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest
from posixpath import basename

from lakelint.checks.logic.account import Account
from lakelint.checks.logic.affected import has_edited_rows, has_unseen_edit
from lakelint.checks.logic.changes import cause_of
from lakelint.checks.logic.clause_names import listed
from lakelint.checks.logic.code import JobCode
from lakelint.checks.logic.differences import LogicDifference, changed_keys
from lakelint.checks.logic.edited_keys import as_rewrites
from lakelint.checks.logic.edited_macros import MacroEdit
from lakelint.checks.logic.edits import LogicEdits
from lakelint.checks.logic.parsing import is_garbled
from lakelint.checks.logic.reach import Aspect, Part
from lakelint.checks.logic.reached import reached_by
from lakelint.checks.logic.upgrades import upgraded_packages
from lakelint.documents import YAML_SUFFIXES
from lakelint.findings.change import some_names
from lakelint.findings.logic import (
    Effect,
    Rewrite,
    Risk,
)
from lakelint.model.diagnostics import Code
from lakelint.model.jobs import Definition, Job
from lakelint.model.tables import Authority, Table
from lakelint.sql.relations import UNNAMED

MOST_COLUMNS = 8
_MOST_READERS = 4
_NONE = Definition()
_SETTINGS = {
    "constraints": "the types or constraints of its contract changed",
}
# What a setting does that changes neither a table's data nor how that is stored.
_NOT_OF_STORAGE = {
    "snowflake_warehouse": "may be built on another compute warehouse, with the same data",
    "query_tag": "has its queries labelled differently",
    "labels": "is labelled differently",
    "grants": "may be readable by other roles",
    "contract": "has its contract checked differently",
    "constraints": "has its contract checked differently",
    "persist_docs": "has its descriptions published differently",
    "on-run-end": "is followed by other code",
    "latest version": "is referred to differently",
}
_PROJECT_WIDE = ("on-run-start", "quoting", "flags", "dispatch")  # Keys of dbt_project.yml.
_NOT_OF_ENTRY = ("project-wide code", "profile", "on-run-end", "materialization macro")
_NAME_OF_ENTRY = re.compile(r"""\bname["']?\s*:\s*["']?(\w+)""")
_LAID_OUT_ONCE = ("partition_by", "cluster_by", "dist", "sort")  # When the table is created.


class TableEdits:
    def __init__(self, account: Account, macros: Sequence[MacroEdit]) -> None:
        self._macros = macros
        self._account, self._text, self._files = account, account.text, account.files
        self._comparison = comparison = account.context.comparison
        self._base, self._head = comparison.base, comparison.head
        self._changed = set(account.context.changed)
        self.described: set[str] = set()  # The tables that are said to have edited descriptions.

    def tell(self, found: LogicDifference) -> None:
        """Tells of a table that the base has too."""
        assert found.before
        table = found.after
        old, new = self._base.catalog.writer[found.before], self._head.catalog.writer[table]
        if is_garbled(self._head, new, self._base, old):
            if new.path in self._changed:
                self._uncompared(table, "cannot be parsed", self._files.lines(new.path))
            return
        was_garbled = is_garbled(self._base, old, self._head, new)
        is_comparable = not was_garbled and new.path not in self._account.only_mended
        if not is_comparable:
            had = self._base.schema(found.before).columns
            self._account.not_removed.update((table.label, key) for key in had)
        if was_garbled:
            if new.path in self._changed:
                self._uncompared(table, "could not be parsed at the base")
            return
        settings = []
        if old is not new:
            if is_comparable:
                self._columns(found, old, new)
            settings = self._settings(found, old, new)
        if has_edited_rows(self._comparison, old, new, self._changed):
            self._account.change(table, Effect(Risk.INPUT, self._edited_rows(new.path)))
        is_told = new.path in self._account.with_logic or found.columns or found.renamed
        if not is_told and has_unseen_edit(self._comparison, old, new, self._changed):
            self._unseen_edit(table, old, new, settings)

    def _edited_rows(self, path: str) -> str:
        old, new = (Counter(each.text.splitlines()[1:]) for each in self._files.documents(path))
        counts = f"{(new - old).total():,} added, {(old - new).total():,} removed"
        return f"the seed's rows are edited (lines: {counts})"

    def _uncompared(self, table: Table, why: str, edits: Sequence[Rewrite] = ()) -> None:
        (reaches,) = reached_by(self._head, [[Part(table, Aspect.ROWS)]], ())
        names = list(dict.fromkeys(f"`{each.name}`" for each in reaches))
        reach = some_names(names, _MOST_READERS) or "nothing else"
        self._account.remark(
            table, f"{why}, so its logic was not compared; it reaches {reach}", edits
        )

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
        self._account.change(table, effect, cause)

    def _columns(self, found: LogicDifference, old: Job, new: Job) -> None:
        assert found.before
        table, had = found.after, self._base.schema(found.before).columns
        columns = self._head.schema(table).columns
        if table.authority is Authority.LISTING and found.before.authority is Authority.DOCS:
            return
        if found.renamed:
            self._account.not_removed.update(
                (table.label, former) for former in found.renamed.values()
            )
            pairs = [f"`{former}` to `{key}`" for key, former in found.renamed.items()]
            words = f"renames {some_names(pairs, MOST_COLUMNS)}"
            self._account.remark(table, words, needs_refresh=True, is_risky=True)
        if removed := [key for key in found.columns if key not in columns]:
            code = JobCode(old, self._base)
            nulls = filter(code.is_always_null, removed)
            self._account.always_null.update((table.label, key) for key in nulls)
        added = [k for k in found.columns if k in columns and k not in had and UNNAMED not in k]
        faults = self._head.compiled(new).diagnostics
        typos = {d.subject.lower() for d in faults if d.code is Code.UNKNOWN_COLUMN and d.proven}
        if added := [key for key in added if key not in typos]:
            edits = LogicEdits(self._base, old, self._head, new)
            own = (edits.of_column(key).rewrites for key in added[:MOST_COLUMNS])
            written = (rewrite for turn in zip_longest(*own) for rewrite in turn if rewrite)
            computed = (r for r in written if not r.before and not re.fullmatch(r"[\w.]+", r.after))
            names = some_names([f"`{columns[key].name}`" for key in added], MOST_COLUMNS)
            self._account.remark(table, f"adds {names}", list(computed), needs_refresh=True)
        elif found.reordered and not found.columns and new.path in self._changed:
            self._account.remark(table, "has its columns in another order")

    def _settings(self, found: LogicDifference, old: Job, new: Job) -> list[str]:
        """Tells of the changed settings and packages, and returns the names of those settings."""
        table, was, now = found.after, old.definition or _NONE, new.definition or _NONE
        before, after = {**was.storage, **was.settings}, {**now.storage, **now.settings}
        keys = changed_keys(before, after)
        is_unknown = bool(keys) and table.label in self._unreadable_names
        for key in keys:
            if is_unknown and key not in _NOT_OF_ENTRY and not self._setting_edits(table, new, key):
                continue  # It only seems changed, since one side's entry was not read.
            if key == "unique_key" and found.rows:
                continue  # That is a logic change.
            if key == "stored descriptions":
                self._account.remark(table, "has edited descriptions")
                self.described.add(table.label)
                continue
            if key == "project-wide code":
                self._account.change(table, self._project_wide_edit)
                continue
            if key == "constraints" and (found.columns or found.renamed):
                continue  # The contract follows the columns.
            fate = "is removed" if key not in after else "changed" if key in before else "is added"
            edits = self._setting_edits(table, new, key)
            words = f"the {key} changed" if " " in key else f"the setting `{key}` {fate}"
            words = _SETTINGS.get(key, words)
            if key in was.settings or key in now.settings:
                self._account.change(table, Effect(Risk.SETTING, words, tuple(edits)))
            else:
                needs_refresh = key in _LAID_OUT_ONCE
                words = f"{_NOT_OF_STORAGE.get(key, 'is stored differently')}: {words}"
                self._account.remark(table, words, edits, needs_refresh=needs_refresh)
        for package in upgraded_packages(old, new, self._head):
            former, version = (_version(each.packages[package].version) for each in (was, now))
            words = f"its version goes from `{former}` to `{version}`"
            words = "it comes from another place" if former == version else words
            self._account.change(table, Effect(Risk.SETTING, words), f"package {package}")
        return keys

    @cached_property
    def _unreadable_names(self) -> set[str]:
        """The names of the entries in the edited YAML files that do not parse."""
        faulty = (
            self._base.catalog.faults.keys() | self._head.catalog.faults.keys()
        ) & self._changed
        paths = (path for path in faulty if path.endswith(YAML_SUFFIXES))
        texts = (each.text for path in paths for each in self._files.documents(path))
        return {name for text in texts for name in _NAME_OF_ENTRY.findall(text)}

    @cached_property
    def _project_wide_edit(self) -> Effect:
        """Names the edited keys that apply to every model, or else the macros that may."""
        projects = (path for path in self._files.paths if basename(path) == "dbt_project.yml")
        edits = [
            e for path in projects for e in self._files.keys(path) if e.keys[0] in _PROJECT_WIDE
        ]
        words = "code that dbt runs for every model changed"
        if edits:
            words += f": {listed(edit.keys[0] for edit in edits)} in `dbt_project.yml`"
        elif macros := listed(macro.name for macro in self._macros if not macro.callers):
            words += f": see the edit of {macros}"
        else:
            words += ", such as a hook or a macro"
        return Effect(Risk.SETTING, words, as_rewrites(edits))

    def _setting_edits(self, table: Table, job: Job, key: str) -> list[Rewrite]:
        if not job.project or job.holds_secret:
            return []
        if job.path in self._changed and (edits := self._text.argument(job.path, key)):
            return edits
        return self._files.setting(key, table)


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
