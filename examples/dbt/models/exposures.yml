exposures:
  - name: finance_dashboard
    type: dashboard
    owner: {name: Finance}
    depends_on:
      - ref('revenue')
