"""The review as one table: a row per cited item, and one for each payment that cites nothing."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute

from kit.decide.review import Review
from kit.domain.plain_values import python_values
from kit.report.plain import csv_cell
from kit.views.held_for import release_words

_LINE_END = b"\r\n"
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
_LISTS = ("findings", "unknown", "other_reasons", "notes")
_OF_ROW_ADDED = ["part", "period", "expires_on", "document", "supplier"]
# Columns that were added after the first release follow the others.
_ADDED = [
    "group",
    "nothing_open",
    "other_reasons",
    "reason_text",
    "payee_number",
    "project_number",
    "manager",
    "due_on",
]
_OF_INVOICE = ["billing_period", "is_final"]


def csv_parts(review: Review) -> Iterator[bytes]:
    for number, part in enumerate(review.parts()):
        columns = _columns(part)
        if not number:
            yield csv_bytes(list(columns), [])
        lines = pyarrow.compute.binary_join_element_wise(*columns.values(), ",", null_handling="replace")
        yield _LINE_END.join([*lines.cast(pa.binary()).to_pylist(), b""])


def _columns(review: Review) -> dict[str, pa.Array]:
    """The cells of each column, ready to be joined by commas. A null is an empty cell."""
    payments = review.payments.assign(policy=review.policy.name, release=release_words(review))
    rows = review.rows.drop(columns=_PAYMENT, errors="ignore").set_index("payment")
    lines = payments[[]].join(pd.Series(np.arange(len(rows)), rows.index, "Int64", name="row"))
    payment, row = pa.array(lines.index), pa.array(lines["row"])
    # The amount is only on a payment's first row, so that the column can be summed.
    first_rows = pa.array(lines.index.to_numpy(), mask=lines.index.duplicated())

    def column(name: str) -> pa.Array:
        if name in rows:
            return _cells(rows[name], row)
        return _cells(payments[name], first_rows if name == "amount_held" else payment)

    names = [*_PAYMENT, *rows.columns.drop(_OF_ROW_ADDED), "policy", *_ADDED, *_OF_ROW_ADDED, *_OF_INVOICE]
    return {name: column(name) for name in [*names, "release"]}


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """With the byte order mark that Excel needs to read UTF-8."""
    lines = (",".join(map(_cell, row)).encode() + _LINE_END for row in (header, *rows))
    return codecs.BOM_UTF8 + b"".join(lines)


def _cells(column: "pd.Series[Any]", positions: pa.Array) -> pa.Array:
    """The cells at these positions. Each distinct value is written out once."""
    if column.name in _LISTS:
        column = pd.Series(list(map("; ".join, column.tolist())), dtype=object)
    codes, distinct = column.array.factorize(use_na_sentinel=False)
    return pa.array(map(_cell, python_values(distinct)), pa.string()).take(pa.array(codes).take(positions))


def _cell(value: object) -> str:
    text = _text(value)
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text or "\n" in text else text


def _text(value: object) -> str:
    if isinstance(value, str):
        return csv_cell(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return csv_cell("; ".join(value))
    return "" if value is None or (isinstance(value, float) and pd.isna(value)) else str(value)
