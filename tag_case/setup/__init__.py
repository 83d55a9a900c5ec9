"""Making and upgrading a case folder."""
