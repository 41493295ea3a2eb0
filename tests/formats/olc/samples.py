SYSTEM = """\
domain: shop
system: till
gold_layer: mart
storage:
  domain_catalog: "`{catalog}`.{domain}"
  gold_path: "{root}/gold"
environments:
  dev: {catalog: "${DEV_CATALOG}", root: ./lake}
  prod: {catalog: main, root: "s3://lake"}
compliance: {erasure: {strategy: hash}, risk_triggers: [pii]}
ownership: {business_owner: {user: a@example.com, group: sales}}
slo: {freshness: {gold: {max_delay_minutes: 5}}}
materialization: {gold: {strategy: overwrite}}
server: {gold: {schema_policy: {unknown_fields: drop}}}
contracts:
  - {layer: gold, entity: sold, path: "contracts/{gold_layer}/orders.yaml", depends_on: [sold]}
"""

# Each block that the reader or a rule looks into.
EVERYTHING = """\
info: {title: a, table_name: a, target_layer: silver, domain: d}
model:
  fields:
    - {name: a, type: int, pii: true, foreign_key: {contract: b, column: c}, rules: [{sql: a}]}
primary_key: [a]
natural_key: [a]
source: {type: table, path: b, format: csv, query: SELECT 1, options: {sep: a, escape: b}}
links: [{name: l, table: b, columns: [a], filter: a, query: SELECT 1}]
upstream: [b]
upstream_contracts: [{contract: b, domain: d}]
downstream: [{name: n, columns_used: [a], consumers: [{name: m}]}]
transformations:
  - {phase: pre, rename: {from: a, to: b, mappings: {c: d}}}
  - {derive: {field: a, sql: (SELECT 1)}, cast: {columns: {a: int}}}
  - {deduplicate: {on: [a], sort_by: [b]}, sql: SELECT a}
  - join: {reference: l, on: a, key: b, fields: [c]}
  - {rollup: {aggregations: {a: b}, keys: a}, pivot: {id_vars: [a]}, unpivot: {key_field: a}}
quality:
  row_rules: [{phase: pre, sql: a}, {referential_integrity: {field: a, reference: l, key: b}}]
materialization: {strategy: scd2, target_path: a/b, scd2: {track_columns: [a]}}
extraction: {text_column: a, output_schema: [{name: b}]}
external_logic: {path: a.py}
"""
