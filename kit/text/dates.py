"""Dates as people and spreadsheets write them. Where 03/04 could be either day, nothing is guessed."""

import calendar
import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal, NamedTuple

from kit.domain.names import ANY_DASH
from kit.domain.problems import quoted
from kit.text.found import Found

DateOrder = Literal["mdy", "dmy"]
FileOrder = Literal[DateOrder, "disputed"]  # disputed: the file and --date-order disagree

_YEARS = range(1970, 2100)  # any other year is a typo or a placeholder for "no date"
_SERIAL_EPOCH = date(1899, 12, 30)
_MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name.replace("september", "sept"))
}
_ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "est": -5, "edt": -4, "cst": -6, "cdt": -5}
_ZONE_HOURS |= {"mst": -7, "mdt": -6, "pst": -8, "pdt": -7}

_WEEKDAY = re.compile(r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? ")
_TIME = re.compile(
    r"(?:t|,? (?:at )?)(?P<hour>\d\d?)(?::(?P<minute>[0-5]\d)(?::[0-5]\d(?:[.,]\d+)?)?|(?= ?[ap]\.?m))"
    r" ?(?:(?P<half>[ap])\.?m\.?)?"
    rf" ?(?P<zone>{'|'.join(_ZONE_HOURS)})?(?: ?(?P<sign>[+-])(?P<hours>[01]\d):?(?P<minutes>[0-5]\d)?)?$"
)
_DAY, _YEAR = r"(?P<d>\d\d?)(?: ?(?:st|nd|rd|th))?", r"(?P<y>\d{4}|20 \d\d|\d\d)"
_ONE_WAY = [
    re.compile(pattern)
    for pattern in (
        # One part padded and the other not, as in "2027-03-1", has lost a digit.
        r"(?P<y>\d{4})(?!.0\d.\d$|.\d\D0\d$)(?P<gap>[-/.])(?P<m>\d\d?)(?P=gap)(?P<d>\d\d?)",
        r"(?P<y>(?:19|20)\d\d)(?P<m>[01]\d)(?P<d>\d\d)",
        rf"(?:the )?{_DAY}(?: ?(?:day ?)?of ?|\. |[-/ ])?(?P<m>[a-z]+)\.?(?: ?,)?[-/ ]?{_YEAR}",
        rf"(?P<m>[a-z]+)\.?[-/ ]?{_DAY}(?: ?[,.] ?|[-/ ]|(?=\d{{4}})){_YEAR}",
        r"(?P<y>\d{4})[-/ ](?P<m>[a-z]+)[-/ ](?P<d>\d\d?)",
    )
]
_EITHER_WAY = [
    re.compile(rf"(?P<a>\d\d?) ?(?P<gap>[-/]) ?(?P<b>\d\d?) ?(?P=gap) ?{_YEAR}"),
    re.compile(r"(?P<a>\d\d?)(?P<b>\d\d)(?P<y>(?:19|20)\d\d)"),
]
_DOTTED = re.compile(rf"(?P<a>\d\d?)\. ?(?P<b>\d\d?)\. ?{_YEAR}")
_YEAR_AT_EITHER_END = re.compile(r"[23]\d-\d\d?-\d\d")  # is "27-02-26" in 2027 or 2026?
_SERIAL = re.compile(r"([3-7]\d{4})(?:[.,]\d+)?")

# Finding a date among other words. `parse_date` reads whatever these find.
_SPACE = r"(?:\n *|\s)?"  # a line may wrap there, and OCR may lose it
_MONTH = rf"(?:{'|'.join(MONTHS)})\.?"
_ORDINAL = r"(?: ?(?:st|nd|rd|th))"
_OF = (
    rf"(?:{_ORDINAL}?{_SPACE}day|{_ORDINAL}){_SPACE}of"  # "3rd of", "3 day of"; but "App 3 of March" is none
)
_DAY_MONTH = rf"(?<!\d)\d\d?(?:{_OF}|{_ORDINAL})?(?:-|{_SPACE}){_MONTH}"
_MONTH_DAY = rf"{_MONTH}(?:-|{_SPACE})\d\d?{_ORDINAL}?"
_WHOLE_YEAR = r"(?:\d{4}|20 \d\d(?![-/.:]\d))"  # forms print the "20", and leave a blank for the rest
_ANY_DATE = "|".join(
    [
        r"\d{4}(?:-\d\d-|/\d\d/)\d\d(?:T[\d:]+)?",
        rf"\d\d?(?: ?/ ?\d\d? ?/ ?|-\d\d?-| - \d\d? - |\.\d\d?\.)(?:{_WHOLE_YEAR}(?!/)|\d\d)",
        rf"(?:{_DAY_MONTH}|{_MONTH_DAY})(?:-|(?: ?[,.])?{_SPACE})(?=19|20){_WHOLE_YEAR}",
        rf"{_DAY_MONTH},?[ -]\d\d(?!:\d|{_ORDINAL}?,? ?\d{{4}})",  # but not in "App 3 Mar 27, 2027"
    ]
)
_STARTS_A_WORD, _ENDS_A_NUMBER = r"(?<![\w/.])", r"(?![\d/])"
DATE_IN_TEXT = re.compile(rf"{_STARTS_A_WORD}(?:{_ANY_DATE}){_ENDS_A_NUMBER}", re.IGNORECASE)
# On a form a date may touch its label or the next date, and a last "20" is a year that was left blank.
DATE_ON_A_FORM = re.compile(
    rf"(?:{_ANY_DATE})(?:{_ENDS_A_NUMBER}|(?=\d\d?[-/.]\d))(?<![a-z,.] 20)", re.IGNORECASE
)
_WITHOUT_YEAR = re.compile(rf"{_STARTS_A_WORD}(?:{_DAY_MONTH}|{_MONTH_DAY})(?!\w)", re.IGNORECASE)


class WrittenDate(NamedTuple):
    """What a text means month first and day first. They differ only for forms like 03/04/2027."""

    month_first: date | None
    day_first: date | None

    @property
    def ambiguous(self) -> bool:
        return None not in self and self.month_first != self.day_first

    def read(self, order: FileOrder | None) -> date | None:
        """The date, or None if the text is no date or needs an order that is not known."""
        if not self.ambiguous:
            return self.month_first or self.day_first
        return self.month_first if order == "mdy" else self.day_first if order == "dmy" else None


class _DottedDate(WrittenDate):
    """04.03.2027 has its day first, unless the file or the option says otherwise."""

    def read(self, order: FileOrder | None) -> date | None:
        return super().read(order or "dmy")


@lru_cache(maxsize=1 << 16)
def parse_date(text: str, zone: tzinfo | None = None) -> WrittenDate:
    """Read a whole text as a date. A timestamp with an offset gives its date in `zone`, if there is one."""
    plain = _WEEKDAY.sub("", " ".join(ANY_DASH.sub("-", text[:100]).lower().split())).removesuffix(".")
    clock = _TIME.search(plain)
    plain = plain[: clock.start()] if clock else plain
    readings = _readings(plain)
    if clock:
        readings = tuple(day and _day_in_zone(day, clock, zone) for day in readings)
    return (_DottedDate if _DOTTED.fullmatch(plain) else WrittenDate)(*readings)


def dates_in(text: str) -> Iterator[Found[WrittenDate]]:
    for found in DATE_IN_TEXT.finditer(text):
        yield Found(parse_date(found[0]), *found.span())


def dates_on_a_form(text: str) -> Iterator[Found[date]]:
    """These are US forms, so the month comes first."""
    for found in DATE_ON_A_FORM.finditer(text):
        if day := parse_date(found[0]).month_first:
            yield Found(day, *found.span())


def days_without_year(text: str, year: int) -> Iterator[Found[date]]:
    """Each "9 March" or "March 9th" that is no part of a whole date, as a day of this year."""
    rest = DATE_IN_TEXT.sub(lambda whole: "\0" * len(whole[0]), text)
    for found in _WITHOUT_YEAR.finditer(rest):
        if day := parse_date(f"{found[0]} {year}").month_first:
            yield Found(day, *found.span())


def date_order(
    dates: Iterable[WrittenDate], given: FileOrder | None, formats: DateOrder | None = None
) -> FileOrder | None:
    """A file's order: from its unambiguous dates, such as 13/04/2027, or else a workbook's date formats."""
    orders: set[DateOrder] = {
        "mdy" if written.month_first else "dmy" for written in dates if written.count(None) == 1
    }
    shown = orders.pop() if len(orders) == 1 else None if orders else formats
    return "disputed" if shown and given and shown != given else shown or given


def why_unread(text: str, written: WrittenDate, order: FileOrder | None = None) -> str:
    """Why `WrittenDate.read` gave no date. For an ambiguous one, the remedy is that of "date_order"."""
    if _YEAR_AT_EITHER_END.match(text) and not text[6:10].isdecimal():
        return f"{quoted(text)} may start or end with its year. Write the year in four digits."
    if not written.ambiguous:
        return f'{quoted(text)} is not a date. Write it like 2027-03-04, or write "none".'
    either = f"{quoted(text)} is {written.month_first} or {written.day_first}, and the file's other dates"
    if order == "disputed":
        return f"{either} are not in the order that was given."
    return f"{either} do not say which."


def _readings(text: str) -> tuple[date | None, ...]:
    """The date read month first, and read day first."""
    if _YEAR_AT_EITHER_END.fullmatch(text):
        return None, None
    for pattern in _ONE_WAY:
        if found := pattern.fullmatch(text):
            return (_calendar_date(found["y"], found["m"], found["d"]),) * 2
    for pattern in (*_EITHER_WAY, _DOTTED):
        if found := pattern.fullmatch(text):
            year, first, second = found.group("y", "a", "b")
            return _calendar_date(year, first, second), _calendar_date(year, second, first)
    if found := _SERIAL.fullmatch(text):
        day = _SERIAL_EPOCH + timedelta(int(found[1]))
        return (day if day.year in _YEARS else None,) * 2
    return None, None


def _calendar_date(year_text: str, month_text: str, day_text: str) -> date | None:
    year, day = int(year_text.replace(" ", "")), int(day_text)
    if len(year_text) == 2:
        year += 2000 if year < 70 else 1900
    month = int(month_text) if month_text.isdecimal() else MONTHS.get(month_text, 0)
    real = year in _YEARS and 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]
    return date(year, month, day) if real else None


def _day_in_zone(day: date, clock: re.Match[str], zone: tzinfo | None) -> date | None:
    hour = int(clock["hour"])
    if hour > 23:
        return None
    if zone is None or not (clock["zone"] or clock["sign"]):
        return day
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        offset *= -1 if clock["sign"] == "-" else 1
    else:
        offset = timedelta(hours=_ZONE_HOURS[clock["zone"]])
    moment = datetime.combine(day, time(hour, int(clock["minute"] or 0)), timezone(offset))
    return moment.astimezone(zone).date()
