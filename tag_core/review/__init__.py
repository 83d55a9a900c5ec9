"""Matters: what to read next, who took part, when to stop, and what to hand over."""
