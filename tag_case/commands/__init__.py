"""One file for each `tag` command."""
