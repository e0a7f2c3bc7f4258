"""What the engine is checked with: teams from the whole pool, and its invariants."""
