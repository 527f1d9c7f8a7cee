"""Tokens, which are measured, and dollars, which are projected from them."""
