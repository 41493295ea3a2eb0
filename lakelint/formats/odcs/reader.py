"""Finds the ODCS contracts of a tree."""

from collections.abc import Iterable, Iterator, Sequence

from lakelint.documents import YAML_SUFFIXES, Document, Documents, Fault
from lakelint.documents.node import Node
from lakelint.formats.odcs.contract import read_contract
from lakelint.formats.reader import Reader
from lakelint.model.jobs import Job

SUFFIXES = (*YAML_SUFFIXES, ".json")


class OdcsReader(Reader):
    def __init__(self, documents: Documents) -> None:
        super().__init__(documents)
        self._contracts: dict[str, Node | None] = {}
        self._jobs: dict[str, Job] = {}

    def jobs(self) -> Iterable[Job]:
        return self.defined_in(sorted(self.documents.tree.walk("", SUFFIXES)))

    def defined_in(self, paths: Sequence[str]) -> Iterable[Job]:
        return [self._job(contract) for path in paths if (contract := self._contract(path))]

    def _job(self, contract: Node) -> Job:
        from lakelint.formats.odcs.references import mentions_of, steps_of
        from lakelint.formats.odcs.tables import dialect_of, tables_of

        if contract.path not in self._jobs:
            name = contract.first("name", "dataProduct").text or contract.path.rpartition("/")[2]
            steps = list(steps_of(contract, self._revisions))
            tables, mentions = tables_of(contract), mentions_of(steps, contract)
            job = Job(name, contract.path, steps, tables, mentions, dialect_of(contract))
            self._jobs[contract.path] = job
        return self._jobs[contract.path]

    def _revisions(self, path: str) -> Iterator[Node]:
        """Only the base can tell which column a reference meant, once its target is deleted."""
        for reader in (self, self.earlier):
            if isinstance(reader, OdcsReader) and (contract := reader._contract(path)):
                yield contract

    def _contract(self, path: str) -> Node | None:
        if path not in self._contracts:
            self._contracts[path] = self._read(path)
        return self._contracts[path]

    def _read(self, path: str) -> Node | None:
        tree = self.documents.tree
        if not path.lower().endswith(SUFFIXES) or tree.resolve(path) is None or not tree.kind(path):
            return None
        # Not stored until it is known to be a contract, as foreign JSON can be large.
        document = self.documents.get(path) or Document(tree, path)
        found = read_contract(document)
        if found is not None:
            self.documents[path] = document
        if isinstance(found, Fault):
            self.faults[path] = found
            return None
        return found
