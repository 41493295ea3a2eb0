"""Which sources meet which sinks."""

import pytest

from tests.breaking.scenario import contract, judge, standing
from tests.formats.duckle.pipelines import COLUMNS, load, node, pipeline, without

SHOP = {"host": "db.example.com", "database": "shop"}
ORDERS = {**SHOP, "tableName": "orders"}


def removal(component, properties, consumers):
    before, after = (
        load(node(component, each, **properties)) for each in (COLUMNS, without("amt"))
    )
    (change,) = judge({"load.json": before, **consumers}, {"load.json": after}).changes
    return change


@pytest.mark.parametrize(
    ("sink", "written", "source", "read", "meets"),
    [
        ("csv", {"path": "${workspace}/a/b.csv"}, "csv", {"path": "a\\.\\c\\..\\b.csv"}, True),
        ("csv", {"path": "a/b.csv"}, "csv", {"path": "c/a/b.csv"}, False),
        ("csv", {"path": "a/c/b.csv"}, "csv", {"path": "a/**/*.csv"}, True),
        ("csv", {"path": "a/c/b.csv"}, "csv", {"path": "a/*.csv"}, False),
        ("csv", {"path": "a", "partitionBy": ["id"]}, "csv", {"path": "a/*/*.csv"}, True),
        ("csv", {"path": "a", "partitionBy": ["id"]}, "csv", {"path": "a/id=7/*.csv"}, True),
        ("s3", {"path": "s3://b/k.csv"}, "minio", {"bucket": "b", "key": "/k.csv"}, True),
        ("gcs", {"bucket": "b", "key": "k"}, "minio", {"bucket": "b", "key": "k"}, False),
        ("kafka", {"brokers": "k", "topic": "t"}, "redpanda", {"brokers": "k", "topic": "t"}, True),
        ("kafka", {"brokers": "k", "topic": "t"}, "kafka", {"brokers": "x", "topic": "t"}, False),
        ("rest", {"url": "https://u:p@x.test/a"}, "rest", {"url": "https://x.test/a?n=1"}, True),
        ("postgres", ORDERS, "postgres", {**ORDERS, "port": 5432, "schemaName": "PUBLIC"}, True),
        ("postgres", ORDERS, "postgres", {**ORDERS, "port": 6000}, False),
        ("postgres", ORDERS, "postgres", {**ORDERS, "host": "other.example.com"}, False),
        ("postgres", ORDERS, "mysql", ORDERS, False),
        ("postgres", ORDERS, "postgres", {**SHOP, "sql": 'from duckle_src.public."orders"'}, True),
        ("postgres", ORDERS, "postgres", {**ORDERS, "sql": "from old.orders"}, False),
        ("mysql", ORDERS, "mariadb", {**SHOP, "sql": "select * from shop.orders"}, True),
        ("duckdb", ORDERS, "duckdb", {**ORDERS, "database": "old/shop"}, False),
        ("duckdb", ORDERS, "duckdb", {**ORDERS, "sql": "select 1"}, True),
    ],
)
def test_a_source_meets_the_sink_of_the_same_name(sink, written, source, read, meets):
    reader = pipeline(node(f"src.{source}", **read), node("xf.filter", predicate="amt > 0"))
    change = removal(f"snk.{sink}", written, {"reader.json": reader})
    assert standing(change) == ({"reader": "broken"} if meets else {})


def test_a_contract_may_read_a_table_that_a_pipeline_writes():
    written = {**ORDERS, "schemaName": "shop"}
    change = removal("snk.postgres", written, contract("ledger", "amt", source="orders"))
    assert standing(change) == {"ledger": "broken"}


@pytest.mark.parametrize(
    "properties",
    [
        {"path": "ftp://me:hunter2@files.test/a.csv"},
        {"path": "https://files.test/a.csv?token=hunter2"},
        {"path": "postgres:host=db password=hunter2 dbname=lake", "tableName": "orders"},
        {"connect": "me/hunter2@db:1521/shop", "tableName": "orders"},
        {"url": "https://me:hunter2@api.test/orders?key=hunter2"},
    ],
)
def test_credentials_are_no_part_of_a_name(properties):
    family = "snk.ducklake" if len(properties) > 1 and "path" in properties else "snk.rest"
    rotated = {key: value.replace("hunter2", "other") for key, value in properties.items()}
    change = removal(family, properties, {})
    assert "hunter2" not in change.asset
    assert change.hash == removal(family, rotated, {}).hash
