apiVersion: v3.0.2
kind: DataContract
id: orchards
name: Orchards
version: 1.0.0
status: active
domain: growing
tags: [fruit]
description: {purpose: Where the fruit grows., usage: Planning}
servers:
  - {server: prod, type: postgres, host: db.example, port: 5432, database: farm, schema: land}
  - {server: files, type: s3, location: "s3://farm/orchards", format: json, delimiter: new_line}
team:
  - {username: growing-desk, role: owner, dateIn: "2024-02-01"}
support:
  - {channel: growing, url: "https://chat.example/growing", tool: slack}
roles:
  - {role: planner, access: read}
price: {priceAmount: 0, priceCurrency: EUR}
slaProperties:
  - {property: latency, value: 1, unit: d}
customProperties:
  - {property: season, value: 2026}
schema:
  - name: orchards
    logicalType: object
    physicalType: table
    quality:
      - {rule: rowCount, mustBeGreaterThan: 0}
      - {type: sql, query: "select count(*) from orchards", mustBeBetween: [1, 500]}
      - {type: text, description: Every orchard has been visited.}
    properties:
      - {name: id, logicalType: integer, primaryKey: true, primaryKeyPosition: 1, required: true}
      - name: hectares
        logicalType: number
        logicalTypeOptions: {minimum: 0, exclusiveMinimum: true, format: f32}
      - {name: planted_on, logicalType: date, logicalTypeOptions: {minimum: "1900-01-01"}}
      - {name: remark, physicalType: text, classification: public, examples: [windy]}
      - name: varieties
        logicalType: array
        logicalTypeOptions: {minItems: 1}
        items: {logicalType: string, logicalTypeOptions: {maxLength: 40}}
      - name: soil
        logicalType: object
        properties:
          - {name: acidity, logicalType: number, unique: false}
