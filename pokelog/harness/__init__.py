"""What stands between an arena and an agent: observations, facts, validation and fallback."""
