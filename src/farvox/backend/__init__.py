"""From embeddings to scores: LDA, PLDA and its adaptation, and cosine."""
