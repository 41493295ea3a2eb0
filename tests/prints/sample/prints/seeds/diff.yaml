format_version: 1
generated_at: '2026-03-10T12:00:00Z'
connection: seeds
adapter: duckdb
baseline:
  source: committed_prints
  path: prints/seeds
  generated_at: '2026-03-01T12:00:00Z'
  dbprint_version: 0.15.0
target:
  source: live_database
  scanned_at: '2026-03-10T12:00:00Z'
  selectors: {include: ['seeds.*'], exclude: ['*.tmp_*']}
  tables_scanned: 4
summary:
  tables_added: 1
  tables_removed: 1
  tables_modified: 2
  columns_added: 1
  columns_removed: 1
  columns_type_changed: 1
  columns_nullable_changed: 1
  columns_default_changed: 1
  statistics_drifted: 2
  relationships_changed: 3
  indexes_changed: 3
  comments_changed: 1
  unchanged_tables: 1
  unevaluated_tables: 0
changes:
- {kind: statistic_changed, table: seeds.main.orders, column: total, stat: mean, before: 40, after: 50, delta: 10, delta_pct: 0.25}
- {kind: statistic_changed, table: seeds.main.growers, column: email, stat: cardinality, before: 4, after: 5}
- {kind: table_row_count_changed, table: seeds.main.orders, before: 90, after: 100, delta: 10, before_method: exact, after_method: exact}
- {kind: comment_changed, table: seeds.main.orders, target: column, column: total, before: null, after: With tax.}
- {kind: table_type_changed, table: seeds.main.orders, before: matview, after: table}
- {kind: external_changed, table: seeds.main.orders, before: true, after: false}
- {kind: column_physical_name_changed, table: seeds.main.orders, column: status, before: status, after: Status}
- {kind: column_collation_changed, table: seeds.main.orders, column: status, before: binary, after: nocase}
- {kind: depends_on_changed, table: seeds.main.orders, before: [seeds.main.growers], after: []}
- kind: grain_changed
  table: seeds.main.orders
  before: {keys: [], search: {exhausted: true}}
  after: {keys: [{columns: [grower_id, placed_at], detection: measured}]}
- kind: physical_layout_changed
  table: seeds.main.orders
  before: null
  after: {mechanism: partition, keys: [{expression: placed_at, column: placed_at}]}
- kind: merging_changed
  table: seeds.main.orders
  before: null
  after: {engine: ReplacingMergeTree, key: [{expression: placed_at, column: placed_at}], one_row_per_key: true, rows: stored}
- kind: relationship_modified
  source_table: seeds.main.orders
  source_column: [grower_id]
  target_table: seeds.main.growers
  target_column: [id]
  on_delete: {before: null, after: CASCADE}
- kind: relationship_added
  source_table: seeds.main.orders
  source_column: [status]
  target_table: seeds.ref.statuses
  target_column: [code]
  on_delete: RESTRICT
  on_update: RESTRICT
  detection: declared
- {kind: relationship_removed, source_table: seeds.main.orders, source_column: [lot], target_table: seeds.main.lots, target_column: [id]}
- {kind: table_added, table: seeds.main.visits, type: table}
- {kind: table_removed, table: seeds.main.lots}
- {kind: column_added, table: seeds.main.orders, column: total, sql_type: DOUBLE, nullable: false}
- {kind: column_removed, table: seeds.main.orders, column: lot}
- {kind: column_type_changed, table: seeds.main.orders, column: status, before: CHAR, after: VARCHAR}
- {kind: column_nullable_changed, table: seeds.main.orders, column: status, before: true, after: false}
- {kind: column_default_changed, table: seeds.main.orders, column: status, before: null, after: open}
- {kind: index_added, table: seeds.main.orders, index_name: by_status, columns: [status], unique: false, type: btree}
- {kind: index_removed, table: seeds.main.orders, index_name: by_lot}
- kind: index_modified
  table: seeds.main.orders
  index_name: by_time
  before: {columns: [placed_at], unique: false, type: btree}
  after: {columns: [placed_at], unique: false, type: brin}
