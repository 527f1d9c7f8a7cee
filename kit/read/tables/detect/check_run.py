"""In a list of payments that are about to go out: which column has the amount to pay."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from kit.read.tables.detect import content
from kit.read.tables.detect.columns import Candidate
from kit.read.tables.fields import AMOUNTS, MONEY, PAYEE
from kit.read.vocabulary import ColumnName, words_of
from kit.text.money import parse_money

_CHOSEN = re.compile(
    r"(?:net |total |current |selected |proposed )?(?:amount )?"
    r"(?:to pay|to be paid|(?:this )?payment|pay|selected|proposed|paying)(?: amount| now)?"
    r"|(?:amount |paid )?this (?:check|run)"
)
_OF_THE_CHECK = re.compile(r"(?:net )?(?:check|cheque|chk|ck)(?: amount| total)?|payment total")
_PAID = re.compile(r"(?:net )?(?:amount )?(?:paid|applied)(?: amount)?")
_DISCOUNT = re.compile(r"(?:less |cash )?disc(?:ount)?s?(?: amount| taken| used)?")
_THE_CHECK = re.compile(r"(?:check|cheque|chk|ck|payment|pay|run)(?: date| number)?")


def find_amount_to_pay(columns: Sequence[Candidate]) -> None:
    """What was chosen for payment outranks a balance. With neither, discounts come off the invoice."""
    _set_the_check_aside(columns)
    if any(column.is_mapped and column.field in AMOUNTS for column in columns):
        return
    money = [one for one in columns if not (one.is_mapped or one.is_aside) and _are_amounts(one)]

    def named(pattern: re.Pattern[str]) -> list[Candidate]:
        return [column for column in money if _is_named(column, pattern)]

    of_invoices = [column for column in money if column.field in AMOUNTS]
    totals = [
        one for one in (*named(_OF_THE_CHECK), *named(_CHOSEN)) if _is_per_check(one, of_invoices, columns)
    ]
    for column in totals:
        column.set_aside()
    due = [column for column in money if column.field == "amount_due"]
    # A register calls it paid already. In a list of open bills, that is what went out before.
    paid = [one for one in named(_PAID) if all(_amounts(one)) and not any(any(_amounts(c)) for c in due)]
    if chosen := [one for one in (*named(_CHOSEN), *named(_OF_THE_CHECK), *paid) if one not in totals]:
        for column in (one for one in money if one.field in (None, *MONEY)):
            column.set_aside()
        chosen[0].meaning, chosen[0].is_aside = ColumnName("amount_due", 0, True), False
    elif not due and not any(column.field == "amount_paid" for column in money):
        for column in named(_DISCOUNT)[:1]:
            column.meaning = ColumnName("amount_paid", 0, True)


def _are_amounts(column: Candidate) -> bool:
    """Whole numbers may be references, unless the header says that they are money."""
    cells = column.cells[:20]
    is_named = column.field in MONEY or (not column.field and "amount" in words_of(column.name))
    return content.mostly(cells, content.is_amount) and (is_named or any(map(content.is_money, cells)))


def _set_the_check_aside(columns: Sequence[Candidate]) -> None:
    """Its number and its date are not the invoice's, and are no sign that it was paid."""
    for column, beside in zip(columns, [*columns[1:], None], strict=True):
        if _is_named(column, _THE_CHECK) and not (column.is_mapped or _are_amounts(column)):
            column.set_aside()
            if beside and words_of(beside.name) == ["date"] and not beside.is_mapped:
                beside.set_aside()


def _is_named(column: Candidate, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.fullmatch(" ".join(words_of(column.name))))


def _is_per_check(total: Candidate, of_invoices: Sequence[Candidate], columns: Sequence[Candidate]) -> bool:
    """A check's total stands on one of its invoices' rows, or on each, and is more than that invoice."""
    others = [_amounts(column) for column in of_invoices if column is not total]
    amounts = _amounts(total)
    exceeds = [
        bool(others) and amount > max(own[row] for own in others) > 0 for row, amount in enumerate(amounts)
    ]
    payees = next((column.by_row for column in columns if column.field in PAYEE), total.by_row)
    repeats = any(one == other and one[0] for one, other in pairwise(zip(amounts, payees, strict=True)))
    return any(exceeds) or (bool(others) and repeats and "check" in words_of(total.name))


def _amounts(column: Candidate) -> list[Decimal]:
    return [abs(found.amount) if (found := parse_money(cell)) else Decimal() for cell in column.by_row]
