"""What stands between a model agent and its provider: limits, the budget and the log."""
