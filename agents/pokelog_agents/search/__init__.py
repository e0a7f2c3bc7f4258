"""Players and judges that search the engine, from worlds that fit the observation."""
