bikes:
  target: prod
  outputs:
    prod:
      type: postgres
      schema: reporting
