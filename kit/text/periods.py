"""The period that a waiver or a payroll is owed for: a month, or a week by its last day."""

import calendar
import re
from datetime import date, timedelta
from functools import lru_cache

from kit.domain.names import with_hyphens
from kit.domain.requirement import Period
from kit.text.dates import MONTHS, DateOrder, parse_date

_MONTH = rf"(?:{'|'.join(sorted(MONTHS, key=len, reverse=True))})\b\.?"
# Finds one inside a memo or a header.
PERIOD = re.compile(
    rf"""\b(?:
      \d{{4}}-\d\d(?:-\d\d)?
    | \d\d?/\d{{4}}
    | \d\d?/\d\d?(?:/\d{{4}}|/\d\d)? | \d\d?-\d\d?-(?:\d{{4}}|\d\d) | \d\d?\.\d\d?\.(?:\d{{4}}|\d\d)
    | \d\d?[ -]{_MONTH}(?:[ -]\d{{4}}|-\d\d)?
    | {_MONTH}(?:\ ?\d{{4}} | \ ?[-'’/]\d\d | \ \d\d?(?:st|nd|rd|th)?(?:,?\ \d{{4}})?(?![/\d]))?
    )(?!\w)""",
    re.IGNORECASE | re.VERBOSE,
)
_FRACTION = re.compile(r"[1357]/[248]")
_MONTHS_BACK, _MONTHS_AHEAD = timedelta(366), timedelta(62)
_LEAD_IN = re.compile(r"^(?:w/?e|w(?:ee)?k\.? end(?:ing|ed)?|p/?e|period(?: ending)?|thru|through)\b[.:]? ?")
_MONTHS = [
    re.compile(rf"(?P<m>{_MONTH})(?: ?(?P<y>\d{{4}})| ?[-'’/](?P<yy>\d\d))?"),
    re.compile(r"(?P<y>\d{4})-(?P<m>\d\d)"),
    re.compile(r"(?P<m>\d\d?)/(?P<y>\d{4})"),
]
_DAYS = [
    re.compile(rf"(?P<m>{_MONTH}) (?P<d>\d\d?)(?:st|nd|rd|th)?"),
    re.compile(rf"(?P<d>\d\d?)[ -](?P<m>{_MONTH})"),
    re.compile(r"(?P<m>\d\d?)/(?P<d>\d\d?)"),
]


@lru_cache(maxsize=4096)
def parse_period(text: str, near: date, order: DateOrder | None = None) -> Period | None:
    """A whole text as a period. One with no year takes the year that brings it nearest to `near`."""
    period = _period(text, near, order)
    return period and period.as_written(text)


@lru_cache(maxsize=4096)
def mid_month(day: date) -> date:
    """It stands for every day of its month, so that a period is read once for them all."""
    return day.replace(day=15)


def is_a_month(text: str) -> bool:
    return any(pattern.fullmatch(text.lower()) for pattern in _MONTHS)


@lru_cache(maxsize=4096)
def month_in(text: str, near: date, order: DateOrder | None = None) -> Period | None:
    """The billing month that a description of work names: the last one, in "10/26 - 11/25 progress"."""
    written = [one for one in PERIOD.findall(text) if one != "may" and not _FRACTION.fullmatch(one)]
    period = parse_period(written[-1], near, order) if written else None
    # A description also has sizes and numbers that look like dates, but lie far from the invoice's own.
    return period.month if period and -_MONTHS_BACK < period.month.end - near < _MONTHS_AHEAD else None


def _period(text: str, near: date, order: DateOrder | None) -> Period | None:
    written = " ".join(with_hyphens(text).lower().split())
    plain = _LEAD_IN.sub("", written)
    for pattern in _MONTHS:
        if found := pattern.fullmatch(plain):
            year = found["y"] or (found.groupdict().get("yy") and f"20{found['yy']}")
            return _nearest(_month(found["m"]), None, near, int(year) if year else None)
    for pattern in _DAYS:
        if found := pattern.fullmatch(plain):
            month, day = _month(found["m"]), int(found["d"])
            if plain == written and found["m"].isalpha() and plain[0].isalpha() and day == near.year % 100:
                return _nearest(month, None, near, near.year)  # "Oct 26", in 2026
            if found["m"].isdecimal() and (month > 12 or (order == "dmy" and day <= 12)):
                month, day = day, month
            return _nearest(month, day, near)
    whole = parse_date(plain).read(order) if not plain.isdecimal() else None
    return Period(whole, is_month=False) if whole else None


def _month(text: str) -> int:
    return int(text) if text.isdecimal() else MONTHS[text.rstrip(".")]


def _nearest(month: int, day: int | None, near: date, year: int | None = None) -> Period | None:
    years = [year] if year else [near.year - 1, near.year, near.year + 1]
    ends = [
        date(year, month, day or last)
        for year in years
        if 1 <= month <= 12 and day != 0 and (day or 1) <= (last := calendar.monthrange(year, month)[1])
    ]
    return Period(min(ends, key=lambda end: abs(end - near)), is_month=day is None) if ends else None
