"""From copies to distinct messages."""
