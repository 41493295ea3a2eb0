format_version: 1
notes: Amounts are in euros.
