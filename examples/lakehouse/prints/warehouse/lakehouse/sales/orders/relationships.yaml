format_version: 1
table: lakehouse.sales.orders
profiled_at: '2027-01-02T01:58:11Z'
eligible_target: true
refers_to:
- column:
  - customer_id
  target_table: lakehouse.sales.customers
  target_column:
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
referenced_by: []
