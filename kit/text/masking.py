"""Account, routing, tax and phone numbers and e-mail addresses, taken out of text that will be sent."""

import re

from kit.domain.names import DASHES
from kit.text.dates import parse_date

MASK = "[masked]"

_DASH = f"[-{DASHES}]"
_GAP = rf"(?:{_DASH}|[. \xa0])"
# Digits inside a reference, such as CI-555-0142, are not a number of their own.
_START, _END = rf"(?<!\w)(?<!\w{_DASH})", rf"(?!\w|{_DASH}\w)"

_LABEL = (
    r"accounts?|acct|a/c|dda|checking|savings|routing|transit|aba|rtn|sort code|bsb|iban|"
    r"card|tax ?id|tax(?= n)|taxpayer id|"
    r"f?ein|i?tin|ssn|vat|abn|utr|(?:tele)?phone|tel|fax|mobile|cell|ext|extension"
)
_LABELLED = re.compile(
    rf"(?i:\b(?:{_LABEL})\b(?:[\s.:#=]|{_DASH}|number|no\b|id\b|is\b|ending|in\b|"
    r"\([a-z ]{1,20}\)|[x*]{1,12}){0,12})"
    rf"(?P<private>(?:[A-Z]{{2}} ?|[+(])?\d(?:\)?{_GAP}?\(?\d){{2,40}})"
)
_BY_SHAPE = re.compile(
    "(?P<private>{})".format(
        "|".join(
            [
                r"(?<![\w.+'%-])[\w.+'%-]+@[\w-]+(?:\.[\w-]+)*",
                rf"{_START}[A-Z]{{2}}\d\d(?: ?[A-Z]{{4}})?(?: ?\d){{10,30}}",  # IBAN
                rf"{_START}\+\d(?:\)?{_GAP}?\(?\d){{6,16}}",
                rf"{_START}(?:1{_GAP})?(?:\(\d{{3}}\){_GAP}?|\d{{3}}{_GAP})\d{{3}}{_GAP}\d{{4}}(?!\d)",
                rf"{_START}\(?0\d{{1,4}}\)?(?: \d{{3,4}} ?\d{{3,4}}){_END}",  # a phone with a trunk prefix
                rf"{_START}\d{{3}}(?:{_DASH}|\.)\d{{4}}{_END}",
                rf"{_START}\d{{3}}{_GAP}\d\d{_GAP}\d{{4}}{_END}",  # social security
                rf"{_START}\d\d{_DASH}\d{{7}}{_END}",  # employer identification
                rf"{_START}\d{{4}}(?:{_GAP}\d{{4}}){{2,4}}{_END}",
                rf"{_START}\d{{8,}}{_END}",
            ]
        )
    )
)
_LEADING_DATE = re.compile(r"\d{4}-\d\d-\d\d\b|\d\d?[-.]\d\d?[-.]20\d\d\b")


def mask(text: str) -> str:
    """The text with as many lines as before. Dates, and references with letters, are left alone."""
    return _BY_SHAPE.sub(_unless_a_date, _LABELLED.sub(_after_its_label, text))


def _after_its_label(found: re.Match[str]) -> str:
    if _LEADING_DATE.match(found["private"]):
        return found[0]
    return found[0].removesuffix(found["private"]) + MASK


def _unless_a_date(found: re.Match[str]) -> str:
    return found[0] if len(found[0]) == 8 and any(parse_date(found[0])) else MASK
