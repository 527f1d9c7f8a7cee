"""Which requirements the documents that came in are for."""
