"""Each payment's checklist: which requirements are due for its invoice, and which its hold cites."""
