"""What a change does to the data: where the logic differs, and which tables that reaches."""
