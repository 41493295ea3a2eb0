"""The jobs of all the dbt projects in a tree, each built when a question first reaches it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache

from lakelint.datasets.dbt.discovery import find_projects
from lakelint.datasets.dbt.jobs import job_of
from lakelint.datasets.dbt.library import TEMPLATE_KINDS, Library
from lakelint.datasets.dbt.macros import blocks, macros_of
from lakelint.datasets.dbt.naming import Naming
from lakelint.datasets.dbt.observers import Observers
from lakelint.datasets.dbt.project import PACKAGE_FILES, Project
from lakelint.datasets.dbt.properties import Entry
from lakelint.datasets.dbt.references import REFS, SOURCES, UNPLACED
from lakelint.datasets.dbt.resources import BUILT_KINDS, Resource
from lakelint.datasets.model import UNRESOLVED, Job, Read
from lakelint.datasets.names import TableName, closeness
from lakelint.documents import Documents, Fault, Place


class Workspace:
    def __init__(self, documents: Documents, faults: dict[str, Fault]) -> None:
        self._tree = documents.tree
        macros = cache(macros_of)
        projects = find_projects(documents, faults)
        self._libraries = {project: Library(project, macros) for project in projects}
        self._by_key = {project.key: project for project in projects}
        self._by_folder = {project.folder: project for project in projects}
        self._naming = Naming(self._libraries)
        self._job_of = cache(lambda resource: job_of(resource, self._naming))
        self._callers = cache(lambda *question: list(self._find_callers(*question)))
        self._declared: dict[Place, list[Job]] = {}

    def jobs(self) -> Iterator[Job]:
        for project, library in self._libraries.items():
            yield from self._jobs_of(library.resources({*TEMPLATE_KINDS, "seeds", "properties"}))
            for path in project.files("properties"):
                yield from self._declared_by(project, library.properties.in_file(path))

    def defined_in(self, paths: Sequence[str]) -> list[Job]:
        jobs: dict[Job, None] = {}
        for path in paths:
            if self._tree.kind(path) and (project := self._owner(path)):
                jobs.update(dict.fromkeys(self._affected_by(project, path)))
        return list(jobs)

    def reading(self, name: TableName) -> Iterator[Job]:
        if name.space == "table":
            for project in self._libraries:
                yield from self._reading_stored(project, name)
        elif project := self._by_key.get(name.parts[0]):
            if name.space == UNPLACED:
                yield from self._declared_by(
                    project, self._naming.sources_called(project, name.last)
                )
            elif name.space == SOURCES:
                yield from self._callers(project, "source", name.last)
            else:  # With two arguments, any project can `ref` it.
                for asker in self._libraries:
                    yield from self._callers(asker, "ref", name.last)

    def writing(self, name: TableName) -> Iterator[Job]:
        asker = self._by_key.get(name.parts[0])
        if name.space in ("table", UNPLACED):
            for library in self._libraries.values():
                yield from self._jobs_of(self._built_as(library, name))
        elif name.space == REFS and asker:
            for member in asker.family:
                found = list(self._jobs_of(self._built_as(self._libraries[member], name)))
                yield from found
                if found and member is asker and not name.pattern:
                    return
        elif name.space == SOURCES and asker:
            for member in asker.family:
                if entry := self._libraries[member].source(*name.parts[1:]):
                    yield from self._declared_by(member, [entry])
                    return

    def _built_as(self, library: Library, name: TableName) -> Iterable[Resource]:
        if name.pattern:
            resources = library.resources(BUILT_KINDS)
            return (resource for resource in resources if fnmatchcase(resource.stem, name.last))
        return library.named(name.last) if name.space == REFS else library.aliased(name.last)

    def _owner(self, path: str) -> Project | None:
        while path:
            path = path.rpartition("/")[0]
            if path in self._by_folder:
                return self._by_folder[path]
        return None

    def _affected_by(self, project: Project, path: str) -> Iterator[Job]:
        library = self._libraries[project]
        kind = project.kind_of(path)
        if path == project.path or path.removeprefix(f"{project.folder}/") in PACKAGE_FILES:
            project.check_settings()
            for member in (
                (project, *project.packages) if path == project.path else project.packages
            ):
                yield from self._jobs_of(self._libraries[member].resources(BUILT_KINDS))
        elif kind == "macros":
            yield from self._using_macros_of(project, path)
        elif kind == "properties":
            entries = library.properties.in_file(path)
            yield from self._jobs_of(r for entry in entries for r in library.described_by(entry))
            yield from self._declared_by(project, [e for e in entries if e.section == "sources"])
        else:
            yield from self._jobs_of(library.in_file(path))

    def _using_macros_of(self, project: Project, path: str) -> Iterator[Job]:
        from lakelint.datasets.dbt.templates.syntax import parse_template
        from lakelint.documents.places import Malformed

        defined = list(blocks(project.text(path)))
        for block in defined:
            try:
                parse_template(block.text)
            except Malformed as error:
                at = Place(path, offset=block.start + error.offset)
                project.faults[path] = Fault(at, f"cannot read the template: {error.message}")
        for library in map(self._libraries.__getitem__, project.family):
            names = library.macros.with_callers(block.name for block in defined)
            for user in sorted(library.using(names)):
                yield from self._jobs_of(library.in_file(user))

    def _reading_stored(self, project: Project, name: TableName) -> Iterator[Job]:
        for entry in self._naming.sources_called(project, name.last):
            if closeness(self._naming.stored_source(project, entry), name):
                for member in project.family:
                    yield from self._callers(member, "source", entry.name)
        library = self._libraries[project]
        spelled = re.compile(rf"""\.[`"]?{re.escape(name.last)}\b""").search
        for path in library.templates.holding(name.last):
            if spelled(library.templates.texts[path]):
                yield from self._jobs_of(library.in_file(path))

    def _find_callers(self, project: Project, kind: str, name: str) -> Iterator[Job]:
        """The jobs of a project that may call `ref` or `source` with this as the last name."""
        library = self._libraries[project]
        yield from self._jobs_of(
            resource
            for resource in library.may_refer_to(kind, name)
            if any(
                called.names[-1] == name or UNRESOLVED in called.names[-1]
                for called in resource.expansion.references.values()
            )
        )
        for job in self._declared_by(project, library.properties.mentioning(name)):
            if any(isinstance(step, Read) and step.table.last == name for step in job.steps):
                yield job

    def _jobs_of(self, resources: Iterable[Resource]) -> Iterator[Job]:
        return (self._job_of(resource) for resource in resources if resource.roots)

    def _declared_by(self, project: Project, entries: Iterable[Entry]) -> Iterator[Job]:
        for entry in entries:
            if entry.node.at not in self._declared:
                observers = Observers(self._libraries[project], self._naming)
                self._declared[entry.node.at] = list(observers.declared_by(entry))
            yield from self._declared[entry.node.at]
