version: 1.0.0
info: {title: Ledger, table_name: ledger, target_layer: gold}
source: {type: table, path: "table:sales.orders"}
links:
  - {name: customers, type: table, path: "table:sales.customers"}
model:
  fields:
    - {name: country, type: string}
    - {name: orders, type: long}
    - {name: total, type: "decimal(18,2)"}
transformations:
  - phase: pre
    sql: |
      SELECT country, count(*) AS orders, sum(amt) AS total
      FROM source JOIN customers USING (customer_id)
      GROUP BY country
