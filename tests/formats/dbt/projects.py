"""dbt projects in a few words."""

from tests.breaking.scenario import judge

ORDERS = "models/orders.sql"
SOURCES = "sources:\n  - name: raw\n    schema: landing\n    tables:\n      - name: orders\n"
WHOLE = "select id, amount, city from {{ source('raw', 'orders') }}\n"
WITHOUT_AMOUNT = {ORDERS: WHOLE.replace(" amount,", "")}


def named(files):
    return {name.replace("__", "/").replace("_dot_", "."): text for name, text in files.items()}


def project(reader=None, settings="", **files):
    """The model `orders`, and one called `reader`. In a keyword, __ is a slash and _dot_ a dot."""
    files = named(files)
    base = {"dbt_project.yml": f"name: shop\n{settings}", "models/sources.yml": SOURCES}
    return base | {ORDERS: WHOLE} | ({"models/reader.sql": reader} if reader else {}) | files


def on(adapter, sql, **files):
    profile = f"shop:\n  target: prod\n  outputs:\n    prod: {{type: {adapter}}}\n"
    return project(sql, "profile: shop\n", profiles_dot_yml=profile, **files)


def contracted(**types):
    columns = "".join(f"      - {{name: {n}, data_type: '{t}'}}\n" for n, t in types.items())
    head = "models:\n  - name: orders\n    config: {contract: {enforced: true}}\n    columns:\n"
    return {"models/orders.yml": head + columns}


def removal(files, edits=WITHOUT_AMOUNT):
    outcome = judge(files, edits)
    assert {finding.rule for finding in outcome.findings} <= {"compile.stale-docs"}
    (change,) = outcome.changes
    return change


def kinds(files, edits):
    return [(change.kind, change.column) for change in judge(files, edits).changes]
