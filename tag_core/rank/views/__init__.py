"""The views of a person. Each is a class that takes the evidence and scores everyone."""
