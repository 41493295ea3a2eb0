"""What `.dbprint.yaml` asks of its prints: assertions, redaction, completeness and age."""
