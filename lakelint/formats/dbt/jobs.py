"""Turns a resource into a job."""

import re
from collections.abc import Iterator

from lakelint.documents import YAML_SUFFIXES, Place
from lakelint.documents.node import Node
from lakelint.formats.dbt.definitions import definition_of
from lakelint.formats.dbt.package import query, sql_of
from lakelint.formats.dbt.properties import BUILT_KINDS
from lakelint.formats.dbt.resources import Resource
from lakelint.formats.dbt.seeds import lfs_pointer
from lakelint.formats.dbt.tables import RESULT, group_of, label_of, tables_of
from lakelint.formats.dbt.templates.text import Text
from lakelint.model.diagnostics import DEFINED_TWICE, NOT_ANALYSED, Diagnostic
from lakelint.model.jobs import Assign, Job, Opaque, Query, Step, Transform
from lakelint.model.sql_text import HOLE, Name, Sql, columns_or_sql

IN_LFS = "Git LFS keeps its content"
NOT_FOLLOWED = "its code cannot be followed"

_SNAPSHOT_COLUMNS = ("dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to")
_STORED = ("table", "incremental", "snapshot", "materialized_view", "dynamic_table")
_ANY_ADAPTER = None
# Each setting that names columns: for which materializations, and on which adapters it counts.
_COLUMN_SETTINGS: dict[str, tuple[tuple[str, ...], tuple[str, ...] | None]] = {
    "unique_key": (("incremental", "snapshot"), _ANY_ADAPTER),
    "updated_at": (("snapshot",), _ANY_ADAPTER),
    "check_cols": (("snapshot",), _ANY_ADAPTER),
    "merge_update_columns": (("incremental",), ("snowflake", "bigquery", "databricks", "spark")),
    "incremental_predicates": (("incremental",), ()),
    "event_time": (("incremental", "table", "view"), ()),
    "cluster_by": (_STORED, ("snowflake", "bigquery")),
    "liquid_clustered_by": (_STORED, ("databricks",)),
    "partition_by": (_STORED, ("bigquery", "databricks", "spark")),
    "indexes": (_STORED, ("postgres",)),
    "sort": (_STORED, ("redshift",)),
    "dist": (_STORED, ("redshift",)),
}
_REPLACES_PARTITIONS = ("partition_by", "insert_overwrite")
_NO_COLUMN = ("", "all", "auto", "even")
_WITHOUT_KEY = ("append", "insert_overwrite", "microbatch", "replace_where")
# These adapters do not put a view's query in brackets; the others put none at all.
_BARE_VIEWS = ("bigquery", "trino", "athena")
_NEVER_BRACKETED = ("databricks", "spark", "fabric", "sqlserver", "synapse", "tsql", "clickhouse")
_MAY_NAME_COLUMNS = re.compile(
    r"(?i)\s*(?:delete|update|insert|select|with|merge|create\s[\w\s]*index|optimize|comment\s+on\s+column"
    r"|alter\s+table\s+\S+\s+(?:add|alter|modify|cluster))\b"
).match


def job_of(resource: Resource) -> Job:
    package = resource.package
    job = package.job(
        label_of(resource, resource.entry.version),
        resource.at.path,
        [] if resource.kind == "seeds" else list(_steps(resource)),
        list(tables_of(resource)) if resource.kind in BUILT_KINDS else [],
        [*package.unknown_macros(resource.expansion, resource.at), *_described_twice(resource)],
    )
    job.group = group_of(resource)
    if resource.kind == "seeds" and (pointer := lfs_pointer(package.revision, resource.at.path)):
        job.diagnostics = [*job.diagnostics, Diagnostic(NOT_ANALYSED, resource.at, IN_LFS, pointer)]
    job.is_shown = False
    job.is_test = resource.kind == "tests"
    job.definition = definition_of(resource) if job.tables else None
    return job


def _described_twice(resource: Resource) -> Iterator[Diagnostic]:
    first, *others = sorted(resource.entries, key=lambda entry: entry.node.path) or [resource.entry]
    for entry in others:
        if entry.section == first.section and entry.version == first.version:
            message = f"{resource.name} is described twice: here and in {first.node.path}"
            yield Diagnostic(
                DEFINED_TWICE, entry.node["name"].at, message, f"entry {resource.name}"
            )


def _steps(resource: Resource) -> Iterator[Step]:
    package, expansion, at = resource.package, resource.expansion, resource.at
    # Where a model is enabled only in some runs, what it reads may be too.
    severity = (
        "" if resource.is_enabled is None else "warning" if resource.kind == "tests" else "error"
    )
    reads = list(package.reads(expansion, at, resource.reference, severity))
    for read in reads:
        is_first = read.node == "ref" and read.into in expansion.unavoidable and bool(severity)
        yield read._replace(runs_after=is_first and resource.kind in BUILT_KINDS)
    if resource.is_python or not expansion.queries:
        yield Opaque("code", at, RESULT, list(expansion.references), NOT_FOLLOWED, resource.words)
    else:
        yield _query(resource, expansion.queries, RESULT)
    if expansion.has_other_columns:
        yield Transform("sql", at, RESULT, RESULT, adds_unknown=True)
    if resource.kind == "snapshots":
        made = [Assign(Name(name, at)) for name in _snapshot_columns(resource)]
        yield Transform("snapshot", at, RESULT, RESULT, made)

    # Now that the model's own columns are known, so are those of `this`.
    yield from (read for read in reads if read.node == "this")
    if expansion.incremental_queries and resource.materialized not in (
        "table",
        "view",
        "ephemeral",
    ):
        yield _query(resource, expansion.incremental_queries, "")
    yield from package.side_steps(expansion, at)
    if named := list(_named_by_settings(resource)):
        yield from package.naming.own_read(resource.reference, "config", at, "own")
        yield from named


def _query(resource: Resource, texts: list[Text], into: str) -> Query:
    step = query(texts, resource.expansion, resource.at, into)
    adapter, materialized = resource.package.root.adapter, resource.materialized
    wrapped = resource.kind == "tests" or materialized in ("ephemeral", "snapshot")
    if adapter not in _NEVER_BRACKETED and materialized in ("table", "incremental", "view"):
        wrapped = materialized != "view" or adapter not in _BARE_VIEWS
    # dbt does not run an analysis, and another materialization may take any text as its model.
    is_query = materialized in ("", "view", "ephemeral", *_STORED)
    is_run = resource.kind not in ("analyses", "functions") and is_query
    return step._replace(wrapped=wrapped, proves_faults=step.proves_faults and is_run)


def _snapshot_columns(resource: Resource) -> list[str]:
    config = resource.config
    names = [
        *_SNAPSHOT_COLUMNS,
        *["dbt_is_deleted"] * (config.text("hard_deletes") == "new_record"),
    ]
    return [config["snapshot_meta_column_names"][name].text or name for name in names]


def _named_by_settings(resource: Resource) -> Iterator[Transform]:
    """A step for each setting that names the model's own columns."""
    config, materialized = resource.config, resource.materialized
    strategy = config.text("incremental_strategy")
    for key, (kinds, adapters) in _COLUMN_SETTINGS.items():
        if not config[key] or materialized not in kinds:
            continue
        if key == "unique_key" and materialized == "incremental" and strategy in _WITHOUT_KEY:
            continue
        if key == ("updated_at" if config.text("strategy") == "check" else "check_cols"):
            continue
        items = [
            item
            for each in config[key].items()
            for item in (each.first("field", "columns") if each.mapping else each).items()
            if item.word not in _NO_COLUMN and "{" not in item.text and HOLE not in item.text
        ]
        is_proof = adapters is None or resource.package.root.adapter in adapters
        yield Transform(
            "config",
            resource.at,
            "",
            "own",
            uses=[use for item in items for use in _uses(item, resource.at)],
            proves_faults=is_proof,
            logic=f"{key}: {', '.join(item.word for item in items)}",
            decides_rows=kinds is not _STORED or (key, strategy) == _REPLACES_PARTITIONS,
        )


def _uses(item: Node, at: Place) -> list[Name | Sql]:
    in_yaml = item.path.lower().endswith(YAML_SUFFIXES)
    sql = (
        Sql(item.text, item.at)
        if in_yaml
        else sql_of(item.value if isinstance(item.value, str) else item.text, at)
    )
    return columns_or_sql(sql)


def hooks_of(resource: Resource) -> Iterator[Job]:
    """One job for all of a resource's hooks that may name a column."""
    package = resource.package
    steps: list[Step] = []
    for hook in resource.config.hooks():
        in_yaml = hook.path.lower().endswith(YAML_SUFFIXES)
        at = hook.at if in_yaml else Place(resource.at.path, word=str(hook.keys[0]), offset=0)
        if not isinstance(hook.value, str) or not ("{" in hook.text or "lakelint_" in hook.text):
            continue
        faults = len(package.faults)
        is_shared = in_yaml and "{" in hook.text
        expansion = (
            package.expand_shared(hook.text, at)
            if is_shared
            else package.expand(hook.text, at, resource.stem)
        )
        if HOLE in hook.text:  # What is missing may mend it.
            del package.faults[faults:]
        if "{" not in hook.text:  # The model's own template has already worked it out.
            expansion.references = resource.expansion.references
        texts = [text for text in expansion.queries if _MAY_NAME_COLUMNS(text)]
        if texts and expansion.references:
            steps += package.reads(expansion, at, resource.reference, "")
            steps += [
                query([text], expansion, at, "")._replace(node="hook", proves_faults=False)
                for text in texts
            ]
    if steps:
        job = package.job(label_of(resource, resource.entry.version), resource.at.path, steps)
        job.is_shown = False
        yield job
