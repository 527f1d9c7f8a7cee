"""Which requirements apply to each payment, and which its hold cites."""
