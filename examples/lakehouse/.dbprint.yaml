connections:
  warehouse:
    adapter: duckdb
    profile:
      statistics: {enumeration_threshold: 8, top_n_values: 3, percentiles: [5, 50, 95]}
      redact:
        - {columns: ["*.customers.email"], with: mask}
