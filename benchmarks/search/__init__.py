"""Search and import beside their peers."""
