"""What a payment's verdict was on the day that its hold was set, as far as today's records show."""

from dataclasses import replace

from kit.decide.review import Review, review
from kit.views.doubts import held_since


def at_hold(one: Review) -> Review:
    """For a review of one payment. What came later is left out, and a status set later is unknown."""
    portfolio = one.portfolio
    items, matches = portfolio.items, portfolio.matches
    held_on, flag = held_since(one).iloc[0], items["flag_status"]
    came_later = items["evidence_received"] > held_on
    checked_later = items["last_verified"] > held_on
    had_expired = items["expires_on"] < held_on  # that much is known, whenever it was checked
    set_later = ~had_expired & (
        checked_later
        | (came_later & flag.isin(["awaiting_review", "satisfied"]))
        | (items["covered_from"] > held_on)
        | (items["no_check_date"] & flag.isin(["satisfied", "waived"]))
    )
    known = replace(
        portfolio,
        items=items.assign(
            flag_status=flag.mask(set_later),
            last_verified=items["last_verified"].mask(checked_later),
            evidence_received=items["evidence_received"].mask(came_later),
        ),
        matches=matches[matches["received_on"] <= held_on].reset_index(drop=True),
    )
    return review(known, one.policy, "hold")
