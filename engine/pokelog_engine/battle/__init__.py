"""The state of a battle, its dice and narration, and the hooks that effects fill in."""
