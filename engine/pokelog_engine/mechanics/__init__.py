"""The rules that hold for every Pokémon. They call hooks in order, and name no single effect."""
