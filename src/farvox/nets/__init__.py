"""Networks from frames to embeddings: one file an architecture."""
