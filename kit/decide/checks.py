"""The rows that each hold cites on its judging date, put through the rule."""

from datetime import date

import numpy as np
import pandas as pd

from kit.decide.documents import document_effects
from kit.decide.expiry import item_exists, standing
from kit.decide.rule import Rows, check
from kit.decide.windows import windows
from kit.domain.columns import NO_DATE, Bools, Dates
from kit.domain.masks import among
from kit.domain.records import OFF_HOLD
from kit.link.items.values import ItemValues
from kit.link.portfolio import Portfolio
from kit.policy import Policy


def checks(portfolio: Portfolio, policy: Policy, judged_on: Dates, today: date) -> pd.DataFrame:
    """A row for each citation that counts on its payment's judging date. `citation` is its position."""
    payments = portfolio.payments
    day = judged_on.take(portfolio.cited.payment)
    counts = ~(day <= portfolio.citations["only_after"].to_numpy()) & item_exists(portfolio.cited, day)
    cited, item = portfolio.citations, portfolio.cited
    if not counts.all():
        cited, item, day = cited[counts].reset_index(drop=True), item.only(counts), day[counts]

    held_on = payments["hold_set_on"].to_numpy().take(item.payment)
    uses_hold_date = item.checked_at_hold & item.no_check_date & ~np.isnat(held_on)
    is_listed = (
        item.checked_at_hold & item.no_check_date & payments["no_hold_date"].to_numpy().take(item.payment)
    )
    listed_on = payments["first_listed"].to_numpy().take(item.payment)
    in_future = _checked_in_future(item, payments, day, today)
    checked = item.last_verified.copy()
    checked[in_future] = NO_DATE
    checked[uses_hold_date] = held_on[uses_hold_date]
    now = standing(item, day)
    effects = document_effects(portfolio.matches, cited, now.open, checked, day)
    # The day of its first listing only ages a check. It never makes a document too early.
    checked[is_listed] = np.where(np.isnat(listed_on), day, listed_on)[is_listed]
    rows = Rows(
        item=item,
        standing=now,
        window=windows(portfolio, policy, item),
        record_unknown=cited["record_unknown"].to_numpy(),
        checked=checked,
        is_first_listing=is_listed,
        check_unknown=(item.last_verified_unknown & ~(uses_hold_date | is_listed)) | in_future,
        has_covering_document=effects.covers,
        document_on=effects.received_on,
        judged_on=day,
        actionable=~among(payments["payment_state"], OFF_HOLD).take(item.payment),
    )
    columns = check(rows) | {
        "citation": np.flatnonzero(counts),
        "item": cited["item"].array,
        "item_ref": cited["item_ref"].array,
        "is_open": now.open,
        "checked_on": checked,
        "checked_at_hold": uses_hold_date,
        "first_listed": is_listed,
        "held_after_check": held_on > checked,
        "no_evidence_log": item.no_evidence_log,
        "lapsed_on": now.lapsed_on,
        "not_started": now.not_started,
        "document": effects.document,
        "document_on": effects.received_on,
        "shortfall": effects.shortfall,
    }
    return pd.DataFrame(columns, copy=False)


def _checked_in_future(item: ItemValues, payments: pd.DataFrame, day: Dates, today: date) -> Bools:
    """When judging today, a check dated later is a mistake, unless the hold or its export is later too."""
    now = np.datetime64(today, "s")
    if not (judged_today := day == now).any():
        return np.asarray(judged_today)
    ahead = np.fmax(payments["hold_set_on"].to_numpy(), payments["drawn_on"].to_numpy()) > now
    return np.asarray(judged_today & (item.last_verified > now) & ~ahead[item.payment])
