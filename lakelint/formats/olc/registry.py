"""The policy that `_domain.yaml` and `_system.yaml` lay over the contracts below them."""

import posixpath
import re
from collections.abc import Mapping
from functools import cached_property

from lakelint.documents.node import NOTHING, Node, inherited

DOMAIN_FILE = "_domain.yaml"
SYSTEM_FILE = "_system.yaml"
REGISTRY_FILES = (DOMAIN_FILE, SYSTEM_FILE, "_registry.yaml")

PLACEHOLDER = re.compile(r"\{(?<!\$\{)([A-Za-z_]\w*)\}")
PLAIN_LAYERS = {f"{layer}_layer": layer for layer in ("bronze", "silver", "gold")}

_MAX_NESTING = 8
_LONGEST_EXPANSION = 4096


class Registry:
    """The merged view from one folder. Either file may be absent."""

    def __init__(self, system: Node = NOTHING, domain: Node = NOTHING) -> None:
        self.system = system
        self.domain = domain
        self.layers = (system, domain)
        self.paths = [node.path for node in self.layers if node.path]

    def get(self, *keys: str) -> Node:
        return inherited(self.layers, *keys)

    @cached_property
    def entries(self) -> list[Node]:
        """The items of `contracts`, each with `layer`, `entity`, `path` and `depends_on`."""
        return self.system["contracts"].items()

    @cached_property
    def entry_by_path(self) -> dict[str, Node]:
        return {self.path_of(entry): entry for entry in reversed(self.entries)}

    @cached_property
    def entities(self) -> frozenset[str]:
        return frozenset(self.entity_of(entry) for entry in self.entries)

    def path_of(self, entry: Node) -> str:
        """The file that an entry lists. Here a layer is its plain word, even if it is renamed."""
        written = expand(entry["path"].text, self._path_values).replace("\\", "/")
        return posixpath.normpath(posixpath.join(posixpath.dirname(entry.path), written))

    def entity_of(self, entry: Node) -> str:
        return expand(entry["entity"].text, self.values).lower()

    @cached_property
    def environments(self) -> list[dict[str, str]]:
        """The value of each placeholder in each environment; there is at least one."""
        common = {
            **PLAIN_LAYERS,
            **_scalars(self.domain["lineage"], self.system["lineage"], self.get("storage")),
        }
        for layer in self.layers:  # The domain has the last word.
            common |= {key: layer[key].text for key in ("domain", *PLAIN_LAYERS) if layer[key]}
        if self.system["system"]:
            common["system"] = self.system["system"].text
        return [common | _scalars(one) for one in self.get("environments").members()] or [common]

    @cached_property
    def values(self) -> dict[str, str]:
        """The placeholders that mean the same in every environment."""
        first, *others = self.environments
        return {
            key: value
            for key, value in first.items()
            if all(other.get(key) == value for other in others)
        }

    @cached_property
    def _path_values(self) -> dict[str, str]:
        return self.values | PLAIN_LAYERS


def expand(text: str, values: Mapping[str, str]) -> str:
    """Fill in placeholders, which may nest. Unknown ones stay as they are written."""
    for _ in range(_MAX_NESTING):
        if "{" not in text or len(text) > _LONGEST_EXPANSION:
            break
        pieces = PLACEHOLDER.split(text)
        if not any(name in values for name in pieces[1::2]):
            break
        pieces[1::2] = [values.get(name, f"{{{name}}}") for name in pieces[1::2]]
        text = "".join(pieces)
    return text


def _scalars(*mappings: Node) -> dict[str, str]:
    return {
        key: str(value)[:_LONGEST_EXPANSION]
        for mapping in mappings
        for key, value in mapping.mapping.items()
        if isinstance(value, (str, int)) and value != ""
    }
