"""Formats dates, money and counts for display."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal

DASH = "–"  # for what is not there or not measured, which is never shown as zero

Totals = Mapping[str | None, Decimal]  # by currency, since different ones are never added up

_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", None: ""}
# Terminal escapes, other controls, and the marks that reverse the direction of writing.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", text)


def day(value: date | None, missing: str = DASH) -> str:
    return f"{value.day} {value:%b %Y}" if value else missing


def moment(when: datetime) -> str:
    return f"{day(when)} {when:%H:%M}"


def spelt_out(key: str) -> str:
    """A key as a label: "not_received" becomes "Not received"."""
    return key.replace("_", " ").capitalize()


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def first_few(names: Sequence[str], most: int) -> str:
    """A list for a message, cut short: "A, B, …"."""
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


def money(amount: Decimal | None, currency: str | None) -> str:
    if amount is None:
        return DASH
    return f"{'-' if amount < 0 else ''}{currency_sign(currency)}{abs(amount):,.2f}"


def currency_sign(currency: str | None) -> str:
    return _SYMBOLS.get(currency, f"{currency} ")


def totals(amounts: Totals) -> str:
    return " + ".join(money(amount, currency) for currency, amount in amounts.items()) or DASH
