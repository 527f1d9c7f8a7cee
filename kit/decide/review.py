"""A portfolio judged under one policy, at one date."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from kit.decide.checklist import checklist
from kit.decide.checks import checks
from kit.decide.details import payment_details, row_details
from kit.decide.undetermined import undetermined_problems
from kit.decide.verdicts import verdicts
from kit.domain.columns import DATE, Dates
from kit.domain.problems import Problem
from kit.errors import OptionError, PolicyError
from kit.link.portfolio import Portfolio, Positions
from kit.policy import Policy

AsOf = Literal["hold", "drawn"] | date


@dataclass(frozen=True, eq=False, repr=False)
class Review:
    """`checks` and `verdicts` hold the decisions. `rows` and `payments` add detail, on first use."""

    portfolio: Portfolio
    policy: Policy
    as_of: AsOf
    today: date  # the real date, whatever the judging date is
    checks: pd.DataFrame  # a row for each cited item
    verdicts: pd.DataFrame  # in step with portfolio.payments
    selection: str | None = None  # the filter in words, if one was applied

    def __repr__(self) -> str:
        return f"<Review of {len(self.verdicts)} payments, {len(self.checks)} cited rows, as of {self.as_of}>"

    @cached_property
    def rows(self) -> pd.DataFrame:
        """A row per cited item, with its values, verdict, notes and reason."""
        return row_details(self.portfolio, self.policy, self.checks, self.verdicts)

    @cached_property
    def payments(self) -> pd.DataFrame:
        """A row per payment, with its values, verdict and findings."""
        return payment_details(self.portfolio, self.policy, self.checks, self.verdicts)

    @cached_property
    def checklist(self) -> pd.DataFrame:
        """A row for each line of each payment's checklist, with its state and evidence."""
        judged_on = self.verdicts["judged_on"].to_numpy()
        return checklist(self.portfolio, self.policy, self.checks, judged_on, self.today)

    @cached_property
    def problems(self) -> list[Problem]:
        """Everything unread or undetermined, by source and line."""
        found = [
            *self.portfolio.problems_under(self.policy),
            *undetermined_problems(self.portfolio, self.checks),
        ]
        return sorted(found, key=lambda problem: (problem.source, problem.line or 0))

    @property
    def complete(self) -> bool:
        """Whether everything was read and decided."""
        reasons_unknown = self.portfolio.payments["hold_cited_refs_unknown"].any()
        return not reasons_unknown and all(problem.severity != "error" for problem in self.problems)

    def take(self, positions: Positions) -> "Review":
        """The same review of only these payments, in this order."""
        return self._of(self.portfolio.take(positions), self.selection)

    def narrowed(self, positions: Positions, selection: str | None = None) -> "Review":
        """As `take`, and without the problems and documents of other payments."""
        return self._of(self.portfolio.narrowed(positions), selection)

    def parts(self, rows: int = 80_000) -> Iterator["Review"]:
        """About this many payments and items at a time, so that a large export needs little memory."""
        total = len(self.portfolio)
        size = max(1, rows * total // (total + len(self.portfolio.needed) + 1))
        if total <= size:
            yield self
            return
        for start in range(0, total, size):
            yield self.take(np.arange(start, min(start + size, total)))

    def _of(self, portfolio: Portfolio, selection: str | None) -> "Review":
        return replace(_judge(portfolio, self.policy, self.as_of, self.today), selection=selection)


def review(portfolio: Portfolio, policy: Policy | None = None, as_of: str | date = "hold") -> Review:
    """Judge every payment, by default under the policy that it was read with and at its hold date.

    `as_of` is "hold", "drawn", "today" or a date.
    """
    if policy and policy.due != portfolio.policy.due:
        raise PolicyError("This policy differs in what is due. Load the files again, and give it to `load`.")
    return _judge(portfolio, policy or portfolio.policy, judging_date(as_of), date.today())


def _judge(portfolio: Portfolio, policy: Policy, as_of: AsOf, today: date) -> Review:
    judged_on = _judged_on(portfolio.payments, as_of, today)
    rows = checks(portfolio, policy, judged_on, today)
    present = as_of if isinstance(as_of, date) else today
    return Review(
        portfolio, policy, as_of, today, rows, verdicts(portfolio, policy, rows, judged_on, present, today)
    )


def judging_date(as_of: str | date) -> AsOf:
    if isinstance(as_of, date):
        return as_of.date() if isinstance(as_of, datetime) else as_of
    match str(as_of).strip().lower():
        case "hold":
            return "hold"
        case "drawn":
            return "drawn"
        case "today":
            return date.today()
    try:
        return date.fromisoformat(str(as_of).strip())
    except ValueError:
        raise OptionError(
            f'Cannot judge as of "{as_of}". Use hold, drawn, today or a date like 2027-03-10.'
        ) from None


def _judged_on(payments: pd.DataFrame, as_of: AsOf, today: date) -> Dates:
    if isinstance(as_of, date):
        return np.full(len(payments), np.datetime64(as_of, "s"))
    # A report with no hold dates is judged on the day that it first listed each hold, or else today.
    listed_on = payments["first_listed"].fillna(pd.Timestamp(today)).where(payments["no_hold_date"])
    own = payments["hold_set_on"].fillna(listed_on) if as_of == "hold" else payments["drawn_on"]
    return own.to_numpy(DATE)
