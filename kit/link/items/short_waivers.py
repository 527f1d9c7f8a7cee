"""A log's waiver that is for less than was billed. Its tick shows only that a paper came."""

from collections.abc import Iterator

import pandas as pd

from kit.domain.columns import as_text, values_at
from kit.domain.grouping import group_numbers
from kit.domain.notes import Note
from kit.domain.plain_values import cents_to_decimal, python_tuples

_LEAST_SHARE = 0.89  # the report may be gross, and the waiver net of ten per cent retainage


def short_waivers(
    payments: pd.DataFrame, items: pd.DataFrame, lines: pd.DataFrame
) -> Iterator[tuple[int, int, Note]]:
    """Each with its payee and payment. One month's invoices on a job may share a waiver."""
    logged = items[items["draw_cents"].notna() & items["supplier"].isna()]
    lines = lines[lines["item"].isin(logged.index)]
    if lines.empty:
        return
    billed = payments["amount_cents"].where(~payments["is_retainage"])
    month = group_numbers(payments["payee"], payments["job"], payments["billing_period"])
    payments = payments.assign(billed=billed, in_month=billed.groupby(month).transform("sum"))
    ours = ["payee", "billing_period", "billed", "in_month"]
    rows = lines[["payment"]].assign(
        **{name: values_at(payments[name], lines["payment"]) for name in ours},
        **{
            name: values_at(items[name], lines["item"]) for name in ("source", "line", "draw_cents", "period")
        },
    )
    rows = rows[as_text(rows["period"]).str[:7] == as_text(rows["billing_period"])].dropna()
    rows = rows.drop_duplicates(["payment", "source", "line"])
    is_its_own = (rows["draw_cents"] / rows["billed"]).between(_LEAST_SHARE, 1 / _LEAST_SHARE)
    waived = rows.groupby("payment")["draw_cents"].transform("sum")
    is_short = ~is_its_own.groupby(rows["payment"]).transform("any") & (
        waived < _LEAST_SHARE * rows["in_month"]
    )
    names = ["payee", "payment", "source", "line", "draw_cents"]
    for payee, payment, source, line, cents in python_tuples(rows.loc[is_short, names]):
        said = f"The waiver for this period is for {cents_to_decimal(cents):,}, which is less than was billed"
        yield payee, payment, Note(source, line, "Amount", said, "unread")
