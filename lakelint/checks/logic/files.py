"""Accounts for the edits of files that no change to a table's logic or columns tells of."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from posixpath import basename, dirname

from lakelint.checks.context import Context
from lakelint.checks.logic.clause_names import listed
from lakelint.checks.logic.edit_kinds import KeyEdit, code_of, key_edits, kinds_of_edit
from lakelint.checks.logic.edited_keys import (
    as_rewrites,
    column_remarks,
    is_of_column_name,
    is_of_test,
    is_of_variable,
    variable_remarks,
)
from lakelint.checks.logic.edited_text import EditedText
from lakelint.documents import YAML_SUFFIXES, Document
from lakelint.findings.logic import EditKind, Remark, Rewrite
from lakelint.masking import holds_secret
from lakelint.model.jinja import JINJA_TAG
from lakelint.model.tables import SourceTable, Table

_CONFIG = re.compile(r"\{\{[-\s]*config\s*\(")


class EditedFiles:
    def __init__(self, context: Context, text: EditedText, moves: Mapping[str, str]) -> None:
        self._context, self._text, self._moves = context, text, moves
        self._keys: dict[str, list[KeyEdit]] = {}
        self._shown: set[tuple[str, tuple[str, ...]]] = set()  # The keys given as a setting.
        base, head = context.base_graph.catalog, context.graph.catalog
        read = base.units_by_path.keys() | head.units_by_path.keys()
        unreadable = base.faults.keys() | head.faults.keys()
        self.every = self._wanted(path for path in context.changed if path in read)
        # A moved file goes by its new path.
        formers = set(moves.values())
        self.paths = [path for path in self.every if path not in unreadable and path not in formers]
        self._names = Counter(map(basename, self.paths))

    def unread(self) -> tuple[str, ...]:
        """The edited files of no format that lakelint reads."""
        assert self._context.base
        read = set(self.every)
        return tuple(p for p in self._wanted(self._context.base.changed(("",))) if p not in read)

    def documents(self, path: str) -> tuple[Document, Document]:
        base = self._context.base_graph.revision.documents
        return base[self._moves.get(path, path)], self._context.graph.revision.documents[path]

    def has_secret(self, path: str) -> bool:
        return any(holds_secret(document.text) for document in self.documents(path))

    def lines(self, path: str) -> list[Rewrite]:
        """The edited lines of a dbt project's SQL, unless the file holds a secret."""
        is_shown = path.endswith(".sql") and self._is_of_dbt(path) and not self.has_secret(path)
        return self._text.lines(path) if is_shown else []

    def keys(self, path: str, kind: EditKind = EditKind.OTHER) -> list[KeyEdit]:
        """The edits of one kind in a dbt project's YAML."""
        if path not in self._keys:
            is_shown = path.endswith(YAML_SUFFIXES) and self._is_of_dbt(path)
            self._keys[path] = list(key_edits(*self.documents(path))) if is_shown else []
        return [each for each in self._keys[path] if each.kind is kind]

    def setting(self, name: str, table: Table) -> list[Rewrite]:
        """The edits of a setting, under keys that name only a table, its folders or source."""
        own = {*re.split(r"[/. ]", f"{table.at.path}/{table.label}"), "config", "tables"}
        section = (
            {"sources"} if isinstance(table, SourceTable) else {"models", "seeds", "snapshots"}
        )
        found = []
        for path, edit, above in self._by_key.get(name, ()):
            # A project file has the project's name after the section.
            start = 2 if basename(path) == "dbt_project.yml" else 1
            if edit.keys[0] in section and own.issuperset(above[start:]):
                found.append(edit)
                self._shown.add((path, edit.keys))
        return list(as_rewrites(found))

    @cached_property
    def _by_key(self) -> dict[str, list[tuple[str, KeyEdit, tuple[str, ...]]]]:
        """For each key, the edits at or below it, with their file and the keys above it."""
        found = defaultdict(list)
        for path in self.paths:
            for edit in self.keys(path):
                for depth, key in enumerate(() if is_of_variable(edit) else edit.keys):
                    found[key.lstrip("+")].append((path, edit, edit.keys[:depth]))
        return found

    def _is_of_dbt(self, path: str) -> bool:
        """Only such a file's text is shown. A print, for one, may hold a table's values."""
        graphs = self._context.base_graph, self._context.graph
        units = (unit for graph in graphs for unit in graph.catalog.units_by_path.get(path, ()))
        return {unit[0] for unit in units} == {"dbt"} and basename(path) != "profiles.yml"

    def tags(self) -> Iterator[tuple[str, Remark]]:
        """Tags change no data, but schedulers choose what to run by them."""
        for path in self.paths:
            old, new = self.documents(path)
            if old.text and new.text and "tags" in old.text + new.text:
                edits = list(as_rewrites(self.keys(path, EditKind.TAGS)))
                is_other_yaml = path.endswith(YAML_SUFFIXES) and not self._is_of_dbt(path)
                written = self._text.argument(path, "tags") if path.endswith(".sql") else []
                edits += [each for each in written if _tags_in(each.before) != _tags_in(each.after)]
                if edits or (is_other_yaml and EditKind.TAGS in self._kinds(path)):
                    words = "has edited tags, so a job that selects by tag may run other models"
                    yield path, Remark(self._name(path), words, tuple(edits))

    def switches(self, named: Collection[str]) -> Iterator[tuple[str, Remark]]:
        """The edits of `enabled` in templates, but for the tables that are said to come or go."""
        for path in self.paths:
            name = basename(path).removesuffix(".sql")
            is_kept = all(document.text for document in self.documents(path))
            if is_kept and name not in named and (edits := self._switch(path)):
                fate = "changes" if all(edits[0]) else "gains" if edits[0].after else "loses"
                words = f"{fate} the setting `enabled`; dbt does not build it where that is false"
                yield path, Remark(name, words, tuple(edits), is_risky=True)

    def has_edit_besides_switch(self, path: str) -> bool:
        """Whether a file's code differs in more than its `enabled`."""
        switch = next(iter(self._switch(path)), Rewrite("", ""))
        sides = zip(self.documents(path), switch, strict=True)
        old, new = (
            re.sub(
                r"\{\{-?config\(,?\)-?\}\}", "", _packed(each.text).replace(_packed_tag(own), "")
            )
            for each, own in sides
        )
        return old != new

    def _switch(self, path: str) -> list[Rewrite]:
        edits = self._text.argument(path, "enabled") if self.lines(path) else []
        return [each for each in edits if _packed_tag(each.before) != _packed_tag(each.after)]

    def remarks(
        self, told: Collection[str], named: Collection[str], faulty: Collection[str]
    ) -> Iterator[Remark]:
        """`told` has the files that other lines tell of, and `named` the tables that come or go.

        A `faulty` file has an error, so it is not said to change nothing.
        """
        for path in self.paths:
            name, former = self._name(path), self._moves.get(path)
            if former and basename(former) == basename(path):
                yield Remark(name, f"is moved from `{dirname(former)}` to `{dirname(path)}`")
            elif former and path not in told:
                yield Remark(basename(former), f"is renamed to `{name}`")
            if not self._context.documents.tree.kind(path):
                if path not in told:
                    is_moved = any(map(self._is_moved, self.keys(path)))
                    yield Remark(
                        name, "is deleted" + is_moved * ", and other files get entries of it"
                    )
            elif path.endswith(YAML_SUFFIXES) and self._is_of_dbt(path):
                own = list(self._of_keys(path, named))
                yield from own or (() if path in told else self._of_untold_keys(path))
            elif path not in told and EditKind.OTHER in self._kinds(path):
                yield self._of_code(path, is_faulty=path in faulty)
        for path in sorted(set(self.every).difference(self.paths, self._moves.values())):
            if path not in told and path not in faulty:
                fate = "edited" if self._context.documents.tree.kind(path) else "deleted"
                yield Remark(basename(path), f"is {fate}; a version of it could not be read")

    def harmless(self, told: Collection[str]) -> dict[str, set[EditKind]]:
        """The edits to comments, layout, descriptions and `meta`, by file."""
        found = {}
        for path in self.paths:
            old, new = self.documents(path)
            is_yaml = path.endswith(YAML_SUFFIXES)
            if new.text and old.text != new.text and (is_yaml or path not in told):
                kinds = self._kinds(path)
                is_new_entry = not old.text and EditKind.OTHER in kinds
                if kinds - {EditKind.OTHER, EditKind.TAGS} and not is_new_entry:
                    found[path] = kinds
        return found

    def _of_keys(self, path: str, named: Collection[str]) -> Iterator[Remark]:
        edits = self.keys(path)
        yield from variable_remarks(self._name(path), filter(is_of_variable, edits))
        yield from column_remarks(
            self._name(path), (e for e in edits if _is_kept(e, named) and not self._is_moved(e))
        )
        rest = [
            edit
            for edit in edits
            if not (is_of_variable(edit) or edit.keys == ("version",))
            if not (is_of_test(edit) and len(edit.keys) > 2 and edit.keys[2] != "+enabled")
            if not is_of_column_name(edit)
            if (path, edit.keys) not in self._shown
            if _is_kept(edit, named)
        ]
        if any(map(self._is_moved, rest)):
            rest = [edit for edit in rest if not self._is_moved(edit)]
            yield Remark(self._name(path), "has entries that move between files")
        if rest:
            yield Remark(self._name(path), "has edited keys", as_rewrites(rest))

    def _of_untold_keys(self, path: str) -> Iterator[Remark]:
        """So that no file goes unmentioned, whatever its keys are about."""
        edits = self.keys(path)
        if edits and not any((path, edit.keys) in self._shown for edit in edits):
            entries = (key for edit in edits for key in edit.keys[1:2] or edit.keys)
            yield Remark(self._name(path), f"has edited entries: {listed(entries)}")

    def _is_moved(self, edit: KeyEdit) -> bool:
        """Whether one file has lost just what another has gained."""
        return repr((edit.keys, edit.after, edit.before)) in self._every_edit

    @cached_property
    def _every_edit(self) -> set[str]:
        edits = (edit for path in self.paths for edit in self.keys(path))
        return {repr((e.keys, e.before, e.after)) for e in edits if not (e.before and e.after)}

    def _name(self, path: str) -> str:
        """A file's name, or its whole path if another edited file has that name too."""
        return path if self._names[basename(path)] > 1 else basename(path)

    def _of_code(self, path: str, *, is_faulty: bool) -> Remark:
        jobs = self._context.graph.catalog.in_file(path)
        if is_faulty:
            words = "is edited"
        elif not self._is_of_dbt(path) or any(job.tables and not job.why_not_run for job in jobs):
            words = "is edited, with no change found to data, columns or tests"
        else:
            fate = "edited" if self.documents(path)[0].text else "new"
            words = f"is {fate}, and builds no table with the committed settings"
        return Remark(self._name(path), words, tuple(self.lines(path)))

    def _kinds(self, path: str) -> set[EditKind]:
        return kinds_of_edit(path, *self.documents(path))

    def _wanted(self, paths: Iterable[str]) -> list[str]:
        context = self._context
        return [
            path for path in context.in_scope(sorted(paths)) if not context.options.excludes(path)
        ]


def _is_kept(edit: KeyEdit, named: Collection[str]) -> bool:
    """Whether an edit is outside the entries of the tables that are new or removed."""
    return not any(key in named for key in edit.keys[1:4:2])


def _packed(template: str) -> str:
    """Its code without comments and layout. A `config` call leaves no mark in the SQL."""
    calls = [tag[0] for tag in JINJA_TAG.finditer(template) if _CONFIG.match(tag[0])]
    rest = JINJA_TAG.sub(lambda tag: "" if tag[0] in calls else tag[0], template)
    return "".join([*map(_packed_tag, calls), *code_of(rest)])


def _packed_tag(text: str) -> str:
    return "".join(text.split()).replace('"', "'")


def _tags_in(argument: str) -> set[str]:
    return set(re.findall(r"[\w:.-]+", argument.partition("tags")[2].lstrip("\"' =:")))
