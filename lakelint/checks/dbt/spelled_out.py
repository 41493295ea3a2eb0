"""Decides which table a spelled-out name means, and whether a call can replace it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from lakelint.checks.dbt.catalogue import HARD_CODED_TABLE
from lakelint.checks.dbt.resources import Resources
from lakelint.checks.rules import Problem
from lakelint.documents import Place
from lakelint.findings import Edit, Finding
from lakelint.formats.dbt.declared import names_of
from lakelint.formats.dbt.exact_places import (
    ExactPlace,
    fits_unstated_schema,
    place_of_resource,
    place_of_source,
)
from lakelint.formats.dbt.naming import sources_named
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.resources import Resource
from lakelint.formats.dbt.templates.references import TableCall
from lakelint.formats.dbt.written_names import WrittenName, spells_out, written_name
from lakelint.graph.catalog import QUALIFIED, fit
from lakelint.graph.graph import Graph
from lakelint.graph.units import Unit
from lakelint.model.jobs import Job
from lakelint.model.names import ANY, TableName, closeness
from lakelint.model.steps import Read
from lakelint.model.tables import ModelTable, SourceTable, Table, access_of

_JUDGED_KINDS = ("models", "snapshots", "tests")


class _Meant(NamedTuple):
    """A table that a name fits."""

    table: Table
    call: TableCall
    place: ExactPlace


class SpelledOut:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._resources = Resources(graph)

    def check_of(self, unit: Unit, job: Job, reads: Sequence[Read]) -> Callable[[], list[Finding]]:
        return partial(self._findings, unit, job, reads)

    def _findings(self, unit: Unit, job: Job, reads: Sequence[Read]) -> list[Finding]:
        if self._resources.kind_of(unit) not in _JUDGED_KINDS:
            return []
        package, documents = self._resources.package(unit), self._graph.revision.documents
        findings = []
        for read in dict.fromkeys(reads):
            if not spells_out(documents[job.path], read.table.parts):
                continue
            meant = [*self._built_at(read, package), *self._declared_at(read, package, job)]
            meant = [each for each in meant if each.place.allows(read.table.parts)]
            is_own = any(each.table in job.tables for each in meant)
            meant = [each for each in meant if not is_own or isinstance(each.table, SourceTable)]
            if meant and not any(self._is_declared_in_comment(job, m.table) for m in meant):
                problem = self._problem(read, meant, package, job)
                finding = HARD_CODED_TABLE.finding(problem, documents)
                findings.append(finding._replace(about=read.table.last, job_path=job.path))
        return findings

    def _built_at(self, read: Read, package: Package) -> Iterator[_Meant]:
        for table in self._graph.catalog.namesakes(read.table):
            resource = self._resources.resource(table) if isinstance(table, ModelTable) else None
            if not (resource and resource.package.root is package.root and table.is_stored):
                continue
            if _fits(read.table, table, resource):
                yield _Meant(table, resource.reference, place_of_resource(resource))

    def _declared_at(self, read: Read, package: Package, job: Job) -> Iterator[_Meant]:
        for names, stored in sources_named(package.revision, package.root.folder, read.table.last):
            if closeness(read.table, stored) >= QUALIFIED:
                call = TableCall("source", tuple(names))
                for table in self._tables_of(call, package, job):
                    if (entry := self._resources.entry(table)).section:
                        owner = self._resources.package(self._resources.unit_of(table))
                        yield _Meant(table, call, place_of_source(owner, entry))

    def _tables_of(self, call: TableCall, package: Package, job: Job) -> Sequence[Table]:
        """What a call would mean in a job's file."""
        read = package.naming.reads(call, call.kind, Place(job.path), "", None)[0]
        return self._graph.find(read, job).tables

    def _is_declared_in_comment(self, job: Job, table: Table) -> bool:
        """Whether the job has `-- depends_on: {{ ref(...) }}`, so that dbt sees the dependency."""
        document = self._graph.revision.documents[job.path]
        return "depends_on" in document.text and any(
            "depends_on" in document.line(document.locate(step.at).line)
            for step in job.steps
            if isinstance(step, Read) and table in self._graph.find(step, job).tables
        )

    def _problem(self, read: Read, meant: list[_Meant], package: Package, job: Job) -> Problem:
        document = self._graph.revision.documents[job.path]
        name = written_name(document, read.at, read.table.parts)
        obstacles = [self._obstacle(name, each, package, job) for each in meant]
        chosen, obstacle = min(zip(meant, obstacles, strict=True), key=lambda pair: bool(pair[1]))
        call = _template(chosen.call)
        shown = ".".join(part for part in read.table.parts if part != ANY)
        message = f"`{shown}` spells out the place of {chosen.table.label}"
        at = Place(job.path, word=name.text, offset=name.start) if name else read.at
        problem = Problem(at, message, related=((chosen.table.at, "it is defined here"),))
        if obstacle or not name:
            return problem._replace(help=f"`{call}` names it, but {obstacle}")
        edit = Edit(name.start, name.start + len(name.text), call)
        return problem._replace(help=f"write `{call}`", fix=(edit,))

    def _obstacle(self, name: WrittenName | None, meant: _Meant, package: Package, job: Job) -> str:
        """Why writing the call in place of the name is not safe. Empty if it is."""
        table, call = meant.table, meant.call
        is_ref, access = call.kind == "ref", access_of(table)
        if is_ref and self._reaches(table, job):
            return "that would make a cycle; declare the table as a source"
        is_other_package = self._resources.unit_of(table)[3] != package.project.folder
        if (access.is_private and access.group != job.group) or (
            access.is_restricted and is_other_package
        ):
            return "its `access` forbids that"
        if name is None:
            return "the name is in a template's tag, or on several lines"
        if doubt := meant.place.doubt_about(name, self._graph.dialect(job).known_name):
            return doubt
        if name.is_qualifier:
            return "the SQL also has the name in front of columns; give the table an alias"
        if is_ref and name.is_conditional:
            return "inside a condition, dbt also needs it in a `-- depends_on:` comment"
        if len(self._graph.catalog.units_by_path[job.path]) > 1 or package.root.is_installed:
            return "the file is also run by another project, where the table may lie elsewhere"
        if is_other_package and package.project is not package.root.project:
            return "a package should not depend on the project that installs it"
        is_overridden = package.macros.macro(call.kind, package.root.project.name)
        if is_overridden or {t.at for t in self._tables_of(call, package, job)} != {table.at}:
            return f"`{call.kind}` may mean another table in this project"
        return self._obstacle_in_reader(package, job)

    def _obstacle_in_reader(self, package: Package, job: Job) -> str:
        reader = self._resources.resource(job.tables[0]) if job.tables else None
        if reader is None:
            return ""
        if reader.config.text("incremental_strategy") == "microbatch":
            return "in a microbatch model, dbt may then filter the table's rows"
        if any(test.startswith(f"{reader.name}.") for test in names_of(package, "unit test")):
            return "the model's unit tests then need it among their inputs"
        return ""

    def _reaches(self, table: Table, job: Job) -> bool:
        """Whether a table may be built from a job's, were every spelled-out name a `ref`."""
        graph, catalog = self._graph, self._graph.catalog
        pending = [self._resources.unit_of(table)]
        seen = set(pending)
        while pending and job.tables:
            # A unit has a model's hooks and its other branches too, and their refs count.
            for each in catalog.reading(pending.pop()).jobs:
                if each is job:
                    return True
                reads = () if each.is_test else graph.reads(each)
                for read in (read for read in reads if read.node != "source"):
                    built = (t for t in graph.find(read, each).tables if t.outlives_job)
                    units = set(map(self._resources.unit_of, built)) - seen
                    seen |= units
                    pending += units
        return False


def _fits(name: TableName, table: Table, resource: Resource) -> bool:
    is_stated = bool(resource.package.root.of_target("schema"))
    fits_anyway = not is_stated and fits_unstated_schema(resource, name.parts)
    return fits_anyway or fit(name, table) >= QUALIFIED


def _template(call: TableCall) -> str:
    """A version that is no whole number needs quotes."""
    version = call.version if call.version.isdecimal() or not call.version else repr(call.version)
    return f"{{{{ {call._replace(version=version)} }}}}"
