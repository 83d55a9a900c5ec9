"""Benchmarks of the review queue and of the recall bound."""
