"""Finds the contracts of a tree and the registries above each."""

import posixpath
from collections.abc import Iterable

from lakelint.documents import YAML_SUFFIXES, Document, Documents, Fault
from lakelint.documents.node import NOTHING, Node
from lakelint.formats.olc.contract import Contract
from lakelint.formats.olc.recognition import is_contract, is_other_standard
from lakelint.formats.olc.registry import DOMAIN_FILE, REGISTRY_FILES, SYSTEM_FILE, Registry
from lakelint.tree import PathKind

_GOVERNING = (SYSTEM_FILE, DOMAIN_FILE)
_OWN_SUFFIXES = (".olc.yaml", ".olc.yml")


class ContractFinder:
    def __init__(self, documents: Documents) -> None:
        self.documents = documents
        self._registries: dict[str, Registry] = {}
        self._read: dict[str, Contract | Fault | None] = {}

    def reach(self, paths: Iterable[str]) -> list[str]:
        """The YAML files at or below these paths. A registry, even a deleted one, reaches all
        that lies below its folder."""
        starts = {
            posixpath.dirname(path) if posixpath.basename(path) in _GOVERNING else path
            for path in paths
        }
        walk = self.documents.tree.walk
        return sorted({path for start in starts for path in walk(start, YAML_SUFFIXES)})

    def read(self, path: str) -> Contract | Fault | None:
        """The contract in a file, or why the file cannot be read; None if it holds no contract."""
        if path not in self._read:
            self._read[path] = self._recognise(path)
        return self._read[path]

    def registry(self, folder: str) -> Registry:
        """The nearest system at or above a folder, up to the nearest domain."""
        if folder not in self._registries:
            system, domain = (self._registry_file(folder, name) for name in _GOVERNING)
            if domain.path or not folder:
                registry = Registry(system, domain)
            else:
                above = self.registry(posixpath.dirname(folder))
                registry = Registry(system, above.domain) if system.path else above
            self._registries[folder] = registry
        return self._registries[folder]

    def registry_faults(self, registry: Registry) -> list[Fault]:
        return [fault for path in registry.paths if isinstance(fault := self.read(path), Fault)]

    def _registry_file(self, folder: str, name: str) -> Node:
        if self.documents.tree.entries(folder).get(name, PathKind.FOLDER) is PathKind.FOLDER:
            return NOTHING
        return Node.of(self.documents[posixpath.join(folder, name)])

    def _recognise(self, path: str) -> Contract | Fault | None:
        document = self.documents[path]
        if is_registry(path):
            is_blank = document.data is None and not document.fault
            return None if is_blank else _shape_fault(document, "registry")
        registry = self.registry(posixpath.dirname(path))
        if path.lower().endswith(_OWN_SUFFIXES) or path in registry.entry_by_path:
            if not is_contract(document) and is_other_standard(document):
                return None
        elif not is_contract(document):
            return self._unopened(document, registry)
        return _shape_fault(document, "contract") or Contract(document, registry)

    def _unopened(self, document: Document, registry: Registry) -> Fault | None:
        """A file that does not open may be a contract, unless it is a stray link."""
        if document.text or not document.read_fault or document.lacking:
            return None  # The run itself tells of a file that a partial clone lacks.
        is_link = self.documents.tree.kind(document.path) is PathKind.LINK
        return None if is_link and not registry.paths else document.read_fault


def is_registry(path: str) -> bool:
    return posixpath.basename(path) in REGISTRY_FILES


def _shape_fault(document: Document, kind: str) -> Fault | None:
    if document.fault or isinstance(document.data, dict):
        return document.fault
    problem = "is empty" if document.data is None else "is not a mapping of keys"
    return Fault(document.place, f"the {kind} {problem}")
