"""Times lakelint beside its peers: `make bench`."""
