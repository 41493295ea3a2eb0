from pathlib import Path

import pytest
import yaml

from tests.breaking.scenario import contract, judge
from tests.mesh.test_lineage_rules import codes, found

SAMPLE = Path(__file__).parents[1] / "prints" / "sample"
REQUIRED = {"type": "long", "required": True}
SAMPLED = {"scope": {"rows_scanned": 100, "sample": 0.1}, "row_count": 1000}


def measured(nulls=0, distinct=100, **more):
    return {
        "sql_type": "BIGINT",
        "nullable": True,
        "null_count": nulls,
        "null_rate": nulls / 100,
        "classification": "numeric",
        "cardinality": min(distinct, 100 - nulls),
        "cardinality_method": "exact",
        **more,
    }


def printed(columns, name="lake.shop.orders", root="prints/lake", **more):
    manifest = yaml.safe_load((SAMPLE / "prints/seeds/manifest.yaml").read_text())
    folder = name.replace(".", "/")
    manifest["tables"] = {name: manifest["tables"]["seeds.main.growers"] | {"path": folder}}
    statistics = {
        "format_version": 1,
        "table": name,
        "type": "table",
        "profiled_at": "2026-03-10T12:00:00Z",
        "row_count": 100,
        "columns": columns,
    }
    return {
        f"{root}/manifest.yaml": yaml.safe_dump(manifest),
        f"{root}/{folder}/statistics.yaml": yaml.safe_dump(statistics | more),
    }


@pytest.mark.parametrize("scan", [{}, SAMPLED])
def test_nulls_in_a_required_column(scan):
    files = contract("orders", {"ID": REQUIRED, "note": "long"})
    files |= printed({"id": measured(nulls=3), "note": measured(nulls=9)}, **scan)
    [finding] = found(files)
    assert finding.rule == "mesh.required-has-nulls"
    assert "scan of 2026-03-10 found 3 nulls in 100 rows" in finding.message
    [(span, _)] = finding.related
    assert files[span.path].splitlines()[span.line - 1].strip() == "null_count: 3"


@pytest.mark.parametrize(
    ("key", "a", "b", "more", "repeats"),
    [
        (["a"], measured(distinct=99), measured(), {}, True),
        (["a"], measured(), measured(distinct=2), {}, False),
        (["a"], measured(distinct=99, cardinality_method="approximate"), measured(), {}, False),
        (["a", "b"], measured(distinct=9), measured(distinct=11), {}, True),
        (["a", "b"], measured(distinct=10), measured(distinct=10), {}, False),
        (["a"], measured(distinct=5), measured(), {"materialization": {"strategy": "scd2"}}, False),
    ],
)
def test_a_key_that_repeats(key, a, b, more, repeats):
    files = contract("orders", "a, b", primary_key=key, **more) | printed({"a": a, "b": b})
    assert codes(files) == ["key-not-unique"] * repeats


@pytest.mark.parametrize(("rows", "repeats"), [("stored", False), ("merged", True)])
def test_rows_that_await_a_merge_are_no_repeats(rows, repeats):
    key = [{"expression": "a", "column": "a"}]
    merging = {"engine": "ReplacingMergeTree", "key": key, "one_row_per_key": True, "rows": rows}
    files = contract("orders", "a", primary_key=["a"])
    files |= printed({"a": measured(distinct=5)}, merging=merging)
    assert codes(files) == ["key-not-unique"] * repeats


@pytest.mark.parametrize(
    ("tags", "reported"),
    [({}, True), ({"pii": True}, False), ({"pii": False}, False), ({"sensitive": True}, False)],
)
def test_a_sensitive_column(tags, reported):
    files = contract("orders", {"memo": {"type": "string", **tags}})
    files |= printed({"memo": measured(inferred={"sensitivity": "contact"})})
    assert codes(files) == ["sensitive-untagged"] * reported


def test_an_odcs_contract():
    properties = [
        {"name": "Id", "physicalName": "id", "required": True, "primaryKey": True},
        {"name": "memo"},
        {"name": "phone", "classification": "pii"},
    ]
    schema = [{"name": "shop.orders", "properties": properties}]
    odcs = {"apiVersion": "v3.0.2", "kind": "DataContract", "id": "orders", "schema": schema}
    contact = measured(inferred={"sensitivity": "contact"})
    files = {"orders.odcs.yaml": yaml.safe_dump(odcs)}
    files |= printed({"id": measured(nulls=2), "memo": contact, "phone": contact})
    assert codes(files) == ["required-has-nulls", "key-not-unique", "sensitive-untagged"]


NULLS = {"id": measured(nulls=3)}
ORDERS = contract("orders", {"id": REQUIRED})
ELSEWHERE = {"crm.yaml": ORDERS["orders.yaml"].replace('"shop"', '"crm"')}
PLACED = contract("shop.orders", {"id": REQUIRED})
WIDER = contract("orders", {"id": REQUIRED, "a": "int", "b": "int"})


@pytest.mark.parametrize(
    ("files", "matches"),
    [
        (ORDERS | printed(NULLS), True),
        (ORDERS | ELSEWHERE | printed(NULLS), True),
        (ORDERS | printed(NULLS) | printed(NULLS, "lake.crm.orders", "prints/crm"), True),
        (ORDERS | printed(NULLS, "lake.main.orders"), True),
        (PLACED | printed(NULLS, "lake.main.orders"), False),
        (WIDER | printed(NULLS, "lake.main.orders"), False),
        (ORDERS | ELSEWHERE | printed(NULLS, "lake.main.orders"), False),
        (ORDERS | printed(NULLS) | printed(NULLS, root="prints/staging"), False),
        (ORDERS | printed(NULLS, "lake.shop.returns"), False),
        (ORDERS | printed({"id": measured(nulls=3, null_count="three")}), False),
    ],
)
def test_only_an_unambiguous_match_is_evidence(files, matches):
    assert codes(files) == ["required-has-nulls"] * matches


@pytest.mark.parametrize(
    ("files", "verdict", "cited"),
    [
        (printed(NULLS), "breaking", "the full scan of 2026-03-10 found 3 nulls"),
        (printed(NULLS, **SAMPLED), "breaking", "the partial scan of 2026-03-10 found 3 nulls"),
        (printed({"id": measured()}), "compatible", "the full scan of 2026-03-10 found no nulls"),
        (printed({"id": measured()}, **SAMPLED), "possibly-breaking", ""),
        (printed({"id": measured(null_rate=0.5)}), "possibly-breaking", ""),
        (printed({"id": measured()}, scope="all"), "possibly-breaking", ""),
        (printed({"other": measured()}), "possibly-breaking", ""),
        (printed({"id": measured()}) | printed(NULLS, root="prints/b"), "possibly-breaking", ""),
        ({}, "possibly-breaking", ""),
    ],
)
def test_a_print_settles_made_required(files, verdict, cited):
    [change] = judge(contract("orders", "id:long") | files, ORDERS).changes
    assert (change.kind, change.verdict.value) == ("made_required", verdict)
    assert cited in change.message
    assert ("scan" in change.message) == bool(cited)
    assert (change.finding is None) == (verdict == "compatible")
