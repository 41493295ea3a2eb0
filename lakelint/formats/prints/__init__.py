"""Prints, as descriptions of tables that exist. `checks.prints` judges the files themselves."""
