sources:
  - name: app
    schema: public
    tables:
      - name: rides
