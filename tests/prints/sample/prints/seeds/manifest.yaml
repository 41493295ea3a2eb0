format_version: 1
generated_at: '2026-03-10T12:00:00Z'
connection: seeds
adapter: duckdb
dbprint_version: 0.15.0
profile:
  read:
    tables: {mode: full}
    views: {mode: catalog}
  statistics: {enumeration_threshold: 4, top_n_values: 2, percentiles: [25, 75]}
  looks_like: {enabled: true, sample_size: 100}
  null_patterns: {enabled: true, top_n: 20}
  parts: {enabled: true, max: 20, max_depth: 3}
  timeline: {enabled: true}
  sketches: {enabled: true, columns: required}
  relationships: {infer: true}
selectors: {include: ['seeds.*'], exclude: ['*.tmp_*']}
redaction_rules_configured: 3
default_collation: binary
failed_tables: [seeds.main.locked]
manifest_annotations: manifest.annotations.yaml
tables:
  seeds.main.growers:
    type: table
    path: seeds/main/growers
    artifacts: {ddl: ddl.sql, statistics: statistics.yaml, relationships: relationships.yaml}
    row_count: 5
    columns: 11
    profiled_at: '2026-03-10T12:00:00Z'
  seeds.main.open_orders:
    type: view
    path: seeds/main/open_orders
    artifacts: {ddl: ddl.sql, statistics: statistics.yaml}
    columns: 1
    profiled_at: '2026-03-10T12:00:00Z'
  seeds.main.orders:
    type: table
    path: seeds/main/orders
    artifacts:
      ddl: ddl.sql
      statistics: statistics.yaml
      relationships: relationships.yaml
      description: description.md
      statistics_annotations: statistics.annotations.yaml
      relationships_annotations: relationships.annotations.yaml
    row_count: 100
    columns: 5
    profiled_at: '2026-03-10T12:00:00Z'
    max_age_days: 7
  seeds.main.visits:
    type: table
    path: seeds/main/visits
    artifacts: {ddl: ddl.sql, statistics: statistics.yaml, relationships: relationships.yaml}
    row_count: 1000
    columns: 2
    profiled_at: '2026-03-10T12:00:00Z'
    max_rows_scanned: 500
    profile:
      read:
        tables: {mode: sample, fraction: 0.5, materialize: true}
      sketches: {enabled: false}
