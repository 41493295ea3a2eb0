"""The names under which dbt's tables are offered and asked for."""

from collections.abc import Iterator
from glob import escape

from lakelint.documents.node import Node
from lakelint.formats.dbt.library import Library
from lakelint.formats.dbt.project import Project
from lakelint.formats.dbt.properties import Entry
from lakelint.formats.dbt.references import REFS, SOURCES, UNPLACED, Reference
from lakelint.formats.dbt.resources import Resource
from lakelint.model.jobs import UNRESOLVED
from lakelint.model.names import TableName, closeness


class Naming:
    def __init__(self, libraries: dict[Project, Library]) -> None:
        self.libraries = libraries

    def ref_names(self, resource: Resource, version: str) -> list[TableName]:
        """One for each project that can `ref` it, which is any that runs with it and has no
        model of the same name."""
        project, name = resource.project, resource.name
        running = {member for root in resource.roots for member in (root, *root.packages)}
        askers = [
            asker
            for asker in project.family
            if asker is project or (asker in running and not self._has_own(asker, name))
        ]
        return [TableName(_ref_parts(asker.key, version, name), REFS) for asker in askers]

    def source_names(self, project: Project, entry: Entry) -> list[TableName]:
        parts = (entry.part_of["name"].text, entry.name)
        return [TableName((asker.key, *parts), SOURCES) for asker in project.family]

    def asked(self, project: Project, reference: Reference, beside: str) -> list[TableName]:
        """The table that a call reads; then, for a source, its declaration."""
        *qualifier, name = reference.names
        if reference.kind != "source":
            key = self._key_of(qualifier[0], project) if qualifier else project.key
            return [_maybe_pattern(_ref_parts(key, reference.version, name), REFS)]
        declaration = _maybe_pattern((project.key, ".".join(qualifier), name), SOURCES)
        for member in project.family if not declaration.pattern else ():
            if entry := self.libraries[member].source(declaration.parts[1], name, beside):
                return [self.stored_source(member, entry), declaration]
        return [declaration]

    def stored_source(self, project: Project, entry: Entry) -> TableName:
        text, source = self.libraries[project].setting_text, entry.part_of
        return _stored(
            text(source.first("database", "project")),
            text(source.first("schema", "dataset")) or source["name"].text,
            text(entry.node["identifier"]) or entry.name,
        )

    def stored_names(self, resource: Resource) -> list[TableName]:
        """What the warehouse calls it. That depends on a profile, which may not be in the tree."""
        names = (name for root in resource.roots for name in self._stored_by(resource, root))
        return list(dict.fromkeys(names))

    def _stored_by(self, resource: Resource, root: Project) -> Iterator[TableName]:
        library = self.libraries[root]

        def setting(*keys: str) -> str:
            given = (resource.setting(root, key) for key in keys)
            return library.setting_text(next(filter(None, given), Node(None, "")))

        if setting("materialized") == "ephemeral":
            return
        version = resource.entry.version
        alias = setting("alias") or resource.name + (f"_v{version}" if version else "")
        database = setting("database", "project", "target_database") or library.setting_text(
            root.target.first("database", "dbname", "project", "catalog")
        )
        if fixed := setting("target_schema"):
            yield _stored(database, fixed, alias)
            return
        custom = setting("schema", "dataset")
        default = library.setting_text(root.target.first("schema", "dataset"))
        own_rule = library.macros.macro("generate_schema_name", root.name)
        if default:
            yield _stored(database, f"{default}_{custom}" if custom else default, alias)
        guesses = [custom] if custom and (own_rule or not default) else []
        if not default:
            guesses.append(f"{root.name}_{custom}" if custom else root.name)
            if not (custom and own_rule):
                strangers = (each for each in self.libraries if each not in root.family)
                yield from (TableName((each.key, alias.lower()), UNPLACED) for each in strangers)
        for guess in (_stored(database, schema, alias) for schema in guesses):
            # A model is often named after the raw table that it is built from.
            if resource.kind == "seeds" or not self._is_source(resource.project, guess):
                yield guess

    def sources_called(self, project: Project, identifier: str) -> Iterator[Entry]:
        properties = self.libraries[project].properties
        for entry in properties.mentioning(identifier, lambda text: "sources" in text):
            if entry.section == "sources" and self.stored_source(project, entry).last == identifier:
                yield entry

    def _is_source(self, project: Project, name: TableName) -> bool:
        return any(
            closeness(self.stored_source(member, entry), name)
            for member in project.family
            for entry in self.sources_called(member, name.last)
        )

    def _has_own(self, project: Project, name: str) -> bool:
        library = self.libraries[project]
        files = project.files_named(name)
        return any(found.roots for path in files for found in library.in_file(path))

    def _key_of(self, name: str, asker: Project) -> str:
        return next((p.key for p in (*asker.family, *self.libraries) if p.name == name), name)


def _ref_parts(project: str, version: str, name: str) -> tuple[str, ...]:
    return (project, f"v{version}", name) if version else (project, name)


def _stored(*parts: str) -> TableName:
    return TableName(tuple(part.strip('`"[]').lower() for part in parts if part))


def _maybe_pattern(parts: tuple[str, ...], space: str) -> TableName:
    if not any(UNRESOLVED in part for part in parts):
        return TableName(parts, space)
    return TableName(tuple(escape(part).replace(UNRESOLVED, "*") for part in parts), space, True)
