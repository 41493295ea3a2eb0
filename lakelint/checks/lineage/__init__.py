"""The query behind `lakelint explore`: every table and column of a graph, and their links."""
