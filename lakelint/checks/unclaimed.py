"""Reports a file that was given by name and is in no format that lakelint reads."""

import re
from collections.abc import Collection, Iterable

from lakelint.checks.prints.discovery import find_configs, find_prints
from lakelint.checks.rules import Problem, declare
from lakelint.documents import YAML_SUFFIXES, Documents, Place
from lakelint.findings import Finding, Severity
from lakelint.formats.dbt.discovery import find_projects
from lakelint.formats.duckle.reader import DuckleReader
from lakelint.formats.governance import read_governed
from lakelint.formats.olc.discovery import ContractFinder, is_registry

NOT_RECOGNISED = declare(
    "file.not-recognised",
    "A named file is in no known format",
    Severity.WARNING,
    """The file was given by name, but it is no contract, registry or pipeline, and belongs to no
    dbt project or print. Nothing in it was checked. Such a file is passed over in silence when it
    is only found in a folder or in a commit.""",
    "name only data files, or a folder; if this is a contract, check its top-level keys",
)
_OTHER_FORMATS = {
    r"dataContractSpecification": "it is in the Data Contract Specification, which ODCS replaces",
    r"""apiVersion["']?\s*:\s*["']?v2\.\d+\.\d""": "it is in version 2 of ODCS, and only 3 is read",
}


def unclaimed(documents: Documents, paths: Iterable[str]) -> list[Finding]:
    files = [path for path in paths if not _is_claimed(documents, path)]
    findings = []
    for path in sorted(set(files) - _of_dbt(documents, files)):
        text = documents[path].text
        reasons = (reason for sign, reason in _OTHER_FORMATS.items() if re.search(sign, text))
        reason = next(reasons, "it is in no format that lakelint reads")
        # Its first line may be anything, such as a secret.
        problem = Problem(Place(path), f"the file was not checked: {reason}", hide_source=True)
        findings.append(NOT_RECOGNISED.finding(problem, documents))
    return findings


def _is_claimed(documents: Documents, path: str) -> bool:
    if (
        is_registry(path)
        or find_configs(documents.tree, [path])
        or find_prints(documents.tree, [path])
    ):
        return True
    if path.lower().endswith(YAML_SUFFIXES):
        return bool(ContractFinder(documents).read(path) or read_governed(documents[path]))
    if path.lower().endswith(".json"):
        duckle = DuckleReader(documents)
        return bool(duckle.defined_in([path]) or duckle.faults or read_governed(documents[path]))
    return False


def _of_dbt(documents: Documents, paths: Collection[str]) -> set[str]:
    """A project's settings, and whatever is in the folders that they list."""
    return {
        path
        for project in (find_projects(documents, {}) if paths else ())
        for path in paths
        if path in (project.path, *project.package_files, project.target.path)
        or any(path.startswith(tuple(folders)) for folders in project.folders.values())
    }
