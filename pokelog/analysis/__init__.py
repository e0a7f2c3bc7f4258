"""What is derived from the log: scores, statistics and judgements."""
