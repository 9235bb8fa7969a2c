"""Reverberation, added noise and changes of speed."""
