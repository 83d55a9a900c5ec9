"""The workspace that `tag serve` shows in a browser."""
