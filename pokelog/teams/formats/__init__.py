"""One reader for each way of writing teams down. Each fills drafts and judges nothing."""
