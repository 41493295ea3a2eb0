"""One package for each input format. Each turns its own files into jobs."""
