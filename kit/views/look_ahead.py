"""What changes soon if nothing is done: checks that go out of date, and cover that expires."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd

from kit.decide.expiry import standing
from kit.decide.review import Review, review
from kit.domain.columns import DAY, Bools
from kit.link.portfolio import Portfolio
from kit.policy import Policy
from kit.views.tally import Held, tally

HORIZONS = (7, 14, 30)


@dataclass(frozen=True)
class LookAhead:
    portfolio: Portfolio
    start: date
    # A row per cited flag that lapses, soonest first. `lapses_on` is its first stale day, `days` counts
    # from the start, and `last_reason` says that its payment has no current reason from then.
    lapses: pd.DataFrame
    # A row per held payment and item whose cover is about to end, soonest first, with `expires_on` and
    # the `days` until it has lapsed.
    expiries: pd.DataFrame
    review: Review  # as of the start

    def expiring(self, days: int) -> pd.DataFrame:
        return self.expiries[self.expiries["days"] <= days]

    def within(self, days: int) -> pd.DataFrame:
        return self.lapses[self.lapses["days"] <= days]

    def last_reasons(self, days: int) -> pd.DataFrame:
        lapses = self.within(days)
        return lapses[lapses["last_reason"]]

    def held(self, rows: pd.DataFrame) -> Held:
        return tally(self.portfolio, rows["payment"].unique())

    def flags(self, days: int) -> int:
        return self.within(days)["item"].nunique()

    def losing_last_reason(self, days: int, *, with_open_item: bool = False) -> Held:
        losing = self.last_reasons(days)
        return self.held(losing[losing["uncited_open_item"]] if with_open_item else losing)

    def by_day(self, days: int) -> pd.DataFrame:
        """How many checks go out of date each day, split by whether one is a payment's last reason."""
        flags = self.within(days).groupby(["lapses_on", "item"], as_index=False)[["last_reason"]].any()
        return flags.groupby(["lapses_on", "last_reason"]).size().reset_index(name="flags")


def look_ahead(portfolio: Portfolio, policy: Policy, start: date) -> LookAhead:
    """Reviews at the start and at the furthest horizon, and finds the checks that go out of date between."""
    now, then = (review(portfolio, policy, start + timedelta(days)) for days in (0, max(HORIZONS)))
    held = (portfolio.payments["payment_state"] == "held").to_numpy()
    later = then.checks.set_index("citation")["freshness"].reindex(now.checks["citation"]).to_numpy()
    rows = now.checks[
        held[now.checks["payment"]] & (now.checks["freshness"] == "current") & (later == "stale_elapsed")
    ]
    lapses = rows[["payment", "item"]].assign(
        row=rows.index,
        uncited_open_item=now.verdicts["uncited_open_item"].to_numpy()[rows["payment"]],
        lapses_on=rows["refresh_due"] + DAY,
    )
    is_last = lapses["lapses_on"] == lapses.groupby("payment")["lapses_on"].transform("max")
    lapses["days"] = (lapses["lapses_on"] - pd.Timestamp(start)).dt.days
    lapses["last_reason"] = is_last & then.verdicts["no_current_reason"].to_numpy()[rows["payment"]]
    lapses = lapses.sort_values(["days", "last_reason"], ascending=[True, False])
    return LookAhead(portfolio, start, lapses, _expiries(portfolio, held, start), now)


def _expiries(portfolio: Portfolio, held: Bools, start: date) -> pd.DataFrame:
    items, day = portfolio.needed_values, np.datetime64(start, "s")
    in_force = items.satisfied & standing(items, np.full(len(items.payment), day)).cleared
    rows = portfolio.needed[["payment", "item"]].assign(expires_on=items.expires_on)
    rows = rows[held[items.payment] & in_force & (items.expires_on < day + max(HORIZONS) * DAY)]
    return rows.assign(days=(rows["expires_on"] - day).dt.days + 1).sort_values("days", kind="stable")
