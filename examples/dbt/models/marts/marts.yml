models:
  - name: revenue
    columns:
      - name: paid
        data_tests: [not_null]
