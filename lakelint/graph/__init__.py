"""Follows columns from the tables that give them to the jobs that use them."""
