"""Tells columns of money by the table's own arithmetic, and asks about those that it does not explain."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import combinations, pairwise, permutations

from kit.domain.problems import quoted
from kit.read.options import ReadOptions
from kit.read.tables.detect import content
from kit.read.tables.detect.columns import Candidate
from kit.read.tables.fields import AMOUNTS, DEDUCTIONS, MONEY, Field
from kit.read.tables.remarks import Remarks
from kit.read.vocabulary import words_of
from kit.text.money import parse_money

_ROWS, _MOST_COLUMNS = 40, 12
_RATES = (Decimal("0.05"), Decimal("0.1"))  # of retainage
_CENT = Decimal("0.01")
_A_RATE = re.compile(r"(?i)\W*(?:ret|retg|retn|retain\w*|retention|holdback)\W*(?:%|pct|percent\w*|rate)\W*")
_OF_MONEY = re.compile(r"(?i)\b(?:amount|ret|rtn|paid|pay(?:ment)?s?|less|net|bal|credit|deduct|offset)")


class Sums:
    """A table's columns of money, in its first rows."""

    def __init__(self, columns: Sequence[Candidate], options: ReadOptions) -> None:
        self._columns, self._words = columns, options.words
        self._signed = cache(lambda column: [_amount(cell) for cell in column.by_row[:_ROWS]])
        self._too_high: Candidate | None = None  # a balance that is more than its invoice

    def infer(self) -> None:
        self._set_running_totals_aside()
        self._check_balance()
        is_mapped = any(column.is_mapped and column.field in MONEY for column in self._columns)
        if not is_mapped and not self._giving("amount_held", "amount_due"):
            self._infer_net()
        if not self._giving("amount_held", "amount_due", "retainage"):
            self._infer_retainage()

    def report_doubts(self, chosen: dict[Field, Candidate], remarks: Remarks) -> None:
        def ask(column: Candidate, message: str, proposed: Field) -> None:
            remarks.on_header("warning", "unread_amount", f"{quoted(column.name)} {message}", everywhere=True)
            remarks.ask("columns", column.name, remarks.header_line, proposed)

        if self._too_high and "amount_held" not in chosen:
            used = "It was read" if self._too_high.field else "It was not read"
            ask(
                self._too_high,
                f"is more than some invoices' own amount. {used} as what is due.",
                "amount_due",
            )
        if chosen.keys() & AMOUNTS == {"amount_gross"}:
            for column in self._unexplained(chosen["amount_gross"]):
                ask(column, "was not read, so the amounts held may be too high.", _likely_field(column.name))

    def _set_running_totals_aside(self) -> None:
        money = self._money()
        deductions = [column for column in money if column.field in DEDUCTIONS]
        for total, added in permutations((column for column in money if column not in deductions), 2):
            if total.is_mapped or added.is_aside or (total.field == "amount_gross" and not added.field):
                continue
            if any(self._runs(total, added, less) for less in (None, *deductions)):
                was_the_amount = total.field in AMOUNTS
                total.set_aside()
                if was_the_amount and not self._giving(*AMOUNTS):
                    added.take_for("amount_gross", obvious=False)

    def _runs(self, total: Candidate, added: Candidate, less: Candidate | None) -> bool:
        """Whether each row adds its amount to the total beside it, or starts a new one. Either way up."""
        steps = self._signed(added)
        if less:
            steps = [step - off for step, off in zip(steps, self._amounts(less), strict=True)]
        rows = [row for row in zip(self._signed(total), steps, strict=True) if any(row)]
        for ordered in (rows, rows[::-1]):
            moved = [(before, now, step) for (before, _), (now, step) in pairwise(ordered) if step]
            carried = [(before, now - step) for before, now, step in moved if now != step]
            right = sum(before == brought for before, brought in carried)
            is_more = any(abs(now) > abs(step) for now, step in rows)
            if is_more and 3 * right >= 2 * len(carried) > 0:
                return True
        return False

    def _check_balance(self) -> None:
        """No more can be due on an invoice than its amount, unless another cell of its row adds to it."""
        gross, due = self._giving("amount_gross"), self._giving("amount_due")
        if not gross or not due or due.is_mapped:
            return
        beside = (column for column in self._columns if column not in (gross, due))
        cells = zip(*map(self._amounts, (gross, due, *beside)), strict=True)
        rows = [(left - billed, others) for billed, left, *others in cells if billed and left]
        above = sum(gap > _CENT and not _can_make(gap, others) for gap, others in rows)
        if above:
            self._too_high = due
            if above > sum(gap < 0 for gap, _ in rows):
                due.set_aside()

    def _infer_net(self) -> None:
        sums = [
            (gross, less, net)
            for gross, less, net in permutations(self._money(), 3)
            if net.field not in DEDUCTIONS
            and (less.field in DEDUCTIONS or (gross.at < net.at and self._total(less) < self._total(net)))
            and self._agree(lambda gross, less, net: gross - less - net, gross, less, net)
        ]
        deductions = {column.field for column in self._columns if column.field in DEDUCTIONS}
        for _, less, net in sorted(sums, key=lambda found: found[2].at)[-1:]:
            if deductions <= {less.field}:  # or else more is still to come off
                net.take_for("amount_due", obvious=False)
                return
        # A sheet's whole numbers do not look like money, so "Remaining" is told by the amount beside it.
        gross = self._giving("amount_gross")
        for column in self._spare():
            is_named = "amount_due" in self._words.fields_hinted(column.name)
            if gross and is_named and self._is_part_of(column, gross):
                column.take_for("amount_due", obvious=False)
                return

    def _infer_retainage(self) -> None:
        gross = self._giving("amount_gross")
        tenths = [
            column
            for column in (self._spare() if gross else ())
            for rate in _RATES
            if gross and self._agree(lambda whole, part, rate=rate: whole * rate - part, gross, column)
        ]
        rates = [column for column in self._columns if column.is_spare and _A_RATE.fullmatch(column.name)]
        for column in [*tenths, *rates][:1]:
            column.take_for("retainage", obvious=False)

    def _unexplained(self, gross: Candidate) -> Iterator[Candidate]:
        """The columns that may be the net, or come off the gross. Its parts and its ageing do neither."""
        money = self._money()
        for column in self._spare():
            name = " ".join(words_of(column.name))
            is_money = any(map(content.is_money, column.cells)) or _OF_MONEY.search(name)
            pairs = list(zip(self._amounts(column), self._amounts(gross), strict=True))
            is_less = any(0 < part < whole for part, whole in pairs)
            is_a_part = any(
                self._agree(lambda whole, one, other: whole - one - other, gross, column, other)
                for other in self._columns
                if other.at < gross.at and column.at < gross.at and other is not column
                if other not in money or other.is_spare
            )
            if is_money and is_less and not is_a_part and not self._words.rules_out("amount_due", name):
                yield column

    def _is_part_of(self, column: Candidate, gross: Candidate) -> bool:
        is_within = all(map(Decimal.__le__, self._amounts(column), self._amounts(gross)))
        return is_within and 10 * self._total(column) >= self._total(gross)

    def _agree(self, rule: Callable[..., Decimal], *some: Candidate) -> bool:
        """Whether the rule gives nothing on nearly every row, and half the rows have all its amounts."""
        rows = [row for row in zip(*map(self._amounts, some), strict=True) if row[0]]
        right = [row for row in rows if abs(rule(*row)) <= _CENT]
        return 5 * len(right) >= 4 * len(rows) and 2 * sum(map(all, right)) >= len(rows) > 1

    def _giving(self, *fields: Field) -> Candidate | None:
        giving = (column for column in self._columns if column.field in fields)
        return min(giving, key=lambda column: column.meaning or (), default=None)

    def _money(self) -> list[Candidate]:
        return [
            column
            for column in self._columns
            if (column.field in MONEY or (column.is_spare and not self._words.is_ignored(column.name)))
            and content.mostly(column.cells[:_ROWS], content.is_amount)
        ][:_MOST_COLUMNS]

    def _spare(self) -> list[Candidate]:
        return [column for column in self._money() if column.is_spare]

    def _amounts(self, column: Candidate) -> list[Decimal]:
        """Without their signs, since reports print a deduction with either."""
        return [abs(amount) for amount in self._signed(column)]

    def _total(self, column: Candidate) -> Decimal:
        return sum(self._amounts(column), Decimal())


def _amount(cell: str) -> Decimal:
    return found.amount if (found := parse_money(cell)) else Decimal()


def _can_make(gap: Decimal, amounts: Sequence[Decimal]) -> bool:
    """Whether one of the amounts is the gap, or two are, as tax less retainage may be."""
    pairs = combinations([Decimal(), *filter(None, amounts)], 2)
    return any(gap in (one + other, abs(one - other)) for one, other in pairs)


def _likely_field(header: str) -> Field:
    if re.search(r"(?i)\b(?:ret|rtn|less(?! p))", header) and not re.search(r"(?i)\bnet\b", header):
        return "retainage"
    return "amount_paid" if re.search(r"(?i)\b(?:paid|pd|pa?y?me?n?t|credit)", header) else "amount_due"
