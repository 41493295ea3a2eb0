"""Governance rules on data contracts."""

from functools import partial

from lakelint.blame import contained_stages
from lakelint.checks.context import Context, Outcome
from lakelint.checks.contracts import keys, loads, privacy, shape, steps, stewardship  # noqa: F401
from lakelint.checks.contracts.alone import Alone
from lakelint.checks.contracts.listing import all_exist, judge_across_files, judge_registry
from lakelint.checks.contracts.mesh import Mesh
from lakelint.checks.rules import not_checked
from lakelint.findings import Finding
from lakelint.formats.governance import contracts_among
from lakelint.formats.olc.discovery import ContractFinder
from lakelint.stages import Staged, answers_of


def run(context: Context) -> Outcome:
    finder = context.documents.shared(ContractFinder)
    alone, mesh = Alone(finder, context), Mesh(context)
    paths = finder.reach(context.scope)
    paths += contracts_among(context.documents, context.files((".json",)))

    findings: dict[Finding, None] = {}  # Many contracts may lead to one finding in their registry.
    files: dict[str, None] = {}
    checks = (
        contained_stages(path, _check_file(path, alone, mesh, finder), partial(not_checked, path))
        for path in paths
    )
    for done, (path, found) in enumerate(zip(paths, answers_of(checks), strict=True), 1):
        if found is not None:
            findings |= dict.fromkeys(found)
            files |= dict.fromkeys([path, *(finding.span.path for finding in found)])
        context.progress(done, len(paths))
    for finding in mesh.judge_projects():
        findings[finding] = files[finding.span.path] = None
    return Outcome(list(findings), list(files))


def _check_file(
    path: str, alone: Alone, mesh: Mesh, finder: ContractFinder
) -> Staged[list[Finding] | None]:
    judged = alone.judge(path)
    if judged is None:
        return None
    yield
    findings = list(judged.findings)
    if judged.asks_graph:
        findings += judge_across_files(path, finder, mesh)
    if judged.describes_tables:
        findings += mesh.judge_tags(path)
    if judged.has_tables:
        findings += mesh.judge_against_prints(path, partial(alone.tables, path))
    if judged.is_registry and not all_exist(judged.listed, finder.documents.tree):
        findings += judge_registry(path, finder, mesh.context.documents)
    return findings
