format_version: 1
table: seeds.main.growers
type: table
profiled_at: '2026-03-10T12:00:00Z'
row_count: 5
row_count_method: exact
grain:
  keys: [{columns: [id], detection: declared}]
dependencies: []
columns:
  id:
    sql_type: INTEGER
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: numeric
    cardinality: 5
    cardinality_ratio: 1.0
    cardinality_method: exact
    inferred: {candidate_key: true}
    values: [{value: 1, count: 1}, {value: 2, count: 1}]
    distribution: uniform
    frequencies: {top: 1, bottom: 1, listed: 2, total: 2}
    range: {min: 1, max: 5}
    percentiles: {p25: 2, p75: 4}
    mean: 3
    sum: 15
    zero_count: 0
    negative_count: 0
    quantized_count: 5
    sketch: {method: kmv_md5_lo64, values: DcxQmm91hJsoMI/Z8qe6828Gf4nMFIYskYGme3VCEizXdysGdKMY1Q==}
  email:
    sql_type: VARCHAR
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: text
    cardinality: 5
    cardinality_ratio: 1.0
    cardinality_method: exact
    redacted: hash
    inferred: {looks_like: email, sampled: 5, matched: 5, candidate_key: true, sensitivity: contact}
    values: [{value: 0a1b2c3d4e5f6a7b, count: 1}, {value: f0e1d2c3b4a59687, count: 1}]
    values_coverage: 0.4
    distribution: uniform
  born_on:
    sql_type: DATE
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: temporal
    cardinality: 5
    cardinality_ratio: 1.0
    cardinality_method: exact
    redacted: mask
    inferred: {candidate_key: true, sensitivity: date_of_birth}
    values: [{value: '[redacted]', count: 1}, {value: '[redacted]', count: 1}]
    distribution: uniform
    frequencies: {top: 1, bottom: 1, listed: 2, total: 2}
    range: {min: '[redacted]', max: '[redacted]', span_days: 9000}
    percentiles: {p25: '[redacted]', p75: '[redacted]'}
    freshness: {max_age_days: 7200, classification: dormant}
  fee:
    sql_type: DECIMAL(8,2)
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: numeric
    cardinality: 5
    cardinality_ratio: 1.0
    cardinality_method: exact
    redacted: drop
    inferred: {candidate_key: true}
    values: [{count: 1}, {count: 1}]
    distribution: uniform
    frequencies: {top: 1, bottom: 1, listed: 2, total: 2}
  organic:
    sql_type: BOOLEAN
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: boolean
    cardinality: 2
    cardinality_ratio: 0.4
    cardinality_method: exact
    values: [{value: true, count: 3}, {value: false, count: 2}]
    values_coverage: 1.0
  logo:
    sql_type: BLOB
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: binary
    cardinality: 5
    cardinality_ratio: 1.0
    cardinality_method: exact
    inferred: {candidate_key: true}
    length: {min: 10, max: 90, avg: 40.0, p95: 85.0}
    empty_count: 0
  plot:
    sql_type: GEOMETRY
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: spatial
    geometry:
      kinds: [{kind: point, count: 5}]
      srids: [{srid: 4326, count: 5}]
      dimensions: [{dimensions: xy, count: 5}]
      empty_count: 0
      invalid_count: 0
    extent: {min_x: 4.5, min_y: 50.0, max_x: 6.0, max_y: 52.25}
  taste:
    sql_type: vector(3)
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: vector
    dimension: {min: 3, max: 3}
    norm: {min: 0.5, max: 1.0}
    zero_count: 0
  terms:
    sql_type: JSON
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: json
    cardinality: 2
    cardinality_ratio: 0.4
    cardinality_method: exact
    types: {OBJECT: 5}
    parts_found: 2
    parts:
      .days:
        sql_type: UBIGINT
        occurrences: 4
        null_count: 0
        null_rate: 0.0
        classification: categorical
        cardinality: 1
        cardinality_ratio: 0.25
        cardinality_method: exact
        values: [{value: 30, count: 4}]
        values_coverage: 1.0
        distribution: dominant_value
  readings:
    sql_type: DOUBLE[]
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: composite
    size: {min: 2, max: 2, avg: 2.0, p95: 2}
    empty_count: 0
    parts_found: 1
    parts:
      '[*]':
        sql_type: DOUBLE
        occurrences: 10
        null_count: 0
        null_rate: 0.0
        classification: numeric
        cardinality: 8
        cardinality_ratio: 0.8
        cardinality_method: exact
        range: {min: 0.5, max: 9.5}
        percentiles: {p25: 2.5, p75: 7.5}
        mean: 5.0
        sum: 50.0
        zero_count: 0
        negative_count: 0
        quantized_count: 0
  contract:
    sql_type: XML
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: unsupported
