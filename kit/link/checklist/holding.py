"""Every payment's checklist and citations, as tables."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

import pandas as pd

from kit.domain import tables
from kit.domain.columns import NO_DATE, Bools, values_at
from kit.domain.masks import marked
from kit.domain.names import ref_key
from kit.domain.plain_values import named_rows
from kit.domain.requirement import Period, Requirement
from kit.link.checklist.citations import Citation
from kit.link.checklist.faults import Complaint, with_complaints
from kit.link.checklist.holds import HoldMatcher, MatchedHold
from kit.link.checklist.invoices import Invoice
from kit.link.checklist.lines import Lines, Narrowed
from kit.link.checklist.reasons import ReasonRow
from kit.link.checklist.rows import PaymentRow
from kit.link.context import Context
from kit.link.items.copies import Items
from kit.link.parties.jobs import Jobs
from kit.link.portfolio import CITATIONS, LINES, OF_INVOICE

_RETAINAGE = "Retainage"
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
    to_match = (
        marked([*rows_of], len(payments))
        | payments["cites_open_items"]
        | context.comes_from(payments, "holds")
    )
    matched = [_with_job(one, rows_of[one.id], jobs) for one in named_rows(payments[to_match], PaymentRow)]
    matcher = HoldMatcher(matched, found, jobs, context)
    holds = matcher.holds(rows_of, periods)
    dues = matcher.cite(holds)
    lines = Lines(matcher.implied)
    for hold, due in zip(holds, dues, strict=True):
        lines.add(due, hold.citations, is_listed=hold.invoice.payment.source in context.sources("holds"))

    own = found.own.assign(is_needed=True)
    marks = own[
        own["holding"].to_numpy() & (payments["payment_state"] != "not_held").to_numpy()[own["payment"]]
    ]
    cited = tables.of_rows(CITATIONS, [row for hold in holds for row in _citation_rows(hold)])
    citations = _by_payment(CITATIONS, [marks, cited])
    items = with_complaints(_with_implied(found.rows, matcher.implied.rows()), _complaints(holds), context)
    names = values_at(items["item_ref"], citations["item"]).fillna(citations["item_ref"])
    return Holding(
        _with_reasons(payments, holds),
        items,
        _by_payment(LINES, [own, lines.table(items)]),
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


def _citation_rows(hold: MatchedHold) -> list[dict[str, Any]]:
    """One for each item. One that always counts is preferred to one that counts only after expiry."""
    kept: dict[object, Citation] = {}
    for citation in hold.citations:
        key = citation.item.id if citation.item else ref_key(citation.name or "")
        if key not in kept or (kept[key].only_after and not citation.only_after):
            kept[key] = citation
    return [
        {
            "payment": hold.invoice.payment.id,
            "item": one.item and one.item.id,
            "item_ref": one.name,
            "record_unknown": one.record_unknown,
            "only_after": one.only_after,
            **(one.wanted.columns if one.wanted and not one.item else _NOTHING_WANTED),
        }
        for one in kept.values()
    ]


def _with_reasons(payments: pd.DataFrame, holds: Sequence[MatchedHold]) -> pd.DataFrame:
    rows = []
    for hold in holds:
        invoice = hold.invoice
        texts = dict.fromkeys(filter(None, (row.memo or row.code for row, _ in hold.reasons)))
        others = [words for _, reason in hold.reasons if reason for words in reason.other_reasons]
        others = others or ([_RETAINAGE] if invoice.payment.is_retainage else [])
        rows.append(
            {
                "reason_text": "; ".join(texts) or None,
                "other_reasons": "\n".join(dict.fromkeys(others)) or None,
                "billing_period": invoice.period and str(invoice.period.month),
                "billing_period_from": invoice.period_from,
                "is_final": invoice.is_final,
            }
        )

    def having(chosen: Iterator[MatchedHold]) -> Bools:
        return marked([hold.invoice.payment.id for hold in chosen], len(payments))

    said = tables.of_rows(OF_INVOICE, rows).set_axis([hold.invoice.payment.id for hold in holds])
    return payments.assign(
        **{name: said[name] for name in OF_INVOICE if name != "is_final"},
        is_final=having(hold for hold in holds if hold.invoice.is_final),
        hold_cited_refs_unknown=payments["hold_cited_refs_unknown"]
        | having(h for h in holds if h.reasons_unknown),
        lacks_subcontract=having(hold for hold in holds if hold.on_file.unmatched),
    )


def _complaints(holds: Sequence[MatchedHold]) -> Iterator[Complaint]:
    for hold in holds:
        payment = hold.invoice.payment
        for one in hold.citations if payment.may_be_held else ():
            if one.item and one.fault and (one.fault != "missing" or one.item.flag_status is None):
                said_on = payment.hold_set_on or payment.first_listed or date.today()
                yield Complaint(one.item.id, one.fault, said_on, payment.hold_set_on is not None)


def _by_payment(schema: tables.Schema, parts: list[pd.DataFrame]) -> pd.DataFrame:
    rows = tables.stack(schema, [tables.conformed(schema, part) for part in parts if len(part)])
    return rows.sort_values("payment", kind="stable", ignore_index=True)


def _with_implied(items: pd.DataFrame, implied: list[dict[str, Any]]) -> pd.DataFrame:
    items = items.assign(
        from_memo=False,
        is_implied=False,
        stands_until=NO_DATE,
        cancelled_on=NO_DATE,
        expiry_on_file=items["expires_on"],
    )
    if not implied:
        return items
    schema: dict[str, Any] = {str(name): kind for name, kind in items.dtypes.items()}
    schema |= dict.fromkeys(["source", "job", "item_class", "part", "period", "supplier", "ref"], "str")
    schema |= {"owner": "Int64"}
    return pd.concat([items, tables.of_rows(schema, implied)], ignore_index=True)
