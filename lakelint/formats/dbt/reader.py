"""Reads dbt projects. A file of a package is read once for each root that installs it."""

from collections.abc import Iterator
from itertools import chain

from lakelint.cache.encoding import digest_of_text
from lakelint.cache.revision import Revision, exists, stored
from lakelint.formats.dbt import shapes
from lakelint.formats.dbt.doc_blocks import read_blocks
from lakelint.formats.dbt.generic_tests import tests_of
from lakelint.formats.dbt.hooks import RUN_HOOKS, hooks_of, hooks_of_run
from lakelint.formats.dbt.installed import without_faults
from lakelint.formats.dbt.jobs import job_of
from lakelint.formats.dbt.macros import blocks_in, defined_twice, macro_faults, macro_files
from lakelint.formats.dbt.observers import around_model, declared_in, in_group
from lakelint.formats.dbt.other_runs import as_enabled, disabled_by_variable, ruled_out_branches
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.profiles import DIALECTS, ONLY_PARSED
from lakelint.formats.dbt.project import files_of, project_folders, project_in, shape_fault
from lakelint.formats.dbt.properties import BUILT_KINDS
from lakelint.formats.dbt.refused_config import faults_of_settings
from lakelint.formats.dbt.resources import resources_in
from lakelint.formats.dbt.roots import installed_by, root_folders, root_in
from lakelint.formats.dbt.sources_file import sources_fault, sources_path
from lakelint.formats.dbt.templates.references import Expansion
from lakelint.model.diagnostics import Diagnostic
from lakelint.model.jobs import Basis, Dialect, Job, Reading, Role
from lakelint.model.traces import Trace, Traces
from lakelint.stages import Staged, finish
from lakelint.tree.external import is_installed

_NO_ROOT = "/"  # For the files that mean the same in every run.
_SHARED_KINDS = ("macros", "docs", "fixtures", "other")
_RUN_KINDS = (*BUILT_KINDS, "tests", "analyses", "functions", "properties")


@stored
def units(revision: Revision) -> list[tuple[str, ...]]:
    found: list[tuple[str, ...]] = []
    for folder in project_folders(revision):
        project = project_in(revision, folder)
        files = files_of(revision, folder)
        shared = [*project.own_files, *(p for kind in _SHARED_KINDS for p in files.get(kind, ()))]
        if exists(revision, sources_path(folder)):
            shared.append(sources_path(folder))
        found += [(path, _NO_ROOT, folder) for path in shared]
    for root in root_folders(revision):
        for folder in (root, *installed_by(revision, root)):
            files, project = files_of(revision, folder), project_in(revision, folder)
            if project.settings.first(*RUN_HOOKS) and not project.fault:
                found.append((project.path, root, folder))
            found += [(path, root, folder) for kind in _RUN_KINDS for path in files.get(kind, ())]
        for package in root_in(revision, root).installed.values():
            files = files_of(revision, package.folder)
            paths = (path for kind in (*BUILT_KINDS, "properties") for path in files.get(kind, ()))
            found += [(path, root, package.folder) for path in paths if is_installed(path)]
    return found


def read(revision: Revision, path: str, root: str, folder: str) -> Staged[Reading]:
    project = project_in(revision, folder)
    if root == _NO_ROOT:
        if path == project.path:
            from lakelint.formats.dbt.refused_project import faults_of_project

            found = list(faults_of_project(revision.document(path).stripped))
            jobs = [Job(path, path, role=Role.SUPPORT, diagnostics=found)] if found else []
            return Reading(jobs, list(filter(None, [project.fault])))
        if path == sources_path(folder):
            return Reading(faults=list(filter(None, [sources_fault(revision, folder)])))
        if path in project.package_files:
            fault = shape_fault(revision.document(path), shapes.PACKAGES)
            return Reading(faults=[fault] if fault else [])
        if path in project.own_files and path.endswith(("vars.yml", "profiles.yml")):
            return Reading(faults=list(filter(None, [revision.document(path).stripped.fault])))
        shared = {"macros": _macro_file, "docs": read_blocks}.get(project.kind_of(path) or "")
        return shared(revision, path, folder) if shared else Reading()
    # Without its settings, not even the names of a project's tables are known.
    if fault := project.fault or project_in(revision, root).fault:
        return Reading(faults=[fault])

    package = Package(revision, root, folder, dialect_of(revision, root))
    reading = yield from _read_in_package(package, path)
    return without_faults(reading) if is_installed(path) else reading


def traces(revision: Revision, path: str, root: str, folder: str) -> Traces:
    """Reads a file again, and notes this time what its macros wrote."""
    expansions: list[Expansion] = []
    if root != _NO_ROOT:
        package = Package(revision, root, folder, dialect_of(revision, root), expansions)
        finish(_read_in_package(package, path))
    return {
        digest_of_text(text): Trace(text.pieces, calls)
        for expansion in reversed(expansions)
        if (calls := list(expansion.calls))
        for text in expansion.texts
    }


def _read_in_package(package: Package, path: str) -> Staged[Reading]:
    revision, kind = package.revision, package.project.kind_of(path) or ""
    if path == package.project.path:
        return Reading(list(hooks_of_run(package)), package.faults)
    jobs = yield from _jobs_in(package, path, kind)
    if kind == "properties":
        if fault := shape_fault(revision.document(path), shapes.PROPERTIES):
            package.faults.append(fault)
        else:
            from lakelint.formats.dbt.refused_properties import faults_of_file

            jobs += _reporting(package, path, faults_of_file(package, path))
        jobs += declared_in(package, path)
    # Any file may read a source, so none was checked in full while the sources file is unreadable.
    folders = dict.fromkeys((package.root.folder, package.project.folder))
    package.faults += filter(None, (sources_fault(revision, folder) for folder in folders))
    return Reading(jobs, package.faults)


def _jobs_in(package: Package, path: str, kind: str) -> Staged[list[Job]]:
    jobs: list[Job] = []
    for written in resources_in(package, path, kind):
        yield
        written.parse()
        yield
        if (resource := written.where_built()) is None:
            jobs += disabled_by_variable(written)
            continue
        yield
        jobs.append(job := job_of(resource))
        yield
        jobs += ruled_out_branches(resource)
        jobs += _reporting(package, path, faults_of_settings(resource), job.name)
        if resource is not written:
            package.faults += [f for f in resource.package.faults if f not in package.faults]
        if resource.kind in BUILT_KINDS:
            yield
            entry, own = resource.entry, resource.reference
            around = around_model(package, entry, own, has_contract=job.tables[0].policy.enforced)
            attached = chain(hooks_of(resource), tests_of(package, entry, own), around)
            jobs += in_group(job.group, as_enabled(resource, attached))
    return jobs


def _reporting(
    package: Package, path: str, faults: Iterator[Diagnostic], name: str = ""
) -> list[Job]:
    """A job that only reports some faults; or none."""
    found = list(faults)
    return [package.job(name or path, path, (), (), found, role=Role.SUPPORT)] if found else []


def _macro_file(revision: Revision, path: str, folder: str) -> Reading:
    from lakelint.formats.dbt.run_operations import may_be_operation, operation_job

    files = macro_files(revision, folder)
    blocks = blocks_in(revision, path)
    jobs = defined_twice("macro", path, ((block.name, block.start) for block in blocks), files)
    for block in filter(may_be_operation, blocks):
        if folder in root_folders(revision) and not project_in(revision, folder).fault:
            package = Package(revision, folder, folder, dialect_of(revision, folder))
            jobs += operation_job(package, path, block)
    return Reading(jobs, macro_faults(revision, path))


@stored
def dialect_of(revision: Revision, folder: str) -> Dialect:
    """The dialect of a project's adapter, or else a guess."""
    root = root_in(revision, folder)
    if root.adapter in DIALECTS:
        return Dialect(DIALECTS[root.adapter], Basis.STATED)
    if root.adapter in ONLY_PARSED:
        return Dialect(root.adapter)
    from lakelint.formats.dbt.guessed_dialect import guess_dialect

    return Dialect(guess_dialect(revision, root))
