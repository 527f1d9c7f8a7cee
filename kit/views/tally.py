"""Payments and their money. Each payment counts once, and currencies stay apart."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

import numpy as np
import pandas as pd

from kit.domain import formatting
from kit.domain.columns import Bools, Ints
from kit.domain.formatting import Totals
from kit.domain.plain_values import cents_to_decimal, python_rows
from kit.link.portfolio import Portfolio, Positions
from kit.views.names import payment_name


@dataclass(frozen=True)
class Held:
    """A number of payments, and the money that they hold."""

    payments: int
    totals: Totals
    without_amount: int  # these are in `payments`, but no total has them

    @classmethod
    def of(cls, amounts: Iterable[tuple[Decimal | None, str | None]]) -> Self:
        """From each payment's amount and currency."""
        payments = list(amounts)
        bare = "USD" if any(currency == "USD" for _, currency in payments) else None
        totals: defaultdict[str | None, Decimal] = defaultdict(Decimal)
        for amount, currency in payments:
            if amount is not None:
                totals[currency or bare] += amount
        return cls(len(payments), dict(totals), sum(amount is None for amount, _ in payments))

    @property
    def money(self) -> str:
        if not self.payments:
            return "none"
        if not self.totals:
            return "amount not stated"
        unstated = f" + {self.without_amount:,} not stated" if self.without_amount else ""
        return formatting.totals(self.totals) + unstated

    def __str__(self) -> str:
        payments = formatting.count(self.payments, "payment")
        return f"{payments}, {self.money}" if self.payments else payments


def references(portfolio: Portfolio, positions: Positions) -> list[str]:
    """The references of these payments, to show in a list."""
    rows = python_rows(portfolio.payments[["application_ref", "is_retainage"]].take(positions))
    return [payment_name(row) or "no reference" for row in rows]


def tally(
    portfolio: Portfolio, chosen: "Bools | Positions | pd.Series[bool]", money: "pd.Series[int] | None" = None
) -> Held:
    """`chosen` is a mask over the payments, or their distinct positions.

    `money` has the cents to count of each payment, if not its whole amount.
    """
    positions = np.asarray(chosen)
    positions = np.flatnonzero(positions) if positions.dtype == bool else positions.astype(np.int64)
    amounts = (portfolio.payments["amount_cents"] if money is None else money).array.take(positions)
    stated = ~amounts.isna()
    cents = amounts.to_numpy(np.int64, na_value=0)
    currencies = portfolio.payments["amount_currency"].cat
    codes = currencies.codes.to_numpy()[positions]
    totals = {
        currency: cents_to_decimal(_exact_sum(cents[in_currency]))
        for code, currency in [
            *sorted(enumerate(currencies.categories), key=lambda one: (one[1] != "USD", one[1])),
            (-1, None),
        ]
        if (in_currency := stated & (codes == code)).any()
    }
    return Held(len(positions), totals, int((~stated).sum()))


def _exact_sum(cents: Ints) -> int:
    """Sums the high and low 32 bits apart, since a sum of 64-bit integers can overflow."""
    return (int((cents >> 32).sum()) << 32) + int((cents & 0xFFFFFFFF).sum())
