"""The numbers behind the pictures and charts, which the templates draw."""
