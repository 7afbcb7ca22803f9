"""A model applied to a source, chunk by chunk: the scores, and sums over them."""
