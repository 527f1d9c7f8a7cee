"""Dates, amounts and names in a line of a form. What does not clearly read as one is not taken."""

import re
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from kit.formats.pages import Word
from kit.read.documents.form import Form, search_key
from kit.read.documents.wording import wording
from kit.text.addresses import STREET
from kit.text.dates import DATE_ON_A_FORM, dates_on_a_form
from kit.text.firms import ENDING
from kit.text.found import Found
from kit.text.money import leading_money

NAME = r".{2,100}?"
_GOES_ON = r"(?:on|for|to|at|under|in|through|thru|upon|the sum|dated|has|hereby|does)\b"
_FULL_STOP = rf"(?<!\b[a-z])(?<!\bbros)(?<!\bst)\.(?:$| (?!{ENDING}|&))"
# A name that ends where the sentence goes on. If the sentence goes on at once, the blank was left empty.
FIRM = rf"(?!{_GOES_ON}){NAME}(?= \(|,? {_GOES_ON}|, (?-i:[a-z])|{_FULL_STOP})"

_RANGE = re.compile(r" ?(?:[-–—]|to|through|thru) ?", re.IGNORECASE)
_REMARK = re.compile(r" ?\((?:[a-z][^()]*|[^()]*\b(?:[Nn]ame|NAME|[Ss]eal|SEAL)\b[^()]*)\)?$")
_ADDRESS_FOLLOWS = re.compile(r"(?:,| [-–—|]) (?=\d+[A-Z]? [A-Z\d]\w*\.? \w|P\.? ?O\.? Box)")
_STREET = re.compile(
    rf"P\.? ?O\.? Box|\d+ .*\b(?:{STREET}|suite|ste)\b"
    r"\.?(?:,|$| \d| #)"
    r"|.*\b[A-Z]{2},? \d{5}(?:-\d{4})?$",
    re.IGNORECASE,
)


class FormValue(NamedTuple):
    value: date | Decimal | str
    place: Word
    form: Form


def first_date(text: str) -> Found[date] | None:
    """The date that the text starts with, ignoring "from" and "the"."""
    found = next(dates_on_a_form(text), None)
    return found if found and not re.search(r"\w", re.sub("(?i)from|the", "", text[: found.start])) else None


def last_date(text: str) -> Found[date] | None:
    """Like `first_date`, but for a range such as "3/1/27 to 3/31/27" it gives the end."""
    first = first_date(text)
    if first and (link := _RANGE.match(text, first.end)):
        end = first_date(text[link.end() :])
        return end and Found(end.value, link.end() + end.start, link.end() + end.end)
    return first


def amount(text: str) -> Found[Decimal] | None:
    found = leading_money(text)
    return found and Found(found.value.amount, found.start, found.end)


def name(text: str) -> Found[str] | None:
    """A job's name or number. It may be an address."""
    kept = _REMARK.sub("", text).rstrip(" ,;:_|")
    is_name = (
        sum(map(str.isalnum, kept)) > 1
        and kept[0].isalnum()
        and not kept.split()[0].islower()
        and len(kept.split()) <= 16
        and not _reads_as_prose(kept)
        and search_key(kept) not in map(search_key, wording().not_names)
        and not re.search(wording().printed_words, kept, re.IGNORECASE)
        and not DATE_ON_A_FORM.fullmatch(kept)
    )
    return Found(kept, 0, len(kept)) if is_name else None


def party(text: str) -> Found[str] | None:
    """A firm's or person's name, without an address that follows it."""
    text = without_address(text)
    found = name(text)
    is_party = found and sum(map(str.isalpha, text)) > 1 and not _STREET.match(text) and "•" not in text
    return found if is_party and not DATE_ON_A_FORM.search(text) else None


def without_address(text: str) -> str:
    return _ADDRESS_FOLLOWS.split(text)[0]


def customer(text: str) -> Found[str] | None:
    """A firm's name, and not what a form calls one, such as "the Owner"."""
    found = party(text)
    words = re.findall("[a-z]+", text[: found.end].lower()) if found else []
    return None if wording().role_words.issuperset(words) else found


def _reads_as_prose(text: str) -> bool:
    """Whether it has `sentence_words`. A short name may have one capitalised: "We Care Plumbing"."""
    words = re.findall("[A-Za-z]+", text)
    prose_words = [word for word in words if word.lower() in wording().sentence_words]
    return len(prose_words) > (len(words) < 6 and not any(map(str.islower, prose_words)))


def is_sentence(text: str) -> bool:
    return not wording().sentence_words.isdisjoint(re.findall("[a-z]+", text.lower()))
