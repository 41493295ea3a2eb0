"""The names under which dbt's tables are offered and asked for."""

from collections import defaultdict
from collections.abc import Iterator
from glob import escape

from lakelint.cache.revision import Revision, per_run, stored
from lakelint.documents import Place
from lakelint.formats.dbt.project import Project
from lakelint.formats.dbt.properties import entries_in, properties_files
from lakelint.formats.dbt.roots import Root, root_in
from lakelint.formats.dbt.templates.references import TableCall
from lakelint.model.holes import UNKNOWN_NAME, PartialName
from lakelint.model.names import DISPUTED, ELSEWHERE, TableName, closeness
from lakelint.model.severity import Severity
from lakelint.model.steps import Dependency, Purpose, Read

# Spaces of names. The first two are identities: the project's key, then the model or the source.
REFS = "dbt-ref"
SOURCES = "dbt-source"
# Within one run: the root's folder, the package's folder, then the model or the source.
RUN_REFS = "dbt-run-ref"
RUN_SOURCES = "dbt-run-source"

ANY_TABLE = "a template works out which table it reads"
_ANY_PACKAGE = "/"

_StoredSource = tuple[tuple[str, str], TableName]  # The arguments of `source`, and the place.


class Naming:
    """For one package, in one root's run."""

    def __init__(self, revision: Revision, root: Root, package: Project) -> None:
        self._revision = revision
        self._root = root
        self._package = package

    def ref_names(self, name: str, version: str) -> list[TableName]:
        identity = TableName(_versioned(self._root.keys[self._package.folder], version, name), REFS)
        return [
            identity,
            *(self._in_run(f, name, version) for f in (self._package.folder, _ANY_PACKAGE)),
        ]

    def source_names(self, source: str, table: str) -> list[TableName]:
        root, package = self._root, self._package
        return [
            TableName((root.keys[package.folder], source, table), SOURCES),
            TableName((root.folder, package.folder, source, table), RUN_SOURCES),
            TableName((root.folder, _ANY_PACKAGE, source, table), RUN_SOURCES),
        ]

    def own_read(self, reference: TableCall, node: str, at: Place, into: str) -> list[Read]:
        """For a model or a source of this very package."""
        if reference.kind == "source":
            return self.reads(reference, node, at, into, None)
        name = self._in_run(self._package.folder, reference.names[-1], reference.version)
        return [Read(node, at, into, name)]

    def reads(
        self, call: TableCall, node: str, at: Place, into: str, if_missing: Severity | None
    ) -> list[Read]:
        """The steps for a call of `ref` or `source`. The last one makes `into`."""
        root = self._root
        *qualifier, name = call.names
        read = Read(node, at, into, TableName(()), written=str(call))
        if call.is_one_of_others:
            table = self._in_run(_ANY_PACKAGE, UNKNOWN_NAME.marked, "")
            return [read._replace(table=table, purpose=Purpose.REFER, doubt=ANY_TABLE, written="")]
        if call.is_computed:
            parts = call.names if call.kind == "source" else (name,)
            globs = (
                escape(root.folder),
                _ANY_PACKAGE,
                "**",
                *(PartialName(escape(p)).filled("*") for p in parts),
            )
            table = TableName(globs, RUN_SOURCES if call.kind == "source" else RUN_REFS, True)
            return [read._replace(table=table, purpose=Purpose.REFER, doubt=ANY_TABLE, written="")]
        packages = dict.fromkeys((root.folder, self._package.folder, _ANY_PACKAGE))
        is_needed = if_missing is not None
        if_missing = None if root.is_open else if_missing
        if call.kind == "source":
            first, *others = (
                TableName((root.folder, p, *call.names), RUN_SOURCES) for p in packages
            )
            declared = read._replace(
                table=first, otherwise=tuple(others), dependency=Dependency(if_missing)
            )
            stored = stored_source(self._revision, root.folder, *call.names)
            if stored is None:
                return [declared]
            return [
                declared._replace(into=""),
                read._replace(table=stored, otherwise=declared.names),
            ]
        if qualifier and qualifier[0] not in root.by_name:
            table = TableName(_versioned(qualifier[0], call.version, name), REFS)
            is_outside = root.outside_packages or root.project.upstream
            is_here = qualifier[0] in root.keys.values() or not is_outside
            needs_public = is_needed and qualifier[0] in root.project.upstream
            dependency = Dependency(if_missing if is_here else None, needs_public=needs_public)
            return [read._replace(table=table, dependency=dependency)]
        folders = [root.by_name[qualifier[0]].folder] if qualifier else packages
        first, *others = (self._in_run(folder, name, call.version) for folder in folders)
        if not qualifier and (upstream := root.project.upstream):
            others += [TableName(_versioned(each, call.version, name), REFS) for each in upstream]
            if_missing = if_missing if set(upstream) <= {*root.keys.values()} else None
        return [
            read._replace(table=first, otherwise=tuple(others), dependency=Dependency(if_missing))
        ]

    def stored_names(
        self, database: str, schema: str | PartialName, alias: str, custom: str, *, is_seed: bool
    ) -> Iterator[TableName]:
        """What the warehouse calls it. `custom` is the schema that its own settings ask for."""
        root = self._root
        if isinstance(schema, PartialName):
            schemas, is_known = [*filter(None, [custom]), schema.filled(root.project.name)], False
            yield TableName((alias.lower(),), ELSEWHERE, root=root.project.path)
        else:
            schemas, is_known = [schema], bool(database or schema != custom)
        for name in (stored_name(database, each, alias) for each in schemas):
            # A model is often named after the raw table that it is built from.
            sources = () if is_seed or is_known else self._sources_like(name)
            yield TableName(name.parts[-2:], DISPUTED) if sources else name

    def _sources_like(self, name: TableName) -> list[TableName]:
        sources = sources_named(self._revision, self._root.folder, name.last)
        return [source for _, source in sources if closeness(source, name)]

    def _in_run(self, package: str, name: str, version: str) -> TableName:
        return TableName((self._root.folder, *_versioned(package, version, name)), RUN_REFS)


@stored
def _sources_in(revision: Revision, path: str) -> list[tuple[str, ...]]:
    """Each table's source and name; then its database, schema and identifier as written."""
    return [
        (
            *(source["name"].text, table["name"].text),
            *(
                source.first(*keys).text
                for keys in (("database", "project"), ("schema", "dataset"))
            ),
            table["identifier"].text,
        )
        for section, table, source in entries_in(revision, path)
        if section == "sources"
    ]


@per_run
def stored_sources(revision: Revision, folder: str) -> dict[tuple[str, str], TableName]:
    root = root_in(revision, folder)
    found: dict[tuple[str, str], TableName] = {}
    for package in (*root.members, *root.installed.values()):
        for path in properties_files(revision, package.folder):
            for written in _sources_in(revision, path):
                rendered = (root.rendered(text, package) for text in written)
                source, table, database, schema, identifier = rendered
                name = stored_name(database, schema or source, identifier or table)
                found.setdefault((source, table), name._replace(pattern="*" in name.last))
    return found


@stored
def stored_source(revision: Revision, folder: str, source: str, table: str) -> TableName | None:
    return stored_sources(revision, folder).get((source, table))


@per_run
def _sources_by_identifier(revision: Revision, folder: str) -> dict[str, list[_StoredSource]]:
    found = defaultdict(list)
    for names, name in stored_sources(revision, folder).items():
        found[name.last].append((names, name))
    return dict(found)


@stored
def sources_named(revision: Revision, folder: str, identifier: str) -> list[_StoredSource]:
    """The source tables that the warehouse calls by this name, in any schema."""
    return _sources_by_identifier(revision, folder).get(identifier, [])


def _versioned(owner: str, version: str, name: str) -> tuple[str, ...]:
    return (owner, f"v{version}", name) if version else (owner, name)


def stored_name(*parts: str) -> TableName:
    return TableName(tuple(part.strip('`"[]').lower() for part in parts if part) or ("",))
