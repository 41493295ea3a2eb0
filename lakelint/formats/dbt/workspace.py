"""The jobs of all the dbt projects in a tree, each built when a question first reaches it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache

from lakelint.documents import Documents, Fault, Place
from lakelint.formats.dbt.affected import Affected
from lakelint.formats.dbt.discovery import find_projects
from lakelint.formats.dbt.jobs import job_of
from lakelint.formats.dbt.library import TEMPLATE_KINDS, Library
from lakelint.formats.dbt.macros import macros_of
from lakelint.formats.dbt.naming import Naming
from lakelint.formats.dbt.observers import Observers
from lakelint.formats.dbt.project import Project
from lakelint.formats.dbt.properties import Entry
from lakelint.formats.dbt.references import REFS, SOURCES, UNPLACED
from lakelint.formats.dbt.resources import BUILT_KINDS, Resource
from lakelint.model.jobs import UNRESOLVED, Job, Read
from lakelint.model.names import TableName, closeness


class Workspace:
    def __init__(
        self, documents: Documents, other_side: Documents | None, faults: dict[str, Fault]
    ) -> None:
        self._tree = documents.tree
        macros = cache(macros_of)
        projects = find_projects(documents, faults)
        self._libraries = {project: Library(project, macros) for project in projects}
        self._by_key = {project.key: project for project in projects}
        self._naming = Naming(self._libraries)
        self._affected = Affected(self._libraries, other_side)
        self._job_of = cache(lambda resource: job_of(resource, self._naming))
        self._callers = cache(lambda *question: list(self._find_callers(*question)))
        self._declared: dict[tuple[Project, Place], list[Job]] = {}

    def jobs(self) -> Iterator[Job]:
        for project, library in self._libraries.items():
            yield from self._jobs_of(library.resources((*TEMPLATE_KINDS, "seeds", "properties")))
            for path in project.files("properties"):
                yield from self._declared_by(project, library.properties.in_file(path))

    def defined_in(self, paths: Sequence[str]) -> list[Job]:
        jobs: list[Job] = []
        for path in filter(self._tree.kind, paths):
            for project in (project for project in self._libraries if project.has(path)):
                jobs += self._jobs_of(self._affected.resources(project, path))
                entries = self._affected.entries(project, path)
                jobs += self._declared_by(project, (e for e in entries if e.section == "sources"))
        return list(dict.fromkeys(jobs))

    def reading(self, name: TableName) -> list[Job]:
        return [job for job in self._maybe_reading(name) if _reads(job, name)]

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

    def _maybe_reading(self, name: TableName) -> Iterator[Job]:
        asker = self._by_key.get(name.parts[0])
        if name.space == UNPLACED and asker:
            yield from self._declared_by(asker, self._naming.sources_called(asker, name.last))
        elif name.space == SOURCES and asker:
            yield from self._callers(asker, "source", name.last)
        elif name.space == REFS:  # With two arguments, any project can `ref` it.
            for project in self._libraries:
                yield from self._callers(project, "ref", name.last)
        elif name.space == "table":
            for project in self._libraries:
                yield from self._reading_stored(project, name)

    def _built_as(self, library: Library, name: TableName) -> Iterable[Resource]:
        if name.pattern:
            resources = library.resources(BUILT_KINDS)
            return (resource for resource in resources if fnmatchcase(resource.stem, name.last))
        return library.named(name.last) if name.space == REFS else library.aliased(name.last)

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
        if kind == "ref" and project.files_named(name):  # A model may read itself.
            yield from self._jobs_of(library.named(name))
        yield from self._jobs_of(
            resource
            for resource in library.may_refer_to(kind, name)
            if any(
                called.names[-1] == name or UNRESOLVED in called.names[-1]
                for called in resource.expansion.references.values()
            )
        )
        yield from self._declared_by(project, library.properties.mentioning(name))

    def _jobs_of(self, resources: Iterable[Resource]) -> Iterator[Job]:
        return (self._job_of(resource) for resource in resources if resource.roots)

    def _declared_by(self, project: Project, entries: Iterable[Entry]) -> Iterator[Job]:
        for entry in entries:
            if (key := (project, entry.node.at)) not in self._declared:
                observers = Observers(self._libraries[project], self._naming)
                self._declared[key] = list(observers.declared_by(entry))
            yield from self._declared[key]


def _reads(job: Job, name: TableName) -> bool:
    read = (step.table for step in job.steps if isinstance(step, Read))
    return any(closeness(wanted, name) for wanted in (*read, *job.mentions))
