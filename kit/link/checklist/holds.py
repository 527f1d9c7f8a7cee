"""Reads each hold: what its reasons ask for, and what its invoice is for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from kit.domain.plain_values import named_rows
from kit.domain.requirement import Period
from kit.link.checklist.invoices import Invoice, Invoices
from kit.link.checklist.item_rows import ItemRows
from kit.link.checklist.listed_items import ListedItems
from kit.link.checklist.near_jobs import NearJobs
from kit.link.checklist.on_file import OnFile
from kit.link.checklist.reasons import ReasonRow, TypedReasons
from kit.link.checklist.rows import PaymentRow
from kit.link.context import Context
from kit.link.parties.jobs import Jobs


class Hold(NamedTuple):
    invoice: Invoice
    reasons: Sequence[ReasonRow]

    @property
    def reason_text(self) -> str | None:
        return "; ".join({text: None for row in self.reasons if (text := row.memo or row.code)}) or None

    @property
    def other_reasons(self) -> str | None:
        """One to a line."""
        others = {words: None for row in self.reasons if row.reading for words in row.reading.other_reasons}
        return "\n".join(others) or ("Retainage" if self.invoice.payment.is_retainage else None)


def read_holds(
    payments: pd.DataFrame,
    reasons: pd.DataFrame,
    items: ItemRows,
    typed: TypedReasons,
    periods: Mapping[int, Period],
    jobs: Jobs,
    context: Context,
) -> list[Hold]:
    """`periods` are the billing periods that a person has corrected."""
    rows_of = defaultdict(list)
    for row in named_rows(reasons.assign(reading=None), ReasonRow):
        rows_of[row.payment].append(row)
    rows = named_rows(payments, PaymentRow)
    for one in rows:
        one.job = one.job or _job_in_memos(one, rows_of[one.id], jobs)
    near_jobs, invoices = NearJobs(items.table, rows, context), Invoices(typed.reader, context)
    reports, known = context.sources("holds"), context.requirements
    listed = {payee: ListedItems(own, known) for payee, own in items.of_each_payee(only_telling=True)}
    no_items = ListedItems([], known)

    def read(payment: PaymentRow) -> Hold:
        if payment.source in reports:
            near_jobs.ask_about(payment)
            on_file = listed.get(payment.payee, no_items).on_file(payment)
        else:
            on_file = OnFile(items.of_payment[payment.id], known)
        day = invoices.day_of(payment)
        for row in (own := rows_of[payment.id]):
            row.reading = None if row.reference else typed.read(row, payment, day, on_file.suppliers)
        readings = [row.reading for row in own if row.reading]
        return Hold(invoices.of(payment, day, on_file, readings, periods.get(payment.id)), own)

    return list(map(read, rows))


def _job_in_memos(payment: PaymentRow, reasons: Sequence[ReasonRow], jobs: Jobs) -> str | None:
    """A report with no column for the job may name it in the memo."""
    texts = filter(None, (payment.description, *(row.memo for row in reasons)))
    return jobs.mentioned_in(" ".join(texts))
