"""What is said about one person."""
