"""SQL migrations and schema dumps, replayed to learn the tables of an application's database."""
