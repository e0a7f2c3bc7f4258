"""Turns an observation into the text that a model reads."""
