format_version: 1
table: lakehouse.sales.orders
type: table
profiled_at: '2027-01-02T01:58:11Z'
row_count: 60
row_count_method: exact
null_patterns:
  coverage: 1.0
  coverage_method: measured
  patterns:
  - columns: []
    count: 54
  - columns:
    - customer_id
    count: 6
grain:
  keys:
  - columns:
    - order_id
    detection: declared
dependencies: []
timeline:
  column: ordered_at
  unit: day
  buckets:
  - start: '2026-12-01T00:00:00'
    count: 9
  - start: '2026-12-02T00:00:00'
    count: 15
  - start: '2026-12-03T00:00:00'
    count: 15
  - start: '2026-12-04T00:00:00'
    count: 15
  - start: '2026-12-05T00:00:00'
    count: 6
  coverage: 1.0
columns:
  order_id:
    sql_type: BIGINT
    nullable: false
    null_count: 0
    null_rate: 0.0
    classification: numeric
    cardinality: 60
    cardinality_ratio: 1.0
    cardinality_method: exact
    inferred:
      candidate_key: true
    values:
    - value: 1001
      count: 1
    - value: 1002
      count: 1
    - value: 1003
      count: 1
    distribution: long_tail
    frequencies:
      top: 1
      bottom: 1
      listed: 3
      total: 3
    range:
      min: 1001
      max: 1060
    percentiles:
      p05: 1003.95
      p50: 1030.5
      p95: 1057.05
    mean: 1030.5
    sum: 61830
    zero_count: 0
    negative_count: 0
    quantized_count: 60
    sketch:
      method: kmv_md5_lo64
      values: AgbxERJ8Db0CzQR0/Q88lgbsoLN85uyHCyw2Du+iZ0gQnudwIjISoBGRbGwd4ia7Eoi0MHlIFMQZXUHARWLZ+B5xBzIhBZiGHsLGv/om2ecjDo4UmT05jSM2snMQ8LnvKeq0useHuRkuwNo1JWqZjTQLOCLZ6mxyPBukqH8HMCE9DmDb+nFnI0LFTgtTf/xtSah6OLh1ukpNU+ICBr1v61SYA7koJg9WXShXqsrbHLBfVZcDRmM/kmFM8sGtJAtsaIOAfRjQJkttzOTA6XHiHG4Sc5iUIufTchPt4axKx4B3FyCjcMPHI3n6OmOG9xDhfBBJKfA/56mHO/OEKvtGpohMGKZ9OqjekdixIy+KjKmT2JRBXmv6DpbKwojM7Snfl/toay8GhnaY3YVgbywRnZupD1WyuiUhn9xDyofO5wyow0s4NDucELTm5So36nvNuEyuCgeZ3Py5HVTzYB7BYr3mVjY+vQL9x0i10rmabpfMxIjvAQr3h80JIzU6NKeuzrsUKVdDBjvOyzTwwZWxN9bsUphmdLbk3ZWPLWsFLJ/fF4tcOaUSY+GGHcOtMxbJ6EKKSgJP6w3vDfUIaL8qj+/B1s6T3FS4+R4eA+UWV9r5jzVYwoKpzfvQlbSlZbW7
  customer_id:
    sql_type: BIGINT
    nullable: true
    null_count: 6
    null_rate: 0.1
    classification: foreign_key_candidate
    cardinality: 18
    cardinality_ratio: 0.3
    cardinality_method: exact
    populated:
      from: '2026-12-01T09:37:00'
      to: '2026-12-05T07:23:00'
    values:
    - value: 10
      count: 3
    - value: 12
      count: 3
    - value: 13
      count: 3
    values_coverage: 0.166667
    distribution: long_tail
    sketch:
      method: kmv_md5_lo64
      values: DbXkuX/CrzkoMI/Z8qe680SqnVut6XuvWfUf0Cl+I21aNt7dS+olQ28Gf4nMFIYsb2ButSX/3FZvteYIfrGy3HVdOObRY+ggdWh75hBqO4SM30rSKZ9tI5GBpnt1QhIsltPIvR+PL/OXlcRCY2tV+6onoMmb/2cQ13crBnSjGNXqGvxRx8atJvdDn4/6vf/E
  amt:
    sql_type: DECIMAL(10,2)
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: numeric
    cardinality: 23
    cardinality_ratio: 0.383333
    cardinality_method: exact
    values:
    - value: 14
      count: 3
    - value: 27.5
      count: 3
    - value: 32
      count: 3
    distribution: long_tail
    frequencies:
      top: 3
      bottom: 3
      listed: 3
      total: 9
    range:
      min: 5
      max: 104
    percentiles:
      p05: 9.5
      p50: 54.5
      p95: 99.5
    mean: 54.875
    sum: 3292.5
    zero_count: 0
    negative_count: 0
    quantized_count: 31
    sketch:
      method: kmv_md5_lo64
      values: CwPLHzFv5YAMjJFm2Kh2Hw/DjkmEWj31G7WTX05Zjjwdrr9ux3uxryncf3wT3p6BKzBzraZQ/cYy8+mFNNBTuzTcFZf7h9TiNmukHQeq+eJMq2BU7bzvh1J5g4SP4acqXmjX0S+7QI6OHQkr6Dhm8ZBaDX8FNjMskraXUdLYPdqcV0d5KUZrRJxbsDkmUGi4r6yyGTTOqmHjX/XkkSMD2OlMilG3JHL96xB8gJCOMiv1yDwAmy/agg==
  status:
    sql_type: VARCHAR
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: categorical
    cardinality: 3
    cardinality_ratio: 0.05
    cardinality_method: exact
    values:
    - value: paid
      count: 36
    - value: open
      count: 12
    - value: refunded
      count: 12
    values_coverage: 1.0
    values_coverage_method: measured
    distribution: imbalanced
    length:
      min: 4
      max: 8
      avg: 4.8
      p95: 8.0
    sketch:
      method: kmv_md5_lo64
      values: Kl+XpVNMA6IqnQyvQmZuae/Q4tW4kgvq
  ordered_at:
    sql_type: TIMESTAMP
    nullable: true
    null_count: 0
    null_rate: 0.0
    classification: temporal
    cardinality: 60
    cardinality_ratio: 1.0
    cardinality_method: exact
    inferred:
      candidate_key: true
    values:
    - value: '2026-12-01T09:37:00'
      count: 1
    - value: '2026-12-01T11:14:00'
      count: 1
    - value: '2026-12-01T12:51:00'
      count: 1
    distribution: long_tail
    frequencies:
      top: 1
      bottom: 1
      listed: 3
      total: 3
    range:
      min: '2026-12-01T09:37:00'
      max: '2026-12-05T09:00:00'
      span_days: 3
    percentiles:
      p05: '2026-12-01T12:51:00'
      p50: '2026-12-03T08:30:00'
      p95: '2026-12-05T04:09:00'
    quantized_count: 0
    freshness:
      max_age_days: 27
      classification: stale
    sketch:
      method: kmv_md5_lo64
      values: AHEdDXGumCUGltz6keF76whYdWaIuQh3CKzV+pDk3nwOm0fUqBZ/zRJSRcyYeQ/9Ew0mHGnfxTEaQ/0jqD4flRwKVq9Knt2cHCopc/u1HQogMdNTvVq1Nid2acS7B9xSKOboE81w8Zoo6JBzuU+Lfy74bbdZCo/cQ4Cu5M+SOilNJ2ijJnyjhU9AcDjAkha2UzvkyrZOJTRf1nI1vWYMLWQxv54c4zjFb76GkHm06iVwLdHwMMppvXMSCoXmOgzgd736V6u7HrR6sLLAihuimYGbD66szbNki6Y3FUyd4KKO14K2MU/iDJIEZchDSSvXlzrjg2EZnbKbTQWMGp8z/pwbcKKpB8Xent1XU1G7wF6hGIloYukwAbccjDPIRvvyt/2pwPgpiLK4eLUELEDm9Ln5ibCbSlJOulu+ycmBKCu60RyB13MKb8CZTfhPayHOwo8VZT/jL8XQ9TEeWjvDnNMe5HPF6hyS06uezMzQ/tXc0caRSL0sM939Mti6uD5i3tyrMKXYdA/lxT8ie1AiLueAlESFciJ27qU/F+WHRdHvhLRiVWmXMfQ14Gxu5qyf97o9hh5W9Zf5EubKheu1zfu0wVZa4L0H/IWAQlTSGMT9XeYJ6QMZ9/9LTqkfoGQg
