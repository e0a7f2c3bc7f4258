"""Held items."""
