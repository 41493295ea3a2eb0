"""LookML views and explores, as consumers."""
