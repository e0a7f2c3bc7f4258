"""Language models as players, and the providers that serve them."""
