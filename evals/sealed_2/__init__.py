"""Generates the second sealed set. It never calls a reader or the rule, so its gold is independent."""
