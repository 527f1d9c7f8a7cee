"""Which payments to look at first, and how much money is behind each answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from kit.decide.review import Review
from kit.decide.terms import ACTIONS, GROUPS, Action, LineState
from kit.decide.windows import policy_keys
from kit.domain import tables
from kit.domain.columns import Bools, Ints, values_at
from kit.domain.masks import is_true, marked
from kit.link.portfolio import Portfolio
from kit.views.doubts import held_since
from kit.views.holds import cents_to_decide, part_releases, release_recorded
from kit.views.search import citing, matching
from kit.views.sections import SECTIONS, Section, sections
from kit.views.tally import Held, tally

UNKNOWN_STATE = "unknown"

_FOR_STATE: dict[LineState, Action] = {
    "owed": "chase_payee",
    "document_waiting": "review_document",
    "unknown": "fix_record",
}
_UNCITED: tables.Schema = {"payment": "int64", "item": "int64", "action": "str"}

# What the worklist can list. "held" includes the payments that may be held.
Listing = Literal["held", "no_current_reason", "released", "not_held", "all"] | Section
Order = Literal["urgency", "amount", "least", "age", "newest", "payee", "project", "manager", "reference"]

_BY_NAME = {"payee": "payee_name", "project": "project", "manager": "manager", "reference": "application_ref"}


@dataclass(frozen=True)
class Summary:
    held: Held
    listed: Held  # the held payments, and those whose state is unknown
    no_current_reason: Held
    with_open_item: Held  # those with no current reason that still have an uncited open item
    release_recorded: Held
    documents_waiting: int
    undetermined: Held  # it is unknown whether they have a current reason, or are held
    sections: dict[Section, Held]
    not_held: dict[str, Held]  # by state, where there are any


@dataclass(frozen=True)
class Filters:
    """A filter that is left empty matches every payment."""

    projects: Sequence[str] = ()
    payees: Sequence[str] = ()
    managers: Sequence[str] = ()
    classes: Sequence[str] = ()
    states: Sequence[str] = ()
    actions: Sequence[Action] = ()
    search: str = ""


def summarise(review: Review) -> Summary:
    portfolio, verdicts = review.portfolio, review.verdicts
    held = (portfolio.payments["payment_state"] == "held").to_numpy()
    unfounded, group = verdicts["no_current_reason"].to_numpy(), verdicts["group"].cat.codes.to_numpy()
    section = sections(review).codes
    waiting = (review.checks["action"] == "review_document").to_numpy() & held[review.checks["payment"]]
    # A document that was read counts once, however many items it covers.
    documents = review.checks.loc[waiting, "document"].where(review.checks["shortfall"].isna())
    return Summary(
        held=tally(portfolio, held),
        listed=tally(portfolio, section >= 0),
        no_current_reason=tally(portfolio, unfounded),
        with_open_item=tally(portfolio, unfounded & verdicts["uncited_open_item"].to_numpy()),
        release_recorded=_released(portfolio, held),
        documents_waiting=documents.nunique()
        + review.checks.loc[documents.index[documents.isna()], "item"].nunique(),
        undetermined=tally(portfolio, verdicts["escalate"].isna() | (group == GROUPS.index("undetermined"))),
        sections={name: tally(portfolio, section == code) for code, name in enumerate(SECTIONS)},
        not_held={
            state: tally(portfolio, own)
            for state in ("released", "not_held")
            if (own := portfolio.payments["payment_state"] == state).any()
        },
    )


def _released(portfolio: Portfolio, held: Bools) -> Held:
    """Of a payment that is released in part, only that part."""
    parts, cents = part_releases(portfolio), portfolio.payments["amount_cents"]
    in_part = marked(list(parts), len(portfolio)) & held
    return tally(
        portfolio,
        release_recorded(portfolio) | in_part,
        cents.mask(in_part, cents - cents_to_decide(portfolio)),
    )


def held_in_all(portfolio: Portfolio) -> Held:
    return tally(portfolio, portfolio.payments["payment_state"] == "held")


def in_order(review: Review, order: Order = "urgency") -> Ints:
    """The payments' positions, sorted. "urgency" sorts by section, then larger amount, then older hold."""
    by_amount = review.portfolio.by_amount_and_age
    if order == "amount":
        return by_amount
    if order == "urgency":  # as an unsigned number the code for no section, -1, sorts last
        return by_amount[np.argsort(sections(review).codes.astype(np.uint8)[by_amount], kind="stable")]
    payments = review.portfolio.payments
    rank: pd.Series[Any]
    if order in _BY_NAME:
        rank = payments[_BY_NAME[order]].astype("str").str.casefold()
    else:
        rank = payments["amount_cents"] if order == "least" else held_since(review)
    return rank.take(by_amount).sort_values(ascending=order != "newest", kind="stable").index.to_numpy()


def listed(review: Review, listing: Listing, order: Order = "urgency") -> Ints:
    """The positions of exactly the payments behind one of the summary's figures."""
    if listing in ("held", "all"):
        keep = review.verdicts["group"].notna().to_numpy() | (listing == "all")
    elif listing == "no_current_reason":
        keep = review.verdicts["no_current_reason"].to_numpy()
    elif listing in ("released", "not_held"):
        keep = (review.portfolio.payments["payment_state"] == listing).to_numpy()
    else:
        keep = np.asarray(sections(review) == listing)
    positions = in_order(review, order)
    return positions[keep[positions]]


def select(review: Review, filters: Filters) -> Ints:
    """The positions of the payments that pass the filters, in the worklist's order."""
    portfolio, payments = review.portfolio, review.portfolio.payments
    keep = matching(review, filters.search)
    for column, chosen in (
        ("project", filters.projects),
        ("payee_name", filters.payees),
        ("manager", filters.managers),
    ):
        if chosen:
            keep &= payments[column].isin(chosen).to_numpy()
    if filters.states:
        state = payments["payment_state"]
        keep &= (state.isin(filters.states) | (state.isna() & (UNKNOWN_STATE in filters.states))).to_numpy()
    if filters.classes:
        classes = policy_keys(portfolio.items["item_class"], review.policy.class_names())
        keep &= citing(review, values_at(classes, review.checks["item"]).isin(filters.classes).to_numpy())
    if filters.actions:
        by_row = citing(review, row_actions(review).isin(list(filters.actions)))
        lines = uncited_actions(review)
        by_row |= marked(lines.loc[lines["action"].isin(filters.actions), "payment"], len(keep))
        keep &= by_row | next_actions(review).isin(list(filters.actions))
    order = in_order(review)
    return order[keep[order]]


def row_actions(review: Review) -> pd.Categorical:
    """Each cited row's action. A cleared row has none if its payment is released, or otherwise held."""
    checks, verdicts = review.checks, review.verdicts
    still_held = ~verdicts["no_current_reason"].to_numpy() | is_true(~verdicts["nothing_open"])
    still_held |= marked(checks.loc[checks["is_open"], "payment"], len(verdicts))
    is_settled = still_held | release_recorded(review.portfolio)
    revisits = (checks["action"] == "revisit_hold").to_numpy()
    if (revisits & ~is_settled[checks["payment"]]).any():
        is_settled |= marked(uncited_actions(review)["payment"], len(verdicts))
    return pd.Categorical(checks["action"].mask(revisits & is_settled[checks["payment"]]))


def uncited_actions(review: Review) -> pd.DataFrame:
    """The `payment`, `item` and `action` of each line that needs work although the hold does not cite it.

    The index is that of `Review.checklist`. An unknown line counts where nothing else holds its payment.
    """
    verdicts, is_retainage = review.verdicts, review.portfolio.payments["is_retainage"].to_numpy()
    has_open = verdicts["uncited_open_item"].to_numpy() & ~is_retainage
    in_doubt = (verdicts["group"] == "held_for_no_reason").to_numpy() & verdicts[
        "nothing_open"
    ].isna().to_numpy()
    if not (has_open | in_doubt).any():
        return tables.empty(_UNCITED)
    lines = review.checklist
    of_line = lines["payment"].to_numpy()
    matters = np.where(lines["state"] == "unknown", in_doubt[of_line], has_open[of_line])
    lines = lines[matters & ~lines["cited"] & lines["state"].isin(list(_FOR_STATE))]
    return (
        lines[["payment", "item"]]
        .assign(action=lines["state"].astype("str").map(_FOR_STATE))
        .astype(_UNCITED)
    )


def next_actions(review: Review) -> "pd.Categorical[str]":
    """Each payment's most pressing action. It has none if it is not held, or held only for another reason."""
    verdicts, of_row = review.verdicts, row_actions(review).codes
    group, lines = verdicts["group"], uncited_actions(review)

    def of_a_line(action: Action) -> Bools:
        return marked(lines.loc[lines["action"] == action, "payment"], len(verdicts))

    without_rows: dict[Action, Bools] = {
        "review_document": of_a_line("review_document"),
        "fix_record": (group == "undetermined").to_numpy() | of_a_line("fix_record"),
        "chase_payee": of_a_line("chase_payee")
        | ((group == "held_for_no_reason").to_numpy() & is_true(~verdicts["nothing_open"])),
        "revisit_hold": verdicts["held_without_reason"].to_numpy(),
    }
    codes = np.select(list(without_rows.values()), list(map(ACTIONS.index, without_rows)), -1)
    for code in reversed(range(len(ACTIONS))):  # the most urgent is written last, and so wins
        codes[review.checks["payment"].to_numpy()[of_row == code]] = code
    return pd.Categorical.from_codes(codes, pd.Index(ACTIONS))
