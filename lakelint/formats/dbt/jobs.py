"""Turns a resource into a job of the dataset model."""

import csv
import re
from collections.abc import Iterator
from functools import partial

from lakelint.documents import YAML_SUFFIXES, Fault, Place
from lakelint.formats.dbt.contracts import constrained, contract_columns, seed_columns
from lakelint.formats.dbt.naming import Naming
from lakelint.formats.dbt.references import Reference
from lakelint.formats.dbt.resources import BUILT_KINDS, Resource
from lakelint.formats.dbt.templates.text import Text
from lakelint.model.jobs import (
    Assign,
    Column,
    Combine,
    Job,
    Name,
    Opaque,
    Query,
    Read,
    Sql,
    Step,
    Table,
    Transform,
)
from lakelint.model.names import TableName

RESULT = "result"
NOT_FOLLOWED = "its code cannot be followed"
ANY_TABLE = "a template works out which table it reads"

_SNAPSHOT_COLUMNS = ("dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to")
_LAYOUT = ("cluster_by", "partition_by", "partition_by.field")
_SETTINGS_THAT_NAME_COLUMNS = {
    "table": _LAYOUT,
    "incremental": ("unique_key", *_LAYOUT),
    "snapshot": ("unique_key", "updated_at", "check_cols"),
}
_SPELLED_OUT_TABLE = re.compile(r"""(?i)(?:from|join)\s+(?!lakelint_)([\w`"-]+(?:\.[\w`"-]+)+)""")


def job_of(resource: Resource, naming: Naming) -> Job:
    library = naming.libraries[resource.project]
    expansion = resource.expansion
    queries = (*expansion.queries, *expansion.side_queries)
    spelled = {name for sql in queries for name in _SPELLED_OUT_TABLE.findall(sql)}
    is_built = resource.kind in BUILT_KINDS
    return Job(
        name=_label(resource, resource.entry.version),
        path=resource.at.path,
        steps=[] if resource.kind == "seeds" else list(_steps(resource, naming)),
        tables=list(_tables(resource, naming)) if is_built else [],
        mentions=[name for text in sorted(spelled) if (name := _stored_table((text,)))],
        dialect=library.dialect,
        observer=not is_built,
    )


def read_steps(names: list[TableName], node: str, at: Place, into: str) -> Iterator[Step]:
    """For the names that `Naming.asked` gives."""
    table, *declarations = names
    for declaration in declarations:
        yield Read(node, at, "", declaration)
    yield Read(node, at, into, table, loads=not table.pattern)
    if table.pattern:
        yield Opaque(node, at, into, [into], ANY_TABLE)


def _steps(resource: Resource, naming: Naming) -> Iterator[Step]:
    expansion, at = resource.expansion, resource.at
    own = Reference("ref", (resource.name,), resource.entry.version, 0)
    for name, reference in expansion.references.items():
        called = own if reference.kind == "this" else reference
        names = naming.asked(resource.project, called, at.path)
        yield from read_steps(names, reference.kind, resource.place(reference.offset), name)

    relations = {name: name for name in expansion.references}
    branches = [f"branch {number}" for number in range(len(expansion.queries))]
    for into, text in zip(branches, expansion.queries, strict=True):
        yield Query("sql", at, into, _sql(resource, text), relations, _stored_table)
    for text in expansion.side_queries:
        yield Query("sql", at, "", _sql(resource, text), relations, _stored_table)
    for offset, reason, given in {d[1:]: d for d in reversed(expansion.doubts)}.values():
        yield Opaque("macro", resource.place(offset), "", given or list(relations), reason)
    if branches:
        yield Combine("sql", at, RESULT, branches, union=True)
        if expansion.has_other_columns:
            yield Transform("sql", at, RESULT, RESULT, adds_unknown=True)
    else:
        yield Opaque("code", at, RESULT, list(relations), NOT_FOLLOWED)

    if resource.kind == "snapshots":
        made = [Assign(Name(name, at)) for name in _SNAPSHOT_COLUMNS]
        yield Transform("snapshot", at, RESULT, RESULT, made)
    if named := list(_named_by_settings(resource)):
        yield Read("config", at, "own", naming.asked(resource.project, own, at.path)[0])
        yield Transform("config", at, "", "own", uses=named)


def _named_by_settings(resource: Resource) -> Iterator[Sql]:
    """The model's own columns that it cannot be built without."""
    root, at = resource.roots[0], resource.at
    kind = (
        "snapshot" if resource.kind == "snapshots" else resource.setting(root, "materialized").word
    )
    for keys in _SETTINGS_THAT_NAME_COLUMNS.get(kind, ()):
        for item in resource.setting(root, *keys.split(".")).items():
            if item.text in ("", "all") or "{" in item.text:
                continue
            if isinstance(item.value, Text):
                yield _sql(resource, item.value)
            elif item.path.lower().endswith(YAML_SUFFIXES):
                yield Sql(item.text, item.at)
            else:
                yield Sql(item.text, at, lambda start, end: at)


def _sql(resource: Resource, text: Text) -> Sql:
    at = resource.at
    return Sql(text, at, (lambda start, end: at) if at.keys else partial(text.place_of, at.path))


def _stored_table(parts: tuple[str, ...]) -> TableName | None:
    """A table that SQL names as the warehouse does."""
    split = tuple(part.strip('`"') for part in ".".join(parts).lower().split("."))
    return TableName(split) if len(split) > 1 else None


def _tables(resource: Resource, naming: Naming) -> Iterator[Table]:
    entry = resource.entry
    columns = _declared_columns(resource, naming.libraries[resource.project].dialect)
    contracted = columns is not None and resource.kind != "seeds"
    accesses = [entry.setting("access"), *(resource.setting(r, "access") for r in resource.roots)]
    is_public = any(access.word == "public" for access in accesses)

    # The latest version is also the table of the bare name, which another version may take over.
    for version in [entry.version, *([""] if entry.version and entry.is_latest else [])]:
        stored = naming.stored_names(resource) if version == entry.version else []
        yield Table(
            label=_label(resource, version),
            names=[*naming.ref_names(resource, version), *stored],
            at=resource.at,
            relation=None if resource.kind == "seeds" else RESULT,
            columns=columns,
            columns_at=entry.setting("columns").at if contracted else None,
            key=constrained(entry, "primary_key") if contracted else (),
            inferred=columns is None and resource.kind != "seeds",
            keeps_undeclared=False,
            internal=not (contracted or is_public),
            outlives_job=True,
        )


def _declared_columns(resource: Resource, dialect: str | None) -> list[Column] | None:
    if resource.kind != "seeds":
        contracts = (resource.setting(root, "contract", "enforced") for root in resource.roots)
        enforced = any(contract.flag for contract in contracts)
        return (contract_columns(resource.entry, dialect) or None) if enforced else None
    project, path = resource.project, resource.at.path
    delimiter, types = (
        resource.setting(resource.roots[0], k) for k in ("delimiter", "column_types")
    )
    text = project.text(path)
    try:
        return (
            None
            if path in project.faults
            else seed_columns(text, path, delimiter.text, types, dialect)
        )
    except (csv.Error, ValueError) as error:
        project.faults.setdefault(path, Fault(Place(path), f"cannot read the header: {error}"))
        return None


def _label(resource: Resource, version: str) -> str:
    return f"{resource.name}.v{version}" if version else resource.name
