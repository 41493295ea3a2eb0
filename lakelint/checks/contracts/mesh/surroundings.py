"""The lineage around the contracts being checked."""

from lakelint.checks.context import Context
from lakelint.checks.contracts.mesh.columns import Traced, column_rule
from lakelint.checks.contracts.mesh.nearest import NearestCatalog
from lakelint.findings import Finding
from lakelint.formats.olc.contract import Contract
from lakelint.formats.olc.discovery import ContractFinder
from lakelint.formats.olc.naming import dependency_name
from lakelint.formats.olc.reader import OlcReader
from lakelint.graph.graph import Lineage


class Surroundings:
    def __init__(self, finder: ContractFinder, context: Context) -> None:
        self._finder = finder
        self._documents = context.documents
        self._wants = context.wants
        self._reader = OlcReader(context.documents, finder)
        self.catalog = NearestCatalog(self._reader)
        self._lineage = Lineage(self.catalog, context.options.dialect)

    def judge(self, contract: Contract) -> list[Finding]:
        if not any(self._wants(rule.code, contract.path) for rule, _ in column_rule.members):
            return []
        findings = []
        for job in self._reader.defined_in([contract.path]):
            traced = Traced(self._lineage.flow(job), self._lineage)
            findings += column_rule.judge(traced, self._documents)
        return findings

    def depended_on(self, contract: Contract, text: str) -> list[Contract] | None:
        name = dependency_name(contract, text)
        if name is None or name.space != "table" or "{" in name.last:
            return None
        found = [self._finder.read(t.at.path) for t in self.catalog.find(name, contract.path)]
        if not found and self.catalog.faults:
            return None
        return [other for other in found if isinstance(other, Contract)]
