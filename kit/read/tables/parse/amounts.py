"""What is unpaid on each payment, and in which currency."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kit.domain.grouping import first_rows, group_numbers
from kit.domain.problems import quoted
from kit.read.tables.arrays import ABSENT, BLANK, UNKNOWN, Ints, Mask, any_in, stated
from kit.read.tables.column import Column
from kit.read.tables.fields import AMOUNTS, DEDUCTIONS, Field
from kit.read.tables.parse.grouped import Groups
from kit.read.tables.parse.totals import check_totals
from kit.read.tables.parse.values import missing, read_names
from kit.read.tables.table import Table
from kit.text.money import parse_money, why_not_money

_PLAIN = r"^-?[0-9]{1,12}(\.[0-9][0-9]?)?$"
_CURRENCY_HINT = re.compile(r"[(\[]([A-Z]{3}|[$€£])[)\]]$")


def read_amounts(payments: Groups, counts: Mask) -> tuple[Ints, pd.Categorical]:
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
        cents = _minus(cents, _read_cells(table, table.columns[name])[0])
    if (stated(cents) & (cents < 0)).sum() > max(4 * (cents > 0).sum(), 2):
        cents = np.where(stated(cents), -cents, cents)
        table.remarks.notes.append("This report prints what is owed with a minus sign, which was dropped.")
    adds_up = check_totals(payments, field, printed) & stated(cents) & (table.layout.kind == "holds")
    amounts = _amount_per_payment(payments, field, cents, counts, adds_up)
    currencies, mixed = _currencies(payments, table.columns[field].header, signs)
    message = "This payment has two currencies, so its amount is unknown. Keep one."
    payments.report(mixed, "error", "two_currencies", message)
    return np.where(mixed, UNKNOWN, amounts), currencies


def net_cents(table: Table) -> Ints:
    """A log's amounts, less retainage. They only help to find an invoice's row, so none is reported."""
    field = next((name for name in (*AMOUNTS, "amount_paid") if name in table), None)
    if field is None:
        return missing(table)
    cents = _parse(table, table.columns[field])[0]
    has_retainage = field == "amount_gross" and "retainage" in table
    return _minus(cents, _parse(table, table.columns["retainage"])[0]) if has_retainage else cents


def _read_cells(table: Table, column: Column) -> tuple[Ints, Column]:
    """As `_parse`, and reports what is no amount."""
    amounts, signs = _parse(table, column)
    table.report_cells(column, amounts == UNKNOWN, "error", "not_an_amount", why_not_money)
    return np.where(table.misaligned, UNKNOWN, amounts), signs


def _parse(table: Table, column: Column) -> tuple[Ints, Column]:
    """Each cell's cents, and the currency of its sign."""

    def no_amount(text: str) -> int:
        return BLANK if not text else ABSENT if table.options.words.is_absent(text.strip("$€£ ")) else UNKNOWN

    # A spreadsheet's plain numbers are read all at once.
    is_plain = pc.match_substring_regex(column.words, _PLAIN)
    plain = pc.if_else(is_plain, column.words, "0").cast(pa.float64()).to_numpy()
    cents, signs = np.rint(plain * 100).astype(np.int64), [""] * len(plain)
    for at in np.flatnonzero(~np.asarray(is_plain, bool)).tolist():
        money = parse_money(column.texts[at])
        cents[at] = int(money.amount * 100) if money else no_amount(column.texts[at])
        signs[at] = (money and money.currency) or ""
    return column.per_row(cents), column.replaced(signs)


def _minus(cents: Ints, deduction: Ints) -> Ints:
    """Reports print a deduction with either sign. It always brings the amount nearer to zero."""
    both = stated(cents) & stated(deduction)
    net = cents - np.sign(cents) * np.abs(np.where(both, deduction, 0))
    return np.where(deduction == UNKNOWN, UNKNOWN, net)


def _note_choice(table: Table, field: Field, deductions: Sequence[Field]) -> None:
    first, *less = (quoted(table.columns[name].header) for name in (field, *deductions))
    table.remarks.notes.append(f"The amount held is {first}{' less ' * bool(less)}{' and '.join(less)}.")


def _amount_per_payment(payments: Groups, field: Field, cents: Ints, counts: Mask, adds_up: Mask) -> Ints:
    """The sum of a payment's rows where a printed total adds them up, and otherwise what they agree on."""
    payment = payments.of_row
    # The amount may be printed only once, on the row of a hold that has been lifted.
    counts = counts | ~any_in(payment, counts & (cents != BLANK))[payment]
    summed = (any_in(payment, adds_up & counts) & ~any_in(payment, cents == UNKNOWN))[payment]
    sums = np.zeros(len(payments), np.int64)
    np.add.at(sums, payment[adds_up & counts], cents[adds_up & counts])
    return payments.agreed(field, np.where(summed, sums[payment], np.where(counts, cents, BLANK)))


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
