"""Which addresses belong to one person."""
