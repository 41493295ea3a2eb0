"""Duckle pipelines: JSON graphs of sources, transforms and sinks."""
