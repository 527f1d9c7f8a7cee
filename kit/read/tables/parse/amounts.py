"""What is unpaid on each payment, and in which currency."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from kit.domain.grouping import first_rows, group_numbers
from kit.domain.problems import quoted
from kit.read.tables.arrays import ABSENT, BLANK, UNKNOWN, Ints, Mask, any_in, stated
from kit.read.tables.column import Column
from kit.read.tables.fields import AMOUNTS, DEDUCTIONS, Field
from kit.read.tables.parse.grouped import Groups
from kit.read.tables.parse.invoice_lines import report_repeats, with_whole_amounts_once
from kit.read.tables.parse.totals import check_totals
from kit.read.tables.parse.values import missing, read_cents, read_names
from kit.read.tables.table import Table
from kit.text.money import parse_money, why_not_money

_RATE = re.compile(r"(\d\d?(?:[.,]\d{1,4})?) ?%?")
_OF_A_RATE = re.compile(r"(?i)(?<![\d ]) ?%|pct|percent|\brate")  # but not "Retainage 10%"
_HIGHEST_RATE = 15_00  # read as cents
_CURRENCY_HINT = re.compile(r"[(\[]([A-Z]{3}|[$€£])[)\]]$")


def read_amounts(payments: Groups, invoice_lines: Ints, counts: Mask) -> tuple[Ints, pd.Categorical]:
    """Each payment's cents and currency. `counts` is `States.counts`: the rows to take them from."""
    table = payments.table
    field = next((name for name in AMOUNTS if name in table), None)
    if field is None:
        return missing(table)[payments.first_row], payments.first_text(Column.blanks(len(table)))
    printed, signs = _read_cells(table, table.columns[field])
    deductions = [name for name in DEDUCTIONS if name in table]
    _note_choice(table, field, deductions)
    cents = printed
    for name in deductions:
        cents = _minus(cents, _checked(table, name, _deduction(table, name, printed), printed))
    if (stated(cents) & (cents < 0)).sum() > max(4 * (cents > 0).sum(), 2):
        cents = np.where(stated(cents), -cents, cents)
        table.remarks.notes.append("This report prints what is owed with a minus sign, which was dropped.")
    lines = group_numbers(payments.of_row, invoice_lines).astype(np.int64)
    lines = with_whole_amounts_once(payments, lines, field, printed)
    adds_up = check_totals(payments, lines, field, printed) & stated(cents) & (table.layout.kind == "holds")
    amounts = _amount_per_payment(payments, lines, field, cents, counts, adds_up)
    currencies, mixed = _currencies(payments, table.columns[field].header, signs)
    message = "This payment has two currencies, so its amount is unknown. Keep one."
    payments.report(mixed, "error", "two_currencies", message)
    return np.where(mixed, UNKNOWN, amounts), currencies


def net_cents(table: Table) -> Ints:
    """A log's amounts, less retainage. They only help to find an invoice's row, so none is reported."""
    field = next((name for name in (*AMOUNTS, "amount_paid") if name in table), None)
    if field is None:
        return missing(table)
    cents = read_cents(table, table.columns[field])[0]
    has_retainage = field == "amount_gross" and "retainage" in table
    return _minus(cents, _deduction(table, "retainage", cents)) if has_retainage else cents


def _read_cells(table: Table, column: Column) -> tuple[Ints, Column]:
    """As `read_cents`, and reports what is no amount."""
    amounts, signs = read_cents(table, column)
    table.report_cells(column, amounts == UNKNOWN, "error", "not_an_amount", why_not_money)
    return np.where(table.misaligned, UNKNOWN, amounts), signs


def _deduction(table: Table, name: Field, gross: Ints) -> Ints:
    """In cents. Retainage may be given as a rate: "10%", or a 10 or 0.1 that is too small to be money."""
    column = table.columns[name]
    is_rate = np.zeros(len(table), bool)
    if name == "retainage":
        cents = read_cents(table, column)[0]
        is_tiny = (cents <= _HIGHEST_RATE) & (cents < np.abs(np.where(stated(gross), gross, 0)) // 50)
        are_rates = _OF_A_RATE.search(column.header) or (is_tiny | (cents <= 0) | ~stated(gross)).all()
        is_rate = column.where(lambda text: _RATE.fullmatch(text) and (are_rates or text.endswith("%")))
    if not is_rate.any():
        return read_cents(table, column)[0]
    parts = np.floor(
        np.abs(np.where(stated(gross), gross, 0)) * column.per_row([*map(_rate, column.texts)]) / 1e6 + 0.5
    )
    return np.where(is_rate, parts.astype(np.int64), read_cents(table, column)[0])


def _rate(text: str) -> int:
    """In millionths."""
    number = float(found[1].replace(",", ".")) if (found := _RATE.fullmatch(text)) else 0
    return round(number * (1e6 if number < 0.5 and not text.endswith("%") else 1e4))


def _minus(cents: Ints, deduction: Ints) -> Ints:
    """Reports print a deduction with either sign. It brings the amount nearer to zero, and never past it."""
    both = stated(cents) & stated(deduction)
    net = np.sign(cents) * np.maximum(np.abs(cents) - np.abs(deduction), 0)
    return np.select([deduction == UNKNOWN, both], [UNKNOWN, net], cents)


def _checked(table: Table, name: Field, deduction: Ints, gross: Ints) -> Ints:
    """Reports what is no amount, and what is more than the invoice: that may be the whole subcontract's."""
    table.report_cells(table.columns[name], deduction == UNKNOWN, "error", "not_an_amount", why_not_money)
    is_more = stated(deduction) & (gross > 0) & (np.abs(deduction) > gross)
    message = (
        f"Column {quoted(table.columns[name].header)}: this is more than the invoice's amount, so what is "
        'held is unknown. Correct it, or add an "Amount Held" column.'
    )
    table.report(is_more, "error", "rows_disagree", message)
    return np.where(is_more, UNKNOWN, deduction)


def _note_choice(table: Table, field: Field, deductions: Sequence[Field]) -> None:
    first, *less = (quoted(table.columns[name].header) for name in (field, *deductions))
    what = "to pay" if table.options.is_check_run else "held"
    deducted = f" less {' and '.join(less)}" if less else ""
    table.remarks.notes.append(f"The amount {what} is {first}{deducted}.")


def _amount_per_payment(
    payments: Groups, lines: Ints, field: Field, cents: Ints, counts: Mask, adds_up: Mask
) -> Ints:
    """The sum of its lines, each of whose rows must agree. A printed total overrules that."""
    payment = payments.of_row
    # The amount may be printed only once, on the row of a hold that has been lifted.
    counts = counts | ~any_in(payment, counts & (cents != BLANK))[payment]
    is_totalled = (any_in(payment, adds_up & counts) & ~any_in(payment, cents == UNKNOWN))[payment]
    report_repeats(payments, lines, cents, counts & ~is_totalled)
    each = Groups(payments.table, lines)
    of_lines = each.agreed(field, np.where(counts & ~is_totalled, cents, BLANK))
    parts = np.where(is_totalled & adds_up & counts, cents, BLANK)
    rows = each.rows_giving(counts & (cents != BLANK))
    parts[rows] = np.where(is_totalled[rows], parts[rows], of_lines)
    sums = np.zeros(len(payments), np.int64)
    np.add.at(sums, payment, np.where(stated(parts), parts, 0))
    found = np.select(
        [any_in(payment, parts == UNKNOWN), any_in(payment, stated(parts))], [UNKNOWN, sums], ABSENT
    )
    return payments.agreed(field, np.where(parts == BLANK, BLANK, found[payment]))


def _currencies(payments: Groups, header: str, signs: Column) -> tuple[pd.Categorical, Mask]:
    """Each payment's currency, and whether it has two."""
    named = read_names(payments.table, "amount_currency")
    hint = _CURRENCY_HINT.search(header)
    shown = set(signs.texts) - {""}
    # If a column uses only one currency sign, that applies to its bare numbers too.
    usual = _code(hint[1]) if hint else shown.pop() if len(shown) == 1 else ""

    def currency(row: int) -> str | None:
        name, sign = _code(named.text(row)) or (usual if hint else ""), signs.text(row)
        if name:  # a bare "$" gives way to the currency that is named; any other sign has to agree with it
            return name if sign in ("", "USD", name) else None
        return sign or usual

    pairs = group_numbers(named.codes, signs.codes)
    of_pair = [currency(row) for row in first_rows(pairs)]
    units = Column.of_texts([unit or "" for unit in of_pair]).take(pairs)
    clash = any_in(payments.of_row, np.array([unit is None for unit in of_pair], bool)[pairs])
    given = ~(named.blank & signs.blank)
    found = units.categorical()[payments.rows_giving(given)]
    mixed = clash | any_in(
        payments.of_row, given & (units.categorical().codes != found.codes[payments.of_row])
    )
    found[mixed] = None
    return found, mixed


def _code(text: str) -> str:
    money = parse_money(f"{text} 0")
    return (money.currency or "") if money else text
