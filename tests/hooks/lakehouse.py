"""The files that the hook tests commit."""

from pathlib import Path

PROJECT = Path(__file__).parents[2]
MANIFEST = PROJECT / ".pre-commit-hooks.yaml"

_SAMPLE = PROJECT / "tests/prints/sample"
PRINT = {str(p.relative_to(_SAMPLE)): p.read_bytes() for p in _SAMPLE.rglob("*") if p.is_file()}


def contract(name, columns=("id", "amount"), more=""):
    fields = "".join(f"    - {{name: {column}, type: long}}\n" for column in columns)
    info = f"{{title: {name}, table_name: {name}, domain: shop}}"
    return f"version: 1.0.0\ninfo: {info}\nmodel:\n  fields:\n{fields}{more}"


def faulty(name):
    """Merges with no key."""
    return contract(name, more="materialization: {strategy: merge}\n")


def reader_of(table, name="ledger"):
    source = f"source: {{type: table, path: 'table:shop.{table}'}}\n"
    steps = "transformations:\n  - {phase: pre, sql: 'SELECT id, amount FROM source'}\n"
    return contract(name, more=source + steps)


LAKE = {"lake/orders.yaml": contract("orders"), "lake/ledger.yaml": reader_of("orders")}
WITHOUT_AMOUNT = {"lake/orders.yaml": contract("orders", ["id"])}
REMOVED = [("lake/orders.yaml", "change.column-removed")]
