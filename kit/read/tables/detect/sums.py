"""Tells columns of money by the table's own arithmetic: gross less retainage is the net."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import permutations

from kit.read.options import ReadOptions
from kit.read.tables.detect import content
from kit.read.tables.detect.columns import Candidate
from kit.read.tables.fields import DEDUCTIONS, MONEY
from kit.text.money import parse_money

_ROWS, _MOST_COLUMNS = 40, 8
_RATES = (Decimal("0.05"), Decimal("0.1"))  # of retainage
_CENT = Decimal("0.01")


def infer_amounts(columns: Sequence[Candidate], options: ReadOptions) -> None:
    """Only where no header says what is held or due."""
    fields = {column.field for column in columns}
    if fields & {"amount_held", "amount_due"} or any(c.is_mapped and c.field in MONEY for c in columns):
        return
    money = [
        column
        for column in columns
        if (column.field in MONEY or (column.is_spare and not options.words.is_ignored(column.name)))
        and content.mostly(column.cells[:_ROWS], content.is_amount)
    ][:_MOST_COLUMNS]
    amounts = {column: [_amount(cell) for cell in column.by_row[:_ROWS]] for column in money}

    def agree(rule: Callable[..., Decimal], *some: Candidate) -> bool:
        """Whether the rule gives nothing on nearly every row, and half the rows have all its amounts."""
        rows = [row for row in zip(*(amounts[column] for column in some), strict=True) if row[0]]
        right = [row for row in rows if abs(rule(*row)) <= _CENT]
        return 5 * len(right) >= 4 * len(rows) and 2 * sum(map(all, right)) >= len(rows) > 1

    sums = [
        (gross, less, net)
        for gross, less, net in permutations(money, 3)
        if net.field not in DEDUCTIONS
        and (less.field in DEDUCTIONS or (gross.at < net.at and sum(amounts[less]) < sum(amounts[net])))
        and agree(lambda gross, less, net: gross - less - net, gross, less, net)
    ]
    for _, less, net in sorted(sums, key=lambda found: found[2].at)[-1:]:
        if fields.intersection(DEDUCTIONS) <= {less.field}:  # or else more is still to come off
            net.take_for("amount_due", obvious=False)
            return
    for gross, less in permutations(money, 2):
        is_a_pair = gross.field == "amount_gross" and less.is_spare and "retainage" not in fields
        if is_a_pair and any(agree(lambda a, b, rate=rate: a * rate - b, gross, less) for rate in _RATES):
            less.take_for("retainage", obvious=False)
            return


def _amount(cell: str) -> Decimal:
    """Without its sign, since reports print a deduction with either."""
    return abs(found.amount) if (found := parse_money(cell)) else Decimal()
