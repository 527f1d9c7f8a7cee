"""What changes soon if nothing is done: the checks that go out of date."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from kit.decide.checks import checks
from kit.decide.review import Review, review
from kit.decide.verdicts import verdicts
from kit.domain.columns import DAY
from kit.link.portfolio import Portfolio
from kit.policy import Policy
from kit.views.tally import Held, tally

HORIZONS = (7, 14, 30)


@dataclass(frozen=True)
class LookAhead:
    portfolio: Portfolio
    start: date
    # A row per cited flag that lapses, soonest first. `lapses_on` is its first stale day, `days` counts
    # from the start, and `last_reason` says that its payment has no current reason on that day.
    lapses: pd.DataFrame
    review: Review  # as of the start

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
    """Each check that is current at the start is judged again on the day after it is due."""
    now = review(portfolio, policy, start)
    held = (portfolio.payments["payment_state"] == "held").to_numpy()
    rows = now.checks[held[now.checks["payment"]] & (now.checks["freshness"] == "current")]
    lapses = rows[["payment", "item", "citation"]].assign(
        row=rows.index,
        uncited_open_item=now.verdicts["uncited_open_item"].to_numpy()[rows["payment"]],
        lapses_on=rows["refresh_due"] + DAY,
        last_reason=False,
    )
    lapses["days"] = (lapses["lapses_on"] - pd.Timestamp(start)).dt.days
    lapses = lapses[lapses["days"] <= max(HORIZONS)]
    # Every payment is judged on its first such day, then on its second, and so on.
    for _, own in lapses.groupby(lapses.groupby("payment")["days"].rank(method="dense")):
        judged_on = now.verdicts["judged_on"].to_numpy().copy()
        judged_on[own["payment"]] = own["lapses_on"]
        then = checks(portfolio, policy, judged_on, now.today)
        is_lost = verdicts(portfolio, policy, then, judged_on, start, now.today)[
            "no_current_reason"
        ].to_numpy()
        lost_before = own["payment"].isin(lapses["payment"][lapses["last_reason"]])
        lapses.loc[own.index, "last_reason"] = is_lost[own["payment"]] & ~lost_before
        lapses = lapses.drop(
            own.index[~own["citation"].isin(then["citation"][then["freshness"] == "stale_elapsed"])]
        )
    return LookAhead(
        portfolio, start, lapses.sort_values(["days", "last_reason"], ascending=[True, False]), now
    )
