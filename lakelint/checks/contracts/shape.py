"""What the standard's JSON Schema rejects, and keys that are written twice."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any
from unicodedata import normalize

from lakelint.checks.contracts.old_options import old_options
from lakelint.checks.contracts.rule_sets import contract_rule, file_rule, odcs_rule, registry_rule
from lakelint.checks.rules import Problem, violated
from lakelint.documents import Document, Place
from lakelint.documents.node import Node
from lakelint.documents.packaged import OLC_SCHEMA, packaged_schema
from lakelint.documents.schema import JsonSchema, Violation, closest, did_you_mean
from lakelint.findings import Severity
from lakelint.formats.odcs import validation
from lakelint.formats.olc.contract import KEYED_STRATEGIES, Contract

# The runtime reads these, though the standard has no place for them.
_RUNTIME_KEYS = ("ownership", "layer", "target_layer", "soft_deletes", "description")
_LAYERS = ("bronze", "silver", "gold")
_FILLED_LATER = r"\{[A-Za-z_]\w*\}|^env:"


@contract_rule(
    "contract.schema",
    "The contract does not fit its standard's schema",
    Severity.WARNING,
    "correct the key or value; a runtime refuses or ignores what the standard does not define",
)
def fits_the_standard(contract: Contract) -> Iterator[Problem]:
    """A mistyped key is the usual way for a setting to have no effect. The rule applies the JSON
    Schema of the Open Lakehouse Contract standard, but accepts placeholders, `x-` keys that hold
    anchors, and the keys that the runtime adds, such as `ownership`. It does not repeat what
    another rule reports. An ODCS contract is held to the schema of its own `apiVersion`.

    Fails:
        materialization: {stratgy: overwrite}

    Fixed:
        materialization: {strategy: overwrite}
    """
    for violation in contract_schema().violations(_without_old_options(contract)):
        if not _repeats_missing_key(violation, contract) and not _is_filled_later(
            violation, contract
        ):
            yield violated(contract.path, violation)


@contract_rule.also(fits_the_standard)
def layer_is_spelt_right(contract: Contract) -> Iterator[Problem]:
    """A layer may have any name, such as `gold2` or `cold`, so only a clear slip is reported."""
    layer = contract.own_layer
    if layer in ("", *_LAYERS) or any(map(str.isdigit, layer)):
        return
    word = normalize("NFKC", layer)
    alike = (each for each in _LAYERS if each[0] == word[:1] and abs(len(each) - len(word)) < 2)
    if meant := closest(word, alike):
        yield Problem(
            contract.layer_at,
            f"`{layer}` is taken for a layer of its own{did_you_mean(meant)}",
            f"correct it; until then, no rule or registry setting for {meant} applies",
        )


@odcs_rule.also(fits_the_standard)
def fits_odcs(document: Document) -> Iterator[Problem]:
    for violation in validation.violations(Node.of(document)):
        yield violated(document.path, violation)


@registry_rule(
    "contract.registry-shape",
    "A registry setting has the wrong type",
    Severity.WARNING,
    "correct the value; until then the contracts below are checked without it",
)
def registry_is_well_formed(document: Document) -> Iterator[Problem]:
    """A policy in `_domain.yaml` or `_system.yaml` that has the wrong shape does not apply, which
    would otherwise go unnoticed.

    Fails:
        # _domain.yaml
        compliance: {erasure: hash}

    Fixed:
        # _domain.yaml
        compliance:
          erasure: {strategy: hash}
    """
    for violation in _registry_schema().violations(document.data):
        yield violated(document.path, violation)


@file_rule("contract.repeated-key", "A key is written twice", Severity.WARNING, "keep one of them")
def keys_are_unique(document: Document) -> Iterator[Problem]:
    """Of two equal keys in one mapping only the last counts, so what the first says is lost. It
    is often left by a merge.

    Fails:
        primary_key: [order_id]
        primary_key: [total]

    Fixed:
        primary_key: [order_id]
    """
    for repeated in document.repeated_keys:
        at = Place(document.path, offset=repeated.offset)
        yield Problem(at, f"`{repeated.key}` is written again, which discards its earlier value")


@cache
def contract_schema() -> JsonSchema:
    return JsonSchema(_loosened(packaged_schema(*OLC_SCHEMA)))


def _loosened(schema: dict[str, Any]) -> dict[str, Any]:
    parts = schema["$defs"]
    schema["required"] = ["version"]
    schema["properties"] |= dict.fromkeys(_RUNTIME_KEYS, True)
    schema["patternProperties"] = {"^x-": True}
    parts["SourceConfig"]["properties"]["trigger"] = True
    for name, part in parts.items():
        if name.startswith("RowRule"):
            part["properties"]["name"] = True
    # TRF-001 and KEY-001 judge these.
    parts["Transformation"]["additionalProperties"] = True
    deduplicate = parts["TransformationDeduplicate"]
    deduplicate["required"].remove("sort_by")
    deduplicate["properties"]["sort_by"] = {"type": ["array", "null"], "items": {"type": "string"}}
    return schema


def _without_old_options(contract: Contract) -> Any:
    """They have a rule of their own."""
    data = contract.root.value
    if old := {option.key for option in old_options(contract)}:
        options = {key: value for key, value in data["source"]["options"].items() if key not in old}
        return data | {"source": data["source"] | {"options": options}}
    return data


def _repeats_missing_key(violation: Violation, contract: Contract) -> bool:
    """Whether PK-002 says the same."""
    if contract["primary_key"]:
        return False
    if violation.keys == ("primary_key",):
        return contract.strategy in KEYED_STRATEGIES
    return any(
        not step.key and (violation.keys == step.key.keys or "on" in violation.expected)
        for step in contract.deduplications
        if violation.keys[: len(step.operation.keys)] == step.operation.keys
    )


def _is_filled_later(violation: Violation, contract: Contract) -> bool:
    if violation.keyword == "additionalProperties" or {"array", "object"} & {*violation.expected}:
        return False
    value = contract.root.value
    for key in violation.keys:
        value = value[key]
    return isinstance(value, str) and bool(re.search(_FILLED_LATER, value))


@cache
def _registry_schema() -> JsonSchema:
    """Only what lakelint itself reads."""

    def mapping(each: Any = True, **known: Any) -> dict[str, Any]:
        return {"type": ["object", "null"], "properties": known, "additionalProperties": each}

    def listing(each: Any) -> dict[str, Any]:
        return {"type": ["array", "null"], "items": each}

    text = {"type": ["string", "null"]}
    texts = {"type": ["array", "string", "null"], "items": text}
    entry = mapping(layer=text, entity=text, path=text, depends_on=texts) | {"required": ["path"]}
    gdpr = mapping(applicable={"type": ["boolean", "string", "null"]})
    scopes = dict.fromkeys((*_LAYERS, "_all"), mapping(strategy=text))
    names = dict.fromkeys(("domain", "system", "bronze_layer", "silver_layer", "gold_layer"), text)
    return JsonSchema(
        mapping(
            compliance=mapping(
                erasure=mapping(strategy=text),
                frameworks={"type": ["object", "array", "null"], "properties": {"gdpr": gdpr}},
                risk_triggers=texts,
            ),
            contracts=listing(entry),
            environments=mapping(mapping()),
            materialization=mapping(**scopes),
            slo=mapping(freshness=mapping(), row_count=mapping()),
            **dict.fromkeys(("lineage", "ownership", "server", "storage"), mapping()),
            **names,
        )
    )
