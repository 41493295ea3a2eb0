"""Which description of a table wins, and that the cache keeps the kinds of table apart."""

from dataclasses import fields
from itertools import permutations

import pytest

from lakelint.cache.encoding import decode, digest, encode
from lakelint.documents import Place
from lakelint.model.access import Access
from lakelint.model.names import TableName
from lakelint.model.tables import (
    Column,
    IntermediateTable,
    MigratedTable,
    ModelTable,
    PrintedTable,
    Table,
    preferred,
    schema_givers,
)

AT = Place("orders.sql")
ORDERS = ("orders", [TableName(("orders",))], AT)
COLUMNS = [Column("id", AT)]
TABLES = {
    "model": ModelTable(*ORDERS, "result", access=Access(True, "sales")),
    "contract": Table(*ORDERS, columns=COLUMNS),
    "migrated": MigratedTable(*ORDERS, columns=COLUMNS, database="db", is_case_sensitive=True),
    "printed": PrintedTable(*ORDERS, columns=COLUMNS, database="prints"),
    "source": Table(*ORDERS),
}


@pytest.mark.parametrize(
    ("found", "gives_columns", "is_named"),
    [
        ("model contract migrated printed source", "model", "model contract source"),
        ("contract migrated printed", "contract", "contract"),
        ("contract source printed", "contract source", "contract source"),
        ("migrated printed source", "migrated", "source"),
        ("migrated printed", "migrated", "migrated"),
        ("printed source", "printed", "source"),
        ("source", "source", "source"),
        ("", "", ""),
    ],
)
def test_precedence_among_descriptions_of_one_table(found, gives_columns, is_named):
    for tables in permutations(TABLES[name] for name in found.split()):
        assert set(schema_givers(tables)) == {TABLES[name] for name in gives_columns.split()}
        assert set(preferred(tables)) == {TABLES[name] for name in is_named.split()}


@pytest.mark.parametrize("table", TABLES.values(), ids=list(TABLES))
def test_a_stored_table_keeps_its_kind_and_every_field(table):
    stored = decode(encode(table))
    assert type(stored) is type(table)
    for field in fields(table):
        assert getattr(stored, field.name) == getattr(table, field.name)
    assert digest(stored) == digest(table)


def test_a_digest_covers_the_kind_and_inherited_fields():
    assert digest(Table(*ORDERS)) != digest(IntermediateTable(*ORDERS))
    assert digest(PrintedTable(*ORDERS)) != digest(PrintedTable(*ORDERS, columns=COLUMNS))
