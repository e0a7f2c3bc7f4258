"""Team files: reading them in every form that people keep, checking them and writing them."""
