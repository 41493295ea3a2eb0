"""Renames across a project's files. In each text, `<a|b>` is `a` before the rename and `b` after."""
# ruff: noqa: E501

import re

import pytest

from tests.oracle.project import read_project
from tests.oracle.renames import difference, renamed

SHOP = {
    "dbt_project.yml": "name: shop\nprofile: shop\n",
    "profiles.yml": "shop: {target: t, outputs: {t: {type: duckdb, database: db, schema: marts}}}\n",
    "models/sources.yml": "sources: [{name: s, tables: [{name: raw}]}]\n",
    "models/orders.sql": "select id, cents / 100 as <amt|amount> from {{ source('s', 'raw') }}\n",
}
PLAIN = SHOP | {"models/orders.sql": "select 1 as id, 2 as amt\n"}
_CHOICE = re.compile(r"<([^<>|]*)\|([^<>|]*)>")


def check(files, target="orders.amt", new="amount", *, through=False, restores=True):
    before, after = (
        {_CHOICE.sub(side, path): _CHOICE.sub(side, text) for path, text in files.items()}
        for side in (r"\1", r"\2")
    )
    head, plan = renamed(before, target, new, through=through)
    assert not plan.obstacles, plan.obstacles
    assert not (differing := difference(after, head)), differing
    table, dot, column = target.rpartition(".")
    if restores:
        assert difference(before, renamed(head, table + dot + new, column, through=True)[0]) == ""
    return plan


def reasons(files, target="orders.amt", new="amount"):
    before = {path: _CHOICE.sub(r"\1", text) for path, text in files.items()}
    return [f"{o.span.path}: {o.reason}" for o in renamed(before, target, new)[1].obstacles]


def on(adapter):
    return SHOP | {"profiles.yml": SHOP["profiles.yml"].replace("duckdb", adapter)}


PROPERTIES = """\
models:
  - name: orders
    description: amt is in euros.
    config: {unique_key: [id, <amt|amount>], cluster_by: "<amt|amount>", tags: [amt]}
    constraints: [{type: unique, columns: [<amt|amount>]}]
    data_tests:
      - dbt_utils.expression_is_true: {expression: "<amt|amount> > 0 or 'amt' = ''"}
      - dbt_utils.unique_combination_of_columns: {combination_of_columns: [id, <amt|amount>]}
    columns:
      - name: id
        data_tests:
          - not_null: {config: {where: <amt|amount> > 0}}
          - above: {arguments: {other: <amt|amount>}}
      - name: <amt|amount>  # amt
        data_tests:
          - accepted_values: {values: [amt]}
          - above: {other: id}
  - name: lines
    columns:
      - name: amt
        data_tests:
          - relationships: {to: ref('orders'), field: <amt|amount>}
unit_tests:
  - name: of_orders
    model: orders
    given: [{input: "source('s', 'raw')", rows: [{id: 1, amt: 2}]}]
    expect: {rows: [{id: 1, <amt|amount>: 2}, {<amt|amount>: 3}]}
  - name: of_lines
    model: lines
    given:
      - input: ref('orders')
        format: csv
        rows: |
          id,<amt|amount>
          1,2
    expect: {rows: [{amt: 2}]}
  - name: in_sql
    model: lines
    overrides: {vars: {a: 1}}
    given: [{input: ref('orders'), format: sql, rows: "select 'amt' as id, 2 as <amt|amount>"}]
    expect: {format: sql, rows: select 2 as amt}
  - name: after_an_escape
    model: lines
    overrides: {vars: {a: 1}}
    given:
      - input: ref('orders')
        format: sql
        rows: select 'a\\namt' as id, 2 as <amt|amount>
    expect: {format: sql, rows: select 2 as amt}
  - name: of_this
    model: orders
    overrides: {vars: {a: 1}}
    given: [{input: this, rows: [{<amt|amount>: 1}]}]
    expect: {rows: [{<amt|amount>: 2}]}
  - name: by_file
    model: lines
    given: [{input: ref('orders'), format: csv, fixture: some}]
    expect: {rows: [{amt: 2}]}
"""


def test_properties_tests_and_fixtures():
    above = "select 1 from {{ model }} where {{ column_name }} < {{ other }}"
    check(
        SHOP
        | {
            "packages.yml": "packages: [{package: dbt-labs/dbt_utils, version: 1.3.0}]\n",
            "models/p.yml": PROPERTIES,
            "models/lines.sql": "select <amt|amount as amt> from {{ ref('orders') }}\n",
            "macros/t.sql": f"{{% test above(model, column_name, other) %}}{above}{{% endtest %}}",
            "tests/fixtures/some.csv": "id,<amt|amount>\n1,amt\n",
            "tests/sane.sql": "select id from {{ ref('orders') }} where <amt|amount> < 0\n",
            "analyses/a.sql": "select sum(<amt|amount>) from {{ ref('orders') }}\n",
        }
    )


def test_a_column_that_is_called_like_a_key():
    listed = "models:\n- name: orders\n  columns:\n  - name: <name|title>\n    tests: [unique]\n"
    check(
        SHOP | {"models/orders.sql": "select 'a' as <name|title>\n", "models/p.yml": listed},
        "orders.name",
        "title",
    )


@pytest.mark.parametrize(
    "column",
    [
        "{name: <amt|order, quote: true>, tests: [unique]}",
        "name: <amt|order\n    quote: true>\n    tests: [unique]",
    ],
)
def test_a_reserved_word_in_properties(column):
    unique = (
        """dbt_utils.unique_combination_of_columns: {combination_of_columns: [<amt|'"order"'>]}"""
    )
    listed = f"models:\n- name: orders\n  tests:\n  - {unique}\n  columns:\n  - {column}\n"
    model = """{{ config(unique_key='<amt|"order">') }}select 1 as <amt|"order">\n"""
    check(SHOP | {"models/orders.sql": model, "models/p.yml": listed}, new="order")


def test_settings_hooks_and_the_tables_to_refresh():
    model = """\
{{ config(materialized='incremental', unique_key=['id', '<amt|amount>'], alias='amt',
    merge_exclude_columns=["<amt|amount>"], partition_by={'field': '<amt|amount>', 'data_type': 'int64'},
    post_hook="delete from {{ this }} where <amt|amount> < 0") }}
select id, cents as <amt|amount> from {{ source('s', 'raw') }}
"""
    snapshot = """\
{% snapshot history %}{{ config(unique_key='id', strategy='check', check_cols=['<amt|amount>']) }}
select * from {{ ref('orders') }}{% endsnapshot %}"""
    plan = check(on("bigquery") | {"models/orders.sql": model, "snapshots/h.sql": snapshot})
    notes = {table.asset: table.refresh for table in plan.tables}
    assert "full refresh" in notes["orders"] and "history" in notes["history"]


def test_a_contract_follows_its_star_and_is_named_as_public():
    contract = """\
models:
  - name: shown
    config: {contract: {enforced: true}}
    columns:
      - {name: id, data_type: int}
      - name: <amt|amount>
        data_type: double
        constraints: [{type: check, expression: <amt|amount> > 0}]
"""
    files = SHOP | {
        "models/shown.sql": "select * from {{ ref('orders') }}",
        "models/c.yml": contract,
    }
    assert {t.asset: t.is_public for t in check(files).tables} == {"orders": False, "shown": True}
    own = {"models/shown.sql": "select id, <amt|amt as amount> from {{ ref('orders') }}"}
    check(files | PLAIN | own, "shown.amt")
    half = {"models/shown.sql": "select id, amt as amount from {{ ref('orders') }}"}
    check(files | PLAIN | half, "shown.amt", restores=False)
    half = {"models/c.yml": _CHOICE.sub(r"\2", contract)}
    check(files | PLAIN | own | half, "shown.amt", restores=False)


def test_a_seed():
    project = (
        "name: shop\nprofile: shop\nseeds: {shop: {fees: {+column_types: {<amt|amount>: int}}}}\n"
    )
    files = {
        "dbt_project.yml": project,
        "seeds/fees.csv": 'amt_2,net amt,"<amt|amount>"\namt,1,2\n',
    }
    files["models/r.sql"] = "select <amt|amount as amt> from {{ ref('fees') }}"
    files["seeds/p.yml"] = "seeds: [{name: fees, config: {column_types: {amt_2: text}}}]\n"
    (seed,) = check(PLAIN | files, "fees.amt").tables
    assert "full refresh" in seed.refresh


def test_the_options_of_star():
    star = "select {{ dbt_utils.star(ref('orders'), except=['<amt|amount>']) }} from {{ ref('orders') }}"
    packages = "packages: [{package: dbt-labs/dbt_utils, version: 1.3.0}]\n"
    check(SHOP | {"models/r.sql": star, "packages.yml": packages})


@pytest.mark.parametrize(
    ("adapter", "model", "reader"),
    [
        ("snowflake", 'select 1 as "<AMT|AMOUNT>"', 'select <amt|amount> + "<AMT|AMOUNT>" as x'),
        ("postgres", 'select 1 as "<Amt|Amount>"', 'select <"Amt"|"Amount" as "Amt">'),
        ("postgres", "select <amt::int|amt::int as amount> from (select 1 as amt) t", "select 1"),
        (
            "postgres",
            "select 1 as {{ adapter.quote('<amt|amount>') }}",
            "select <|{{ adapter.quote('amount') }} as >{{ adapter.quote('amt') }}",
        ),
        ("bigquery", "select 1 as `<amt|amount>`", "select 1 as one, * except (<amt|amount>)"),
        (
            "bigquery",
            "select *<| except (amt), amt as amount> from (select * from {{ ref('x') }})",
            "select 1",
        ),
    ],
)
def test_other_engines(adapter, model, reader):
    files = {"models/orders.sql": model, "models/r.sql": reader + " from {{ ref('orders') }}"}
    check(
        on(adapter) | files | {"models/x.sql": "select 1 as id, 2 as amt"},
        restores="::" not in model and "*" not in model,
    )


def test_dashboards_keep_their_fields():
    view = """\
view: orders {
  sql_table_name: marts.orders ;;
  dimension: value { sql: ${TABLE}.<amt|amount> * 2 ;; }
  dimension: amt {
    <|sql: ${TABLE}.amount ;;
    >type: number
  }
  measure: total { type: sum sql: ${amt} ;; }
}
view: sums {
  derived_table: { sql: select <amt|amount as amt> from marts.orders ;; }
  dimension: amt { sql: ${TABLE}.amt ;; }
}
"""
    cube = """\
cubes:
  - name: orders
    sql_table: marts.orders
    dimensions: [{name: amt, sql: <amt|amount>, type: number}]
    measures: [{name: total, sql: "{CUBE}.<amt|amount> + {amt}", type: sum}]
"""
    semantic = """\
semantic_models:
  - name: sales
    model: ref('orders')
    measures:
      - name: amt<|
        expr: amount>
        agg: sum
      - {name: twice, agg: sum, expr: <amt|amount> * 2}
"""
    files = {"bi/o.view.lkml": view, "model/cubes/o.yml": cube, "models/m.yml": semantic}
    check(SHOP | files, through=True, restores=False)


ODCS = """\
apiVersion: v3.1.0
kind: DataContract
id: orders
version: 1.0.0
status: active
servers: [{server: p, type: duckdb, database: db, schema: marts}]
schema:
  - name: orders
    properties:
      - {name: id}
      - name: <amt|amount>
    quality:
      - {type: sql, query: "select count(*) from {object} where <amt|amount> < 0", mustBe: 0}
  - name: refunds
    properties:
      - name: amt
        relationships: [{to: orders.<amt|amount>}]
"""


def test_an_odcs_contract():
    check(SHOP | {"orders.odcs.yaml": ODCS})
    check({"orders.odcs.yaml": ODCS})


def test_olc_contracts():
    files = {p: t for p, t in read_project("rides").items() if "trips" in p or "cities" in p}
    step = "<|transformations:\n  - {phase: pre, rename: {mappings: {fare: price}}}\n>"
    files["contracts/trips.yaml"] += step
    for path in ("contracts/trips.yaml", "contracts/done_trips.yaml"):
        files[path] = re.sub("(?<!{)fare", "<fare|price>", files[path])
    check(files, "trips.fare", "price")
    plain = {path: _CHOICE.sub(r"\1", text) for path, text in files.items()}
    check(
        {p: re.sub(r"(?<=[ .])trips(?=[,\"])", "<trips|legs>", t) for p, t in plain.items()},
        "trips",
        "legs",
    )
    done = _CHOICE.sub(r"\2", files["contracts/trips.yaml"])
    check(files | {"contracts/trips.yaml": done}, "trips.fare", "price", restores=False)


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("jobs/export.py", "run('select amt from marts.orders')", "does not analyse"),
        ("models/p.py", "def model(dbt, s):\n  return dbt.ref('orders')[['amt']]", "followed"),
        ("models/p.yml", "models: [{name: orders, tests: [{pkg.t: {other: amt}}]}]", "test"),
        (
            "models/p.yml",
            "models: [{name: orders, columns: [{name: id, tests: [pkg.t: {x: amt}]}]}]",
            "test",
        ),
        ("models/p.yml", "models: [{name: orders, config: {odd_key: amt}}]", "setting"),
        ("models/p.yml", "models: [{name: orders, columns: [{name: amt}", "cannot be read"),
        ("bi/o.view.lkml", "view: o { sql_table_name: orders ;; dimension: amt {} }", "schema"),
        (
            "models/r.sql",
            "{% if 'amt' in var('c', []) %}{% endif %}select id from {{ ref('orders') }}",
            "template",
        ),
    ],
)
def test_what_is_not_understood_is_listed(path, text, reason):
    (found,) = reasons(SHOP | {path: text})
    assert found.startswith(path) and reason in found


@pytest.mark.parametrize(
    "shared",
    [
        {
            "models/p.yml": "models:\n- {name: orders, columns: &c [{name: amt}]}\n- {name: other, columns: *c}"
        },
        {"dbt_project.yml": "name: shop\nprofile: shop\nmodels: {shop: {+unique_key: amt}}"},
    ],
)
def test_text_that_another_model_shares_is_listed(shared):
    other = {"models/other.sql": "select * from {{ source('s', 'raw') }}"}
    (found,) = reasons(SHOP | other | shared)
    assert "also apply to other" in found


def test_a_reader_that_does_not_spell_the_name_is_only_named():
    exposure = (
        "exposures: [{name: b, type: dashboard, owner: {name: a}, depends_on: [ref('orders')]}]"
    )
    (note,) = check(SHOP | {"models/e.yml": exposure}).unchecked
    assert note.span.path == "models/e.yml"


def test_a_model():
    properties = """\
models:
  - name: <orders|sales>
    description: All orders.
    columns: [{name: id, tests: [unique]}]
  - name: lines
    columns:
      - name: id
        tests: [{relationships: {to: "ref('<orders|sales>')", field: id}}]
exposures:
  - {name: orders, type: dashboard, owner: {name: a}, depends_on: ['ref("<orders|sales>")']}
unit_tests:
  - {name: a, model: <orders|sales>, given: [], expect: {rows: [{id: 1}]}}
  - {name: b, model: lines, given: [{input: ref('<orders|sales>'), rows: []}], expect: {rows: []}}
snapshots:
  - {name: history, relation: ref('<orders|sales>'), config: {unique_key: id}}
"""
    files = {path: text for path, text in SHOP.items() if "orders" not in path} | {
        "dbt_project.yml": "name: shop\nprofile: shop\nmodels: {shop: {m: {<orders|sales>: {+tags: a}}}}",
        "models/m/<orders|sales>.sql": "select 1 as id, 'orders' as kind\n",
        "models/p.yml": properties,
        "models/lines.sql": "select <orders|sales>.id from {{ ref( 'shop', '<orders|sales>' ) }}",
        "models/a.sql": "with orders as (select * from {{ ref('<orders|sales>') }}) select orders.id from orders",
        "models/b.sql": "{% for t in ['<orders|sales>'] %}select id from {{ ref(t) }}{% endfor %}",
        "models/c.sql": "select id from marts.<orders|sales>",
        "models/off.sql": "{{ config(enabled=false) }}select id from {{ ref('<orders|sales>') }}",
        "models/p.py": 'def model(dbt, s):\n  return dbt.ref("<orders|sales>")',
        "macros/m.sql": "{% macro all() %}{{ ref('<orders|sales>') }}{% endmacro %}",
        "bi/o.view.lkml": "view: orders { sql_table_name: marts.<orders|sales> ;; dimension: id {} }",
        "model/cubes/o.yml": "cubes: [{name: orders, sql_table: marts.<orders|sales>}]",
        "other/dbt_project.yml": "name: other\n",
        "other/models/x.sql": "select * from {{ ref('shop', '<orders|sales>') }}",
    }
    check(files, "orders", "sales")
    moved = {"models/m/sales.sql": files.pop("models/m/<orders|sales>.sql")}
    moved["models/sources.yml"] = "sources: [{name: s, tables: [{name: orders}]}]\n"
    check(files | moved, "orders", "sales", restores=False)


def test_versions_snapshots_and_aliases():
    versions = "models:\n- name: <fees|dues>\n  latest_version: 2\n  versions: [{v: 1}, {v: 2}, {v: 3, defined_in: next}]\n"
    files = {
        "models/p.yml": versions,
        "models/<fees|dues>_v1.sql": "select 1 as a",
        "models/<fees|dues>.sql": "select 2 as a",
        "models/next.sql": "select 3 as a",
        "models/r.sql": "select 1 from {{ ref('<fees|dues>', v=1) }}, {{ ref('<fees|dues>') }} b",
    }
    check(PLAIN | files, "fees", "dues")
    snapshot = (
        "{% snapshot <old|new> %}{{ config(unique_key='id') }}select 1 as id{% endsnapshot %}"
    )
    check(PLAIN | {"snapshots/<old|new>.sql": snapshot}, "old", "new")
    files = {
        "models/<a|b>.sql": "{{ config(alias='a') }}select 1 as id",
        "bi/o.view.lkml": "view: a { sql_table_name: marts.a ;; }",
    }
    assert check(PLAIN | files, "a", "b").tables == []


def test_a_models_name_that_is_built_or_is_a_value_is_listed():
    built = {"models/r.sql": "select id from {{ ref('ord' ~ 'ers') }}"}
    assert reasons(PLAIN | built, "orders", "sales")[0].startswith("models/r.sql")
    value = {"models/orders.sql": "select '{{ this.name }}' as origin"}
    assert "value" in reasons(PLAIN | value, "orders", "sales")[0]


@pytest.mark.parametrize("adapter", ["bigquery", "databricks"])
def test_a_reserved_word_gets_backticks_where_double_quotes_make_a_string(adapter):
    check(on(adapter) | {"models/orders.sql": "select 1 as <amt|`order`>\n"}, new="order")
