format_version: 1
table: lakehouse.sales.customers
profiled_at: '2027-01-02T01:58:11Z'
eligible_target: true
refers_to: []
referenced_by:
- column:
  - customer_id
  referencer_table: lakehouse.sales.orders
  referencer_column:
  - customer_id
  on_delete: NO ACTION
  on_update: NO ACTION
  detection: declared
  constraint_name: orders_customer_id_customer_id_fkey
  observed:
    fanout_avg: 3.0
    target_coverage: 0.75
    scope_compatible: true
    fanout_max: 3
    coherent: true
    containment: 1.0
    answerable_count: 18
