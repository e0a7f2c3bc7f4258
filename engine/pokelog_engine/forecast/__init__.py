"""What a move or a switch would do, found by playing it on worlds that fit one view."""
