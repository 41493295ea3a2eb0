format_version: 1
table: lakehouse.sales.customers
type: table
profiled_at: '2027-01-02T01:58:11Z'
row_count: 24
row_count_method: exact
grain:
  keys:
  - columns:
    - customer_id
    detection: declared
dependencies: []
columns:
  customer_id:
    sql_type: BIGINT
    nullable: false
    null_count: 0
    null_rate: 0.0
    classification: numeric
    cardinality: 24
    cardinality_ratio: 1.0
    cardinality_method: exact
    inferred:
      candidate_key: true
    values:
    - value: 1
      count: 1
    - value: 10
      count: 1
    - value: 11
      count: 1
    distribution: long_tail
    frequencies:
      top: 1
      bottom: 1
      listed: 3
      total: 3
    range:
      min: 1
      max: 24
    percentiles:
      p05: 2.15
      p50: 12.5
      p95: 22.85
    mean: 12.5
    sum: 300
    zero_count: 0
    negative_count: 0
    quantized_count: 24
    sketch:
      method: kmv_md5_lo64
      values: DbXkuX/CrzkNzFCab3WEmxP0KUOIHGVfKDCP2fKnuvMsmQsKgmUtyjvoB5pcdNB5RKqdW63pe69Z9R/QKX4jbVo23t1L6iVDXYe4x9i5qs1vBn+JzBSGLG9gbrUl/9xWb7XmCH6xstx1XTjm0WPoIHVoe+YQajuEjN9K0imfbSORgaZ7dUISLJbTyL0fjy/zl5XEQmNrVfukSw5YhmgMuaonoMmb/2cQ13crBnSjGNXqGvxRx8atJvdDn4/6vf/E
  email:
    sql_type: VARCHAR
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: text
    cardinality: 24
    cardinality_ratio: 1.0
    cardinality_method: exact
    redacted: mask
    inferred:
      looks_like: email
      sampled: 24
      matched: 24
      candidate_key: true
      sensitivity: contact
    values:
    - value: '[redacted]'
      count: 1
    - value: '[redacted]'
      count: 1
    - value: '[redacted]'
      count: 1
    values_coverage: 0.125
    distribution: long_tail
  country:
    sql_type: VARCHAR
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: categorical
    cardinality: 3
    cardinality_ratio: 0.125
    cardinality_method: exact
    inferred:
      looks_like: country_code
      sampled: 3
      matched: 3
    values:
    - value: DE
      count: 12
    - value: FR
      count: 8
    - value: NL
      count: 4
    values_coverage: 1.0
    values_coverage_method: measured
    distribution: imbalanced
    length:
      min: 2
      max: 2
      avg: 2.0
      p95: 2.0
    sketch:
      method: kmv_md5_lo64
      values: W/aWpsAsnnO82XuCgI0koNedvF8TJ1lN
