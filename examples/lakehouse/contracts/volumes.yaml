version: 1.0.0
info: {title: Order volumes, table_name: volumes, target_layer: gold}
source: {type: table, path: "table:sales.ledger"}
model:
  fields:
    - {name: country, type: string}
    - {name: orders, type: long}
