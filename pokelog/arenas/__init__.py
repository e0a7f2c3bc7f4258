"""What plays games and records them."""
