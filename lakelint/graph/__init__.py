"""Compiles a tree to one graph of typed columns, and answers questions about it."""
