format_version: 1
generated_at: '2027-01-02T01:58:11Z'
connection: warehouse
adapter: duckdb
baseline:
  source: committed_prints
  path: prints/warehouse
  generated_at: '2027-01-02T01:58:10Z'
  dbprint_version: 0.15.0
target:
  source: live_database
  scanned_at: '2027-01-02T01:58:11Z'
  selectors:
    include:
    - '*'
    exclude: []
  tables_scanned: 2
summary:
  tables_added: 0
  tables_removed: 0
  tables_modified: 0
  columns_added: 0
  columns_removed: 0
  columns_type_changed: 0
  columns_nullable_changed: 0
  columns_default_changed: 0
  statistics_drifted: 0
  relationships_changed: 0
  indexes_changed: 0
  comments_changed: 0
  unchanged_tables: 2
  unevaluated_tables: 0
changes: []
