apiVersion: v3.2.0
kind: DataContract
id: tastings
version: 0.3.0
context:
  instructions: One row for each fruit that was tasted.
  constraints: [{constraint: Do not average across seasons.}]
servers:
  - {server: prod, type: postgres, host: "${HOST}", port: "${PORT}", database: farm, schema: "${SCHEMA:-lab}"}
  - {server: files, type: local, path: data/tastings.csv, format: csv, encoding: utf-8}
  - {server: adhoc, type: athena, schema: lab, workgroup: analysts}
team: {name: laboratory}
slaProperties:
  - {property: frequency, value: 1, unit: d, customProperties: [{property: pager, value: false, vendor: none}]}
schema:
  - id: "lab:tastings"
    name: tastings
    context: Blind tastings only.
    synonyms: [{synonym: samplings, locale: en}]
    quality: [{metric: rowCount, mustNotBeBetween: [0, 5]}]
    properties:
      - {name: id, required: true, semanticType: dimension}
      - name: verdict
        logicalType: string
        deprecated: false
        enum: [{value: sweet, label: Sweet}, {value: sour}]
      - name: harvest
        logicalType: integer
        relationships: [{id: source, to: "v3.1.odcs.yaml#/schema/harvests_table/properties/crate_column"}]
      - name: scores
        logicalType: map
        map:
          key: {logicalType: string}
          value:
            logicalType: object
            properties: [{name: points, logicalType: integer, logicalTypeOptions: {maximum: 10}}]
      - name: aroma
        logicalType: vector
        logicalTypeOptions: {dimensions: 64, elementType: float16, distanceMetric: cosine}
