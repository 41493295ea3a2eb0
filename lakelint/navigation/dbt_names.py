"""The names of a dbt project that no job's index has: calls, and the entries of YAML files."""

from collections.abc import Iterator

from lakelint.documents import YAML_SUFFIXES, Place, Span
from lakelint.documents.node import NOTHING, Node
from lakelint.formats.dbt.descriptions import entry_of
from lakelint.formats.dbt.macros import blocks_in, macro_files
from lakelint.formats.dbt.naming import Naming
from lakelint.formats.dbt.project import Project, file_named, project_in
from lakelint.formats.dbt.properties import BUILT_KINDS, Entry, entries_in, properties_files
from lakelint.formats.dbt.roots import root_folders, root_in
from lakelint.formats.dbt.sources_file import sources_path
from lakelint.formats.dbt.standins import standin
from lakelint.formats.dbt.templates.references import TableCall
from lakelint.formats.dbt.test_arguments import kind_and_arguments
from lakelint.formats.dbt.uses.files import installers_of
from lakelint.graph.graph import Graph
from lakelint.graph.units import Unit
from lakelint.model.tables import Table
from lakelint.navigation.calls import TABLE_CALLS, TemplateCall, calls_in
from lakelint.navigation.cursor import TextCursor, name_span
from lakelint.navigation.subjects import (
    MacroName,
    NameAtCursor,
    Subject,
    TableColumn,
    Unresolved,
    VariableName,
)

NO_TABLE = "no file here defines this table"
NOT_BUILT = "it is disabled, or its file cannot be read"
NO_MACRO = "the macro is dbt's own, or its package is not installed"


def entry_for(graph: Graph, table: Table) -> Entry | None:
    """The entry that describes a dbt model, seed, snapshot or source."""
    job = graph.catalog.writer[table]
    unit = graph.catalog.unit_of(job)
    return entry_of(graph.revision, unit[-1], job, table) if unit[0] == "dbt" else None


def column_name(column: Node) -> str:
    return column["name"].text.strip('`"')


class DbtFile:
    """One file of a project, as one run of dbt sees it."""

    def __init__(self, graph: Graph, unit: Unit) -> None:
        self._graph, self._revision = graph, graph.revision
        self._documents = graph.revision.documents
        _, self.path, root, folder = unit
        if root not in (roots := root_folders(graph.revision)):  # All runs share a macro's file.
            installers = installers_of(graph.revision, folder)
            root = next((each for each in (folder, *installers) if each in roots), folder)
        self._root = root_in(graph.revision, root)
        self._project = project_in(graph.revision, folder)
        self._naming = Naming(graph.revision, self._root, self._project)

    @classmethod
    def runs(cls, graph: Graph, path: str) -> list["DbtFile"]:
        """A package's file is part of the run of each project that installs it."""
        units = graph.catalog.units_by_path.get(path, ())
        return [cls(graph, unit) for unit in units if unit[0] == "dbt"]

    def call_at(self, cursor: TextCursor) -> NameAtCursor | None:
        for call in calls_in(cursor.document):
            if call.has(cursor.offset) and (subjects := self._called(call)):
                span = self._documents.locate(call.place(self.path))
                is_head = call.kind == "head"
                return NameAtCursor(span, [] if is_head else subjects, subjects if is_head else [])
        return None

    def macro_around(self, cursor: TextCursor) -> str:
        """The macro that the cursor is in, as `package.name`; empty if it is in none."""
        is_macros = self._project.kind_of(self.path) == "macros"
        blocks = blocks_in(self._revision, self.path) if is_macros else ()
        around = (each for each in blocks if 0 <= cursor.offset - each.start < len(each.text))
        return next((f"{self._project.name}.{each.name}" for each in around), "")

    def places_of(self, subject: Subject, word: str) -> Iterator[Span]:
        """The calls and the generic tests in this file that mean a subject, and have a word."""
        for call in calls_in(self._documents[self.path]):
            if word in call.name and subject in self._called(call):
                yield self._documents.locate(call.place(self.path))
        for entry in self._entries() if isinstance(subject, MacroName) else ():
            yield from (at for at, macros in self._tests(entry, word) if subject in macros)

    def _called(self, call: TemplateCall) -> list[Subject]:
        if call.kind in TABLE_CALLS:
            names = tuple(filter(None, (call.qualifier, call.name)))
            called = TableCall(call.kind, names, call.version)
            return [*self._tables(called)] or [self._unbuilt(called)]
        if call.kind == "var":
            declared = self._root.variable(call.name, self._project)
            return [VariableName(call.name, None if declared is NOTHING else declared.at)]
        if call.kind == "head":
            name = f"test_{call.name}" if call.qualifier == "test" else call.name
            return [
                each for each in self._defined(self._project, name) if each.at.path == self.path
            ]
        if call.kind == "dispatch":
            named = self._root.by_name.get(call.qualifier, self._project)
            return [
                macro
                for owner in dict.fromkeys((self._root.project, named))
                for name in macro_files(self._revision, owner.folder)
                if name.partition("__")[2] == call.name
                for macro in self._defined(owner, name)
            ]
        return self._macros(call.qualifier, call.name)

    def _tables(self, call: TableCall) -> list[Table]:
        # A source's first read finds its entry, and its second whatever builds it.
        reads = self._naming.reads(call, call.kind, Place(self.path), "", None)
        found = (table for read in reads for table in self._graph.catalog.find(read, self.path)[0])
        return list(dict.fromkeys(found))

    def _unbuilt(self, call: TableCall) -> Unresolved:
        """A table that has no job. It may still have a file, or an entry."""
        for at in self._source_entries(call) if call.kind == "source" else self._files(call):
            return Unresolved(call.names[-1], NOT_BUILT, at)
        return Unresolved(str(call), NO_TABLE)

    def _files(self, call: TableCall) -> Iterator[Place]:
        *package, name = call.names
        for owner in (each for each in self._root.members if package in ([], [each.name])):
            paths = (file_named(self._revision, owner.folder, kind, name) for kind in BUILT_KINDS)
            yield from map(Place, filter(None, paths))

    def _source_entries(self, call: TableCall) -> Iterator[Place]:
        for owner in self._root.members:
            for path in properties_files(self._revision, owner.folder):
                is_named = call.names[-1] in self._documents.peek(path).text
                for entry in entries_in(self._revision, path) if is_named else ():
                    if _call_for(entry, owner) == call:
                        yield entry.node["name"].at

    def _macros(self, package: str, name: str) -> list[Subject]:
        owners = (
            [self._root.by_name.get(package)] if package else [self._project, self._root.project]
        )
        for owner in filter(None, owners):
            for macro in self._defined(owner, name):
                return [macro]
        called = ".".join(filter(None, (package, name)))
        return [Unresolved(called, NO_MACRO)] if standin(package, name) else []

    def _defined(self, owner: Project, name: str) -> Iterator[MacroName]:
        for path in dict.fromkeys(macro_files(self._revision, owner.folder).get(name, ())):
            for block in (each for each in blocks_in(self._revision, path) if each.name == name):
                is_test = block.text.lstrip("{%-+ \t\r\n").startswith("test")
                word = name.removeprefix("test_") if is_test else name
                at = Place(path, word=word, offset=block.start)
                yield MacroName(f"{owner.name}.{word}", at, block.text)

    def entry_at(self, cursor: TextCursor) -> NameAtCursor | None:
        """A table, a column, a generic test or a variable that a YAML file names."""
        found = [
            (at, s) for at, each in self._named_in_yaml(cursor) if cursor.is_on(at) for s in each
        ]
        subjects = list(dict.fromkeys(subject for _, subject in found))
        return NameAtCursor(found[0][0], subjects, []) if found else None

    def _named_in_yaml(self, cursor: TextCursor) -> Iterator[tuple[Span, list[Subject]]]:
        documents = self._documents
        for declared in (each for each in self._project.variables if each.path == self.path):
            for scope in (declared, *declared.members()):
                for each in (each for each in scope.members() if cursor.word in each.key):
                    yield documents.locate(each.at), [VariableName(each.key, each.at)]
        for entry in self.entries_around(cursor):
            tables = self.tables_of(entry)
            name = table_name(entry)
            span, call = name_span(documents, name.at, name.text), _call_for(entry, self._project)
            if call and cursor.is_on(span):
                yield span, [*tables] or [self._unbuilt(call)]
            for column in entry.columns() if entry.section != "unit_tests" else ():
                if cursor.key in (key := column_name(column).lower()):
                    span = name_span(documents, column["name"].at, key)
                    yield span, [TableColumn(table, key) for table in tables]
            yield from self._tests(entry, cursor.word)

    def _entries(self) -> list[Entry]:
        is_yaml = self.path.lower().endswith(YAML_SUFFIXES)
        is_properties = is_yaml and self._project.kind_of(self.path) == "properties"
        return entries_in(self._revision, self.path) if is_properties else []

    def entries_around(self, cursor: TextCursor) -> list[Entry]:
        """The entry that the cursor is in. A model has one for each version, the latest first."""
        if self._entries() and cursor.document.is_shared(cursor.offset):
            return self._entries()  # Any of them may have an alias for the text there.
        starts = [
            (cursor.document.offset_of((each.part_of if each.version else each.node).keys), each)
            for each in self._entries()
        ]
        last = max((start for start, _ in starts if start <= cursor.offset), default=-1)
        found = [entry for start, entry in starts if start == last]
        return sorted(found, key=lambda entry: bool(entry.version) and not entry.is_latest)

    def tables_of(self, entry: Entry) -> list[Table]:
        call = _call_for(entry, self._project)
        return self._tables(call) if call else []

    def listed_tables(self, cursor: TextCursor) -> list[Table]:
        """In the sources file, the table whose columns the cursor is among."""
        if self.path != sources_path(self._project.folder):
            return []
        listed = Node.of(cursor.document)["sources"].members()
        before = [each for each in listed if cursor.document.offset_of(each.keys) <= cursor.offset]
        names = before[-1].key.partition(".")[::2] if before else ()
        return self._tables(TableCall("source", names)) if names else []

    def _tests(self, entry: Entry, word: str) -> Iterator[tuple[Span, list[Subject]]]:
        of_columns = (column.first("data_tests", "tests").items() for column in entry.columns())
        for test in (each for tests in (entry.tests(), *of_columns) for each in tests):
            package, _, name = kind_and_arguments(test)[0].rpartition(".")
            if word in name:
                at = (test["test_name"] or test).at
                yield name_span(self._documents, at, name), self._macros(package, f"test_{name}")


def _call_for(entry: Entry, project: Project) -> TableCall | None:
    """The call that means an entry's table; None if it has no table."""
    if entry.section == "sources":
        return TableCall("source", (entry.part_of["name"].text, entry.name))
    names = (project.name, table_name(entry).text)
    has_table = entry.section in (*BUILT_KINDS, "unit_tests")
    return TableCall("ref", names, entry.version) if has_table else None


def table_name(entry: Entry) -> Node:
    """The value by which an entry names its table."""
    if entry.section == "unit_tests":
        return entry.node["model"]
    return (entry.part_of if entry.version else entry.node)["name"]
