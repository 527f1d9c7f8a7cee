"""A few figures for each day that has an import, small enough to keep and to draw over years."""

from datetime import date
from decimal import Decimal
from statistics import median

import numpy as np
import pandas as pd
from pydantic import BaseModel

from kit.decide.review import Review
from kit.domain.columns import Bools
from kit.views.doubts import held_since
from kit.views.sections import SECTIONS, sections
from kit.views.tally import tally

# Each band's last day.
AGES = {"Up to 30 days": 30, "31 to 60 days": 60, "61 to 90 days": 90, "Over 90 days": np.inf}
NO_HOLD_DATE = "No hold date"
_RECENT_DAYS = 7


class Share(BaseModel):
    """The money held in one section or age band, in one currency."""

    name: str
    currency: str | None
    amount: Decimal


class DayFigures(BaseModel):
    day: date
    by_section: list[Share]
    by_age: list[Share]
    # The days that each document waited for review: those a held payment needs, and those decided that week.
    waits: list[int]

    @property
    def median_wait(self) -> float | None:
        return median(self.waits) if self.waits else None


def in_one_dollar(days: list[DayFigures]) -> list[DayFigures]:
    """One week's "$" and another's bare numbers are one currency."""
    if not any(share.currency == "USD" for one in days for share in one.by_section):
        return days

    def in_dollars(shares: list[Share]) -> list[Share]:
        return [share.model_copy(update={"currency": share.currency or "USD"}) for share in shares]

    return [
        one.model_copy(update={"by_section": in_dollars(one.by_section), "by_age": in_dollars(one.by_age)})
        for one in days
    ]


def day_figures(review: Review, day: date) -> DayFigures:
    portfolio = review.portfolio
    held = (portfolio.payments["payment_state"] == "held").to_numpy()

    def shares(chosen: dict[str, Bools]) -> list[Share]:
        return [
            Share(name=name, currency=currency, amount=amount)
            for name, payments in chosen.items()
            for currency, amount in tally(portfolio, payments & held).totals.items()
        ]

    section = sections(review)
    age = (pd.Timestamp(day) - held_since(review)).dt.days.to_numpy()
    band = np.searchsorted(list(AGES.values()), age)  # NaN sorts last, into `NO_HOLD_DATE`
    return DayFigures(
        day=day,
        by_section=shares({name: np.asarray(section == name) for name in SECTIONS}),
        by_age=shares({name: band == at for at, name in enumerate([*AGES, NO_HOLD_DATE])}),
        waits=_waits(review, day),
    )


def _waits(review: Review, day: date) -> list[int]:
    wanted = set(review.portfolio.matches["document"].tolist())
    waits = []
    for one in review.portfolio.documents:
        ended = one.decision.recorded_at.date() if one.decision else day
        counts = (day - ended).days < _RECENT_DAYS if one.decision else one.document.key in wanted
        if counts and one.document.received_on:
            waits.append(max((ended - one.document.received_on).days, 0))
    return waits
