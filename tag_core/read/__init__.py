"""From a source to the copies of messages that it holds."""
