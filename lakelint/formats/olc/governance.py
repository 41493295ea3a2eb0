"""A contract as the format-neutral governance rules see it."""

from collections.abc import Iterator

from lakelint.documents import Place
from lakelint.documents.node import NOTHING, Node, inherited
from lakelint.formats.governance import Advice, Governed, GovernedField, Responsibility
from lakelint.formats.olc.contract import Contract, Heading, is_personal, masking_of
from lakelint.formats.olc.registry import Registry

_ROLES = ("business_owner", "data_steward", "technical_owner", "support")
_ACCOUNTABLE_BY_DEFAULT = ("business_owner", "data_steward", "domain_owner", "team")
_TAGS = frozenset({"pii", "phi", "sensitive"})
_FIELD_CHECKS = ("rules", "accepted_values", "min", "max")
_SERVICE_LEVELS = ("freshness", "row_count")
_ADVICE = Advice(
    tag="add `pii: true` and a `masking`, or `pii: false` if it is not personal",
    protect="add `masking` (hash, redact, partial, nullify or encrypt) or `security_groups`",
    quality="add `quality.row_rules` or `quality.dataset_rules`",
    service_level="add `service_levels.freshness` or `.row_count`, or an `slo` for this layer in "
    "the registry",
    group="add the team's name as `group`",
    accountable="add a `business_owner`, or give a role `accountable_for: [blocking_questions]`",
)


def governed(contract: Contract) -> Governed:
    # Quality rules and service levels are asked only of a contract that claims the layer itself.
    layer = contract.own_layer
    mandate = protection_mandate(contract.registry)
    return Governed(
        name=contract.name,
        at=contract.layer_at,
        advice=_ADVICE,
        fields=list(map(_field, contract.fields, contract.headings)),
        layer=layer,
        lacks_quality_rules=layer == "silver" and not _has_quality_rules(contract),
        lacks_service_level=layer in ("silver", "gold") and not _has_service_level(contract),
        protection_mandate=mandate.at if mandate else None,
        roles=list(_roles(contract)),
        unaccountable=_unaccountable(contract.registry),
    )


def _field(field: Node, heading: Heading) -> GovernedField:
    if _TAGS.isdisjoint(field.value):
        return GovernedField(*heading)
    is_protected = bool(masking_of(field) or field["security_groups"].texts())
    return GovernedField(
        *heading,
        personal=is_personal(field),
        sensitive=bool(field["sensitive"].flag),
        protected=is_protected,
    )


def _has_quality_rules(contract: Contract) -> bool:
    return bool(contract["quality"].first("row_rules", "dataset_rules")) or any(
        contract.fields_with(key) for key in _FIELD_CHECKS
    )


def _has_service_level(contract: Contract) -> bool:
    return any(
        contract["service_levels"][kind] or contract.registry.get("slo", kind, contract.layer)
        for kind in _SERVICE_LEVELS
    )


def protection_mandate(registry: Registry) -> Node:
    """The setting which demands that personal data is protected, if there is one."""
    for trigger in registry.get("compliance", "risk_triggers").items():
        if trigger.word == "pii":
            return trigger
    gdpr = registry.get("compliance", "frameworks", "gdpr", "applicable")
    return gdpr if gdpr.flag else NOTHING


def erasure_policy(registry: Registry) -> Node:
    """The setting which demands that deletes arrive, if there is one."""
    strategy = registry.get("compliance", "erasure", "strategy")
    return strategy if strategy.word != "not_applicable" else NOTHING


def _roles(contract: Contract) -> Iterator[Responsibility]:
    layers = [contract["ownership"], *[layer["ownership"] for layer in contract.registry.layers]]
    for role in _ROLES:
        holders = [layer[role] for layer in layers if role in layer.mapping]
        if naming := next((holder for holder in holders if holder.first("user", "name")), None):
            person = naming.first("user", "name").text or "one person"
            yield Responsibility(role, naming.at, person, bool(inherited(holders, "group")))


def _unaccountable(registry: Registry) -> Place | None:
    ownership = registry.get("ownership")
    if not ownership or any(registry.get("ownership", key) for key in _ACCOUNTABLE_BY_DEFAULT):
        return None
    for role in _ROLES:
        duties = registry.get("ownership", role, "accountable_for")
        if any(duty.word == "blocking_questions" for duty in duties.items()):
            return None
    return ownership.at
