"""Gives a table a new name: its file, what describes it, and each place that reads it."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lakelint.documents import YAML_SUFFIXES, Place
from lakelint.documents.node import Node
from lakelint.errors import CannotRun
from lakelint.formats.dbt.project import PROJECT_FILE
from lakelint.formats.dbt.resources import Resource
from lakelint.graph.graph import Graph
from lakelint.graph.readers import Reader, Readers
from lakelint.model.jobs import Job
from lakelint.model.steps import Read
from lakelint.model.tables import Table
from lakelint.renaming.dbt_columns import resources_of
from lakelint.renaming.draft import NOT_OURS, RenameDraft, Stretch
from lakelint.renaming.proof import OTHER_CONSTANTS, Trial, has_same_constants, settings_of
from lakelint.renaming.spelling import NameChange
from lakelint.renaming.tags import tags_in
from lakelint.sql.relations import SymbolKind

LOST = "it would no longer find the table, whose name cannot be edited here"
OTHER_TABLE = "after the rename, it would read another table"
OTHER_SETTINGS = "the rename would change which settings apply to {}"
SAME_NAME = "{} keeps its name, since it is not written here in a form that can be edited"


class TableRename:
    def __init__(
        self,
        graph: Graph,
        tables: Sequence[Table],
        names: NameChange,
        draft: RenameDraft,
        *,
        is_done: bool,
    ) -> None:
        """With `is_done`, the tables have the new name already, and only their readers lack it."""
        self._graph, self._tables, self._names, self._draft = graph, tables, names, draft
        self._is_done = is_done
        self._resources = [each for table in tables for each in resources_of(graph, table)]
        read = [_under_old_name(table, names) for table in tables] if is_done else tables
        readers = Readers(graph, read if is_done else ())
        self._readers = [reader for table in read for reader in readers.of(table)]
        if is_done:  # A reader that still finds a table, such as a source, is not left behind.
            now = ((each, graph.find(each.read, each.job)) for each in self._readers)
            self._readers = [each for each, found in now if found.doubt or not found.tables]
        # A model with an alias stays where it is in the warehouse.
        self.moves_in_warehouse = not any(each.config.text("alias") for each in self._resources)

    def edit(self) -> None:
        for resource in self._resources:
            self._resource(resource)
        if self._resources:
            self._refs(self._resources[0])
        elif not self._is_done:
            for table in self._tables:
                self._first_at(table.at)
        for reader in self._readers:
            self._reader(reader)

    def _rename(self, at: Stretch) -> None:
        self._draft.replace(at, self._names.like(self._draft.written(at)))

    def _rename_value(self, node: Node) -> None:
        for at in (
            self._draft.words_in(node, self._names.old) if node.text == self._names.old else ()
        ):
            self._rename(at)

    def _first_at(self, place: Place) -> None:
        """Renames a table where its name is the last part of the value at a place."""
        draft, old = self._draft, self._names.old
        if place.keys:
            words = draft.words_in(draft.node(place), old)
        else:
            start = draft.stretch(draft.documents.locate(place)).start
            end = re.compile(r"[^\n;]*").match(draft.text(place.path), start)
            words = list(draft.words(place.path, old, start, end.end() if end else start))
        for at in words[-1:]:
            self._rename(at)

    def _resource(self, resource: Resource) -> None:
        draft, (old, new), path = self._draft, self._names, resource.at.path
        entry, project = resource.entry, resource.package.project
        if resource.kind == "snapshots" and not resource.at.keys:
            for tag in re.finditer(rf"\{{%-?\s*snapshot\s+({re.escape(old)})\b", draft.text(path)):
                self._rename(Stretch(path, *tag.span(1)))
        folder, file = posixpath.split(path)
        is_own_file = not resource.at.keys and not entry.node["defined_in"]
        if is_own_file and project.stem_of(path) in (old, f"{old}_v{entry.version}"):
            self._move(path, posixpath.join(folder, new + file[len(old) :]))
        for each in resource.entries:
            self._rename_value((each.part_of if each.version else each.node)["name"])
        route = resource.route[: -2 if entry.version else -1]
        for owner in {
            project.path: project,
            resource.package.root.project.path: resource.package.root.project,
        }.values():
            holder = owner.settings[resource.kind].below((project.name, *route))
            if resource.kind == "snapshots" and path in draft.moves:
                self._rename_key(
                    owner.settings[resource.kind].below((project.name, *route[:-1]))[old]
                )
            self._rename_key(holder[old])

    def _rename_key(self, node: Node) -> None:
        if node.value is not None and (at := self._draft.key_of(node)):
            self._rename(at)

    def _move(self, path: str, target: str) -> None:
        tree = self._draft.documents.tree
        folder = tree.resolve(posixpath.dirname(path))
        if folder is None or (folder and not tree.is_walked(folder)):
            raise CannotRun(f"cannot move {path}: {NOT_OURS}")
        if tree.kind(posixpath.join(folder, posixpath.basename(target))):
            raise CannotRun(f"{target} exists already")
        self._draft.moves[path] = target

    def _refs(self, resource: Resource) -> None:
        """Edits each `ref` to a model, in comments, macros and disabled files too."""
        draft, old, project = self._draft, self._names.old, resource.package.project
        package = r"""(?:\\?['"]+(?P<package>[\w-]+)\\?['"]+\s*,\s*)?"""
        call = re.compile(
            rf"""\bref\s*\(\s*{package}\\?['"]+(?P<name>{re.escape(old)})\\?['"]+\s*(?:\)|,\s*(?!\\?['"\s]))"""
        )
        reading = {reader.job.path for reader in self._readers}
        for path, units in self._graph.catalog.units_by_path.items():
            folders = {folder for unit in units if unit[0] == "dbt" for folder in unit[2:]}
            if (
                not folders
                or path.lower().endswith(".csv")
                or old not in (text := draft.text(path))
            ):
                continue
            is_near = project.folder in folders or (
                path in reading and not self._reads_namesake(path)
            )
            for found in call.finditer(text):
                if found["package"] == project.name or (is_near and not found["package"]):
                    self._rename(Stretch(path, *found.span("name")))
            if project.folder in folders and path.lower().endswith(YAML_SUFFIXES):
                self._properties(Node.of(draft.documents[path]), resource)

    def _reads_namesake(self, path: str) -> bool:
        jobs = self._graph.catalog.in_file(path)
        reads = (
            (read, job) for job in jobs for read in self._graph.reads(job) if read.node == "ref"
        )
        found = (
            self._graph.find(read, job).tables
            for read, job in reads
            if read.table.last == self._names.old
        )
        return any(tables and not {*tables} & {*self._tables} for tables in found)

    def _properties(self, file: Node, resource: Resource) -> None:
        if file.path.endswith(PROJECT_FILE):
            return
        for test in file["unit_tests"].items():
            self._rename_value(test["model"])
        for entry in file[resource.kind].items() if self._is_done else ():
            self._rename_value(entry["name"])

    def _reader(self, reader: Reader) -> None:
        draft, job, read = self._draft, reader.job, reader.read
        is_by_ref = bool(job.project) and read.table.space != "table"
        if not (is_by_ref or self.moves_in_warehouse) or read.table.pattern:
            return
        if not is_by_ref and (doubt := reader.found.doubt or read.doubt):
            draft.block(read.at, doubt)
            return
        if is_by_ref and read.node == "ref":
            self._literals(job)
        is_spelled = False
        if self.moves_in_warehouse and job.has_sql and any(draft.words(job.path, self._names.old)):
            for at in self._in_sql(job, reader.source):
                self._rename(at)
                is_spelled = True
        if not (is_by_ref or is_spelled or job.project):
            self._first_at(read.at)

    def _literals(self, job: Job) -> None:
        """Edits the name where a template hands it to `ref` by a variable or a macro."""
        draft = self._draft
        text, old = draft.text(job.path), re.escape(self._names.old)
        if not job.path.endswith(".sql") or re.search(rf"""\bref\s*\([^()]*['"]{old}['"]""", text):
            return
        for tag in tags_in(text):
            if not re.match(r"\{#|\{\{-?\s*(?:config|source)\b", tag[0]):
                for found in re.compile(rf"""(['"])({old})\1""").finditer(
                    text, tag.start(), tag.end()
                ):
                    self._rename(Stretch(job.path, *found.span(2)))

    def _in_sql(self, job: Job, source: int) -> Iterator[Stretch]:
        """The places where SQL has the table's own name, as in `orders.id`."""
        index = self._graph.index(job, with_macros=False)
        for symbol in index.symbols:
            if symbol.kind is SymbolKind.TABLE and symbol.source == source:
                for each in index.references_to(symbol.id):
                    at = self._draft.stretch(each.at)
                    if each.editable and each.name.lower() == self._names.old_key:
                        yield at
                    elif each.name.lower().rpartition(".")[
                        2
                    ] == self._names.old_key and "{" not in self._draft.written(at):
                        yield from list(
                            self._draft.words(at.path, self._names.old, at.start, at.end)
                        )[-1:]

    def prove(self) -> None:
        """Each job must read the same tables as before, with the same settings and constants."""
        draft, before = self._draft, self._graph
        trial = Trial(before, draft)
        jobs = {reader.job for reader in self._readers} | {
            before.catalog.writer[t] for t in self._tables
        }
        pairs = list(trial.pairs(jobs, may_add_tests=self._is_done))
        successors = {
            old: new
            for job, edited in pairs
            for old, new in zip(job.tables, edited.tables, strict=False)
        }
        for job, edited in pairs:
            for read, later in zip(before.reads(job), trial.after.reads(edited), strict=False):
                was = [successors.get(table, table) for table in before.find(read, job).tables]
                self._compare_read(read, was, trial.after.find(later, edited).tables)
            if not has_same_constants(job, edited):
                draft.block(Place(job.path), OTHER_CONSTANTS)
            if self._is_done:
                continue
            if job.project and job.tables and settings_of(job) != settings_of(edited):
                draft.block(Place(job.path), OTHER_SETTINGS.format(job.name))
            for fault in trial.new_faults(job, edited, before, self._former):
                trial.report(fault)
        for table in self._tables if not self._is_done else ():
            if table in successors and successors[table].label == table.label:
                draft.block(table.at, SAME_NAME.format(table.label))

    def _former(self, subject: str) -> str:
        return subject.replace(self._names.new_key, self._names.old_key)

    def _compare_read(self, read: Read, was: Sequence[Table], now: Sequence[Table]) -> None:
        if (
            not read.table.pattern
            and was
            and {t.names[0] for t in was} != {t.names[0] for t in now}
        ):
            self._draft.block(read.at, OTHER_TABLE if now and len(now) >= len(was) else LOST)


def _under_old_name(table: Table, names: NameChange) -> Table:
    """A table as it was before its file moved."""
    former = [
        name._replace(parts=(*name.parts[:-1], names.old + name.last[len(names.new) :]))
        for name in table.names
        if name.last.lower().startswith(names.new_key)
    ]
    return replace(table, names=former, relation=None)
