"""The value of a position: its features, and the network that turns them into a win probability."""
