format_version: 1
columns:
  status:
    note: Where the order stands.
    claims:
      null_rate: 0
      accepted_values: [paid, Paid, open, lost]
    values: [{value: open, note: Not paid yet.}]
  placed_at:
    claims:
      range.min: {min: '2026-01-01'}
      candidate_key: true
  grower_id:
    derived_from: [{table: seeds.main.growers, column: id}]
grain:
  keys: [{columns: [placed_at], note: The clock never repeats.}]
