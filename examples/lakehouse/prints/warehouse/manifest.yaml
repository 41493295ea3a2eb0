format_version: 1
generated_at: '2027-01-02T01:58:11Z'
connection: warehouse
adapter: duckdb
dbprint_version: 0.15.0
profile:
  read:
    tables:
      mode: full
    views:
      mode: catalog
  statistics:
    enumeration_threshold: 8
    top_n_values: 3
    percentiles:
    - 5
    - 50
    - 95
  looks_like:
    enabled: true
    sample_size: 1000
  null_patterns:
    enabled: true
    top_n: 20
  parts:
    enabled: true
    max: 20
    max_depth: 3
  timeline:
    enabled: true
  sketches:
    enabled: true
    columns: required
  relationships:
    infer: true
selectors:
  include:
  - '*'
  exclude: []
redaction_rules_configured: 1
default_collation: binary
tables:
  lakehouse.sales.customers:
    type: table
    path: lakehouse/sales/customers
    artifacts:
      ddl: ddl.sql
      statistics: statistics.yaml
      relationships: relationships.yaml
    columns: 3
    profiled_at: '2027-01-02T01:58:11Z'
    row_count: 24
    max_age_days: 36500
  lakehouse.sales.orders:
    type: table
    path: lakehouse/sales/orders
    artifacts:
      ddl: ddl.sql
      statistics: statistics.yaml
      relationships: relationships.yaml
    columns: 5
    profiled_at: '2027-01-02T01:58:11Z'
    row_count: 60
    max_age_days: 36500
