"""Reports a file that was given by name and is in no format that lakelint reads."""

from collections.abc import Iterable

from lakelint.checks.context import Context
from lakelint.checks.prints.discovery import find_configs, find_prints
from lakelint.checks.rules import Problem, declare
from lakelint.documents import Place
from lakelint.findings import Finding, Severity
from lakelint.formats.unsupported import unsupported_format

NOT_RECOGNISED = declare(
    "file.not-recognised",
    "A named file is in no known format",
    Severity.WARNING,
    """The file was given by name, but it is no contract, registry, pipeline, migration, LookML,
    Cube or Superset file, and belongs to no dbt project or print. Nothing in it was checked. Such a
    file is passed over in silence when it is only found in a folder or in a commit.""",
    "name only data files, or a folder; if this is a contract, check its top-level keys",
)


def unclaimed(context: Context, paths: Iterable[str]) -> list[Finding]:
    documents = context.documents
    findings = []
    for path in sorted(path for path in set(paths) if not is_claimed(context, path)):
        reason = unsupported_format(documents[path]) or "it is in no format that lakelint reads"
        # Its first line may be anything, such as a secret.
        problem = Problem(Place(path), f"the file was not checked: {reason}", hide_source=True)
        findings.append(NOT_RECOGNISED.finding(problem, documents))
    return findings


def is_claimed(context: Context, path: str) -> bool:
    """Whether a format reads a file, or a print holds it."""
    documents = context.documents
    tree = documents.external.get(path.partition("/")[0], documents.tree)
    if find_configs(tree, [path]) or find_prints(tree, [path]):
        return True
    return path in context.graph.catalog.units_by_path
