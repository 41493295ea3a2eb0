"""One reader per format into one model; and types, SQL and lineage, which know no format."""
