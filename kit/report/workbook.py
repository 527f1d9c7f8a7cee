"""The review as a formatted workbook: payments, cited items, problems, the policy used, and checklists."""

import io
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from typing import Any

import pandas as pd
import xlsxwriter

from kit.decide.checklist import LINE_KEYS
from kit.decide.details import unknown_values
from kit.decide.review import Review
from kit.domain.columns import values_at
from kit.domain.formatting import printable, spelt_out
from kit.domain.grouping import per_combination, per_value
from kit.domain.plain_values import python_rows, python_values
from kit.views import words
from kit.views.held_for import next_steps
from kit.views.names import item_name, payment_name
from kit.views.tally import tally
from kit.views.worklist import in_order, row_actions, summarise

Columns = dict[str, int]  # header and width

_YES = {True: "Yes", False: None}
_YES_OR_NO = {True: "Yes", False: "No", None: None}
_MAX_ROWS = 1_048_575  # Excel's limit, less the header
_WHO = {"Payment": 16, "Payee": 28, "Project": 26}
_PAYMENTS = {
    **_WHO,
    "State": 12,
    "Amount held": 15,
    "Currency": 10,
    "Hold set": 13,
    "Judged on": 13,
    "Has a current reason": 19,
    "Verdict": 30,
    "Next action": 21,
    "Something else open": 12,
    "Provisional": 12,
    "Source": 24,
    "Nothing open": 12,
    "Other reasons": 30,
    "Reason as typed": 40,
    "Payee number": 12,
    "Manager": 18,
    "Due": 13,
    "Billing period": 12,
    "Final invoice": 10,
}
_ROWS = {
    **_WHO,
    "Reference": 14,
    "Requirement": 26,
    "Status": 15,
    "Last checked": 13,
    "Document received": 13,
    "Re-check every (days)": 10,
    "Verdict": 35,
    "Refresh due": 13,
    "Needs a look since": 13,
    "Days before judging": 9,
    "Next action": 21,
    "Judged on": 13,
    "Reason": 110,
    "Part": 22,
    "Period": 12,
    "Expires": 13,
}
_LINES = {
    **_WHO,
    "Requirement": 44,
    "Period": 12,
    "Supplier": 26,
    "State": 18,
    "Cited": 8,
    "Evidence": 80,
}
_PROBLEMS = {"Source": 28, "Line": 8, "Severity": 10, "Message": 130, "Code": 22}
_POLICY = {"Requirement": 36, "Hold-critical": 14, "Re-check every (days)": 12}
_TOTALS = {"Verdict": 34, "Payments": 10, "Amount held": 16, "Currency": 10}


def to_workbook(review: Review) -> bytes:
    policy = review.policy
    regimes = dict.fromkeys((f"{policy.regime_label(regime)} (days)" for regime in policy.regimes), 18)
    content = io.BytesIO()
    with new_workbook(content) as book:
        payments, items = ReportSheet(book, "Payments", _PAYMENTS), ReportSheet(book, "Cited items", _ROWS)
        ReportSheet(book, "Problems", _PROBLEMS).add(
            list(problem.published.values()) for problem in review.problems
        )
        ReportSheet(book, "Policy", _POLICY | regimes).add(_policy(review))
        ReportSheet(book, "Totals", _TOTALS).add(_totals(review))
        lines = ReportSheet(book, "Checklist", _LINES)
        for part in review.take(in_order(review)).parts():
            payments.add(zip(*_payment_columns(part), strict=True))
            items.add(zip(*_row_columns(part), strict=True))
            lines.add(_checklist(part))
    return content.getvalue()


@contextmanager
def new_workbook(content: io.BytesIO) -> Iterator[Any]:
    """A workbook that is written row by row, and is marked as an export so that it is never read as input."""
    # After an error its files are still open, and Windows cannot remove those.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = xlsxwriter.Workbook(content, {"constant_memory": True, "tmpdir": folder})
        book.set_properties({"comments": "Exported by hold-reason"})
        yield book
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _payment_columns(review: Review) -> list[list[Any]]:
    """In the order of `_PAYMENTS`."""
    payments = review.payments
    unknown = payments["unknown"].tolist()
    return [
        [
            payment_name(row)
            for row in python_rows(review.portfolio.payments[["application_ref", "is_retainage"]])
        ],
        *_values(payments, "payee_name", "project"),
        _worded(payments["payment_state"].fillna("unknown"), words.STATE),
        _stated(payments, "amount_held", unknown),
        *_values(payments, "amount_currency"),
        _stated(payments, "hold_set_on", unknown),
        *_values(payments, "judged_on"),
        _worded(payments["well_founded"], _YES_OR_NO),
        [verdict.words for verdict in words.verdicts(review)],
        next_steps(review),
        _worded(review.verdicts["uncited_open_item"], _YES),
        _worded(payments["provisional"], _YES),
        *_values(payments, "source"),
        python_values(per_combination(payments, ["nothing_open", "group"], _nothing_open)),
        list(map("; ".join, payments["other_reasons"])),
        *_values(payments, "reason_text", "payee_number", "manager", "due_on", "billing_period"),
        _worded(payments["is_final"], _YES),
    ]


def _row_columns(review: Review) -> list[list[Any]]:
    """In the order of `_ROWS`."""
    rows, item = review.rows, review.checks["item"]
    unknown = python_values(values_at(unknown_values(review.portfolio.items), item))
    status = per_value(rows["flag_status"].fillna("unknown"), spelt_out).where(item.notna())
    notes = ([words.NOTE[note] for note in own] for own in rows["notes"])
    return [
        *_values(rows, "application_ref", "payee_name", "project", "item_ref"),
        python_values(per_value(rows["item_class"], review.policy.class_label)),
        python_values(status),
        _stated(rows, "last_verified", unknown),
        _stated(rows, "evidence_received", unknown),
        *_values(rows, "window_days"),
        _worded(rows["currency"], {name: badge.words for name, badge in words.FRESHNESS.items()}),
        *_values(rows, "refresh_due", "stopped_on", "days_ago"),
        _worded(row_actions(review), words.ACTION),
        *_values(rows, "judged_on"),
        [" ".join([reason, *own]) for reason, own in zip(rows["reason"].tolist(), notes, strict=True)],
        python_values(per_value(rows["part"], spelt_out)),
        *_values(rows, "period"),
        _stated(rows, "expires_on", unknown),
    ]


def _checklist(review: Review) -> Iterator[Sequence[object]]:
    """In the order of `_LINES`."""
    payments = python_rows(
        review.portfolio.payments[["application_ref", "is_retainage", "payee_name", "project"]]
    )
    for line in python_rows(review.checklist[["payment", *LINE_KEYS]]):
        payment = payments[line["payment"]]
        yield [
            *(payment_name(payment), payment["payee_name"], payment["project"]),
            *(item_name(review.policy, line), line["period"], line["supplier"]),
            *(words.LINE[line["state"]].words, _YES[line["cited"]], line["evidence"]),
        ]


def _values(frame: pd.DataFrame, *names: str) -> list[list[Any]]:
    return [python_values(frame[name]) for name in names]


def _worded(
    column: "pd.Series[Any] | pd.Categorical[Any]", wording: Mapping[Any, str | None]
) -> list[str | None]:
    return [wording[value] for value in python_values(column)]


def _stated(frame: pd.DataFrame, name: str, unknown: list[Any]) -> list[Any]:
    """A column's values, with "unknown" for those that are. `unknown` lists each row's unknown fields."""
    values = zip(python_values(frame[name]), unknown, strict=True)
    return ["unknown" if names and name in names else value for value, names in values]


def _nothing_open(answer: bool | None, group: str | None) -> str | None:
    return "unknown" if answer is None and group else _YES_OR_NO[answer]


def _totals(review: Review) -> Iterator[Sequence[object]]:
    """Currencies are never added up, so each further one has a row of its own."""
    summary = summarise(review)
    figures = {words.SECTION[name].words: held for name, held in summary.sections.items()}
    if summary.not_held:
        figures = figures | {"Held in all": summary.listed} if summary.listed.payments else {}
        figures |= {words.STATE[state]: held for state, held in summary.not_held.items()}
    figures["In all"] = tally(review.portfolio, range(len(review.portfolio)))
    for label, held in figures.items():
        amounts: list[list[object]] = [[amount, currency] for currency, amount in held.totals.items()] or [[]]
        yield [label, held.payments, *amounts[0]]
        yield from ([label, None, *further] for further in amounts[1:])
    yield from ([], ["Judged on", words.judged(review.as_of)], ["Filter", review.selection or "None"])


def _policy(review: Review) -> Iterator[Sequence[object]]:
    policy = review.policy
    for key, item_class in policy.classes.items():
        windows = (policy.window(key, regime) for regime in (None, *policy.regimes))
        yield [policy.class_label(key), "Yes" if item_class.hold_critical else None, *windows]
    yield from ([], ["Policy", policy.name], ["Judged on", words.judged(review.as_of)])
    yield from ([policy.notice], [words.REVIEW_AID])


class ReportSheet:
    """A worksheet that is written row by row, and continues on another at Excel's row limit."""

    def __init__(self, book: Any, name: str, columns: Columns) -> None:
        self._book, self._name, self._columns, self._written = book, name, columns, 0
        self._date = book.add_format({"num_format": "d mmm yyyy", "align": "left"})
        self._money = book.add_format({"num_format": "#,##0.00"})
        self._start(name)

    def add(self, rows: Iterable[Sequence[object]]) -> None:
        for row in rows:
            part, at = divmod(self._written, _MAX_ROWS)
            if part and not at:
                self._start(f"{self._name} {part + 1}")
            for column, value in enumerate(row):
                if value is not None:
                    self._write(at + 1, column, value)
            self._written += 1

    def _start(self, name: str) -> None:
        self._sheet = sheet = self._book.add_worksheet(name)
        style = self._book.add_format(
            {"bold": True, "bg_color": "#e9eef5", "text_wrap": True, "valign": "top"}
        )
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, _MAX_ROWS, len(self._columns) - 1)
        sheet.set_row(0, 32)
        for column, (header, width) in enumerate(self._columns.items()):
            sheet.set_column(column, column, width + 3)
            sheet.write_string(0, column, header, style)

    def _write(self, row: int, column: int, value: object) -> None:
        # Always by type: the general `write` would take "=1+1" for a formula.
        if isinstance(value, str) and value:
            text = printable(value)
            # The writer passes text shaped like its own rich-text XML through unescaped.
            self._sheet.write_string(row, column, f" {text}" if text.startswith("<r>") else text)
        elif isinstance(value, date):
            self._sheet.write_datetime(row, column, value, self._date)
        elif isinstance(value, (Decimal, int)):
            self._sheet.write_number(row, column, value, self._money if isinstance(value, Decimal) else None)
