"""Governance rules on data contracts."""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from itertools import chain

from lakelint.checks.context import Context, Outcome
from lakelint.checks.contracts import keys, loads, privacy, shape, steps, stewardship  # noqa: F401
from lakelint.checks.contracts.mesh import Mesh
from lakelint.checks.contracts.rule_sets import (
    TableUnderSettings,
    contract_rule,
    file_rule,
    registry_rule,
    settings_rule,
    table_rule,
)
from lakelint.checks.rules import UNREADABLE, Problem
from lakelint.datasets.governance import Governed, read_governed
from lakelint.datasets.olc.contract import Contract
from lakelint.datasets.olc.estate import Estate, is_registry
from lakelint.datasets.olc.governance import governed
from lakelint.documents import Documents, Fault
from lakelint.findings import Finding
from lakelint.parallel import spread

_LEAST_PER_WORKER, _MOST_PER_WORKER = 30, 650
# With fewer files, loading the SQL parser takes longer than checking half of them.
_FEW_FILES = 200


def run(context: Context) -> Outcome:
    estate = Estate(context.documents)
    mesh = Mesh(estate, context)
    paths = estate.reach(context.scope)

    def check(path: str) -> Outcome:
        return _check_file(path, estate, mesh, context)

    outcomes = []
    for outcome in _spread(check, paths, context.documents):
        outcomes.append(outcome)
        context.progress(len(outcomes), len(paths))
    return _merged(outcomes)


def _spread(
    check: Callable[[str], Outcome], paths: list[str], documents: Documents
) -> Iterable[Outcome]:
    """Neighbours read one another, so they stay together, unless SQL is the larger cost."""
    if len(paths) < 2 * _LEAST_PER_WORKER:
        return map(check, paths)
    import_module(f"{__name__}.catalogue")  # What a worker registers does not come back.
    if len(paths) < _FEW_FILES:
        queries = [path for path in paths if "select" in documents[path].text.lower()]
        if 0 < len(queries) < len(paths) // 2:
            shares = [queries, [path for path in paths if path not in queries]]
            answers = spread(lambda share: list(map(check, share)), shares, least_per_worker=1)
            return chain.from_iterable(answers)
    return spread(
        check, paths, least_per_worker=_LEAST_PER_WORKER, most_per_worker=_MOST_PER_WORKER
    )


def _merged(outcomes: Iterable[Outcome]) -> Outcome:
    findings: dict[Finding, None] = {}  # Many contracts may lead to one finding in their registry.
    files: dict[str, None] = {}
    for outcome in outcomes:
        findings |= dict.fromkeys(outcome.findings)
        files |= dict.fromkeys(outcome.files)
    return Outcome(list(findings), list(files))


def _check_file(path: str, estate: Estate, mesh: Mesh, context: Context) -> Outcome:
    documents = context.documents
    document = documents[path]
    content = estate.read(path) or (None if is_registry(path) else read_governed(document))
    if isinstance(content, Fault):
        return Outcome([_unreadable(content, context)], [path])
    if isinstance(content, Contract):
        findings = [
            _unreadable(fault, context) for fault in estate.registry_faults(content.registry)
        ]
        findings += contract_rule.judge(content, documents)
        findings += mesh.judge(content)
        findings += _judge_tables(path, [governed(content)], mesh, context)
    elif content is not None:
        findings = _judge_tables(path, content, mesh, context)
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
