version: 1.0.0
info: {title: Revenue report, table_name: report, target_layer: gold}
source: {type: table, path: "table:sales.ledger"}
model:
  fields:
    - {name: revenue, type: "decimal(18,2)"}
transformations:
  - phase: pre
    sql: SELECT sum(total) AS revenue FROM source
