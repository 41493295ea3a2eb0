format_version: 1
table: seeds.main.open_orders
type: view
profiled_at: '2026-03-10T12:00:00Z'
catalog_only: true
grain: {keys: []}
depends_on: [seeds.main.orders]
columns:
  total:
    sql_type: DOUBLE
    nullable: true
    classification: numeric
    derived_from: [{table: seeds.main.orders, column: total}]
