"""Battles on a Pokémon Showdown server, and replays imported from one."""
