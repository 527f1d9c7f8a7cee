"""Finds the tables on a sheet: where each header is, and what each column means."""
