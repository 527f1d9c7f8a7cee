"""The rule, and what follows from it for a payment and for the worklist."""
