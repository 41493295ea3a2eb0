"""A producer and a consumer. Only changes and `personal` columns are findings."""


def contract(name, *columns, more=""):
    fields = "".join(f"    - {{name: {column}, type: string}}\n" for column in columns)
    info = f"info:\n  title: {name}\n  table_name: {name}\n  domain: shop\n"
    return f"version: 1.0.0\n{info}model:\n  fields:\n{fields}{more}"


def reading(table, sql):
    source = f"source:\n  type: table\n  path: table:shop.{table}\n"
    return f"{source}transformations:\n  - phase: pre\n    sql: {sql}\n"


def personal(count):
    """A contract with so many PII-001 warnings."""
    return contract("people", *[f"email_{number}" for number in range(count)])


LAKE = {
    ".lakelint.yaml": "select: [PII-001, change]\n",
    "data/orders.yaml": contract("orders", "id", "amt", "kind"),
    "data/ledger.yaml": contract(
        "ledger", "id", "total", more=reading("orders", "SELECT id, amt AS total FROM source")
    ),
}
BREAK = {"data/orders.yaml": contract("orders", "id", "kind")}
ELSEWHERE = {
    "audit.yaml": contract(
        "audit", "amt", "kind", more=reading("orders", "SELECT amt, kind FROM source")
    ),
    "people.yaml": personal(1),
}
HARMLESS = {"notes.txt": "Nothing about data.\n"}
