"""What people write about columns and edges, checked against what was measured."""
