"""Which verdicts a person should confirm, and what stands in for the dates that the files lack."""

import numpy as np
import pandas as pd

from kit.decide.review import Review
from kit.decide.terms import Outcome
from kit.domain.catalogue import remedy_of
from kit.domain.columns import Bools, values_at
from kit.domain.masks import among, is_true, marked
from kit.domain.problems import Problem
from kit.link.portfolio import Portfolio

# Readings that are nearly always right. They are confirmed all at once, on Your data.
_LIKELY = {"reason_unconfirmed", "names_joined", "assumed_held"}
# Only a corrected file settles these: the app has no control for them.
_OF_THE_FILE = {
    "assumed_payee",
    "assumed_subcontract",
    "decimal_mark",
    "formula_error",
    "hidden_rows",
    "letter_differs",
    "maybe_repeated",
    "overall_status",
    "repeated_amount",
    "short_row",
    "totals_differ",
}
_OF_PAPERWORK = {
    "near_job",
    "near_name",
    "number_with_other_name",
    "period_unread",
    "unknown_cell",
    "unknown_requirement",
    "unknown_word",
    "unread_remark",
}


def to_confirm(review: Review) -> Bools:
    """The verdicts that screens mark with ≈: a control settles their doubt, or it could cost money."""
    payments, checks = review.portfolio.payments, review.checks
    problems = [one for one in review.portfolio.reading_problems if has_a_control(one)]

    def touched(*, of_paperwork: bool) -> Bools:
        own = (one for one in problems if (one.code in _OF_PAPERWORK) == of_paperwork)
        return payments["id"].isin({payment for one in own for payment in one.payments}).to_numpy()

    return unconfirmed(review) & (
        is_true(review.verdicts["nothing_open"])
        | payments["provisional"].to_numpy()
        | marked(checks.loc[checks["outcome"] == Outcome.DOCUMENT_ON_FILE, "payment"], len(payments))
        | touched(of_paperwork=False)
        | (touched(of_paperwork=True) & ~cites_no_paperwork(review.portfolio))
    )


def has_a_control(problem: Problem) -> bool:
    """Whether the app has a question or a button for this one doubt."""
    if problem.severity == "error":
        return bool(remedy_of(problem.kind).app)
    return problem.doubt != "none" and problem.code not in _LIKELY | _OF_THE_FILE


def cites_no_paperwork(portfolio: Portfolio) -> Bools:
    """The payments that are held for another reason alone, whose verdict no tracker can change."""
    payments = portfolio.payments
    cites = marked(portfolio.citations["payment"], len(payments))
    return among(payments["payment_state"], ["held"]) & payments["other_reasons"].notna().to_numpy() & ~cites


def unconfirmed(review: Review) -> Bools:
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
