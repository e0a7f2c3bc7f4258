"""Players that need no model and no engine: they read only the observation."""
