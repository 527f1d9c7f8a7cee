"""Gold for a user's own files: two people label them blind, and a third settles where they differ."""
