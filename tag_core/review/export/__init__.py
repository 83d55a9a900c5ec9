"""What a matter hands over to counsel."""
