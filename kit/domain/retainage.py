"""Whether a waiver's amount fits a bill, where either may be given before retainage."""

_NET_SHARES = (1, 0.95, 0.925, 0.9)
_ROUNDING = 0.002


def falls_short(waived: float, billed: float) -> bool:
    """Whether it is less than the bill, and by no usual rate of retainage."""
    return waived < billed and all(abs(waived - share * billed) > _ROUNDING * billed for share in _NET_SHARES)
