"""`lakelint sources import`: from what a warehouse says of its tables to the sources file."""
