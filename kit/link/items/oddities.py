"""Ticks and bills that the rest of their table casts doubt on. Each becomes a note, to be read first."""

import re
from collections.abc import Iterator
from datetime import date

import numpy as np
import pandas as pd

from kit.domain.columns import DATE, Bools, as_text, values_at
from kit.domain.grouping import group_numbers, per_value
from kit.domain.masks import all_null, among, is_true, passing
from kit.domain.notes import Note
from kit.domain.plain_values import python_tuples
from kit.domain.retainage import falls_short
from kit.link.context import Context
from kit.text.dates import parse_date

_NEARLY_ALL = 0.8
_SHORT = "The waiver for this period is for less than was billed"
_PAID = "The log has this draw as paid already"
_CREDITED = "This credit is for the whole amount of an invoice that is held"
_TOO_SOON = "It ends before the day that the hold asks for"
_UNDATED = "It is ticked with no expiry date, where other payees have one"
_UNNUMBERED = "The policy has no number yet, so it may not have been issued"
_THROUGH = re.compile(r"(?i)\b(?:through|thru|until|good to|run to) (\d\d?/\d\d?/\d{2,4})")
_NO_POLICY_YET = re.compile(r"(?i)\b(?:tb[ad]|pending|applied|application|quoted?)\b")

Oddity = tuple[int, int, Note]  # with its payee and payment


def oddities(
    payments: pd.DataFrame,
    items: pd.DataFrame,
    lines: pd.DataFrame,
    citations: pd.DataFrame,
    context: Context,
) -> Iterator[Oddity]:
    yield from _in_waiver_logs(payments, items, lines)
    yield from _credited(payments)
    yield from _ending_too_soon(payments, items, citations, context)
    is_ticked = among(items["flag_status"], ["satisfied"]) & all_null(items, "last_verified_entry")
    is_promised = is_ticked & passing(items["policy_number"], _NO_POLICY_YET.search)
    for is_odd, said in ((_are_undated(items, is_ticked), _UNDATED), (is_promised, _UNNUMBERED)):
        if is_odd.any():
            own = lines[is_odd[lines["item"]]]
            yield from _notes(_with_values(own, payments[["payee"]], items[["source", "line"]]), said)


def _in_waiver_logs(payments: pd.DataFrame, items: pd.DataFrame, lines: pd.DataFrame) -> Iterator[Oddity]:
    """One month's invoices on a job may share a waiver."""
    is_logged = (items["draw_cents"].notna() & items["supplier"].isna()).to_numpy()
    if not is_logged.any():
        return
    billed = payments["amount_cents"].where(~payments["is_retainage"])
    month = group_numbers(payments["payee"], payments["job"], payments["billing_period"])
    payments = payments.assign(billed=billed, in_month=billed.groupby(month).transform("sum"))
    has_paid_dates = items["source"].isin(items["source"][items["unpaid"]])
    items = items.assign(is_paid=has_paid_dates & ~items["unpaid"])
    rows = _with_values(
        lines[is_logged[lines["item"]]],
        payments[["payee", "billing_period", "billed", "in_month"]],
        items[["source", "line", "draw_cents", "period", "is_paid"]],
    )
    rows = rows[as_text(rows["period"]).str[:7] == as_text(rows["billing_period"])].dropna()
    rows = rows.sort_values("is_paid").drop_duplicates(["payment", "source", "line"])
    are_short = np.vectorize(falls_short, [bool])
    is_its_own = ~are_short(rows["draw_cents"], rows["billed"]) & ~are_short(
        rows["billed"], rows["draw_cents"]
    )
    has_its_own = rows["payment"].isin(rows["payment"][is_its_own])
    waived = rows.groupby("payment")["draw_cents"].transform("sum")
    yield from _notes(rows[~has_its_own & are_short(waived, rows["in_month"])], _SHORT)
    yield from _notes(rows[rows["is_paid"] & (rows["draw_cents"] == rows["billed"])], _PAID)


def _credited(payments: pd.DataFrame) -> Iterator[Oddity]:
    is_credit = is_true(payments["amount_cents"] < 0)
    if is_credit.any():
        credits = payments.loc[is_credit, ["payee", "source", "line", "amount_cents"]].dropna(subset="payee")
        bills = payments[["payee"]].assign(payment=payments["id"], amount_cents=-payments["amount_cents"])
        yield from _notes(credits.merge(bills), _CREDITED)


def _ending_too_soon(
    payments: pd.DataFrame, items: pd.DataFrame, citations: pd.DataFrame, context: Context
) -> Iterator[Oddity]:
    """As where a hold says "need GL good through 12/31/27"."""

    def day_asked(reason: str) -> date | None:
        found = _THROUGH.search(reason)
        return parse_date(found[1]).read(context.mapping.date_order or "mdy") if found else None

    asks_for_a_day = passing(payments["reason_text"], _THROUGH.search)
    if asks_for_a_day.any():
        payments = payments.assign(asked=per_value(payments["reason_text"], day_asked, DATE))
        cited = citations[asks_for_a_day[citations["payment"]]].dropna(subset="item")
        rows = _with_values(cited, payments[["payee", "asked"]], items[["source", "line", "expires_on"]])
        yield from _notes(rows[rows["expires_on"] < rows["asked"]].dropna(subset="payee"), _TOO_SOON)


def _are_undated(items: pd.DataFrame, is_ticked: Bools) -> Bools:
    is_dated = ~all_null(items, "expires_on")
    alike = group_numbers(items["source"], items["item_class"], items["part"], is_ticked)
    share = np.bincount(alike, is_dated) / np.bincount(alike)
    return is_ticked & ~is_dated & (share[alike] >= _NEARLY_ALL) & all_null(items, "hold")


def _with_values(lines: pd.DataFrame, payments: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    return lines[["payment"]].assign(
        **{str(name): values_at(column, lines["payment"]) for name, column in payments.items()},
        **{str(name): values_at(column, lines["item"]) for name, column in items.items()},
    )


def _notes(rows: pd.DataFrame, said: str) -> Iterator[Oddity]:
    for payee, payment, source, line in python_tuples(rows[["payee", "payment", "source", "line"]]):
        yield payee, payment, Note(source, line, "", said, "unread")
