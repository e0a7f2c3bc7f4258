"""Turns Showdown's frames into observations. Its Pokédex is poke-env's."""
