"""Readers: each reports what a source says, with the line it came from."""
