"""Reports about people, in XML."""
