"""Fetching a source from a URL."""
