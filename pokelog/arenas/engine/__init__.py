"""Games on our own engine."""
