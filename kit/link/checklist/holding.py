"""Every payment's checklist and citations, as tables."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kit.domain import tables
from kit.domain.columns import NO_DATE, typed, values_at
from kit.domain.masks import marked
from kit.domain.names import ref_key
from kit.domain.plain_values import named_rows
from kit.domain.requirement import Period, Requirement
from kit.link.checklist.citations import Citation
from kit.link.checklist.faults import Complaint, with_complaints
from kit.link.checklist.holds import HoldMatcher, MatchedHold
from kit.link.checklist.invoices import Invoice
from kit.link.checklist.lines import Narrowed
from kit.link.checklist.reasons import ReasonRow
from kit.link.checklist.rows import PaymentRow
from kit.link.context import Context
from kit.link.items.copies import Items
from kit.link.parties.jobs import Jobs
from kit.link.portfolio import CITATIONS, LINES, REQUIREMENT

_NOTHING_WANTED = Requirement("").columns


class Holding(NamedTuple):
    payments: pd.DataFrame  # with their reasons and billing periods
    items: pd.DataFrame  # including the implied ones
    lines: pd.DataFrame
    citations: pd.DataFrame
    narrowed: Narrowed
    invoices: Mapping[int, Invoice]


def find_holding(
    payments: pd.DataFrame,
    found: Items,
    reasons: pd.DataFrame,
    periods: Mapping[int, Period],
    jobs: Jobs,
    context: Context,
) -> Holding:
    """A register marks what holds each payment. Any other reason is matched to items, a payment at a time.

    `periods` are the billing periods that a person has corrected.
    """
    rows_of = defaultdict(list)
    for row in named_rows(reasons, ReasonRow):
        rows_of[row.payment].append(row)
    has_reasons = marked([*rows_of], len(payments)) | payments["cites_open_items"].to_numpy()
    chosen = np.flatnonzero(has_reasons | context.comes_from(payments, "holds"))
    to_match = named_rows(payments.take(chosen), PaymentRow)
    matched = [_with_job(one, rows_of[one.id], jobs) for one in to_match]
    matcher = HoldMatcher(matched, found, jobs, context)
    holds = matcher.holds(rows_of, periods)
    lines = matcher.cite(holds)

    own = found.own.assign(is_needed=True)
    marks = own[
        own["holding"].to_numpy() & (payments["payment_state"] != "not_held").to_numpy()[own["payment"]]
    ]
    citations = _by_payment(CITATIONS, [tables.conformed(CITATIONS, marks), _citations(holds)])
    items = with_complaints(_with_implied(found.rows, matcher.implied.columns()), _complaints(holds), context)
    names = values_at(items["item_ref"], citations["item"]).fillna(citations["item_ref"])
    return Holding(
        _with_reasons(payments, holds),
        items,
        _by_payment(LINES, [tables.conformed(LINES, own), lines.table(items)]),
        citations.assign(item_ref=names),
        lines.narrowed,
        {hold.invoice.payment.id: hold.invoice for hold in holds},
    )


def _with_job(payment: PaymentRow, reasons: Sequence[ReasonRow], jobs: Jobs) -> PaymentRow:
    """A report with no column for the job may name it in the memo."""
    if payment.job:
        return payment
    texts = filter(None, (payment.description, *(row.memo for row in reasons)))
    return payment._replace(job=jobs.mentioned_in(" ".join(texts)))


def _citations(holds: Sequence[MatchedHold]) -> pd.DataFrame:
    """One for each item. One that always counts is preferred to one that counts only after expiry."""
    kept: dict[tuple[int, object], Citation] = {}
    for hold in holds:
        for one in hold.citations:
            key = hold.invoice.payment.id, one.item.id if one.item else ref_key(one.name or "")
            if key not in kept or (kept[key].only_after and not one.only_after):
                kept[key] = one
    cited = kept.values()
    wanted = [one.wanted.columns if one.wanted and not one.item else _NOTHING_WANTED for one in cited]
    columns = {
        "payment": [payment for payment, _ in kept],
        "item": [one.item and one.item.id for one in cited],
        "item_ref": [one.name for one in cited],
        "record_unknown": [one.record_unknown for one in cited],
        "only_after": [one.only_after for one in cited],
        **{name: [one[name] for one in wanted] for name in REQUIREMENT},
    }
    return tables.table(CITATIONS, columns)


def _with_reasons(payments: pd.DataFrame, holds: Sequence[MatchedHold]) -> pd.DataFrame:
    invoices = [hold.invoice for hold in holds]
    at = np.full(len(payments), -1)
    at[[invoice.payment.id for invoice in invoices]] = np.arange(len(holds))

    def column(values: list[Any], dtype: str = "str") -> Any:
        return typed([*values, None], dtype).take(at)

    reasons_unknown = column([hold.reasons_unknown for hold in holds], "bool")
    return payments.assign(
        reason_text=column([hold.reason_text for hold in holds]),
        other_reasons=column([hold.other_reasons for hold in holds]),
        billing_period=column([one.period and str(one.month) for one in invoices]),
        billing_period_from=column([one.period_from for one in invoices]),
        is_final=column([one.is_final for one in invoices], "bool"),
        hold_cited_refs_unknown=payments["hold_cited_refs_unknown"] | reasons_unknown,
        lacks_subcontract=column([bool(hold.on_file.unmatched) for hold in holds], "bool"),
    )


def _complaints(holds: Sequence[MatchedHold]) -> Iterator[Complaint]:
    for hold in holds:
        payment = hold.invoice.payment
        for one in hold.citations if payment.may_be_held else ():
            if one.item and one.fault and (one.fault != "missing" or one.item.flag_status is None):
                said_on = payment.hold_set_on or payment.first_listed or date.today()
                yield Complaint(one.item.id, one.fault, said_on, payment.hold_set_on is not None)


def _by_payment(schema: tables.Schema, parts: list[pd.DataFrame]) -> pd.DataFrame:
    rows = tables.stack(schema, parts)
    return rows.take(np.argsort(rows["payment"].to_numpy(), kind="stable")).reset_index(drop=True)


def _with_implied(items: pd.DataFrame, implied: Mapping[str, Any]) -> pd.DataFrame:
    items = items.assign(
        from_memo=False,
        is_implied=False,
        stands_until=NO_DATE,
        cancelled_on=NO_DATE,
        expiry_on_file=items["expires_on"],
    )
    schema = {str(name): "category" if kind == "category" else kind for name, kind in items.dtypes.items()}
    schema |= {"owner": "Int64", **{name: items[name].dtype for name in ("scope", "flag_status")}}
    return tables.stack(schema, [items, tables.table(schema, implied)])
