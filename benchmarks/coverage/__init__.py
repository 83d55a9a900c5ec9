"""Whether the printed bounds hold while an investigator works."""
