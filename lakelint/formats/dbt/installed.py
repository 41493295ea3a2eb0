"""The packages that `dbt deps` has installed, as far as they are those that the lock file names.

They are read from the disk, whichever tree is checked, since git usually ignores them. Base and
head see the same ones, so installing them makes no difference between the two.
"""

import posixpath
import re
from dataclasses import replace

from lakelint.cache.revision import Revision, exists, folders_in, is_changed, stored
from lakelint.documents.node import Node
from lakelint.formats.dbt.project import PROJECT_FILE, Project, project_in
from lakelint.formats.dbt.releases import meets_bound
from lakelint.model.jobs import Reading
from lakelint.model.steps import Query, Read, Step, Transform
from lakelint.tree.external import installed_path, is_external

LOCK_FILE = "package-lock.yml"

_SOURCES = ("package", "git", "private", "tarball")
# Packages whose project file keeps one version over many releases.
_UNKEPT_VERSIONS = {
    "audit_helper": "0.4.0",
    "codegen": "0.5.0",
    "dbt_date": "0.5.0",
    "dbt_expectations": "0.6.0",
    "dbt_external_tables": "0.8.0",
    "dbt_project_evaluator": "1.0.0",
    "dbt_utils": "0.1.0",
    "redshift": "0.5.0",
    "spark_utils": "0.3.0",
}
_COMMIT = re.compile(r"[0-9a-f]{40}").fullmatch


def source_of(entry: Node) -> str:
    """Where an entry of a list of packages gets its package; empty for a local one."""
    return entry.first(*_SOURCES).text


def package_name(source: str) -> str:
    return source.rpartition("/")[2].removesuffix(".git").replace("-", "_").lower()


@stored
def installed_packages(revision: Revision, folder: str) -> dict[str, str]:
    """`packages_on_disk`, unless the head asks for other packages than the base."""
    paths = [posixpath.join(folder, n) for n in (LOCK_FILE, "packages.yml", "dependencies.yml")]
    on_disk = packages_on_disk(revision, folder)
    return {} if on_disk and any(is_changed(revision, each) for each in paths) else on_disk


@stored
def packages_on_disk(revision: Revision, folder: str) -> dict[str, str]:
    """The folder of each locked package, by `package_name`; empty for one that is not read."""
    project = project_in(revision, folder)
    target = project.install_folder
    if is_external(folder) or not project.packages:
        return {}
    found = folders_in(revision, installed_path(target))
    locked = _locked(revision, project) if found else []
    candidates = [
        project_in(revision, each)
        for each in (installed_path(posixpath.join(target, name)) for name in found if locked)
        if exists(revision, posixpath.join(each, PROJECT_FILE))
    ]
    folders = {}
    for entry in filter(source_of, locked):
        # Older lock files do not give the name, which is mostly that of the repository.
        guessed = package_name(source_of(entry))
        names = [entry["name"].text] if entry["name"] else [guessed, guessed.removeprefix("dbt_")]
        package = next((each for each in candidates if each.name in names), None)
        if package and (package.fault or not _may_be_release(revision, package, entry)):
            package = None
        folders[package_name(source_of(entry))] = package.folder if package else ""
    return folders


def without_faults(reading: Reading) -> Reading:
    """The tables that a file of an installed package gives. Its faults are not the user's."""
    return Reading(
        [
            replace(job, steps=list(map(_faultless, job.steps)), diagnostics=())
            for job in reading.jobs
            if job.tables
        ]
    )


def _faultless(step: Step) -> Step:
    if isinstance(step, Read):
        return step._replace(dependency=step.dependency._replace(if_missing=None))
    return step._replace(proves_faults=False) if isinstance(step, (Query, Transform)) else step


def _locked(revision: Revision, project: Project) -> list[Node]:
    """The entries of the lock file on disk; none unless they hold for this revision."""
    path = posixpath.join(project.folder, LOCK_FILE)
    on_disk = revision.document(installed_path(path))
    # Some projects ignore the lock file too.
    if on_disk.fault or (exists(revision, path) and revision.document(path).data != on_disk.data):
        return []
    entries = Node.of(on_disk)["packages"].items()
    wanted = filter(source_of, project.packages)
    is_current = all(any(allows(each, entry) for entry in entries) for each in wanted)
    return entries if is_current else []


def allows(wanted: Node, locked: Node) -> bool:
    """Whether an entry of the lock file is one that an entry of `packages.yml` asks for."""
    source, revision = source_of(wanted), wanted["revision"].text
    if source != source_of(locked) or wanted["subdirectory"].text != locked["subdirectory"].text:
        return False
    if _COMMIT(revision) and revision != locked["revision"].text:
        return False
    return all(meets_bound(locked["version"].text, bound) for bound in wanted["version"].texts())


def _may_be_release(revision: Revision, package: Project, locked: Node) -> bool:
    """dbt keeps no record of what it installed, so this asks whether anything contradicts it."""
    if locked["package"]:
        stated = package.settings["version"].text
        is_telling = stated and stated != _UNKEPT_VERSIONS.get(package.name)
        return not is_telling or meets_bound(stated, locked["version"].text)
    commit, wanted = _checked_out(revision, package.folder), locked["revision"].text
    return not (commit and _COMMIT(wanted)) or commit == wanted


def _checked_out(revision: Revision, folder: str) -> str:
    """The commit of a package that dbt cloned; empty if the folder does not say."""
    head = revision.document(f"{folder}/.git/HEAD").text.strip()
    if head.startswith("ref: refs/"):
        head = revision.document(f"{folder}/.git/{head.removeprefix('ref: ')}").text.strip()
    return head if _COMMIT(head) else ""
