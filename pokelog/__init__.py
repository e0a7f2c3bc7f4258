"""A reproducible benchmark for how language models decide under chance and hidden information."""
