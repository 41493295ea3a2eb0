"""One contract, with what it inherits."""

import posixpath
from functools import cached_property
from typing import NamedTuple

from lakelint.documents import Document, Place
from lakelint.documents.node import NOTHING, Node, inherited
from lakelint.formats.olc.registry import PLAIN_LAYERS, Registry, expand

KEYED_STRATEGIES = ("merge", "upsert", "scd2")
OPERATIONS = frozenset(
    """bucket cast coalesce date_diff date_range_explode deduplicate deduplicate_by_latest derive
    drop explode filter join json_extract lookup lower map_values pivot rename rollup select split
    sql trim unpivot upper""".split()  # noqa: SIM905
)

_LAYER_SYNONYMS = {
    **dict.fromkeys(("raw", "landing", "ingest", "ingestion"), "bronze"),
    **dict.fromkeys(("stage", "staging", "cleansed", "transform"), "silver"),
    **dict.fromkeys(("curated", "refined", "presentation", "consumption"), "gold"),
    **dict.fromkeys(("ref", "seed", "lookup", "masterdata", "master_data"), "reference"),
}
# The keys of each deduplicating operation: the spellings of its key, and its ordering.
_DEDUPLICATIONS = {
    "deduplicate": (("on", "by"), "sort_by"),
    "deduplicate_by_latest": (("key_columns",), "timestamp_column"),
}

ENGINE_OPTIONS = "engine_options"  # The key in `source.options` for those of one engine.


class Heading(NamedTuple):
    """A field's name and type, as they are written."""

    name: str
    at: Place
    type: str


class Deduplication:
    def __init__(self, operation: Node) -> None:
        key_spellings, ordering = _DEDUPLICATIONS[operation.key]
        self.operation = operation
        self.key = operation.first(*key_spellings)
        self.ordering = operation[ordering]


class Contract:
    def __init__(self, document: Document, registry: Registry) -> None:
        self.document = document
        self.path = document.path
        self.registry = registry
        self.root = Node.of(document)
        self.entry = registry.entry_by_path.get(self.path, NOTHING)  # Unset if it is not listed.
        self._blocks: dict[str, Node] = {}
        self.fields = [
            field for field in self["model"]["fields"].items() if "name" in field.mapping
        ]
        self.steps = self["transformations"].items()
        self.pre_steps = [step for step in self.steps if step["phase"].word == "pre"]
        self.post_steps = [step for step in self.steps if step["phase"].word != "pre"]
        self.own_layer, self.layer_at = self._find_own_layer()
        self.layer = self.own_layer or expand(self.entry["layer"].word, PLAIN_LAYERS)
        self._materializations = self._find_materializations()
        self.strategy = self.materialization("strategy").word or "append"

    def __getitem__(self, key: str) -> Node:
        """A top-level block. The registry entry's other keys are defaults for them."""
        if (block := self._blocks.get(key)) is None:
            own = self.root[key]
            is_inherited = own.value is None and key in self.entry.mapping
            block = self._blocks[key] = self.entry[key] if is_inherited else own
        return block

    def materialization(self, key: str) -> Node:
        """One key of `materialization`; a block of the contract's own hides the default whole."""
        for block in self._materializations:
            if key in block.mapping and (found := block[key]):
                return found
        return NOTHING

    @property
    def strategy_at(self) -> Place:
        """Where findings about the strategy go, which is in this file even if it is inherited."""
        own = self.root["materialization"]
        return own["strategy"].at if own else self.layer_at

    @property
    def inherited_strategy(self) -> tuple[tuple[Place, str], ...]:
        """The registry's line that sets the strategy, as a related location."""
        strategy = self.materialization("strategy")
        if strategy.path in ("", self.path):
            return ()
        return ((strategy.at, f"the strategy {self.strategy} is inherited from here"),)

    @cached_property
    def values(self) -> dict[str, str]:
        """The placeholders. Without a registry, the contract names its own domain and system."""
        info = self["info"]
        own = {key: text for key in ("domain", "system") if (text := info[key].text)}
        return own | self.registry.values

    def expand(self, text: str) -> str:
        return expand(text, self.values) if "{" in text else text

    @cached_property
    def name(self) -> str:
        """How messages name the table."""
        named = self["info"]["table_name"] or self.entry["entity"] or self["info"]["title"]
        return self.expand(named.text) or posixpath.basename(self.path).partition(".")[0]

    @cached_property
    def deduplications(self) -> list[Deduplication]:
        return [
            Deduplication(step[name])
            for step in self.steps
            for name in _DEDUPLICATIONS
            if step[name].value is not None
        ]

    def schema_policy(self, key: str) -> Node:
        """One key of `schema_policy`."""
        return inherited(self._policy_holders, "schema_policy", key)

    @cached_property
    def _policy_holders(self) -> tuple[Node, ...]:
        """A `server` block wins over the top level."""
        servers = [layer["server"] for layer in self.registry.layers]
        defaults = [server[scope] for scope in (self.layer, "_all") for server in servers]
        own = (holder for holder in (self["server"], self.root) if holder["schema_policy"])
        return (next(own, self.entry), *defaults, *servers)

    @cached_property
    def headings(self) -> list[Heading]:
        """One for each of `fields`."""
        return [Heading((n := f["name"]).text, n.at, f["type"].text) for f in self.fields]

    def fields_with(self, key: str) -> list[Node]:
        return [field for field in self.fields if key in field.value and field[key]]

    @cached_property
    def row_rules(self) -> list[Node]:
        """Those of `quality` and those of each field."""
        of_fields = [field["rules"] for field in self.fields_with("rules")]
        lists = (self["quality"]["row_rules"], *of_fields)
        return [rule for rules in lists for rule in rules.items()]

    def _find_own_layer(self) -> tuple[str, Place]:
        """The layer that the contract states, and where findings that follow from it go."""
        if written := self.root.first("tier", "layer", "target_layer"):
            word = expand(written.word, PLAIN_LAYERS)
            return _LAYER_SYNONYMS.get(word, word), written.at
        written = self.root["info"]["target_layer"]
        return expand(written.word, PLAIN_LAYERS), written.at

    def _find_materializations(self) -> list[Node]:
        defaults = [
            registry["materialization"][scope]
            for scope in (self.layer, "_all")
            for registry in self.registry.layers
        ]
        blocks = (self.root["materialization"], self.entry["materialization"], *defaults)
        return [block for block in blocks if block]


def is_personal(field: Node) -> bool | None:
    """None if the field is not tagged either way."""
    pii = field["pii"].flag if "pii" in field.value else None
    return ("phi" in field.value and field["phi"].flag) or pii


def masking_of(field: Node) -> str | None:
    if "masking" not in field.value:
        return None
    masking = field["masking"]
    return None if masking.flag is False or masking.word in ("", "none") else masking.word
