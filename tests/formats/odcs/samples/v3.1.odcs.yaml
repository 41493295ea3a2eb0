apiVersion: v3.1.0
kind: DataContract
id: harvests
version: 2.1.0
status: active
tenant: farm
contractCreatedTs: "2026-01-05T08:00:00Z"
servers:
  - {id: prod, server: prod, type: snowflake, account: farm, database: lake, schema: growing, port: 443}
  - {server: stream, type: kafka, host: broker.example, format: avro}
  - {server: test, type: bigquery, project: farm, dataset: growing, roles: [{role: tester}]}
team:
  name: growing
  members:
    - {username: growing-desk, role: owner, tags: [weekdays]}
support:
  - {channel: growing, scope: issues}
slaProperties:
  - {id: fresh, property: latency, value: 6, unit: h, element: harvests.picked_at}
authoritativeDefinitions:
  - {type: videoTutorial, url: "https://docs.example/harvests"}
schema:
  - id: harvests_table
    name: harvests
    physicalName: harvests_v2
    relationships:
      - {from: [harvests.crate, harvests.picked_at], to: [crates.id, crates.filled_at]}
    quality:
      - {metric: rowCount, mustBeGreaterThan: 0, dimension: completeness}
      - {type: sql, query: "select count(*) from {object} where kilos < 0", mustBe: 0}
      - {type: custom, engine: soda, implementation: {checks: []}}
    properties:
      - id: crate_column
        name: crate
        logicalType: integer
        logicalTypeOptions: {format: i32, exclusiveMinimum: 0}
        relationships: [{type: foreignKey, to: crates.id}]
      - {name: picked_at, logicalType: timestamp, logicalTypeOptions: {timezone: true}, partitioned: true}
      - name: grade
        logicalType: string
        logicalTypeOptions: {pattern: "^[ABC]$"}
        quality:
          - {type: library, metric: invalidValues, arguments: {validValues: [A, B, C]}, mustBe: 0}
      - {name: kilos, physicalType: "number(6,2)", customProperties: [{property: unit, value: kg}]}
      - name: checks
        logicalType: array
        items:
          logicalType: object
          logicalTypeOptions: {required: [passed]}
          properties: [{name: passed, logicalType: boolean}]
  - name: crates
    quality: [{metric: rowCount, mustBeLessThan: 9000, unit: rows}]
    properties:
      - {name: id, logicalType: integer, unique: true, criticalDataElement: true}
      - {name: filled_at, logicalType: timestamp, transformSourceObjects: [scans]}
