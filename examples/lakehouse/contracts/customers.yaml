version: 1.0.0
info: {title: Customers, table_name: customers, target_layer: silver}
source: {type: landing, path: landing/customers/, format: json}
model:
  fields:
    - {name: customer_id, type: long, required: true}
    - {name: email, type: string, pii: true, masking: hash}
    - {name: country, type: string}
primary_key: [customer_id]
quality:
  row_rules:
    - not_null: customer_id
