"""The review as one table: a row per cited item, and one for each payment that cites nothing."""

import csv
import io
from collections.abc import Iterable, Sequence

import pandas as pd

from kit.decide.review import Review
from kit.report.plain import csv_cell
from kit.tables import python_values

_PAYMENT = [
    "source",
    "application_ref",
    "payee_name",
    "project",
    "verification_regime",
    "payment_state",
    "hold_set_on",
    "amount_held",
    "amount_currency",
    "judged_on",
    "well_founded",
    "escalate",
    "provisional",
    "findings",
    "unknown",
]


def to_csv(review: Review) -> bytes:
    payments, rows = review.payments[_PAYMENT], review.rows
    table = payments.join(rows.drop(columns=_PAYMENT, errors="ignore").set_index("payment"))
    # The amount stands on a payment's first row alone, so that the column adds up.
    table["amount_held"] = table["amount_held"].where(~table.index.duplicated(), None)
    table["policy"] = review.policy.name
    return csv_bytes(list(table.columns), zip(*(python_values(table[name]) for name in table), strict=True))


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """With the byte order mark that Excel needs to read UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, str):
        return csv_cell(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return csv_cell("; ".join(value))
    return "" if isinstance(value, float) and pd.isna(value) else value
