"""Moves, abilities, items and volatile conditions: a small class each, grouped by subject."""
