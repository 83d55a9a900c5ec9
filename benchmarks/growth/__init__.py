"""Time and memory by stage, on generated mail of any size."""
