version: 1.0.0
info: {title: Orders, table_name: orders, target_layer: silver}
source: {type: landing, path: landing/orders/, format: json}
model:
  fields:
    - {name: order_id, type: long, required: true}
    - {name: customer_id, type: long}
    - {name: amt, type: "decimal(10,2)"}
    - {name: status, type: string}
    - {name: ordered_at, type: timestamp}
primary_key: [order_id]
quality:
  row_rules:
    - not_null: order_id
