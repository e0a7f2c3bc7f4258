"""A reproducible benchmark for how language models decide under chance and hidden information."""

__version__ = "0.1.0"
