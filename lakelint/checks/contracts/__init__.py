"""Governance rules on data contracts."""

from collections.abc import Iterable, Sequence
from functools import partial

from lakelint.cache.ahead import worked_through
from lakelint.checks.context import Context, Outcome
from lakelint.checks.contracts import keys, loads, privacy, shape, steps, stewardship  # noqa: F401
from lakelint.checks.contracts.across import Across
from lakelint.checks.contracts.alone import Alone
from lakelint.checks.contracts.judged import Judged
from lakelint.checks.contracts.listing import all_exist, judge_registry
from lakelint.checks.contracts.mesh import Mesh
from lakelint.checks.rules import check_contained
from lakelint.findings import Finding
from lakelint.formats.governance import contracts_among
from lakelint.formats.olc.discovery import ContractFinder
from lakelint.stages import BATCH_SIZE, batches_of


def run(context: Context) -> Outcome:
    finder = context.documents.shared(ContractFinder)
    alone, mesh = Alone(finder, context), Mesh(context)
    across = Across(finder, mesh)
    paths = finder.reach(context.scope)
    paths += contracts_among(context.documents, context.files((".json",)))

    def judge_alone(batch: Sequence[str]) -> None:
        # Whichever process has parsed these files also reads them for the graph.
        if across.to_judge(alone.judge(batch)):
            context.graphs.read_ahead(batch)

    judged: dict[str, Judged] = {}
    batches: Iterable[Sequence[str]] = batches_of(paths)
    if len(paths) > 2 * BATCH_SIZE:  # A small run may never need the records, which load slowly.
        batches = worked_through(context.cache.records(), judge_alone, list(batches))
    done = 0
    for batch in batches:
        judged |= alone.judge(batch)
        context.progress(done := done + len(batch), len(paths))

    findings = [*across.judge(judged), *mesh.judge_projects()]
    for path, each in judged.items():
        findings += each.findings
        findings += check_contained(path, partial(_never_cached, path, each, alone, mesh))
    files = {*judged, *(finding.span.path for finding in findings)}
    # Many contracts may lead to one finding in their registry.
    return Outcome(list(dict.fromkeys(findings)), sorted(files))


def _never_cached(path: str, judged: Judged, alone: Alone, mesh: Mesh) -> list[Finding]:
    """The findings that depend on prints, or on which files exist."""
    documents = mesh.context.documents
    if judged.has_tables:
        return mesh.judge_against_prints(path, partial(alone.tables, path))
    if judged.is_registry and not all_exist(judged.listed, documents.tree):
        return judge_registry(path, documents.shared(ContractFinder), documents)
    return []
