"""Hidden information: what a player has learned, and the worlds that fit it."""
