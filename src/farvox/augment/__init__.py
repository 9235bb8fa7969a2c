"""Reverberation and added noise."""
