"""What a contract shows only with the graph. It is cached for a batch of files at a time."""

from collections.abc import Mapping, Sequence
from functools import partial

from lakelint.cache.ahead import worked_through
from lakelint.checks.contracts.judged import Judged
from lakelint.checks.contracts.listing import Dependent, dependency_rule
from lakelint.checks.contracts.mesh import TAG_LOST, Mesh
from lakelint.checks.rules import check_contained
from lakelint.findings import Finding
from lakelint.formats.olc.contract import Contract
from lakelint.formats.olc.discovery import ContractFinder
from lakelint.stages import batches_of

# One process does the first batch alone, with all that is upstream of it.
_BATCH_SIZE = 20


class Across:
    def __init__(self, finder: ContractFinder, mesh: Mesh) -> None:
        self._finder = finder
        self._mesh = mesh
        self._context = mesh.context

    def to_judge(self, judged: Mapping[str, Judged]) -> list[str]:
        """The OLC contracts that need the graph, for a rule that is wanted."""
        paths = [path for path, each in judged.items() if each.has_lineage or each.depends_afar]
        if not paths:
            return []
        from lakelint.checks.contracts.mesh.columns import column_rule

        codes, wants = (*column_rule.codes, TAG_LOST, *dependency_rule.codes), self._context.wants
        return [path for path in paths if any(wants(code, path) for code in codes)]

    def judge(self, judged: Mapping[str, Judged]) -> list[Finding]:
        mesh, context = self._mesh, self._context
        describing = (path for path, each in judged.items() if each.describes_tables)
        paths = [*self.to_judge(judged), *filter(mesh.may_lose_tags, describing)]
        if not paths:
            return []

        def judge(batch: Sequence[str]) -> list[Finding]:
            return mesh.reused(batch, partial(self._judge_batch, batch, judged))

        findings, done = [], 0
        for batch in worked_through(context.cache.records(), judge, batches_of(paths, _BATCH_SIZE)):
            findings += judge(batch)
            context.progress(done := done + len(batch), len(paths))
        return findings

    def _judge_batch(self, paths: Sequence[str], judged: Mapping[str, Judged]) -> list[Finding]:
        """One stage at a time, for all of the files (see `stages.py`)."""
        mesh = self._mesh
        with_lineage = [path for path in paths if judged[path].has_lineage]
        describing = [path for path in paths if judged[path].describes_tables]
        mesh.compile(with_lineage)
        stages = (
            (mesh.judge_columns, with_lineage),
            (mesh.judge_tags, [*with_lineage, *describing]),
            (self._judge_dependencies, [path for path in paths if judged[path].depends_afar]),
        )
        return [
            finding
            for judge, chosen in stages
            for path in chosen
            for finding in check_contained(path, partial(judge, path))
        ]

    def _judge_dependencies(self, path: str) -> list[Finding]:
        contract = self._finder.read(path)
        assert isinstance(contract, Contract)
        dependent = Dependent(contract, partial(self._depended_on, contract))
        return dependency_rule.judge(dependent, self._context.documents)

    def _depended_on(self, contract: Contract, text: str) -> list[Contract] | None:
        from lakelint.formats.olc.naming import dependency_name
        from lakelint.model.steps import Read

        name = dependency_name(contract, text)
        if name is None or name.space != "table" or "{" in name.last:
            return None
        catalog = self._context.graph.catalog
        tables = catalog.find(Read("", contract.root.at, "", name), contract.path).tables
        found = [self._finder.read(table.at.path) for table in tables]
        contracts = [other for other in found if isinstance(other, Contract)]
        # Another format, or a file that cannot be read, may have the table.
        return contracts if contracts or not (tables or catalog.faults) else None
