format_version: 1
table: seeds.main.orders
profiled_at: '2026-03-10T12:00:00Z'
eligible_target: false
refers_to:
- column: [grower_id]
  target_table: seeds.main.growers
  target_column: [id]
  on_delete: CASCADE
  on_update: NO ACTION
  detection: declared
  constraint_name: orders_grower
  observed: {fanout_avg: 50.0, fanout_max: 50, target_coverage: 0.4, containment: 1.0, answerable_count: 2, coherent: true, scope_compatible: true}
- column: [status]
  target_table: seeds.ref.statuses
  target_column: [code]
  detection: inferred
referenced_by: []
