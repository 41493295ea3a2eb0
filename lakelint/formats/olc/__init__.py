"""Open Lakehouse Contracts and their registries. Only `reader` and its helpers load the model."""
