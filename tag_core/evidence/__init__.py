"""What is known of people without any label. The network and the views both read it."""
