"""Finds the names and files that a study mentions but does not have."""
