"""Lists to hand on: each project manager's held payments, and the releases for accounting."""

import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from textwrap import wrap
from typing import Any

from kit.domain.formatting import day
from kit.domain.names import word_key
from kit.domain.plain_values import cents_to_decimal
from kit.report.csv_report import csv_bytes
from kit.report.file_names import named_files
from kit.report.workbook import Columns, ReportSheet, new_workbook
from kit.views import words
from kit.views.ageing import ageing
from kit.views.chase import total_held
from kit.views.names import payment_name
from kit.views.outstanding import Outstanding
from kit.views.releases import ForAccounting

NO_MANAGER = "No manager"
_WRAPPED_FROM = 30  # characters
_LINE_HEIGHT = 15  # points
_HELD = {
    "Project": 20,
    "Payee": 26,
    "Payment": 12,
    "Amount held": 13,
    "Currency": 8,
    "Days held": 6,
    "Due": 11,
    "Next action": 20,
    "What is open": 36,
    "Chased": 11,
    "Promised by": 11,
    "Part already released": 13,
}
_RELEASES = {
    "Entry": 6,
    "Recorded": 12,
    "Released by": 18,
    "Payment": 14,
    "Payee": 26,
    "Payee number": 12,
    "Project": 26,
    "Project number": 12,
    "Amount": 14,
    "Currency": 8,
    "Warning": 32,
    "Note": 30,
    "Status": 30,
    "Joint payee": 26,
    "Stays held": 14,
}
_RELEASES_FIRST = ("Status", "Entry", "Recorded", "Released by", "Payment", "Payee", "Joint payee")


def by_manager(payments: Sequence[Outstanding]) -> dict[str, list[Outstanding]]:
    spelt: dict[str, str] = {}
    found = defaultdict(list)
    for payment in payments:
        name = payment.manager or NO_MANAGER
        found[spelt.setdefault(word_key(name), name)].append(payment)
    return dict(sorted(found.items()))


def manager_lists(payments: Sequence[Outstanding], today: date) -> dict[str, bytes]:
    """By file name. Each has nothing of another manager's payments."""
    books = ((name, manager_list(name, own, today)) for name, own in by_manager(payments).items())
    return named_files(str(today), books, "xlsx")


def manager_list(manager: str, payments: Sequence[Outstanding], today: date) -> bytes:
    rows: list[Sequence[object]] = [
        [
            *(one.project, one.payee_name, one.name, one.amount, one.amount_currency),
            *(one.days_held, one.due_on, next_step(one, today)),
            "; ".join(
                [
                    *map(str, one.open_items),
                    *(f"{name} (unknown)" for name in one.unknown_items),
                    *one.other_reasons,
                ]
            ),
            *(one.chased_on, one.promised_by, one.part_released),
        ]
        for one in sorted(payments, key=lambda one: (one.project or "", -(one.amount or 0)))
    ]
    rows += [
        [],
        *(["Total", None, None, amount, sign] for sign, amount in total_held(payments).totals.items()),
        *(
            [band, None, None, amount, sign]
            for band, held in ageing(payments).items()
            for sign, amount in held.totals.items()
        ),
    ]
    return workbook(
        "Held payments", _HELD, rows, f"{manager}: payments held on {day(today)}. {words.REVIEW_AID}"
    )


def next_step(payment: Outstanding, today: date) -> str:
    if payment.is_overdue(today) and not payment.release:
        return "Chase again: overdue"
    action = words.next_action(
        payment.action, payment.nothing_open, bool(payment.release), bool(payment.reopened)
    )
    return action or words.GROUP["held_for_another_reason"].words


def releases_csv(rows: Sequence[ForAccounting]) -> bytes:
    return csv_bytes(list(_RELEASES), ([_release(row)[name] for name in _RELEASES] for row in rows))


def releases_workbook(rows: Sequence[ForAccounting]) -> bytes:
    """What decides how a check is made out comes first."""
    columns = {name: _RELEASES[name] for name in (*_RELEASES_FIRST, *_RELEASES)}
    return workbook("Releases", columns, ([_release(row)[name] for name in columns] for row in rows))


def _release(row: ForAccounting) -> dict[str, object]:
    entry = row.entry
    values = [
        *(entry.id, entry.recorded_at.date(), entry.recorded_by, payment_name(entry.model_dump())),
        *(entry.payee_name, entry.payee_number, entry.project, entry.project_number),
        None if entry.cents_to_pay is None else cents_to_decimal(entry.cents_to_pay),
        *(entry.amount_currency, row.warning, entry.note, row.status, entry.joint_payee),
        cents_to_decimal(entry.left_cents) if entry.left_cents else None,
    ]
    return dict(zip(_RELEASES, values, strict=True))


def workbook(name: str, columns: Columns, rows: Iterable[Sequence[object]], footer: str = "") -> bytes:
    content = io.BytesIO()
    with new_workbook(content) as book:
        sheet = sheet_to_print(book, name, columns)
        page, wrapped = book.get_worksheet_by_name(name), book.add_format({"text_wrap": True})
        wide = {at: width for at, width in enumerate(columns.values()) if width >= _WRAPPED_FROM}
        for at, width in wide.items():
            page.set_column(at, at, width + 3, wrapped)
        for number, row in enumerate(rows, 1):  # LibreOffice does not make a row as tall as its wrapped text
            lines = max(
                (len(wrap(str(row[at] or ""), width)) for at, width in wide.items() if at < len(row)),
                default=1,
            )
            page.set_row(number, _LINE_HEIGHT * max(lines, 1))
            sheet.add([row])
        sheet.add([[], [footer]])
    return content.getvalue()


def sheet_to_print(book: Any, name: str, columns: Columns) -> ReportSheet:
    """One page wide."""
    sheet = ReportSheet(book, name, columns)
    page = book.get_worksheet_by_name(name)
    page.set_landscape()
    page.set_margins(0.4, 0.4)
    page.fit_to_pages(1, 0)
    page.repeat_rows(0)
    return sheet
