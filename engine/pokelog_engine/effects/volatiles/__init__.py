"""Conditions that end when their holder leaves the field."""
