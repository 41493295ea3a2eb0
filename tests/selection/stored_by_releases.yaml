# Each waivers file is as `lakelint waive` of the listed commits wrote it, and each report is what
# their `check --base main --strict` then gave. Add to this file, and never edit what is here.
olc:
  releases:
  - 888de7c
  - 45ea8c4
  base:
    orders.yaml: |
      version: 1.0.0
      info: {title: orders, table_name: orders, domain: shop}
      model:
        fields:
          - {name: id, type: long}
          - {name: gone, type: long}
          - {name: price, type: "decimal(10,2)"}
          - {name: code, type: long}
          - {name: kept, type: long, required: true}
          - {name: loose, type: long}
      primary_key: [id]
    ledger.yaml: |
      version: 1.0.0
      info: {title: ledger, table_name: ledger, domain: shop}
      model:
        fields:
          - {name: total, type: long}
      source: {type: table, path: 'table:shop.orders'}
      transformations:
        - {phase: pre, sql: 'SELECT gone + price + code + kept + loose + id AS total FROM source'}
    fees.yaml: |
      version: 1.0.0
      info: {title: fees, table_name: fees, domain: shop}
      model:
        fields:
          - {name: id, type: long}
    report.yaml: |
      version: 1.0.0
      info: {title: report, table_name: report, domain: shop}
      model:
        fields:
          - {name: id, type: long}
      source: {type: table, path: 'table:shop.fees'}
      transformations:
        - {phase: pre, sql: 'SELECT id FROM source'}
  head:
    orders.yaml: |
      version: 1.0.0
      info: {title: orders, table_name: orders, domain: shop}
      model:
        fields:
          - {name: id, type: long}
          - {name: price, type: "decimal(8,2)"}
          - {name: code, type: date}
          - {name: kept, type: long}
          - {name: loose, type: long, required: true}
      primary_key: [id, code]
    fees.yaml: null
    .lakelint-waivers.yaml: |
      # Reviewed schema changes, recorded by `lakelint waive`. Guard this file with CODEOWNERS.
      version: 1
      waivers:
        - hash: 953d074da3368feb
          change: key_changed shop.orders
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers: []
        - hash: 443c789f29be771a
          change: made_required shop.orders.loose
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - shop.ledger
        - hash: 39f1c3673b90060b
          change: made_nullable shop.orders.kept
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - shop.ledger
        - hash: e3bffc3be12bf2d7
          change: type_changed shop.orders.code
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - shop.ledger
        - hash: 46e9f1b900a5a94c
          change: type_narrowed shop.orders.price
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - shop.ledger
        - hash: ed4f021c9dd2dd8f
          change: column_removed shop.orders.gone
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - shop.ledger
        - hash: bfb75ee18c4ad171
          change: asset_removed shop.fees
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - shop.report
  report:
    findings:
    - ledger.yaml:8 warning mesh.unknown-column
    suppressed: 0
    waived: 7
settings and comments of contracts:
  releases:
  - 888de7c
  - 45ea8c4
  base:
    .lakelint.yaml: |
      version: 1
      select: [ALL]
      ignore: [VOL-001, OWN]
      severity: {PII-002: error, change.made-nullable: error}
      exclude: [archive, '*.draft.yaml']
      overrides:
        - {paths: [old], ignore: [PII-001], severity: {PII: note}}
      pii: {extra: [badge], exempt: [support_email]}
      dialect: snowflake
  head:
    people.yaml: |
      # lakelint: ignore-file[QLT-001] checked elsewhere
      version: 1.0.0
      info: {title: People, table_name: people, target_layer: silver}
      model:
        fields:
          - {name: email, type: string}  # lakelint: ignore[PII-001] the shop's own
          # lakelint: ignore[PII-002, PII-001]
          - name: phone
            type: string
            pii: true
    staff.yaml: |
      version: 1.0.0
      info: {title: staff, table_name: staff, domain: shop}
      model:
        fields:
          - {name: email, type: string}
          - {name: badge, type: string}
          - {name: support_email, type: string}
          - {name: phone, type: string, pii: true}
    old/guests.yaml: |
      version: 1.0.0
      info: {title: guests, table_name: guests, domain: shop}
      model:
        fields:
          - {name: email, type: string}
          - {name: badge, type: string}
          - {name: support_email, type: string}
          - {name: phone, type: string, pii: true}
    archive/a.yaml: |
      version: 1.0.0
      info: {title: a, table_name: a, domain: shop}
      model:
        fields:
          - {name: email, type: string}
          - {name: badge, type: string}
          - {name: support_email, type: string}
          - {name: phone, type: string, pii: true}
    b.draft.yaml: |
      version: 1.0.0
      info: {title: b, table_name: b, domain: shop}
      model:
        fields:
          - {name: email, type: string}
          - {name: badge, type: string}
          - {name: support_email, type: string}
          - {name: phone, type: string, pii: true}
  report:
    findings:
    - old/guests.yaml:8 note PII-002
    - people.yaml:7 warning suppression.unused
    - staff.yaml:5 warning PII-001
    - staff.yaml:6 warning PII-001
    - staff.yaml:8 error PII-002
    suppressed: 3
    waived: 0
duckle:
  releases:
  - 888de7c
  - 45ea8c4
  base:
    load.json: |
      {"nodes": [{"id": "n1", "position": {"x": 0, "y": 0}, "data": {"label": "snk.parquet", "componentId": "snk.parquet", "properties": {"path": "${workspace}/lake/orders.parquet"}, "schema": [{"name": "id", "type": "int64"}, {"name": "amt", "type": "float64"}, {"name": "note", "type": "string"}]}}, {"id": "n0", "position": {"x": 0, "y": 0}, "data": {"label": "src.csv", "componentId": "src.csv", "properties": {"path": "inbox.csv"}}}], "edges": [{"id": "e0", "source": "n0", "target": "n1", "targetHandle": "main"}]}
    use.json: |
      {"nodes": [{"id": "n2", "position": {"x": 0, "y": 0}, "data": {"label": "snk.parquet", "componentId": "snk.parquet", "properties": {"path": "${workspace}/lake/out.parquet"}}}, {"id": "n1", "position": {"x": 0, "y": 0}, "data": {"label": "xf.project", "componentId": "xf.project", "properties": {"columns": ["id", "amt", "note"]}}}, {"id": "n0", "position": {"x": 0, "y": 0}, "data": {"label": "src.parquet", "componentId": "src.parquet", "properties": {"path": "${workspace}/lake/orders.parquet"}}}], "edges": [{"id": "e1", "source": "n1", "target": "n2", "targetHandle": "main"}, {"id": "e0", "source": "n0", "target": "n1", "targetHandle": "main"}]}
  head:
    load.json: |
      {"nodes": [{"id": "n1", "position": {"x": 0, "y": 0}, "data": {"label": "snk.parquet", "componentId": "snk.parquet", "properties": {"path": "${workspace}/lake/orders.parquet"}, "schema": [{"name": "id", "type": "int32"}, {"name": "note", "type": "date"}]}}, {"id": "n0", "position": {"x": 0, "y": 0}, "data": {"label": "src.csv", "componentId": "src.csv", "properties": {"path": "inbox.csv"}}}], "edges": [{"id": "e0", "source": "n0", "target": "n1", "targetHandle": "main"}]}
    .lakelint-waivers.yaml: |
      # Reviewed schema changes, recorded by `lakelint waive`. Guard this file with CODEOWNERS.
      version: 1
      waivers:
        - hash: e8aaf032ba0b5c3e
          change: type_changed lake/orders.parquet.note
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - use
        - hash: 49a1404a0efae1c8
          change: column_removed lake/orders.parquet.amt
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - use
        - hash: 54c7a7a26ceb80c4
          change: type_narrowed lake/orders.parquet.id
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - use
  report:
    findings: []
    suppressed: 0
    waived: 3
odcs:
  releases:
  - 888de7c
  - 45ea8c4
  base:
    shop.odcs.yaml: |
      apiVersion: v3.0.2
      kind: DataContract
      id: shop
      version: 1.0.0
      status: active
      schema:
        - name: orders
          properties:
            - {name: id, logicalType: integer, required: true, primaryKey: true}
            - {name: amt, logicalType: number}
            - {name: day, logicalType: string}
  head:
    shop.odcs.yaml: |
      apiVersion: v3.0.2
      kind: DataContract
      id: shop
      version: 1.0.0
      status: active
      schema:
        - name: orders
          properties:
            - {name: id, logicalType: integer}
            - {name: day, logicalType: date}
    .lakelint-waivers.yaml: |
      # Reviewed schema changes, recorded by `lakelint waive`. Guard this file with CODEOWNERS.
      version: 1
      waivers:
        - hash: 825ff739334beef2
          change: type_changed orders.day
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers: []
        - hash: 0e1a3673ddcebc77
          change: column_removed orders.amt
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers: []
        - hash: 3dac6573e5c51c33
          change: made_nullable orders.id
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers: []
        - hash: 8fba4c5c9de9191e
          change: key_changed orders
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers: []
  report:
    findings:
    - shop.odcs.yaml:2 warning OWN-002
    - shop.odcs.yaml:7 note VOL-001
    - shop.odcs.yaml:7 warning QLT-001
    suppressed: 0
    waived: 4
dbt:
  releases:
  - 45ea8c4
  base:
    dbt_project.yml: |
      name: shop
      profile: shop
    profiles.yml: |
      shop: {target: prod, outputs: {prod: {type: postgres, dbname: lake, schema: analytics}}}
    models/orders.sql: |
      select 1 as id, 2 as amount
    models/revenue.sql: |
      select sum(amount) as total from {{ ref('orders') }}
    models/fees.sql: |
      select 1 as id
    models/report.sql: |
      select id from {{ ref('fees') }}
    models/shown.sql: |
      select cast(1 as bigint) as id
    models/p.yml: |
      models:
        - name: shown
          access: public
          config: {contract: {enforced: true}}
          columns: [{name: id, data_type: bigint}]
    seeds/rates.csv: |
      id,rate
      1,2
    models/rated.sql: |
      select rate from {{ ref('rates') }}
  head:
    models/orders.sql: |
      select 1 as id
    models/fees.sql: null
    models/shown.sql: |
      select cast(1 as smallint) as id
    models/p.yml: |
      models:
        - name: shown
          access: public
          config: {contract: {enforced: true}}
          columns: [{name: id, data_type: smallint}]
    seeds/rates.csv: |
      id
      1
    .lakelint-waivers.yaml: |
      # Reviewed schema changes, recorded by `lakelint waive`. Guard this file with CODEOWNERS.
      version: 1
      waivers:
        - hash: a03cdffb97768f36
          change: column_removed rates.rate
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - rated
        - hash: 0de331c53a243066
          change: type_narrowed shown.id
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers: []
        - hash: 4443d81c267adc9b
          change: column_removed orders.amount
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - revenue
        - hash: a036cb7803cd308c
          change: asset_removed fees
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - report
  report:
    findings: []
    suppressed: 0
    waived: 4
migrations:
  releases:
  - 45ea8c4
  base:
    dbt_project.yml: |
      name: shop
      profile: shop
    profiles.yml: |
      shop: {target: prod, outputs: {prod: {type: postgres, dbname: lake, schema: analytics}}}
    .lakelint.yaml: |
      migrations:
        - {path: db, dialect: postgres, schemas: {public: raw_app}}
      dbt: {target: prod, schema: analytics}
    db/V1__a.sql: |
      create table rides (id int, fare numeric(10,2), dock text);
    models/s.yml: |
      sources: [{name: app, schema: raw_app, tables: [{name: rides}]}]
    models/rides.sql: |
      select id, fare, dock from {{ source('app', 'rides') }}
  head:
    db/V2__b.sql: |
      alter table rides drop column dock;
      alter table rides alter column fare type numeric(6,2);
    .lakelint-waivers.yaml: |
      # Reviewed schema changes, recorded by `lakelint waive`. Guard this file with CODEOWNERS.
      version: 1
      waivers:
        - hash: 791eab4c1880fbe8
          change: type_narrowed public.rides.fare
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - rides
        - hash: 9a78347fadf804fd
          change: column_removed public.rides.dock
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - rides
  report:
    findings: []
    suppressed: 0
    waived: 2
dashboards:
  releases:
  - 45ea8c4
  base:
    dbt_project.yml: |
      name: shop
      profile: shop
    profiles.yml: |
      shop: {target: prod, outputs: {prod: {type: postgres, dbname: lake, schema: analytics}}}
    models/orders.sql: |
      select 1 as id, 2 as amount, 3 as tax
    looker/orders.view.lkml: |
      view: orders {
        sql_table_name: analytics.orders ;;
        dimension: amount { sql: ${TABLE}.amount ;; }
      }
    model/cubes/orders.yml: |
      cubes:
        - name: sales
          sql_table: analytics.orders
          dimensions: [{name: tax, type: number, sql: tax}]
  head:
    models/orders.sql: |
      select 1 as id
    .lakelint-waivers.yaml: |
      # Reviewed schema changes, recorded by `lakelint waive`. Guard this file with CODEOWNERS.
      version: 1
      waivers:
        - hash: 0d322c5fbd34cd62
          change: column_removed orders.tax
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - dimension sales.tax
        - hash: 4443d81c267adc9b
          change: column_removed orders.amount
          reason: Reviewed
          owner: '@finance'
          expires: '2999-01-31'
          consumers:
          - dimension orders.amount
  report:
    findings: []
    suppressed: 0
    waived: 2
settings and comments of dbt:
  releases:
  - 45ea8c4
  base:
    w/dbt_project.yml: |
      name: shop
      profile: shop
    w/profiles.yml: |
      shop: {target: prod, outputs: {prod: {type: postgres, dbname: lake, schema: analytics}}}
    w/models/orders.sql: |
      select 1 as id
    .lakelint.yaml: |
      dbt:
        projects:
          w: {target: prod, database: lake, schema: finance}
      exclude: [w/models/old]
      overrides: [{paths: [w/models/soft.sql], severity: {compile: warning}}]
  head:
    w/models/a.sql: |
      select
        typo  -- lakelint: ignore[compile.unknown-column] a hook adds it
      from {{ ref('orders') }}
    w/models/b.sql: |
      -- lakelint: ignore-file[compile.unknown-column]
      select typo from {{ ref('orders') }}
    w/models/c.sql: |
      select
        -- lakelint: ignore[compile.unknown-column]
        typo,
        other
      from {{ ref('orders') }}
    w/models/soft.sql: |
      select typo from {{ ref('orders') }}
    w/models/old/d.sql: |
      select typo from {{ ref('orders') }}
    v.view.lkml: |
      view: v {
        sql_table_name: finance.orders ;;
        # lakelint: ignore[compile.unknown-column]
        dimension: a { sql: ${TABLE}.typo ;; }
      }
  report:
    findings:
    - w/models/c.sql:4 error compile.unknown-column
    - w/models/soft.sql:1 warning compile.unknown-column
    suppressed: 4
    waived: 0
