"""Two dbt models in the schema `analytics`, for dashboards to read."""

from tests.breaking.scenario import judge

COLUMNS = {"orders": ("id", "store_id", "amount", "city", "placed_at"), "stores": ("id", "city")}


def model(columns):
    return "select " + ", ".join(f"f() as {column}" for column in columns)


def warehouse(adapter="postgres"):
    return {
        "dbt_project.yml": "name: shop\nprofile: shop\n",
        "profiles.yml": f"shop: {{outputs: {{prod: {{type: {adapter}, schema: analytics}}}}}}",
        **{f"models/{name}.sql": model(columns) for name, columns in COLUMNS.items()},
    }


def removal(files, column="orders.amount", adapter="postgres"):
    table, _, name = column.partition(".")
    left = model(each for each in COLUMNS[table] if each != name) if name else None
    outcome = judge(warehouse(adapter) | files, {f"models/{table}.sql": left})
    assert outcome.findings == []
    (change,) = outcome.changes
    return change


def users(files, column="orders.amount", adapter="postgres"):
    """The list that each consumer is in, by its name without the kind."""
    change = removal(files, column, adapter)
    return {
        consumer.name.partition(" ")[2]: tier
        for tier in ("broken", "impacted", "revalidate")
        for consumer in getattr(change, tier)
    }


def underlined(files, span):
    return files[span.path].split("\n")[span.line - 1][span.column - 1 : span.end_column - 1]
