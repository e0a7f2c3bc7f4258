"""Moves that do more than their numbers say. Every other move is data alone."""
