"""Rules that see across files. They are silent wherever lineage is uncertain."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from posixpath import dirname
from typing import TYPE_CHECKING

from lakelint.checks.context import Context
from lakelint.checks.contracts.mesh.listing import (
    Dependent,
    System,
    dependency_rule,
    foreign_dependencies,
    system_rule,
)
from lakelint.checks.contracts.mesh.measured import Measured, measured_rule
from lakelint.checks.prints import open_evidence
from lakelint.findings import Finding
from lakelint.formats.governance import Governed
from lakelint.formats.olc.contract import Contract
from lakelint.formats.olc.discovery import ContractFinder

if TYPE_CHECKING:
    from lakelint.checks.prints.evidence import Evidence


class Mesh:
    """The graph is built only for a contract that needs it."""

    def __init__(self, finder: ContractFinder, context: Context) -> None:
        self._finder = finder
        self._context = context

    def judge(self, path: str) -> list[Finding]:
        from lakelint.checks.contracts.mesh.columns import InGraph, column_rule

        context = self._context
        if not any(context.wants(code, path) for code in column_rule.codes + dependency_rule.codes):
            return []
        known = context.cache.store.get(self._key) or {}
        if path not in known:
            contract = self._finder.read(path)
            assert isinstance(contract, Contract)
            dependent = Dependent(contract, partial(self._depended_on, contract))
            known[path] = dependency_rule.judge(dependent, context.documents)
            if _names_columns_of_others(contract):
                for job in context.graph.catalog.in_file(path):
                    known[path] += column_rule.judge(InGraph(job, context.graph), context.documents)
            context.cache.store.put(self._key, known)
        return list(known[path])

    def judge_registry(self, path: str) -> list[Finding]:
        registry, documents = self._finder.registry(dirname(path)), self._context.documents
        if registry.system.path != path:
            return []
        return system_rule.judge(System(registry, documents), documents)

    def judge_against_prints(
        self, path: str, governed: Callable[[], Sequence[Governed]]
    ) -> list[Finding]:
        if self._evidence is None:
            return []
        findings = []
        for job in self._context.graph.catalog.in_file(path):
            for table in job.tables:
                if profile := self._evidence.profile(table):
                    subject = Measured(table, profile, governed())
                    findings += measured_rule.judge(subject, self._context.documents)
        return findings

    def _depended_on(self, contract: Contract, text: str) -> list[Contract] | None:
        from lakelint.formats.olc.naming import dependency_name
        from lakelint.model.jobs import Read

        name = dependency_name(contract, text)
        if name is None or name.space != "table" or "{" in name.last:
            return None
        catalog = self._context.graph.catalog
        tables = catalog.find(Read("", contract.root.at, "", name), contract.path).tables
        found = [self._finder.read(table.at.path) for table in tables]
        contracts = [other for other in found if isinstance(other, Contract)]
        # Another format, or a file that cannot be read, may have the table.
        return contracts if contracts or not (tables or catalog.faults) else None

    @cached_property
    def _key(self) -> str:
        """The findings are reused while nothing that the graph is made from has changed."""
        return f"mesh {self._context.graph.revision.digest_of_inputs()}"

    @cached_property
    def _evidence(self) -> "Evidence | None":
        return open_evidence(self._context)


def asks_graph(contract: Contract) -> bool:
    return _names_columns_of_others(contract) or any(foreign_dependencies(contract))


def _names_columns_of_others(contract: Contract) -> bool:
    """Whether it reads a table, or has steps that may leave a declared column out."""
    source = contract["source"]
    return bool(
        (source and source["type"].word != "landing")
        or contract["links"]
        or contract.steps
        or any("foreign_key" in field.value for field in contract.fields)
    )
