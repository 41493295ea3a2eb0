annotations.claim-contradicts-statistic: {set: {orders.notes/columns/status/claims/null_rate: {min: 0.5}}, see: [status/null_rate]}
annotations.claim-unassertable: {set: {orders.notes/columns/status/claims/mood: calm}}
annotations.grain-unknown-column: {set: {orders.notes/grain/keys/0/columns/0: lot}, see: [orders/columns]}
annotations.unknown-column: {set: {orders.notes/columns/lot: {note: Gone.}}, see: [orders/columns]}
annotations.unknown-edge: {set: {orders.verdicts/refers_to/1/column: [total]}, at: orders.verdicts/refers_to/1/verdict}
annotations.unknown-source: {set: {orders.notes/columns/grower_id/derived_from/0/column: key}, see: [growers/columns]}
annotations.unknown-value: {set: {orders.notes/columns/status/values/0/value: lost}, see: [status/values]}
annotations.value-note-unassertable: {set: {status/redacted: drop, status/values: [{count: 70}, {count: 20}, {count: 10}]}, drop: [status/length, status/normalized_cardinality, orders.notes/columns/status/claims], at: orders.notes/columns/status/values, see: [status/redacted]}
annotations.verdict-on-declared-edge: {set: {orders.verdicts/refers_to/0/verdict: rejected}, see: [outgoing/detection]}
ddl.empty-file: {write: {seeds/main/orders/ddl.sql: " \n"}}
ddl.missing-trailing-newline: {write: {seeds/main/orders/ddl.sql: "CREATE TABLE orders(id INTEGER);"}}
diff.column-collation-changed-no-change: {set: {events/7/after: binary}}
diff.column-physical-name-changed-no-change: {set: {events/6/after: status}}
diff.comment-target-column-mismatch: {set: {events/3/target: table}}
diff.depends-on-changed-no-change: {set: {events/8/after: [seeds.main.growers]}}
diff.external-changed-no-change: {set: {events/5/after: true}}
diff.grain-changed-no-change: {set: {events/9/after: {keys: [], search: {exhausted: true}}}}
diff.merging-changed-no-change: {set: {events/11/after: null}}
diff.physical-layout-changed-no-change: {set: {events/10/after: null}}
diff.relationship-modified-no-change: {drop: [events/12/on_delete], at: events/12/kind}
diff.row-count-changed-delta-mismatch: {set: {events/2/delta: 11}}
diff.statistic-changed-delta-on-non-numeric: {set: {events/0/stat: distribution}, at: events/0/delta}
diff.statistic-changed-delta-pct-sign-mismatch: {set: {events/0/delta_pct: -0.25}}
diff.statistic-changed-not-a-measurement: {set: {events/0/stat: collation}}
diff.summary-count-mismatch: {set: {diff/summary/columns_added: 3}}
diff.summary-total-mismatch: {set: {diff/summary/unchanged_tables: 2}, at: diff/summary, see: [diff/target/tables_scanned]}
diff.table-type-changed-no-change: {set: {events/4/after: matview}}
layout.invalid-path-segment: {write: {seeds/Drafts/todo.txt: ""}}
layout.missing-diff: {write: {diff.yaml: null}, at: manifest/tables}
layout.missing-manifest: {write: {manifest.yaml: null}, at: diff}
layout.missing-reading-guide: {write: {reading.md: null}, at: manifest}
layout.unexpected-directory-level: {write: {seeds/main/lots/ddl.sql: "CREATE TABLE lots();\n"}}
layout.unknown-file: {write: {seeds/main/orders/todo.txt: ""}}
manifest.columns-count-mismatch: {set: {orders.entry/columns: 6}, at: orders/columns, see: [orders.entry/columns]}
manifest.missing-artifact: {write: {seeds/main/orders/description.md: null}, at: orders.entry/artifacts/description}
manifest.orphaned-artifact: {write: {seeds/main/growers/description.md: "Who grows.\n"}}
manifest.path-fqn-mismatch: {set: {open_orders.entry/path: seeds/open_orders}, drop: [open_orders.entry/artifacts/statistics], write: {seeds/open_orders/ddl.sql: "CREATE VIEW open_orders;\n", seeds/main/open_orders/ddl.sql: null, seeds/main/open_orders/statistics.yaml: null}}
manifest.path-outside-print: {set: {open_orders.entry/path: ../elsewhere}}
manifest.profile-disabled-mismatch: {set: {visits/disabled: [sketches, timeline]}, see: [manifest/profile/timeline]}
manifest.selectors-mismatch-diff: {set: {diff/target/selectors/exclude: []}, see: [manifest/selectors/exclude]}
manifest.table-fqn-mismatch: {set: {orders/table: seeds.main.lots}, see: [orders.entry]}
privacy.redacted-value-compared: {set: {events/1/stat: values}, see: [email/redacted]}
privacy.unredacted-sensitive: {set: {status/inferred/sensitivity: health}, at: status/values, see: [status/inferred/sensitivity]}
relationships.broken-reciprocity: {set: {visits.edges/refers_to: []}, at: growers.edges/referenced_by/1, see: [visits.edges/refers_to]}
relationships.column-array-length-mismatch: {set: {orders.edges/refers_to/1/target_column: [code, kind], orders.verdicts/refers_to: []}}
relationships.ineligible-target-is-referenced: {set: {growers.edges/eligible_target: false}, at: growers.edges/referenced_by/1/detection, see: [growers.edges/eligible_target]}
relationships.inferred-edge-under-disabled: {set: {visits/disabled: [relationships.infer, sketches], visits.entry/profile/relationships: {infer: false}}, at: visits.edges/refers_to/0/detection, see: [visits/disabled]}
relationships.measured-edge-under-disabled: {set: {visits.edges/refers_to/0/detection: measured, growers.edges/referenced_by/1/detection: measured}, see: [visits/disabled]}
relationships.mirror-mismatch: {set: {outgoing/on_delete: RESTRICT}, at: incoming/on_delete, see: [outgoing/on_delete]}
relationships.observed-answerable-count-mismatch: {set: {outgoing/observed/answerable_count: 3, incoming/observed/answerable_count: 3}, see: [grower_id, id]}
relationships.observed-coherent-mismatch: {set: {outgoing/observed/coherent: false, incoming/observed/coherent: false}, see: [grower_id, id]}
relationships.observed-containment-forbidden: {set: {grower_id/sketch/values: ""}, drop: [outgoing/observed/answerable_count, incoming/observed/answerable_count], at: outgoing/observed/containment, see: [grower_id, id]}
relationships.observed-containment-mismatch: {set: {outgoing/observed/containment: 0.995, incoming/observed/containment: 0.995}, see: [grower_id, id]}
relationships.observed-coverage-mismatch: {set: {outgoing/observed/target_coverage: 0.5, incoming/observed/target_coverage: 0.5}, see: [grower_id, id]}
relationships.observed-fanout-mismatch: {set: {outgoing/observed/fanout_avg: 49.0, incoming/observed/fanout_avg: 49.0}, see: [grower_id, id]}
relationships.path-on-composite-endpoint: {set: {orders.edges/refers_to/2: {column: [status, total], path: [code], target_table: seeds.ref.prices, target_column: [code, price], detection: inferred}}, at: orders.edges/refers_to/2/path}
relationships.unmirrored-refers-to: {drop: [growers.edges/referenced_by/1], at: visits.edges/refers_to/0, see: [growers.edges/referenced_by]}
schema.invalid-percentile-key: {set: {total/percentiles/p100: 120}}
schema.invalid-yaml: {write: {seeds/main/orders/statistics.yaml: "table: a: b\n"}}
schema.missing-required-field: {drop: [total/range/max], at: total/range}
schema.type-mismatch: {set: {orders/row_count: many}}
schema.unknown-change-kind: {set: {events/4/kind: table_renamed}}
schema.unknown-classification: {set: {total/classification: monetary}}
schema.unknown-epoch-unit: {set: {id/inferred/epoch_unit: days}}
schema.unknown-looks-like: {set: {status/inferred: {looks_like: colour}}, at: status/inferred/looks_like}
schema.unknown-sensitivity: {set: {logo/inferred/sensitivity: secret}}
stats.candidate-key-exception-mismatch: {set: {id/inferred/candidate_key_exception: estimated}}
stats.candidate-key-mismatch: {set: {status/inferred/candidate_key: true}}
stats.cardinality-exceeds-row-count: {set: {logo/cardinality: 6}, also: [stats.cardinality-ratio-mismatch]}
stats.cardinality-ratio-mismatch: {set: {total/cardinality_ratio: 0.5}}
stats.degenerate-count-exceeds-row-count: {set: {total/zero_count: 101}}
stats.dependencies-direction-impossible: {set: {orders/dependencies/0: {determinant: status, dependent: total, strength: 1.0}}, see: [status/cardinality, total/cardinality]}
stats.dependencies-measured-on-empty-table: {set: {open_orders/columns/tax: {sql_type: DOUBLE, nullable: true, classification: numeric}, open_orders.entry/columns: 2, open_orders/dependencies: [{determinant: total, dependent: tax, strength: 1.0}]}, at: open_orders/dependencies/0}
stats.dependencies-measured-under-scope: {set: {visits/dependencies: [{determinant: remark, dependent: grower_id, strength: 1.0}]}, drop: [visits/unmeasured], at: visits/dependencies/0, see: [visits/scope]}
stats.dependencies-self-referential: {set: {orders/dependencies/0/dependent: total}}
stats.dependencies-strength-out-of-range: {set: {orders/dependencies/0/strength: 1.5}}
stats.dependencies-unknown-column: {set: {orders/dependencies/0/dependent: lot}}
stats.depends-on-on-table: {set: {orders/depends_on: []}}
stats.disabled-and-unmeasured: {set: {visits/unmeasured/1: null_patterns, visits/disabled: [null_patterns, sketches], visits.entry/profile/null_patterns: {enabled: false}}, see: [visits/disabled]}
stats.disabled-names-emitted-field: {set: {remark/sketch: {method: kmv_md5_lo64, values: ""}}, see: [visits/disabled]}
stats.distribution-contradicts-frequencies: {set: {total/distribution: uniform}, see: [total/frequencies]}
stats.distribution-mismatch: {set: {status/distribution: uniform}, see: [status/values]}
stats.excess-precision: {set: {total/mean: 50.1234567}}
stats.extent-inverted: {set: {plot/extent/min_x: 7.5}}
stats.forbidden-field-for-classification: {set: {status/mean: 4}}
stats.geometry-count-mismatch: {set: {plot/geometry/kinds: [{kind: point, count: 4}]}}
stats.grain-duplicate-key: {set: {growers/grain/keys/1: {columns: [id], detection: measured}}, see: [growers/grain/keys/0]}
stats.grain-measured-on-empty-table: {set: {open_orders/grain/keys/0: {columns: [total], detection: measured}}}
stats.grain-measured-under-scope: {set: {visits/grain/keys/0: {columns: [remark], detection: measured}}, see: [visits/scope]}
stats.grain-unknown-column: {set: {orders/grain/keys/0/columns/1: lot}}
stats.length-order-violated: {set: {logo/length/avg: 95.0}}
stats.looks-like-candidate-at-verdict-threshold: {set: {status/inferred/looks_like_candidate_share: 0.95}}
stats.looks-like-candidate-with-verdict: {set: {status/inferred/looks_like: path}, at: status/inferred/looks_like_candidate}
stats.max-age-days-mismatch: {set: {placed_at/freshness/max_age_days: 10}, see: [orders/profiled_at]}
stats.mean-outside-range: {set: {total/mean: 500}, see: [total/range]}
stats.measurement-under-catalog-only: {set: {open_orders/columns/total/null_count: 0}, see: [open_orders/catalog_only]}
stats.merging-unknown-column: {set: {orders/merging/key/0/column: lot}}
stats.missing-required-field-for-classification: {drop: [total/mean], at: total}
stats.non-finite-statistic: {set: {total/sum: .inf}}
stats.normalized-cardinality-exceeds-cardinality: {set: {status/normalized_cardinality: 4}}
stats.null-count-exceeds-row-count: {set: {contract/null_count: 6, growers/unmeasured: [null_patterns]}}
stats.null-patterns-absent-with-nulls: {drop: [orders/null_patterns], at: shipped_on/null_count}
stats.null-patterns-coverage-mismatch: {set: {orders/null_patterns/coverage: 0.9, orders/null_patterns/patterns/0/count: 60}}
stats.null-patterns-duplicate-combination: {set: {orders/null_patterns/patterns/2: {columns: [], count: 10}, orders/null_patterns/patterns/0/count: 70}, see: [orders/null_patterns/patterns/0]}
stats.null-patterns-not-ordered: {set: {orders/null_patterns/patterns/1: {columns: [], count: 80}, orders/null_patterns/patterns/0: {columns: [shipped_on], count: 20}}}
stats.null-patterns-reconciliation-mismatch: {set: {orders/null_patterns/patterns/1/count: 19}, at: orders/null_patterns/patterns, see: [shipped_on/null_count]}
stats.null-patterns-reconciliation-mismatch-bounded: {set: {orders/null_patterns/patterns/1/count: 19, orders/null_patterns/coverage_method: bounded}, at: orders/null_patterns/patterns, see: [shipped_on/null_count]}
stats.null-patterns-sum-exceeds-rows-scanned: {set: {orders/null_patterns/patterns/0/count: 81}, at: orders/null_patterns/patterns}
stats.null-patterns-sum-exceeds-rows-scanned-bounded: {set: {orders/null_patterns/patterns/0/count: 81, orders/null_patterns/coverage_method: bounded}, at: orders/null_patterns/patterns}
stats.null-patterns-unknown-column: {set: {orders/null_patterns/patterns/1/columns/0: lot}}
stats.null-rate-mismatch: {set: {shipped_on/null_rate: 0.5}}
stats.nullable-contradicts-null-count: {set: {shipped_on/nullable: false}, see: [shipped_on/null_count]}
stats.part-parent-unlisted: {set: {terms/parts/.late.fee: &part {sql_type: XML, occurrences: 1, null_count: 0, null_rate: 0.0, classification: unsupported}}}
stats.part-path-not-canonical: {set: {'terms/parts/["fee"]': *part}}
stats.parts-found-below-listed: {set: {terms/parts_found: 0}}
stats.percentile-outside-range: {set: {total/percentiles/p75: 121}, see: [total/range]}
stats.percentiles-not-ordered: {set: {total/percentiles/p75: 19}, see: [total/percentiles/p25]}
stats.physical-layout-key-missing-marker: {drop: [placed_at/physical_layout_key], at: orders/physical_layout/keys/0/column, see: [placed_at]}
stats.physical-layout-key-not-declared: {set: {total/physical_layout_key: true}, see: [orders/physical_layout/keys]}
stats.physical-layout-unknown-column: {set: {orders/physical_layout/keys/1: {expression: lot, column: lot}}, at: orders/physical_layout/keys/1/column}
stats.physical-name-matches-key: {set: {status/physical_name: status}}
stats.populated-out-of-anchor-range: {set: {shipped_on/populated/to: "2026-03-01T00:00:00"}, see: [placed_at/range]}
stats.populated-without-timeline: {drop: [orders/timeline], at: shipped_on/populated}
stats.population-marker-mismatch: {set: {remark/rows_scanned: 400}, see: [visits/scope/rows_scanned]}
stats.redacted-literal-published: {set: {born_on/range/min: "1961-04-12"}}
stats.redacted-without-marker: {drop: [total/values/0/value], at: total/values/0}
stats.scope-asserts-nothing: {set: {visits/scope: {rows_scanned: 500}, visits/row_count: 500}}
stats.scope-missing-rows-scanned: {drop: [visits/scope/rows_scanned], at: visits/scope}
stats.scope-not-a-mapping: {set: {visits/scope: half}}
stats.scope-rows-scanned-exceeds-row-count: {set: {visits/row_count: 499}, at: visits/scope/rows_scanned, see: [visits/row_count]}
stats.scope-sample-and-filter: {set: {visits/scope/filter: grower_id > 0}, at: visits/scope/sample}
stats.scope-sample-out-of-range: {set: {visits/scope/sample: 50}}
stats.sketch-invalid-encoding: {set: {id/sketch/values: AAAA}}
stats.sketch-not-ascending: {set: {total/sketch: {method: kmv_md5_lo64, values: AAAAAAAAAAIAAAAAAAAAAQ==}}, at: total/sketch/values}
stats.sketch-on-redacted-column: {set: {email/sketch: {method: kmv_md5_lo64, values: AAAAAAAAAAE=}}, see: [email/redacted]}
stats.sketch-oversized: {set: {total/sketch: {method: kmv_md5_lo64, values: !zeros 1025}}, at: total/sketch/values}
stats.sketch-unknown-method: {set: {id/sketch/method: hll}}
stats.span-days-mismatch: {set: {placed_at/range/span_days: 55}}
stats.spelling-of-key-mismatch: {set: {status/values/2/spelling_of: open}}
stats.spelling-of-target-unlisted: {set: {status/values/2/spelling_of: PAID}}
stats.timeline-anchor-not-temporal: {set: {orders/timeline/column: total}, see: [total/classification]}
stats.timeline-anchor-redacted: {set: {growers/timeline: {column: born_on, unit: month, buckets: [{start: "1961-04-01", count: 5}], coverage: 1.0}}, at: growers/timeline/column, see: [born_on/redacted]}
stats.timeline-buckets-exceed-rows-scanned: {set: {orders/timeline/buckets/0/count: 61, orders/timeline/coverage: 0.999999}, at: orders/timeline/buckets}
stats.timeline-buckets-unordered: {set: {orders/timeline/buckets/1: {start: "2025-12-01T00:00:00", count: 40}}}
stats.timeline-coverage-mismatch: {set: {orders/timeline/coverage: 0.9}}
stats.timeline-on-empty-table: {set: {open_orders/timeline: {column: total, unit: day, buckets: [], coverage: 1.0}, open_orders/columns/total/classification: temporal}}
stats.timeline-under-scope: {set: {visits/timeline: {column: remark, unit: day, buckets: [], coverage: 0.0}}, see: [visits/scope], also: [stats.timeline-anchor-not-temporal]}
stats.timeline-unknown-column: {set: {orders/timeline/column: lot}}
stats.types-sum-mismatch: {set: {terms/types: {OBJECT: 4}}}
stats.uncoarsened-redacted-day-count: {set: {born_on/range/span_days: 9001}}
stats.unmeasured-names-emitted-block: {set: {orders/unmeasured: [merging]}, at: orders/unmeasured/0, see: [orders/merging]}
stats.unmeasured-names-emitted-field: {set: {remark/unmeasured/1: empty_count}, see: [remark/empty_count]}
stats.unmeasured-names-unrequired-field: {set: {remark/unmeasured/1: mean}}
stats.unrepresentable-empty: {set: {placed_at/unrepresentable: []}}
stats.unrepresentable-names-unemitted-field: {set: {shipped_on/unrepresentable/1: p99}}
stats.values-coverage-mismatch: {set: {email/values_coverage: 0.5}}
stats.values-list-exceeds-cardinality: {set: {organic/cardinality: 1, organic/cardinality_ratio: 0.2}, at: organic/values, see: [organic/cardinality]}
stats.values-list-short-of-cardinality: {set: {status/cardinality: 4, status/cardinality_ratio: 0.04}, at: status/values, see: [status/cardinality]}
stats.values-list-short-of-cardinality-bounded: {set: {status/cardinality: 4, status/cardinality_ratio: 0.04, status/values_coverage_method: bounded}, at: status/values, see: [status/cardinality]}
stats.values-not-ordered: {set: {grower_id/values/1: {value: 10, count: 50}, grower_id/values/0/value: 9}}
stats.values-sum-mismatch: {set: {status/values/0/count: 69}, at: status/values}
stats.vector-bounds-inverted: {set: {taste/norm/min: 1.5}}
version.invalid-format-version: {set: {orders/format_version: "1"}}
version.missing-format-version: {drop: [orders/format_version], at: orders}
version.unknown-format-version: {set: {orders/format_version: 2}}
