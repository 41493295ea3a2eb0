"""Rules that see across files. They are silent wherever lineage is uncertain."""

from collections.abc import Sequence
from functools import cached_property
from posixpath import dirname
from typing import TYPE_CHECKING

from lakelint.checks.context import Context
from lakelint.checks.contracts.mesh.listing import Listed, System, listing_rule, system_rule
from lakelint.checks.contracts.mesh.measured import Measured, measured_rule
from lakelint.checks.prints import open_evidence
from lakelint.findings import Finding
from lakelint.formats.governance import Governed
from lakelint.formats.olc.contract import Contract
from lakelint.formats.olc.discovery import ContractFinder

if TYPE_CHECKING:
    from lakelint.checks.contracts.mesh.surroundings import Surroundings
    from lakelint.checks.prints.evidence import Evidence


class Mesh:
    """Lineage is imported, and other contracts are read, only for a contract that needs them."""

    def __init__(self, finder: ContractFinder, context: Context) -> None:
        self._finder = finder
        self._context = context

    def judge(self, contract: Contract) -> list[Finding]:
        if self._finder.registry_faults(contract.registry):
            return []
        documents = self._context.documents
        listed = Listed(contract, documents, lambda text: self._around.depended_on(contract, text))
        findings = listing_rule.judge(listed, documents)
        if _names_columns_of_others(contract):
            findings += self._around.judge(contract)
        return findings

    def index_tree(self) -> None:
        self._around.catalog.index("")

    def judge_registry(self, path: str) -> list[Finding]:
        registry, documents = self._finder.registry(dirname(path)), self._context.documents
        if registry.system.path != path:
            return []
        return system_rule.judge(System(registry, documents), documents)

    def judge_against_prints(self, path: str, governed: Sequence[Governed]) -> list[Finding]:
        if self._evidence is None:
            return []
        findings = []
        for table in self._evidence.catalog.defined_in([path]):
            if profile := self._evidence.profile(table):
                subject = Measured(table, profile, governed)
                findings += measured_rule.judge(subject, self._context.documents)
        return findings

    @cached_property
    def _evidence(self) -> "Evidence | None":
        return open_evidence(self._context.documents)

    @cached_property
    def _around(self) -> "Surroundings":
        from lakelint.checks.contracts.mesh.surroundings import Surroundings

        return Surroundings(self._finder, self._context)


def _names_columns_of_others(contract: Contract) -> bool:
    """Whether it reads a table, or has steps that may leave a declared column out."""
    source = contract["source"]
    return bool(
        (source and source["type"].word != "landing")
        or contract["links"]
        or contract.steps
        or any("foreign_key" in field.value for field in contract.fields)
    )
