"""The table that a contract declares."""

from itertools import dropwhile

from lakelint.documents.node import Node
from lakelint.formats.olc.contract import Contract, Heading, is_personal, masking_of
from lakelint.formats.olc.guarantees import guarantees_of
from lakelint.formats.olc.naming import is_placed, names_of
from lakelint.formats.olc.steps import StepList
from lakelint.model.guarantees import requires_a_value
from lakelint.model.maskings import writes_text
from lakelint.model.names import ANY
from lakelint.model.tables import NO_NULL_FILL, Column, ColumnPolicy, NullFill, Table, TableDocs
from lakelint.model.types import canonical
from lakelint.sql.schemas import TEXT

_RUNTIME_PREFIX = "_lakelogic_"
_HISTORY_COLUMNS = {
    "surrogate_key": "_sk",
    "effective_from_field": "effective_from",
    "effective_to_field": "effective_to",
    "current_flag_field": "is_current",
    "version_column": "_version",
    "change_reason_column": "_change_reason",
}
_FAIL_ON_A_MISSING_COLUMN = ("sql", "filter", "select", "drop")
_SOFT_DELETE_KEYS = ("soft_delete_column", "soft_delete_time_column", "soft_delete_reason_column")

_TAG_ADVICE = "add `pii: true`, or `pii: false` if it no longer identifies anyone"


def declared_table(steps: StepList, generated: "GeneratedColumns") -> Table:
    contract = steps.contract
    names = names_of(contract)
    fields = contract["model"]["fields"]
    written = zip(contract.fields, contract.headings, strict=True)
    columns = [_column(contract, field, heading, generated) for field, heading in written]
    known = [part for part in names[0].parts if part != ANY]
    table = Table(
        label=".".join(known) if names[0].space == "table" else contract.name,
        names=names,
        at=contract["info"]["table_name"].at,
        relation=steps.current,
        columns=[column for column in columns if column.name] or None,
        columns_at=fields.at,
        key=steps.names(contract["primary_key"]),
        policy=ColumnPolicy(
            keeps_undeclared=contract.schema_policy("unknown_fields").word
            not in ("drop", "quarantine")
        ),
        keeps_history=contract.strategy == "scd2",
        docs=TableDocs(tag_advice=_TAG_ADVICE),
        qualifiers_guessed=not is_placed(contract),
        guarantees=guarantees_of(contract),
    )
    table.policy = table.policy._replace(null_fill=_null_fill(contract, table))
    return table


def _null_fill(contract: Contract, table: Table) -> NullFill:
    """LakeLogic adds the missing fields, as nulls, between the pre and the post steps.

    `evolution: strict` quarantines every row instead, unless a post step is SQL.
    """
    post_queries = [step for step in contract.post_steps if step["sql"]]
    if contract.schema_policy("evolution").word == "strict" and not post_queries:
        return NO_NULL_FILL
    needed = {name.text.lower() for name in table.key}
    needed.update(each.column.lower() for each in table.guarantees if requires_a_value(each))
    optional = {column.name.lower() for column in table.columns or () if not column.required}
    # The first query after the fill replaces the columns, so later steps no longer see the nulls.
    later = dropwhile(lambda step: not step["sql"], contract.post_steps)
    unfilled = (*contract.pre_steps, *list(later)[1:])
    failing = [step for step in unfilled if step.first(*_FAIL_ON_A_MISSING_COLUMN)]
    inputs = (contract["source"], *contract["links"].items())
    return NullFill(frozenset(optional - needed), frozenset(n.label for n in (*failing, *inputs)))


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
        declared = {contract.expand(heading.name).lower() for heading in contract.headings}
        own = (name for name in self._names - declared if not name.startswith(_RUNTIME_PREFIX))
        self.undeclared = sorted(own)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._names or name.lower().startswith(_RUNTIME_PREFIX)


def _column(
    contract: Contract, field: Node, heading: Heading, generated: GeneratedColumns
) -> Column:
    name = contract.expand(heading.name)
    # LakeLogic masks only the fields that are tagged.
    is_masked = masking_of(field) and (is_personal(field) or field["sensitive"].flag)
    masking = contract.expand(field["masking"].text).strip().lower() if is_masked else None
    return Column(
        name=name,
        at=heading.at,
        type=canonical(heading.type, "olc") if heading.type else None,
        required="required" in field.value and bool(field["required"].flag),
        generated=name in generated,
        personal=is_personal(field),
        masking=masking,
        stored_as=TEXT if writes_text(masking) else None,
    )
