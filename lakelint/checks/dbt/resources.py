"""Leads from the graph's units and tables back to dbt's resources and their entries."""

from lakelint.documents.node import Node
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.project import project_in
from lakelint.formats.dbt.properties import NO_ENTRY, Entry, entries_in
from lakelint.formats.dbt.resources import Resource, resources_in
from lakelint.formats.dbt.roots import root_folders
from lakelint.graph.graph import Graph
from lakelint.graph.units import Unit
from lakelint.model.jobs import Dialect
from lakelint.model.tables import SourceTable, Table
from lakelint.tree.external import is_external


class Resources:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._roots = set(root_folders(graph.revision))
        self._entries: dict[Table, Entry] = {}
        self._sources: dict[str, dict[object, Entry]] = {}

    def kind_of(self, unit: Unit) -> str:
        """Such as `models`. Empty for a file of no run, or of no project in this checkout."""
        if unit[0] != "dbt" or unit[2] not in self._roots or is_external(unit[1]):
            return ""
        return project_in(self._graph.revision, unit[3]).kind_of(unit[1]) or ""

    def unit_of(self, table: Table) -> Unit:
        return self._graph.catalog.unit_of(self._graph.catalog.writer[table])

    def package(self, unit: Unit) -> Package:
        return Package(self._graph.revision, unit[2], unit[3], Dialect())

    def resource(self, table: Table) -> Resource | None:
        """The model, seed or snapshot that builds a table."""
        unit = self.unit_of(table)
        if not (kind := self.kind_of(unit)):
            return None
        found = resources_in(self.package(unit), unit[1], kind)
        return next((each for each in found if each.at == table.at), None)

    def entry(self, table: Table) -> Entry:
        """What a properties file says of a table."""
        if table not in self._entries:
            if isinstance(table, SourceTable) and self.kind_of(self.unit_of(table)):
                entry = self._sources_in(table.at.path).get(table.at, NO_ENTRY)
            else:
                entry = resource.entry if (resource := self.resource(table)) else NO_ENTRY
            self._entries[table] = entry
        return self._entries[table]

    def _sources_in(self, path: str) -> dict[object, Entry]:
        if path not in self._sources:
            entries = entries_in(self._graph.revision, path)
            self._sources[path] = {e.node["name"].at: e for e in entries if e.section == "sources"}
        return self._sources[path]


def column_key(column: Node) -> str:
    """The name of a listed column, as a schema's key."""
    return column["name"].text.strip().strip('`"[]').lower()
