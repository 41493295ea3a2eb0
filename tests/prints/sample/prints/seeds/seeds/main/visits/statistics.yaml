format_version: 1
table: seeds.main.visits
type: table
profiled_at: '2026-03-10T12:00:00Z'
external: true
row_count: 1000
row_count_method: exact
scope: {rows_scanned: 500, sample: 0.5}
grain: {keys: []}
unmeasured: [dependencies]
disabled: [sketches]
columns:
  grower_id:
    sql_type: INTEGER
    nullable: true
    rows_scanned: 500
    null_count: 0
    null_rate: 0.0
    classification: foreign_key_candidate
    cardinality: 5
    cardinality_ratio: 0.01
    cardinality_method: approximate
    values: [{value: 3, count: 200}, {value: 1, count: 150}]
    values_coverage: 0.7
    distribution: uniform
  remark:
    sql_type: VARCHAR
    nullable: true
    rows_scanned: 500
    null_count: 0
    null_rate: 0.0
    classification: text
    cardinality: 400
    cardinality_ratio: 0.8
    cardinality_method: exact
    inferred: {looks_like: prose, sampled: 100, matched: 99}
    empty_count: 0
    unmeasured: [length]
