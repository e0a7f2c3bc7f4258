"""Players and judges. `pokelog` finds them through entry points."""
