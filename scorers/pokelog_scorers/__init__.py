"""Scorers, one to a module. `pokelog` finds them through entry points."""
