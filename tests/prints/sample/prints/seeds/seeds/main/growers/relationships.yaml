format_version: 1
table: seeds.main.growers
profiled_at: '2026-03-10T12:00:00Z'
eligible_target: true
refers_to: []
referenced_by:
- column: [id]
  referencer_table: seeds.main.orders
  referencer_column: [grower_id]
  on_delete: CASCADE
  on_update: NO ACTION
  detection: declared
  constraint_name: orders_grower
  observed: {fanout_avg: 50.0, fanout_max: 50, target_coverage: 0.4, containment: 1.0, answerable_count: 2, coherent: true, scope_compatible: true}
- column: [id]
  referencer_table: seeds.main.visits
  referencer_column: [grower_id]
  detection: inferred
  observed: {scope_compatible: false}
