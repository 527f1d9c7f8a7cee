"""Which verdicts a person should confirm, and what stands in for the dates that the files lack."""

import numpy as np
import pandas as pd

from kit.decide.review import Review
from kit.decide.terms import Outcome
from kit.domain.columns import Bools, values_at
from kit.domain.masks import among, is_true, marked


def to_confirm(review: Review) -> Bools:
    """The provisional verdicts whose doubt is their own. A column that a file lacks is said once instead."""
    payments, checks, verdicts = review.portfolio.payments, review.checks, review.verdicts

    def any_row(rows: "pd.Series[bool]") -> Bools:
        return marked(checks.loc[rows, "payment"], len(payments))

    has_own_doubt = (
        payments["provisional"].to_numpy()
        | ~among(payments["doubt"], ["none"])
        | any_row(checks["outcome"] == Outcome.DOCUMENT_ON_FILE)
        | (is_true(verdicts["nothing_open"]) & any_row(checks["held_after_check"]))
    )
    return np.asarray(verdicts["provisional"].to_numpy() & has_own_doubt)


def held_since(review: Review) -> "pd.Series[pd.Timestamp]":
    """Each hold's date. Where the report has none, the day that it was first listed, or else judged."""
    payments = review.portfolio.payments
    listed_on = payments["first_listed"].fillna(review.verdicts["judged_on"])
    return payments["hold_set_on"].fillna(listed_on.where(payments["no_hold_date"]))


def missing_dates(review: Review) -> str:
    """What to say above the worklist. Empty if the files have every date."""
    checks, portfolio = review.checks, review.portfolio
    unchecked = checks.loc[checks["checked_at_hold"] | checks["first_listed"], "item"]
    said = []
    if portfolio.payments["no_hold_date"].any():
        said.append(
            "The report has no hold dates, so each hold counts from the day that it was first listed."
        )
    if len(unchecked):
        is_tracked = not values_at(portfolio.items["is_implied"], unchecked).all()
        lacking = "The tracker has no check dates" if is_tracked else "Some requirements have no check date"
        said.append(f"{lacking}, so the start of each hold stands in until you record a check.")
    return " ".join(said)
