"""The table that a contract declares."""

from lakelint.documents.node import Node, inherited
from lakelint.formats.olc.contract import Contract, is_personal, masking_of
from lakelint.formats.olc.guarantees import guarantees_of
from lakelint.formats.olc.naming import is_placed, names_of
from lakelint.formats.olc.steps import StepList
from lakelint.model.jobs import Column, Table
from lakelint.model.names import ANY
from lakelint.model.types import canonical

_RUNTIME_PREFIX = "_lakelogic_"
_HISTORY_COLUMNS = {
    "surrogate_key": "_sk",
    "effective_from_field": "effective_from",
    "effective_to_field": "effective_to",
    "current_flag_field": "is_current",
    "version_column": "_version",
    "change_reason_column": "_change_reason",
}
_SOFT_DELETE_KEYS = ("soft_delete_column", "soft_delete_time_column", "soft_delete_reason_column")


def declared_table(steps: StepList, generated: "GeneratedColumns") -> Table:
    contract = steps.contract
    names = names_of(contract)
    fields = contract["model"]["fields"]
    columns = [_column(contract, field, generated) for field in contract.fields]
    known = [part for part in names[0].parts if part != ANY]
    return Table(
        label=".".join(known) if names[0].space == "table" else contract.name,
        names=names,
        at=contract["info"]["table_name"].at,
        relation=steps.current,
        columns=[column for column in columns if column.name] or None,
        columns_at=fields.at,
        key=steps.names(contract["primary_key"]),
        keeps_undeclared=_unknown_fields_policy(contract) not in ("drop", "quarantine"),
        keeps_history=contract.strategy == "scd2",
        tag_advice="add `pii: true`, or `pii: false` if it no longer identifies anyone",
        qualifiers_guessed=not is_placed(contract),
        guarantees=guarantees_of(contract),
    )


class GeneratedColumns:
    """The columns that the runtime fills, for history, deletes and provenance."""

    def __init__(self, contract: Contract) -> None:
        setting = contract.materialization
        named = [setting(key) for key in _SOFT_DELETE_KEYS] + [setting("scd1")["surrogate_key"]]
        for block in (
            contract["soft_deletes"],
            contract["lineage"],
            contract.registry.get("lineage"),
        ):
            named += [m for m in block.members() if m.key.endswith(("_field", "_column_name"))]
        named += [
            field["name"] for field in contract.fields_with("generated") if field["generated"].flag
        ]
        self._names = {contract.expand(node.text).lower() for node in named if node.value}
        if contract.strategy == "scd2":
            history = setting("scd2")
            self._names.update(history[key].word or name for key, name in _HISTORY_COLUMNS.items())
        declared = {contract.expand(field["name"].text).lower() for field in contract.fields}
        own = (name for name in self._names - declared if not name.startswith(_RUNTIME_PREFIX))
        self.undeclared = sorted(own)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._names or name.lower().startswith(_RUNTIME_PREFIX)


def _column(contract: Contract, field: Node, generated: GeneratedColumns) -> Column:
    written_name, written_type = field["name"], field["type"].text
    name = contract.expand(written_name.text)
    return Column(
        name=name,
        at=written_name.at,
        type=canonical(written_type, "olc") if written_type else None,
        required="required" in field.value and bool(field["required"].flag),
        generated=name in generated,
        personal=is_personal(field),
        masking=masking_of(field),
    )


def _unknown_fields_policy(contract: Contract) -> str:
    servers = [layer["server"] for layer in contract.registry.layers]
    defaults = [server[scope] for scope in (contract.layer, "_all") for server in servers]
    holders = (contract.root, contract.entry, contract["server"], *defaults, *servers)
    return inherited(holders, "schema_policy", "unknown_fields").word
