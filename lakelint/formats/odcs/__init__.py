"""Contracts in the Open Data Contract Standard, version 3."""
