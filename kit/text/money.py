"""Amounts as people write them, read exactly."""

import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from kit.domain.problems import quoted
from kit.text.found import Found

_SYMBOLS = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "C$": "CAD", "CA$": "CAD"}
_SYMBOLS |= {"A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "¥": "JPY", "₹": "INR"}
# Listed, since any three letters would take the "net" or "mil" after a number for a currency.
_CODES = "AED|AUD|BRL|CAD|CHF|CNY|CZK|DKK|EUR|GBP|HKD|HUF|ILS|INR|JPY|KRW|MXN|NOK|NZD|PLN|SAR|SEK|SGD|USD|ZAR"
_UNIT = rf"[A-Z]{{0,2}}\$|[€£¥₹]|(?:{_CODES})(?: ?[$€£])?"
_AMOUNT = re.compile(
    rf"(?P<minus>-)? ?(?P<before>{_UNIT})? ?(?P<inner_minus>-)? ?(?P<number>[\d.,' ]{{0,32}}\d)"
    rf"(?P<last_minus>-)? ?(?P<after>{_UNIT})?"
)
_NUMBER = re.compile(
    r"(?P<whole>\d{0,13}|[1-9]\d{0,2}(?P<group>[.,' ])(?:\d{2,3}(?P=group)){0,3}\d{3})"
    r"(?:(?!(?P=group))[.,](?P<cents>\d\d?|\d\d00+))?"
)
# What a formula leaves behind. With one to three digits before it, ".250" is thousands instead.
_UNROUNDED = re.compile(r"\d{1,13}\.\d{4,}|(?:\d{4,13}|0)\.\d{3}")
_CENT = Decimal("0.01")

# Finding an amount among other words. "$2 million" and "$5k" are round figures, and nobody's invoice.
_DIGITS = r"(?>\d(?:[\d,.]*\d)?)(?!%|/\d| ?(?i:k|mm?|mil|millions?|thousand|billion)\b)"
WITH_CURRENCY = rf"(?:(?:US|CA?|AU?)?\$|[€£]|USD ?) ?{_DIGITS}"
_IN_TEXT = re.compile(
    rf"{WITH_CURRENCY}"
    r"|(?<![\w.,/-])\d{1,3}(?:(?:,\d{3})+(?:\.\d\d)?|\d*\.\d\d(?= ?(?:\||$|USD|dollars)))(?![\w%]|[.,]\d)"
)
_LEADING = re.compile(rf"{WITH_CURRENCY}|{_DIGITS}(?!-)")
_LIMIT = re.compile(
    r"(?<![\w.,])\$? ?(?:(?P<round>\d{1,3}(?:\.\d\d?)?) ?(?P<unit>k|mm?|mil|million)\b"
    r"|(?P<whole>\d{1,3}(?:,\d{3})?,000)(?:\.00)?(?![.,]?\d))",
    re.IGNORECASE,
)
_LIMIT_STEP = 50_000  # limits are round figures, of at least twice this


class Money(NamedTuple):
    amount: Decimal
    currency: str | None  # an ISO code; a bare "$" is taken for USD


def parse_money(text: str) -> Money | None:
    """The amount, or None. Money has at most two decimals, so "48.250" and "48,250" are both thousands."""
    if len(text) > 100:
        return None
    plain = " ".join(text.upper().replace("−", "-").replace("–", "-").replace("’", "'").split())
    bracketed = plain.endswith(")") and plain.count("(") == 1 and not re.search(r"\d.*\(", plain)
    found = _AMOUNT.fullmatch(plain[:-1].replace("(", "").strip() if bracketed else plain)
    if not found or (amount := _amount(found["number"].strip())) is None:
        return None
    negative = bracketed or any(found.group("minus", "inner_minus", "last_minus"))
    unit = found["after"] or found["before"]
    return Money(-amount if negative else amount, unit and _SYMBOLS.get(unit, unit[:3]))


def money_in(text: str) -> Iterator[Found[Money]]:
    """A number with no currency counts only if it is written like money, as "48,250" is."""
    for found in _IN_TEXT.finditer(text):
        if money := parse_money(found[0]):
            yield Found(money, *found.span())


def leading_money(text: str) -> Found[Money] | None:
    """The amount that a text starts with, for a place that is known to hold one. Any number will do."""
    found = _LEADING.match(text)
    money = found and parse_money(found[0])
    return Found(money, *found.span()) if found and money else None


def limits_in(text: str) -> Iterator[Found[int]]:
    """Insurance limits, in whole dollars: "$5M", "500k", "2 million", "1,000,000"."""
    for found in _LIMIT.finditer(text):
        times = 1 if found["whole"] else 1_000 if found["unit"] in "kK" else 1_000_000
        dollars = int(Decimal(found["round"] or found["whole"].replace(",", "")) * times)
        if dollars > _LIMIT_STEP and dollars % _LIMIT_STEP == 0:
            yield Found(dollars, *found.span())


def why_not_money(text: str) -> str:
    return f"{quoted(text)} is not an amount. Write it like $48,250.00."


def _amount(text: str) -> Decimal | None:
    if _UNROUNDED.fullmatch(text):
        return Decimal(text).quantize(_CENT, ROUND_HALF_UP)
    if not (number := _NUMBER.fullmatch(text)):
        return None
    whole = number["whole"].replace(number["group"] or " ", "")
    return Decimal(f"{whole or 0}.{(number['cents'] or '')[:2]:0<2}")
