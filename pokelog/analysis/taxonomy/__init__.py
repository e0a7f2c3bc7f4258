"""Classes of mistake. Their rules read observations, choices and narration, and no judge."""
