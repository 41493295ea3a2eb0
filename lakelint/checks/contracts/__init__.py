"""Governance rules on data contracts."""

from collections.abc import Iterable, Sequence

from lakelint.blame import working_on
from lakelint.checks.context import Context, Outcome
from lakelint.checks.contracts import keys, loads, privacy, shape, steps, stewardship  # noqa: F401
from lakelint.checks.contracts.mesh import Mesh
from lakelint.checks.contracts.rule_sets import (
    TableUnderSettings,
    contract_rule,
    file_rule,
    odcs_rule,
    registry_rule,
    settings_rule,
    table_rule,
)
from lakelint.checks.rules import UNREADABLE, Problem
from lakelint.documents import Fault
from lakelint.findings import Finding
from lakelint.formats.governance import Governed, contracts_among, read_governed
from lakelint.formats.olc.contract import Contract
from lakelint.formats.olc.discovery import ContractFinder, is_registry
from lakelint.formats.olc.governance import governed


def run(context: Context) -> Outcome:
    finder = ContractFinder(context.documents)
    mesh = Mesh(finder, context)
    paths = finder.reach(context.scope)
    paths += contracts_among(context.documents, context.files((".json",)))

    outcomes = []
    for path in paths:
        with working_on(path):
            outcomes.append(_check_file(path, finder, mesh, context))
        context.progress(len(outcomes), len(paths))
    return _merged(outcomes)


def _merged(outcomes: Iterable[Outcome]) -> Outcome:
    findings: dict[Finding, None] = {}  # Many contracts may lead to one finding in their registry.
    files: dict[str, None] = {}
    for outcome in outcomes:
        findings |= dict.fromkeys(outcome.findings)
        files |= dict.fromkeys(outcome.files)
    return Outcome(list(findings), list(files))


def _check_file(path: str, finder: ContractFinder, mesh: Mesh, context: Context) -> Outcome:
    documents = context.documents
    document = documents[path]
    content = finder.read(path) or (None if is_registry(path) else read_governed(document))
    if isinstance(content, Fault):
        return Outcome([_unreadable(content, context)], [path])
    if isinstance(content, Contract):
        findings = [
            _unreadable(fault, context) for fault in finder.registry_faults(content.registry)
        ]
        findings += contract_rule.judge(content, documents)
        findings += mesh.judge(content)
        findings += _judge_tables(path, [governed(content)], mesh, context)
    elif content is not None:
        findings = _judge_tables(path, content, mesh, context)
        findings += odcs_rule.judge(document, documents)
    elif is_registry(path):
        findings = registry_rule.judge(document, documents) + mesh.judge_registry(path)
    else:
        return Outcome([], [])
    findings += file_rule.judge(document, documents)
    return Outcome(findings, [path, *{finding.span.path for finding in findings}])


def _judge_tables(
    path: str, tables: Sequence[Governed], mesh: Mesh, context: Context
) -> list[Finding]:
    findings = mesh.judge_against_prints(path, tables)
    for table in tables:
        findings += table_rule.judge(table, context.documents)
        findings += settings_rule.judge(
            TableUnderSettings(table, context.options), context.documents
        )
    return findings


def _unreadable(fault: Fault, context: Context) -> Finding:
    return UNREADABLE.finding(Problem(fault.place, fault.message), context.documents)
