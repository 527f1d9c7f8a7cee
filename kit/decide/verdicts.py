"""Each payment's verdict, from the outcomes of its cited rows. Null means unknown."""

from datetime import date

import numpy as np
import pandas as pd

from kit.decide.checklist import standings
from kit.decide.terms import DOCUMENT_WAITS, GROUPS, MEANINGS, STALE, Group, Outcome
from kit.domain.columns import Bools, Dates
from kit.domain.masks import among, first_true, marked
from kit.link.portfolio import Portfolio
from kit.policy import Policy

FINDINGS = ("held_without_reason", "uncited_open_item")

_GROUP = pd.CategoricalDtype(pd.Index(GROUPS), ordered=True)
_UNDETERMINED = [outcome for outcome, (freshness, _) in MEANINGS.items() if freshness is None]
_STALE = [outcome for outcome, (freshness, _) in MEANINGS.items() if freshness in STALE]
_NOT_CLEARED = [outcome for outcome in Outcome if outcome != Outcome.CLEARED]


def verdicts(
    portfolio: Portfolio, policy: Policy, checks: pd.DataFrame, judged_on: Dates, present: date, today: date
) -> pd.DataFrame:
    payments, outcome = portfolio.payments, checks["outcome"].to_numpy()
    of_row, of_line = checks["payment"].to_numpy(), portfolio.needed_values.payment

    has_outcome = np.zeros((len(Outcome), len(payments)), bool)
    has_outcome.ravel()[outcome.astype(np.intp) * len(payments) + of_row] = True

    def any_outcome(*outcomes: Outcome) -> Bools:
        return np.asarray(has_outcome[list(outcomes)].any(axis=0))

    def any_row(rows: Bools) -> Bools:
        return marked(of_row.compress(rows), len(payments))

    def any_item(needed: Bools) -> Bools:
        return marked(of_line.compress(needed), len(payments))

    state = payments["payment_state"]
    held, never_held = among(state, ["held"]), among(state, ["not_held"])
    state_unknown = state.isna().to_numpy()
    reasons_unknown = payments["hold_cited_refs_unknown"].to_numpy()
    other_reason = payments["other_reasons"].notna().to_numpy()
    cites = any_outcome(*Outcome)
    nothing_cited = ~(cites | reasons_unknown | other_reason)

    # A hold is well founded if a cited item is current, and unfounded if none is. It may be neither: unknown.
    well_founded = any_outcome(Outcome.CURRENT) & ~never_held
    unfounded = ~(well_founded | never_held | reasons_unknown | other_reason | any_outcome(*_UNDETERMINED))
    escalate = held & cites & unfounded
    no_escalation = ~(held | state_unknown) | well_founded | nothing_cited | other_reason

    # "Nothing open" looks at every line of the checklist, cited or not, and any doubt rules it out.
    is_open, is_unknown = standings(portfolio, policy, judged_on, today)
    lapsed_by_now = portfolio.needed_values.satisfied & (
        portfolio.needed_values.expires_on < np.datetime64(present)
    )
    something_open = held & (other_reason | any_item(is_open | lapsed_by_now))
    has_grounds = cites | (payments["is_proposed"].to_numpy() & marked(of_line, len(payments)))
    all_cleared = has_grounds & ~any_outcome(*_NOT_CLEARED) & ~any_item(is_unknown)
    nothing_open = (
        held & all_cleared & ~(something_open | reasons_unknown | among(payments["doubt"], ["unsure"]))
    )

    # A payment is in the first group that fits.
    groups: dict[Group, Bools] = {
        "document_awaits_review": held & any_outcome(*DOCUMENT_WAITS),
        "held_for_another_reason": held & other_reason,
        "held_for_no_reason": held & unfounded & ~any_outcome(*_STALE),
        "needs_rechecking": escalate,
        "undetermined": state_unknown | (held & ~well_founded),
        "well_founded": held,
    }
    group = np.array([*map(GROUPS.index, groups), -1], np.int8).take(first_true(list(groups.values())))
    # Whoever set a hold after the last check may know more than the record does.
    held_after_check = any_row(checks["held_after_check"].to_numpy())
    provisional = (
        payments["provisional"].to_numpy()
        | (~among(payments["doubt"], ["none"]) & (group != GROUPS.index("undetermined")))
        | any_row(
            (checks["checked_at_hold"] | checks["first_listed"]).to_numpy()
            | (outcome == Outcome.DOCUMENT_ON_FILE)
        )
        | any_item(portfolio.needed_values.no_evidence_log)
        | (nothing_open & held_after_check)
    )
    columns = {
        "judged_on": judged_on,
        "well_founded": pd.arrays.BooleanArray(well_founded, ~(well_founded | unfounded)),
        "escalate": pd.arrays.BooleanArray(escalate, ~(escalate | no_escalation)),
        "nothing_open": pd.arrays.BooleanArray(nothing_open, ~(nothing_open | something_open)),
        "provisional": provisional,
        "held_without_reason": held & nothing_cited,
        "uncited_open_item": held & ~reasons_unknown & any_item(is_open & uncited(portfolio, checks)),
        "no_current_reason": held & unfounded,
        "group": pd.Categorical.from_codes(group, dtype=_GROUP, validate=False),
    }
    return pd.DataFrame(columns, copy=False)


def uncited(portfolio: Portfolio, checks: pd.DataFrame) -> Bools:
    """For each needed line: whether its payment's hold leaves the item out."""
    cited = portfolio.line_of_citation.take(checks["citation"].to_numpy())
    return ~marked(cited, len(portfolio.needed) + 1)[:-1]
