format_version: 1
table: seeds.main.visits
profiled_at: '2026-03-10T12:00:00Z'
refers_to:
- column: [grower_id]
  target_table: seeds.main.growers
  target_column: [id]
  detection: inferred
  observed: {scope_compatible: false}
referenced_by: []
