"""Loading what the stages have stored."""
