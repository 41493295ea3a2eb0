"""Asks a query about the place of `‸` in a file."""
# ruff: noqa: E501

from lakelint.tree.checkout import Checkout
from lakelint.workspace import Workspace
from tests.memory_tree import MemoryTree

CURSOR = "‸"

SHOP = {
    "dbt_project.yml": "name: shop\nprofile: shop\nvars:\n  rate: 3\n  api_key: hunter2hunter2\n",
    "profiles.yml": "shop: {target: dev, outputs: {dev: {type: duckdb, schema: main}}}\n",
    "models/sources.yml": """\
sources:
  - name: app
    tables:
      - name: raw
        columns:
          - {name: cents, description: The price., data_type: bigint}
          - {name: note, description: Free text.}
      - name: app
""",
    "models/models.yml": """\
models:
  - name: orders
    description: One row for each order.
    columns:
      - name: amount
        description: In dollars.
        data_tests: [not_null, is_big]
      - name: id
        data_tests:
          - relationships: {to: ref('fees'), field: order_id}
  - name: recent
    columns:
      - {name: amount, data_tests: [unique]}
""",
    "seeds/fees.csv": "order_id,fee\n1,1\n3,2\n",
    "macros/m.sql": """\
{% macro twice(c, factor=2) %}{{ c }} * {{ factor }}{% endmacro %}
{% macro tax() %}{{ twice('amount') }} * {{ var('rate') }} as tax{% endmacro %}
{% test is_big(model, column_name) %}select 1 from {{ model }} where {{ column_name }} < 9{% endtest %}
""",
    "models/orders.sql": """\
select id, cast(cents / 100 as double) as amount, note
from {{ source('app', 'raw') }}
""",
    "models/recent.sql": "select * from {{ ref('orders') }} where id > 5\n",
    "models/report.sql": """\
with paid as (
    select amount, id as number from {{ ref('recent') }}
),
passed as (select * from paid)
select p.amount, {{ tax() }} from passed as p where number > {{ var('rate') }}
""",
    "models/later.sql": "select amount + 1 as more from {{ ref('report') }}\n",
}

# The other formats, which go with the shop.
OTHERS = {
    "app/migrations/001_rides.up.sql": "create table rides (id bigint, metres integer, at date);\n",
    "app/migrations/002_tip.up.sql": "alter table rides add column tip integer;\n",
    "models/rides.yml": "sources: [{name: db, schema: public, tables: [{name: rides}]}]\n",
    "models/trips.sql": "select metres / 1000 as km, tip, id from {{ source('db', 'rides') }}\n",
    "looker/m.model.lkml": 'connection: "w"\ninclude: "*.view.lkml"\nexplore: v {}\n',
    "looker/v.view.lkml": """\
view: v {
  sql_table_name: main.trips ;;
  dimension: tip {}
  dimension: far { sql: ${TABLE}.km > 9 ;; description: "A long way." }
  measure: n { type: sum sql: case when ${far} and ${begun_date} > 0 then 1 end ;; }
  dimension_group: begun { type: time timeframes: [date, week] sql: ${TABLE}.id ;; }
}
""",
    "contracts/ledger.yaml": """\
version: 1.0.0
info: {title: The ledger, table_name: ledger, target_layer: silver}
model:
  fields:
    - {name: total, type: long, description: In cents.}
""",
    "contracts/sums.yaml": """\
version: 1.0.0
info: {title: Sums, table_name: sums, target_layer: gold}
source: {type: table, path: "table:ledger"}
model:
  fields: [{name: revenue, type: long}]
transformations:
  - phase: pre
    sql: SELECT sum(total) AS revenue FROM source
""",
}


def workspace_of(files):
    return Workspace(Checkout("/project", MemoryTree(files), ("",)), use_cache=False)


def position(text, marked):
    """The line and column of the cursor in `marked`, which `text` has once without it."""
    before, _, after = marked.partition(CURSOR)
    assert text.count(before + after) == 1, marked
    lead = text[: text.index(before + after) + len(before)]
    return lead.count("\n") + 1, len(lead.rpartition("\n")[2]) + 1


def ask(query, path, marked, files=SHOP):
    return query(workspace_of(files).context(), path, *position(files[path], marked))


def shown(spans, files=SHOP):
    """Each span as its file, its line and its text."""
    found = []
    for path, line, start, end in spans:
        text = files[path].splitlines()[line - 1]
        found.append(f"{path.rpartition('/')[2]}:{line} {text[start - 1 : end - 1]}".strip())
    return found
