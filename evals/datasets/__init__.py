"""Documents with the right answers beside them, and the checks on those answers."""
