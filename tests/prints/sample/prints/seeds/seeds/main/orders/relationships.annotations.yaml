format_version: 1
refers_to:
- column: [grower_id]
  target_table: seeds.main.growers
  target_column: [id]
  claims:
    observed.containment: {min: 0.99}
- column: [status]
  target_table: seeds.ref.statuses
  target_column: [code]
  verdict: rejected
  note: The names match by chance.
