connections:
  warehouse:
    adapter: duckdb
    profile:
      freshness: {max_age_days: 36500}  # An example is never regenerated.
      statistics: {enumeration_threshold: 8, top_n_values: 3, percentiles: [5, 50, 95]}
      redact:
        - {columns: ["*.customers.email"], with: mask}
