"""The settings that name a model's own columns, such as `unique_key` and `cluster_by`."""

from collections.abc import Iterator

from lakelint.documents import YAML_SUFFIXES, Place
from lakelint.documents.node import Node
from lakelint.formats.dbt.package import sql_of
from lakelint.formats.dbt.resources import Resource
from lakelint.model.holes import has_hole
from lakelint.model.sql_text import Name, Sql, columns_or_sql
from lakelint.model.steps import Transform

STORED = ("table", "incremental", "snapshot", "materialized_view", "dynamic_table")
_ANY_ADAPTER = None
# Each setting that names columns: for which materializations, and on which adapters it counts.
_COLUMN_SETTINGS: dict[str, tuple[tuple[str, ...], tuple[str, ...] | None]] = {
    "unique_key": (("incremental", "snapshot"), _ANY_ADAPTER),
    "updated_at": (("snapshot",), _ANY_ADAPTER),
    "check_cols": (("snapshot",), _ANY_ADAPTER),
    "merge_update_columns": (("incremental",), ("snowflake", "bigquery", "databricks", "spark")),
    "incremental_predicates": (("incremental",), ()),
    "event_time": (("incremental", "table", "view"), ()),
    "cluster_by": (STORED, ("snowflake", "bigquery")),
    "liquid_clustered_by": (STORED, ("databricks",)),
    "partition_by": (STORED, ("bigquery", "databricks", "spark")),
    "indexes": (STORED, ("postgres",)),
    "sort": (STORED, ("redshift",)),
    "dist": (STORED, ("redshift",)),
}
_REPLACES_PARTITIONS = ("partition_by", "insert_overwrite")
_NO_COLUMN = ("", "all", "auto", "even")
_WITHOUT_KEY = ("append", "insert_overwrite", "microbatch", "replace_where")


def named_by_settings(resource: Resource) -> Iterator[Transform]:
    """A step for each setting that names the model's own columns."""
    config, materialized = resource.config, resource.materialized
    strategy = config.text("incremental_strategy")
    for key, (kinds, adapters) in _COLUMN_SETTINGS.items():
        if materialized not in kinds or not config[key]:
            continue
        if key == "unique_key" and materialized == "incremental" and strategy in _WITHOUT_KEY:
            continue
        if key == "check_cols" and config.text("strategy") != "check":
            continue
        items = [
            item
            for each in config[key].items()
            for item in (each.first("field", "columns") if each.mapping else each).items()
            if item.word not in _NO_COLUMN and "{" not in item.text and not has_hole(item.text)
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
            decides_rows=kinds is not STORED or (key, strategy) == _REPLACES_PARTITIONS,
        )


def _uses(item: Node, at: Place) -> list[Name | Sql]:
    in_yaml = item.path.lower().endswith(YAML_SUFFIXES)
    sql = (
        Sql(item.text, item.at)
        if in_yaml
        else sql_of(item.value if isinstance(item.value, str) else item.text, at)
    )
    return columns_or_sql(sql)
