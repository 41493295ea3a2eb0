format_version: 1
table: seeds.main.orders
type: table
profiled_at: '2026-03-10T12:00:00Z'
row_count: 100
row_count_method: exact
null_patterns:
  coverage: 1.0
  coverage_method: measured
  patterns:
  - {columns: [], count: 80}
  - {columns: [shipped_on], count: 20}
physical_layout:
  mechanism: partition
  keys: [{expression: placed_at, column: placed_at}]
merging:
  engine: ReplacingMergeTree
  key: [{expression: placed_at, column: placed_at}]
  one_row_per_key: true
  rows: stored
grain:
  keys: [{columns: [grower_id, placed_at], detection: measured}]
  search: {exhausted: true}
dependencies:
- {determinant: total, dependent: status, strength: 1.0}
timeline:
  column: placed_at
  unit: month
  buckets:
  - {start: '2026-01-01T00:00:00', count: 60}
  - {start: '2026-02-01T00:00:00', count: 40}
  coverage: 1.0
columns:
  grower_id:
    sql_type: INTEGER
    nullable: false
    null_count: 0
    null_rate: 0.0
    classification: foreign_key_candidate
    cardinality: 2
    cardinality_ratio: 0.02
    cardinality_method: exact
    values: [{value: 1, count: 50}, {value: 2, count: 50}]
    values_coverage: 1.0
    values_coverage_method: measured
    distribution: uniform
    sketch: {method: kmv_md5_lo64, values: DcxQmm91hJtvBn+JzBSGLA==}
  status:
    sql_type: VARCHAR
    physical_name: Status
    collation: nocase
    nullable: false
    null_count: 0
    null_rate: 0.0
    classification: categorical
    cardinality: 3
    cardinality_ratio: 0.03
    cardinality_method: exact
    normalized_cardinality: 2
    inferred: {looks_like_candidate: hex, looks_like_candidate_share: 0.5}
    values:
    - {value: paid, count: 70}
    - {value: open, count: 20}
    - {value: Paid, count: 10, spelling_of: paid}
    values_coverage: 1.0
    values_coverage_method: measured
    distribution: imbalanced
    length: {min: 4, max: 4, avg: 4.0, p95: 4.0}
  total:
    sql_type: DOUBLE
    nullable: false
    null_count: 0
    null_rate: 0.0
    classification: numeric
    cardinality: 40
    cardinality_ratio: 0.4
    cardinality_method: exact
    values: [{value: 9.5, count: 8}, {value: 20, count: 6}]
    distribution: long_tail
    frequencies: {top: 8, bottom: 6, listed: 2, total: 14}
    range: {min: 1.5, max: 120}
    percentiles: {p25: 20, p75: 70.25}
    mean: 50
    sum: 5000
    zero_count: 0
    negative_count: 0
    quantized_count: 30
  placed_at:
    sql_type: TIMESTAMP
    nullable: false
    physical_layout_key: true
    null_count: 0
    null_rate: 0.0
    classification: temporal
    cardinality: 100
    cardinality_ratio: 1.0
    cardinality_method: exact
    inferred: {candidate_key: true}
    values: [{value: '2026-01-05T08:00:00', count: 1}, {value: '2026-01-05T09:00:00', count: 1}]
    distribution: long_tail
    frequencies: {top: 1, bottom: 1, listed: 2, total: 2}
    range: {min: '2026-01-05T08:00:00', max: '2026-02-28T18:00:00', span_days: 54}
    percentiles: {p25: '2026-01-15T10:00:00', p75: '2026-02-12T10:00:00'}
    quantized_count: 0
    freshness: {max_age_days: 9, classification: stale}
  shipped_on:
    sql_type: DATE
    nullable: true
    null_count: 20
    null_rate: 0.2
    classification: temporal
    cardinality: 10
    cardinality_ratio: 0.1
    cardinality_method: exact
    populated: {from: '2026-01-05T08:00:00', to: '2026-02-20T08:00:00'}
    values: [{value: '2026-01-09', count: 20}, {value: '2026-01-16', count: 12}]
    distribution: uniform
    frequencies: {top: 20, bottom: 12, listed: 2, total: 32}
    range: {min: '2026-01-09', max: '10000-01-01', span_days: 2912435}
    percentiles: {p25: '2026-01-16', p75: '2026-02-13'}
    freshness: {max_age_days: 0, classification: live}
    unrepresentable: [max]
