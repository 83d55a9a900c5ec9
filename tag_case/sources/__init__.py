"""A case's sources as they lie on disk: whether each is there, and whether it has changed."""
