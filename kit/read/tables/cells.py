"""What people type into a tracker: "X", "3/1/27", "rcvd 3/4/25", "N/A - no vehicles"."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kit.domain.records import CLEARED_FLAGS
from kit.read.vocabulary import status_key
from kit.text.dates import DATE_IN_TEXT, parse_date

Marks = Mapping[str, str]  # from a word's `status_key` to a flag

_LONGEST_MARK = 5  # words
_EXPIRES = r"exp(?:ires|iring|iry|iration|ired|'d)?|ends|ending|ended|thru|through|until|till?|to"
_RECEIVED = r"rcv'?d|rec'?v?d|received|renewed|signed|submitted|uploaded|dated"
_LEAD_IN = re.compile(
    rf"\b(?:(?P<expires>{_EXPIRES})|(?P<received>{_RECEIVED}))\b(?: on)?[ .:(-]*$", re.IGNORECASE
)
_ONLY_LEADS_IN = re.compile(
    r"\b(?:exp(?:ires|iry|iration)?|end(?:s|ing|ed)"
    r"|(?:good |valid )?(?:thru|through|until|till?|to)|dated|on)\b[ .:]*$",
    re.I,
)
_RANGE = re.compile(r" ?(?:[-–—]|to|thru|through) ?", re.IGNORECASE)
_DAY_WITHOUT_YEAR = re.compile(r"(?<![\d/])(?:1[0-2]|0?[1-9])/(?:3[01]|[12]\d|0?[1-9])(?![\d/])")
_SEPARATOR = re.compile(
    r" ?[-–—] | ?[(),;:] ?|(?<=[a-z]{2})[-–—/](?=[a-z]{2})|(?= (?:per|by) )", re.IGNORECASE
)
_ONLY_EXPECTED = re.compile(r"\([\d/.-]+\)|\[[\d/.-]+\]|~ ?[\d/.-]+")  # as people mark a promised date
_SOME_OF = re.compile(r"(\d+) of (\d+)(?: received| in)?", re.IGNORECASE)
_WHO = re.compile(r"(?:per|by) \S+(?: \S+)?|[A-Z]{2}")
_RESERVATION = re.compile(
    r"\?|\b(?:but|if|until|pending|need\w*|request\w*|missing|expired|verify|confirm|check|by us|by gc)\b",
    re.I,
)
_NOT_IN_HAND = re.compile(
    r"(?i)(?<!not )(?<!none )\b(?:still|need\w*|miss\w+|owe[ds]?|a?wait\w*|asked|chas\w+|lack\w*"
    r"|outstanding|to get|(?:not|n['’]t) (?:have|here|in|back|yet))\b"
)
_AN_END = re.compile(
    r"(?i)\b(?:exp\w*|end(?:s|ed|ing)|thru|through|till?|temp\w*|for now|(?:for|to) \w* ?20\d\d)\b"
)
_NOT_BILLED = re.compile(
    r"(?i)\b(?:no|not|nothing|did ?n[o'’]t) (?:bill|invoice|draw|pay app|on site|started)"
)
_NO_WORK = re.compile(r"(?i)(?:no.work|non.perf)(?!.*\b(?:need|missing|not|owed|due))")
_A_PAPER = re.compile(r"(?i)^(?:report|waiver|release|cert\w*|form|copy|payroll|doc\w*)s? (?:is |was )?")
_LEGEND = re.compile(
    r"""(?:^|[\s,;|(])["']?([^\s"'=]{1,12})["']?(?: ?= ?| means )([^=,;|.()]+?)"""
    r"""(?=\s+\S+ ?=|\s*[,;|.()]|\s*$)"""
)


class Cell(NamedTuple):
    """What one cell says. Its dates stay text until the whole file has shown the order of day and month."""

    flag: str | None = None
    date: str = ""  # its column says what kind of date it is
    starts: str = ""
    expires: str = ""
    received: str = ""
    has_no_year: bool = False  # all that it has is a day such as "11/3"

    @property
    def dates(self) -> list[str]:
        return [text for text in (self.date, self.starts, self.expires, self.received) if text]


def read_cell(text: str, marks: Marks) -> Cell | None:
    """None where the text is not understood as a whole."""
    if flag := marks.get(status_key(text)):
        return Cell(flag)
    if counted := _SOME_OF.fullmatch(text):
        return Cell("satisfied" if counted[1] == counted[2] else "not_received")
    if any(parse_date(text)):
        return Cell(date=text)
    if len(text) > 200 or "?" in text or text.startswith("#") or _ONLY_EXPECTED.fullmatch(text):
        return None
    cell, words = _dated(text)
    if cell is None:
        return None
    if yearless := _DAY_WITHOUT_YEAR.search(words):
        lead_in = _LEAD_IN.search(words[: yearless.start()])
        words = _DAY_WITHOUT_YEAR.sub(",", words)
        if lead_in and lead_in["expires"] and not lead_in["expires"].lower().endswith("d"):
            return None  # "exp 3/1" may be past or to come, unlike "expired 3/1"
    if not words.strip(" ,.;:()*-–—"):
        return cell if cell.dates else Cell(has_no_year=True) if yearless else None
    flag = _flag(words, marks)
    if flag == "waived" and not cell.dates and _AN_END.search(words):
        return None  # it ends on a day that cannot be read
    if flag not in ("satisfied", "expired") and not (flag == "waived" and is_an_exemption(words)):
        cell = cell._replace(date="")  # the day on which it was asked for, or waived
    return cell._replace(flag=flag) if flag else None


def is_an_exemption(words: str) -> bool:
    """Unlike a waiver that someone here gave, it is a paper with an expiry date of its own."""
    return status_key(words.strip(" ,")) in ("exempt", "exempted")


def pairs_in(rows: Iterable[Sequence[str]]) -> list[tuple[str, str]]:
    """What a legend defines, as "P = pending" or with the mark and its meaning in two cells."""
    pairs = []
    for row in rows:
        cells = [cell[:500] for cell in row if cell]
        pairs += [pair for cell in cells for pair in _LEGEND.findall(cell)]
        pairs += [(cells[0], cells[1])] if len(cells) == 2 and len(cells[0]) < 5 else []
    return pairs


def with_legend(marks: Marks, rows: Iterable[Sequence[str]]) -> dict[str, str]:
    """The marks as a legend defines them. One that it defines in doubtful words has no known meaning."""
    defined = dict(marks)
    for mark, said in pairs_in(rows):
        if flag := _meaning(said, marks):
            defined[status_key(mark)] = flag
        elif marks.get(status_key(mark)) in CLEARED_FLAGS and _NOT_IN_HAND.search(said):
            defined.pop(status_key(mark), None)
    return defined


def _meaning(said: str, marks: Marks) -> str | None:
    if _NO_WORK.match(said):
        return "satisfied"
    return (
        "waived" if _NOT_BILLED.search(said) else _flag(said, marks) or _flag(_A_PAPER.sub("", said), marks)
    )


def _dated(text: str) -> tuple[Cell | None, str]:
    """The cell's dates, and the rest of its text. The word before a date gives its kind: "exp 3/1/27"."""
    dates = list(DATE_IN_TEXT.finditer(text))
    if len(dates) == 2 and _RANGE.fullmatch(text[dates[0].end() : dates[1].start()]):
        rest = text[: dates[0].start()] + text[dates[1].end() :]
        return Cell(starts=dates[0][0], expires=dates[1][0]), rest
    found: dict[str, str] = {}
    words, start = [], 0
    for date in dates:
        before = text[start : date.start()]
        lead_in = _LEAD_IN.search(before)
        kind = str(lead_in.lastgroup) if lead_in else "date"
        if kind in found:
            return None, text
        found[kind], start = date[0], date.end()
        words.append(_ONLY_LEADS_IN.sub("", before))
    cell = Cell(
        date=found.get("date", ""), expires=found.get("expires", ""), received=found.get("received", "")
    )
    return cell, ", ".join([*words, text[start:]])


def _flag(text: str, marks: Marks) -> str | None:
    """The flag for a status followed by remarks. Remarks can cancel a good status, as in "OK - verify"."""
    if flag := marks.get(status_key(text.strip(" ,"))):
        return flag
    first, *remarks = [part.strip(" .*") for part in _SEPARATOR.split(text) if part.strip(" .*")] or [""]
    flag = marks.get(status_key(first)) or _open_at_start(first, marks)
    if flag not in CLEARED_FLAGS:
        return flag
    for remark in remarks:
        other = marks.get(status_key(remark))
        if other and other not in CLEARED_FLAGS:
            return other
        if not other and (
            _RESERVATION.search(remark) or (flag == "satisfied" and not _WHO.fullmatch(remark))
        ):
            return None
    return flag


def _open_at_start(text: str, marks: Marks) -> str | None:
    """The open status that a text starts with, as in "need new cert". "No" is too short to count."""
    words = text.split()
    for end in range(min(len(words) - 1, _LONGEST_MARK), 0, -1):
        key = status_key(" ".join(words[:end]))
        if len(key) > 3 and key in marks:
            return None if marks[key] in CLEARED_FLAGS else marks[key]
    return None
