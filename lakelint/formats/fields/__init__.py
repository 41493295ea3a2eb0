"""What the formats of dashboards share: a field is some SQL over a table and over other fields."""
