"""The ranking on many networks and groups."""
