"""Kaldi archives of features and embeddings."""
