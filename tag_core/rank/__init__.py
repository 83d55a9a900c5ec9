"""From labels and evidence to a ranking of people."""
