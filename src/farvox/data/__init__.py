"""Recordings, sets and trial lists."""
