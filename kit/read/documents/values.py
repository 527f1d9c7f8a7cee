"""Dates, amounts and names in a line of a form. What does not clearly read as one is not taken."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from kit.formats.pages import Word
from kit.read.documents.form import Form, search_key
from kit.read.documents.wording import wording
from kit.text.dates import parse_date
from kit.text.firms import ENDING
from kit.text.money import parse_money

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d? ?(?:st|nd|rd|th)?"
_YEAR = r"(?:19|20) ?\d\d"  # forms print the "20", and leave a blank for the rest
# Two dates may run together, so a year may be followed by digits, but only by those of another date.
DATE = (
    rf"(?:\d{{4}}-\d\d-\d\d|\d\d? ?[/.-] ?\d\d? ?[/.-] ?(?:{_YEAR}(?!/)|\d\d(?=\D|$|\d\d?/))"
    rf"|{_MONTH} ?{_DAY} ?[,.]? ?{_YEAR}|{_DAY}[ -]?(?:day ?of ?)?{_MONTH} ?[,-]? ?{_YEAR})"
)
MONEY = r"\$ ?\d(?:[\d,.]*\d)?"
NAME = r".{2,100}?"
_GOES_ON = r"(?:on|for|to|at|under|in|through|thru|upon|the sum|dated|has|hereby|does)\b"
_FULL_STOP = rf"(?<!\b[a-z])(?<!\bbros)(?<!\bst)\.(?:$| (?!{ENDING}|&))"
# A name that ends where the sentence goes on. If the sentence goes on at once, the blank was left empty.
FIRM = rf"(?!{_GOES_ON}){NAME}(?= \(|,? {_GOES_ON}|, (?-i:[a-z])|{_FULL_STOP})"

_DATE = re.compile(DATE, re.IGNORECASE)
_RANGE = re.compile(r" ?(?:[-–—]|to|through|thru) ?", re.IGNORECASE)
_AMOUNT = re.compile(r"(?:US)?\$? ?(\d(?:[\d,.]*\d)?)(?![\d/%-]| ?(?:[km]|mil\w*)\b)", re.IGNORECASE)
_REMARK = re.compile(r" ?\((?:[a-z][^()]*|[^()]*\b(?:[Nn]ame|NAME|[Ss]eal|SEAL)\b[^()]*)\)?$")
_STREET = re.compile(
    r"P\.? ?O\.? Box|\d+ .*\b(?:st|street|ave|avenue|rd|road|blvd|dr|drive|ln|lane|way|hwy|suite|ste)\b"
    r"\.?(?:,|$| \d| #)"
    r"|.*\b[A-Z]{2},? \d{5}(?:-\d{4})?$",
    re.IGNORECASE,
)


class Value(NamedTuple):
    value: date | Decimal | str
    place: Word
    form: Form


class Span(NamedTuple):
    """A value, and where it stands in the text that it was read from."""

    value: date | Decimal | str
    start: int
    end: int


def dates_in(text: str) -> Iterator[Span]:
    """These are US forms, so the month comes first."""
    for found in _DATE.finditer(text):
        written = found[0].lower()
        if not re.search("[a-z]", written):
            written = re.sub(r"[.-]", "/", written.replace(" ", ""))
        else:
            day, year = written.replace(" ", "")[:-4], written.replace(" ", "")[-4:]
            written = " ".join([re.findall(r"\d+", day)[0], re.findall(_MONTH, day)[0][:3], year])
        if read := parse_date(written).month_first:
            yield Span(read, *found.span())


def first_date(text: str) -> Span | None:
    """The date that the text starts with, ignoring "from" and "the"."""
    found = next(dates_in(text), None)
    return found if found and not re.search(r"\w", re.sub("(?i)from|the", "", text[: found.start])) else None


def last_date(text: str) -> Span | None:
    """Like `first_date`, but for a range such as "3/1/27 to 3/31/27" it gives the end."""
    first = first_date(text)
    if first and (link := _RANGE.match(text, first.end)):
        end = first_date(text[link.end() :])
        return end and Span(end.value, link.end() + end.start, link.end() + end.end)
    return first


def amount(text: str) -> Span | None:
    found = _AMOUNT.match(text)
    money = found and parse_money(found[1])
    return Span(money.amount, *found.span()) if found and money else None


def name(text: str) -> Span | None:
    """A job's name or number. It may be an address."""
    kept = _REMARK.sub("", text).rstrip(" ,;:_|")
    is_name = (
        sum(map(str.isalnum, kept)) > 1
        and kept[0].isalnum()
        and not kept.split()[0].islower()
        and len(kept.split()) <= 16
        and not _reads_as_prose(kept)
        and search_key(kept) not in map(search_key, wording().not_names)
        and not _DATE.fullmatch(kept)
    )
    return Span(kept, 0, len(kept)) if is_name else None


def party(text: str) -> Span | None:
    """A firm's or person's name."""
    found = name(text)
    is_party = found and sum(map(str.isalpha, text)) > 1 and not _STREET.match(text) and "•" not in text
    return found if is_party and not _DATE.search(text) else None


def customer(text: str) -> Span | None:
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
