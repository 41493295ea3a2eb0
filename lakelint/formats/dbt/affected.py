"""Which resources a changed file affects: of a shared file, those whose part of it differs."""

from collections.abc import Iterator
from typing import Any

from lakelint.documents import Document, Documents
from lakelint.documents.node import NOTHING, Node
from lakelint.formats.dbt.library import Library
from lakelint.formats.dbt.macros import blocks, variables_of
from lakelint.formats.dbt.project import Project, local_packages, stem_of
from lakelint.formats.dbt.properties import Entry, entries_of
from lakelint.formats.dbt.resources import BUILT_KINDS, Resource

# No table depends on these.
_REMARKS = frozenset({"description", "meta", "tags", "docs", "tests", "data_tests", "tables"})


class Affected:
    def __init__(self, libraries: dict[Project, Library], other_side: Documents | None) -> None:
        self._libraries = libraries
        self._other_side = other_side

    def resources(self, project: Project, path: str) -> Iterator[Resource]:
        library = self._libraries[project]
        kind = project.kind_of(path)
        if path == project.path:
            project.check_settings()
            yield from self._by_settings(project)
        elif path in project.package_files:
            project.check_settings()
            yield from self._by_packages(project, path)
        elif kind == "macros":
            library.check_macros(path)
            other = self._other_version(project, path)
            known = {block.text for block in blocks(other.text)} if other else set()
            changed = [b.name for b in blocks(project.text(path)) if b.text not in known]
            yield from self._using(project, changed)
        elif kind == "properties":
            for entry in self.entries(project, path):
                yield from library.described_by(entry)
        else:
            yield from library.in_file(path)

    def entries(self, project: Project, path: str) -> list[Entry]:
        if project.kind_of(path) != "properties":
            return []
        entries = self._libraries[project].properties.in_file(path)
        known = {_essence(entry) for entry in entries_of(self._other_data(project, path))}
        return [entry for entry in entries if _essence(entry) not in known]

    def _by_settings(self, project: Project) -> Iterator[Resource]:
        mine, other = project.settings, self._other_data(project, project.path)
        layout = {member.key for member in (*mine.members(), *other.members())}
        layout = {key for key in layout if key in ("name", "profile") or key.endswith("-paths")}
        is_moved = any(mine[key].value != other[key].value for key in layout)
        for kind in BUILT_KINDS:
            routes = set([()] if is_moved else _differing(mine[kind], other[kind], ()))
            for member in (project, *project.packages) if routes else ():
                yield from self._along(routes, member, kind)
        variables = set(variables_of(mine)) ^ set(variables_of(other))
        yield from self._using(project, [name for name, _ in variables])

    def _along(
        self, routes: set[tuple[str, ...]], project: Project, kind: str
    ) -> Iterator[Resource]:
        library = self._libraries[project]
        if kind == "snapshots":  # Their files need not be named after them.
            yield from library.snapshots()
            return
        last_keys = {key for route in routes for key in route[-2:]}
        for path in project.files(kind):
            route = (project.name, *project.route(kind, path), stem_of(path))
            is_version = route[-1].rpartition("_v")[0] in last_keys
            if is_version or any(route[:length] in routes for length in range(len(route) + 1)):
                yield from library.in_file(path)

    def _by_packages(self, project: Project, path: str) -> Iterator[Resource]:
        kept = local_packages(self._other_data(project, path), project.folder)
        for package in project.packages:
            if package.folder not in kept:
                yield from self._libraries[package].resources(BUILT_KINDS)

    def _using(self, project: Project, names: list[str]) -> Iterator[Resource]:
        for member in project.family if names else ():
            library = self._libraries[member]
            for path in sorted(library.using(library.macros.with_callers(names))):
                yield from library.in_file(path)

    def _other_version(self, project: Project, path: str) -> Document | None:
        """None if there is none, or if the file is the same and so is wanted whole."""
        if self._other_side is None or not self._other_side.tree.kind(path):
            return None
        other = self._other_side[path]
        return None if other.text == project.documents[path].text else other

    def _other_data(self, project: Project, path: str) -> Node:
        other = self._other_version(project, path)
        return Node.of(other) if other else NOTHING


def _differing(mine: Node, other: Node, route: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The routes of folders at which two trees of settings differ."""
    for key in {member.keys[-1] for member in (*mine.members(), *other.members())}:
        values = (mine[key].value, other[key].value)
        name = str(key)
        if values[0] == values[1] or (name[:1] == "+" and name[1:] in _REMARKS):
            continue
        is_folder = all(value is None or isinstance(value, dict) for value in values)
        if name.startswith("+") or name in ("contract", "column_types") or not is_folder:
            yield route
        else:
            yield from _differing(mine[key], other[key], (*route, name))


def _essence(entry: Entry) -> str:
    return repr(
        [entry.section, _without_remarks(entry.node.value), _without_remarks(entry.part_of.value)]
    )


def _without_remarks(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            k: v if k == "column_types" else _without_remarks(v)
            for k, v in value.items()
            if k not in _REMARKS
        }
    return [_without_remarks(item) for item in value] if isinstance(value, list) else value
