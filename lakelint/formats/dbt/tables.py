"""The table that a model, seed or snapshot builds."""

from collections.abc import Iterator

from lakelint.documents import Fault
from lakelint.formats.dbt.contracts import (
    Dialects,
    constrained,
    contract_columns,
    contract_guarantees,
)
from lakelint.formats.dbt.personal import tag_advice, tagged_columns
from lakelint.formats.dbt.placement import Placement, placements, pointer_of, sole_place
from lakelint.formats.dbt.profiles import DIALECTS
from lakelint.formats.dbt.resources import Resource
from lakelint.formats.dbt.seeds import csv_columns
from lakelint.model.access import PUBLIC, Access
from lakelint.model.holes import Hole, has_hole
from lakelint.model.jobs import Basis
from lakelint.model.names import TableName
from lakelint.model.tables import Column, ColumnPolicy, Fill, KeptRows, ModelTable, Table, TableDocs

RESULT = "result"
REBUILT = ("view", "table", "ephemeral")  # The materializations that keep no rows between runs.
PLACED_BY = "`dbt: {target: NAME, schema: NAME}`"

_REFRESH = "until a full refresh"
# What the next run does with a removed and with an added column.
_ON_SCHEMA_CHANGE = {
    "ignore": (f"incremental runs fail {_REFRESH}", f"the table does not get it {_REFRESH}"),
    "fail": (f"incremental runs fail {_REFRESH}",) * 2,
    "append_new_columns": (
        f"the table keeps it, null in new rows, {_REFRESH}",
        f"it is null in the stored rows {_REFRESH}",
    ),
    "sync_all_columns": (
        "the next run drops it and its stored values",
        f"it is null in the stored rows {_REFRESH}",
    ),
}
_FILLS = {"ignore": Fill.ITS_COLUMNS, "fail": Fill.SAME_COLUMNS}
_IN_A_SNAPSHOT = KeptRows(
    "the snapshot keeps it, null in new rows",
    "it is null in the snapshot's stored rows",
)


def label_of(resource: Resource, version: str) -> str:
    return f"{resource.name}.v{version}" if version else resource.name


def group_of(resource: Resource) -> str:
    return resource.config.text("group") or resource.entry.setting("group").text


def tables_of(resource: Resource) -> Iterator[Table]:
    package, entry, config = resource.package, resource.entry, resource.config
    is_seed = resource.kind == "seeds"
    columns = _seed_columns(resource) if is_seed else _contract(resource)
    contracted = columns is not None and not is_seed
    access = config.text("access").lower() or entry.setting("access").word
    alias = resource.alias
    is_stored = resource.materialized != "ephemeral"
    is_rebuilt = resource.materialized in REBUILT
    places = list(placements(resource)) if is_stored else []
    place = ".".join(filter(None, (config.text("database"), config.text("schema"), alias)))
    # Two files may have one name, if no target enables both.
    is_sole = resource.is_enabled and package.root.is_main

    # The latest version is also the table of the bare name, which another version may take over.
    for version in [entry.version, *([""] if entry.version and entry.is_latest else [])]:
        is_own = version == entry.version
        names = package.naming.ref_names(resource.name, version)
        pointer = "" if is_own else pointer_of(resource)
        pointers = [each._replace(alias=pointer) for each in places if pointer]
        stored = _stored_names(resource, places if is_own else pointers)
        claimed = sole_place(resource) if is_sole and is_own else None
        yield ModelTable(
            label=label_of(resource, version),
            names=[*names, *stored, *filter(None, [claimed])],
            at=resource.at,
            relation=None if is_seed else RESULT,
            columns=columns,
            columns_at=entry.setting("columns").at if contracted else None,
            key=constrained(entry, "primary_key") if contracted else (),
            policy=ColumnPolicy(keeps_undeclared=False, enforced=contracted and is_stored),
            docs=TableDocs(
                described=_documented(resource) if is_own and not contracted else (),
                tagged=tagged_columns(entry),
                tag_advice=tag_advice(entry, config) if is_own and not is_seed else "",
            ),
            internal=not (contracted or access == "public"),
            keyless=is_rebuilt and not (contracted or config.hooks()),
            keeps_history=resource.kind == "snapshots",
            is_ephemeral=not is_stored,
            sole_name=names[1] if is_sole and is_own else None,
            sole_place=claimed,
            access=_access(resource, access),
            published_as=place if access == "public" and is_own and not has_hole(place) else "",
            sql_name=_sql_name(resource),
            placed_by=PLACED_BY,
            kept_rows=_kept_rows(resource),
            guarantees=contract_guarantees(entry) if contracted and is_own else (),
        )


def _stored_names(resource: Resource, places: list[Placement]) -> list[TableName]:
    config, naming, is_seed = resource.config, resource.package.naming, resource.kind == "seeds"
    custom = config.rendered(config.of_place("schema"))
    names = (n for each in places for n in naming.stored_names(*each, custom, is_seed=is_seed))
    return list(dict.fromkeys(names))


def _sql_name(resource: Resource) -> str | Hole:
    """The name that qualifies its columns where a `ref` has no alias."""
    if resource.is_renamed:
        return Hole.NAME
    is_cte = resource.materialized == "ephemeral" and not resource.varies("materialized")
    if is_cte and resource.package.root.adapter == "oracle":
        return f"dbt__cte__{resource.alias}__"
    return f"__dbt__cte__{resource.alias}" if is_cte else resource.alias


def _access(resource: Resource, written: str) -> Access:
    """Only models have an access, which is `protected` unless they set it."""
    if resource.kind != "models" or (resource.config["access"] and not written):
        return PUBLIC
    group, is_protected = group_of(resource), written in ("", "protected", "private")
    is_restricted = bool(resource.package.project.settings["restrict-access"].flag)
    is_private = written == "private" and bool(group or not resource.config["group"])
    return Access(
        is_private, group if is_private else "", is_protected, is_protected and is_restricted
    )


def _dialects(resource: Resource) -> Dialects:
    target, dialect = resource.package.root.target, resource.package.dialect
    beside = DIALECTS.get(target["adapter"]) if target.get("beside") else None
    return beside, dialect.name if dialect.basis is Basis.STATED else None


def _contract(resource: Resource) -> list[Column] | None:
    if not resource.config.flag(resource.config["contract"]["enforced"]):
        return None
    if any("{" in column["name"].text for column in resource.entry.columns()):
        return None  # A template gives a name, so only the SQL says which columns there are.
    return contract_columns(resource.entry, _dialects(resource)) or None


def _seed_columns(resource: Resource) -> list[Column] | None:
    package, config = resource.package, resource.config
    found = csv_columns(
        package.revision,
        resource.at.path,
        config.rendered(config["delimiter"]),
        config["column_types"],
        _dialects(resource),
    )
    if isinstance(found, Fault):
        package.faults.append(found)
        return None
    return found


def _documented(resource: Resource) -> list[Column]:
    """A tested column is left out, since its test reports it."""
    return [
        Column(name, column["name"].at)
        for column in resource.entry.columns()
        if (name := column["name"].text.strip('`"')) and "{" not in name and "(" not in name
        if not column.first("data_tests", "tests")
    ]


def _policy(resource: Resource) -> str:
    is_incremental = resource.materialized == "incremental"
    return (resource.config.text("on_schema_change") or "ignore") if is_incremental else ""


def _kept_rows(resource: Resource) -> KeptRows:
    if resource.kind == "snapshots":
        return _IN_A_SNAPSHOT
    if not (policy := _policy(resource)):
        return KeptRows()
    effects = _ON_SCHEMA_CHANGE.get(policy, ("a full refresh may be needed",) * 2)
    on_removal, on_addition = (f"on_schema_change is {policy}, so {effect}" for effect in effects)
    return KeptRows(on_removal, on_addition, _FILLS.get(policy))
