"""Tables with a row for each message or call."""
