"""Each way in which a contract names a column, judged by removing that column upstream."""

import pytest
import yaml

from lakelint.formats.olc.contract import OPERATIONS
from tests.breaking.scenario import contract, judge, standing

BEFORE, AFTER = contract("orders", "id, amt"), contract("orders", "id")
OTHER = contract("other", "id, amt")

# An operation that reads amt, and the column that then depends on it.
STEPS = {
    "bucket": ("{field: out, source: amt}", "out"),
    "cast": ("{columns: {amt: long}}", "amt"),
    "coalesce": ("{field: out, sources: [id, amt]}", "out"),
    "date_diff": ("{field: out, from_col: id, to_col: amt}", "out"),
    "date_range_explode": ("{output: out, start_col: amt}", "out"),
    "deduplicate": ("{by: [id], sort_by: [amt]}", None),
    "deduplicate_by_latest": ("{key_columns: [amt], timestamp_column: id}", None),
    "derive": ("{field: out, sql: id, sql_spark: amt}", "out"),
    "drop": ("{columns: [amt]}", None),
    "explode": ("{field: amt, output: out}", "out"),
    "filter": ("amt > 0", None),
    "join": ("{reference: other, 'on': amt, key: id, fields: [id], prefix: o_}", None),
    "json_extract": ("{field: out, source: amt}", "out"),
    "lookup": ("{field: out, reference: other, 'on': amt, key: id, value: id}", None),
    "lower": ("{fields: [amt]}", "amt"),
    "map_values": ("{field: amt}", "amt"),
    "pivot": ("{id_vars: [id], pivot_col: id, value_cols: [amt]}", None),
    "rename": ("{amt: out}", "out"),
    "rollup": ("{group_by: [id], aggregations: {out: sum(amt)}}", "out"),
    "select": ("{columns: [id, amt]}", "amt"),
    "split": ("{field: amt, output: out}", "out"),
    "sql": ("'SELECT amt AS out FROM {dataset}'", "out"),
    "trim": ("{fields: [amt]}", "amt"),
    "unpivot": ("{id_vars: [id], value_vars: [amt]}", "value"),
    "upper": ("{fields: [amt]}", "amt"),
}


def removal(files):
    (change,) = judge(BEFORE | OTHER | files, AFTER).changes
    return change


def consumer(body, source="orders", links=("other",)):
    return contract("use", "id", source, links, **yaml.safe_load(body))


@pytest.mark.parametrize("operation", sorted(OPERATIONS))
def test_every_operation_reads_its_columns_and_passes_them_on(operation):
    arguments, output = STEPS[operation]
    files = consumer(f"transformations: [{{{operation}: {arguments}}}]")
    files |= contract("next", output or "id", "use")
    assert standing(removal(files)) == {"use": "broken"} | ({"next": "impacted"} if output else {})


@pytest.mark.parametrize(
    "body",
    [
        "quality: {row_rules: [{not_null: [id, {field: amt}]}]}",
        "quality: {row_rules: [{range: {field: amt, min: 0}}]}",
        "quality: {row_rules: [{sql: amt IN (SELECT id FROM other)}]}",
        "quality: {dataset_rules: [{unique: {columns: [id, amt]}}]}",
        "quality: {dataset_rules: [{sql: SELECT sum(amt) FROM source}]}",
        "{quality: {row_rules: [{sql: amt > 0}]}, transformations: [{select: {columns: [id]}}]}",
        "primary_key: [amt]",
        "materialization: {partition_by: [amt]}",
        "materialization: {strategy: scd2, scd2: {timestamp_field: amt}}",
        "extraction: {text_column: id, context_columns: [amt]}",
        "lineage: {preserve_upstream: [amt]}",
        "transformations: [{drop: {columns: [id]}}, {phase: pre, filter: {sql: amt > 0}}]",
    ],
)
def test_uses_outside_the_steps(body):
    assert standing(removal(consumer(body))) == {"use": "broken"}


@pytest.mark.parametrize(
    "setting",
    ["watermark_field: amt", "partition_filters: {amt: 1}", "query: SELECT amt FROM orders"],
)
def test_uses_in_the_source(setting):
    source = yaml.safe_load(f"{{type: table, path: shop.orders, {setting}}}")
    files = {"use.yaml": yaml.dump({"model": {"fields": []}, "source": source})}
    assert standing(removal(files)) == {"use": "broken"}


@pytest.mark.parametrize(
    "body",
    [
        "transformations: [{derive: {field: x, sql: (SELECT max(o.amt) FROM orders o)}}]",
        "transformations: [{filter: {sql: id IN (SELECT orders.amt FROM orders)}}]",
        "quality: {row_rules: [{referential_integrity: {field: id, reference: orders, key: amt}}]}",
        "transformations: [{sql: 'SELECT o.id, o.amt FROM {catalog}.{domain}.orders o'}]",
        "transformations: [{sql: 'SELECT o.id, o.amt FROM `{catalog}`.shop.orders o'}]",
    ],
)
def test_uses_through_a_link_or_a_full_name(body):
    assert standing(removal(consumer(body, "other", ["orders"]))) == {"use": "broken"}


def test_a_name_that_falls_to_the_outer_query_still_builds_but_is_listed():
    body = "transformations: [{filter: {sql: id IN (SELECT amt FROM orders)}}]"
    assert standing(removal(consumer(body, "other", ["orders"]))) == {"use": "revalidate"}


@pytest.mark.parametrize(
    "body",
    [
        "quality: {row_rules: [{sql: amt}]}\ntransformations: [{derive: {field: amt, sql: id}}]",
        "transformations: [{filter: amt > 0}, {phase: pre, derive: {field: amt, sql: id}}]",
        "transformations: [{aggregate: {sum: amt}}]",
        "transformations: [{join: {reference: other, 'on': id, key: id, fields: [amt]}}]",
    ],
)
def test_the_name_alone_is_no_use(body):
    assert standing(removal(consumer(body))) == {}


def test_a_use_after_a_placeholder_is_found_on_its_own_line():
    sql = "sql: |\n    SELECT '{domain}' AS amt_of, id\n    FROM {dataset}\n    WHERE amt > 0"
    text = "info: {table_name: use, domain: shop}\nsource: {type: table, path: orders}\n"
    (use,) = removal({"use.yaml": f"{text}transformations:\n- {sql}"}).broken
    assert (use.span.line, use.span.column, use.node) == (7, 11, "transformations[0]")


@pytest.mark.parametrize(
    ("downstream", "tier"),
    [
        ("{name: model, consumers: [{name: report, columns_used: [amt]}]}", "broken"),
        ("{name: model, consumers: [{name: report, columns_used: [id]}]}", None),
        ("{name: report}", "revalidate"),
    ],
)
def test_listed_readers(downstream, tier):
    listed = [yaml.safe_load(downstream)]
    before, after = (contract("orders", c, downstream=listed) for c in ("id, amt", "id"))
    (change,) = judge(before, after).changes
    assert standing(change).get("orders") == tier
