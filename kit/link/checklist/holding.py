"""Every payment's checklist and citations, as tables."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kit.domain import tables
from kit.domain.columns import NO_DATE, as_text, typed, values_at
from kit.domain.masks import among, marked
from kit.domain.requirement import Period
from kit.link.checklist.checklists import Checklists
from kit.link.checklist.faults import with_complaints
from kit.link.checklist.holds import Hold, read_holds
from kit.link.checklist.invoices import Invoice
from kit.link.checklist.item_rows import ItemRows
from kit.link.checklist.lines import Narrowed
from kit.link.checklist.reasons import TypedReasons
from kit.link.context import Context
from kit.link.items.copies import Items
from kit.link.parties.jobs import Jobs
from kit.link.portfolio import CITATIONS, LINES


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
    has_reasons = marked(reasons["payment"], len(payments)) | payments["cites_open_items"].to_numpy()
    chosen = np.flatnonzero(has_reasons | context.comes_from(payments, "holds"))
    item_rows, typed_reasons = ItemRows(found, chosen, context), TypedReasons(found.rows, jobs.names, context)
    holds = read_holds(payments.take(chosen), reasons, item_rows, typed_reasons, periods, jobs, context)
    made = Checklists(holds, found, item_rows, typed_reasons.reader, context)

    own = found.own.assign(is_needed=True)
    marks = own[own["holding"].to_numpy() & ~among(payments["payment_state"], ["not_held"])[own["payment"]]]
    citations = _by_payment(CITATIONS, [tables.conformed(CITATIONS, marks), made.cited.table()])
    items = with_complaints(_with_implied(found.rows, made.implied.columns()), made.cited.complaints, context)
    names = as_text(values_at(items["item_ref"], citations["item"])).fillna(citations["item_ref"])
    payments = _with_reasons(payments, holds).assign(
        hold_cited_refs_unknown=payments["hold_cited_refs_unknown"]
        | marked(made.reasons_unknown, len(payments)),
        lacks_subcontract=marked(made.lacking_subcontract, len(payments)),
    )
    return Holding(
        payments,
        items,
        _by_payment(LINES, [tables.conformed(LINES, own), made.lines.table(items)]),
        citations.assign(item_ref=names),
        made.lines.narrowed,
        {invoice.payment.id: invoice for invoice, _ in holds},
    )


def _with_reasons(payments: pd.DataFrame, holds: Sequence[Hold]) -> pd.DataFrame:
    invoices = [hold.invoice for hold in holds]
    at = np.full(len(payments), -1)
    at[[invoice.payment.id for invoice in invoices]] = np.arange(len(holds))

    def column(values: list[Any], dtype: str = "str") -> Any:
        return typed([*values, None], dtype).take(at)

    return payments.assign(
        reason_text=column([hold.reason_text for hold in holds]),
        other_reasons=column([hold.other_reasons for hold in holds]),
        billing_period=column([one.period and str(one.month) for one in invoices]),
        billing_period_from=column([one.period_from for one in invoices]),
        is_final=column([one.is_final for one in invoices], "bool"),
    )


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
