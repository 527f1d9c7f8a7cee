"""The gate: a run on a sealed dataset passes, fails or is blocked, by rules fixed before it."""
