"""Stops a bad data change at commit and pull request time."""

__version__ = "0.1.0"
