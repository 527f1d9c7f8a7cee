"""When a message was written, and when its hold began. A date like 03/04/2027 may be either day, or None."""

import re
from collections.abc import Sequence
from datetime import date

from kit.domain.letters import Quote
from kit.read.letters.messages import Message, Statement
from kit.text.dates import DATE_IN_TEXT, DateOrder, FileOrder, date_order, dates_in, parse_date

_SET_ON = re.compile(
    r"(?i)(?:\b(?:hold|held)(?: (?:was|placed|set|put|in place))* (?:on|since|as of|effective|from)"
    r"|hold date:?|(?:placed|put|went)(?: \S+){0,6} on hold(?: on)?) $"
)
_DATES_A_FORM = re.compile(
    r"(?i)^(?!.*\binv)(?:.*\b(?:issued|prepared|requested|entered|created|printed|written)\b|.*(?:memo|notice|form|checklist)\b)"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_MONTH_FIRST = re.compile(rf"(?i)\b{_MONTH} \d\d?(?:st|nd|rd|th)?\b|, (?-i:[A-Z]{{2}}) +\d{{5}}\b")
# An e-mail's own header puts the day first wherever it was written, and has the time after it.
_DAY_FIRST = re.compile(
    rf"(?i)\b\d\d?(?:st|nd|rd|th)? {_MONTH},? \d{{4}}(?! \d\d:)|[£€]|\bcheque|(?:CA?|AU?|NZ)\$"
)
_AMERICAN = re.compile(
    r"(?i)\$|\b\d{3}\)?[-. ]\d{3}[-.]\d{4}\b"
    r"|\b(?:w-?9|coi|gl|lien|waivers?|certified payrolls?|comp"
    r"|additional insured|retainage|check|license|pay app|crew|subs?|vendor|ap)\b"
)


def order_of_dates(text: str, given: DateOrder | None) -> FileOrder | None:
    # A date with no year, such as 10/31, shows the order too. 2024 is a leap year, so 2/29 parses.
    with_year = (
        f"{day}/2024" for day in re.findall(r"(?<![\d/])\d\d?/\d\d?(?![\d/])", text) if day != "24/7"
    )
    dates = DATE_IN_TEXT.findall(text)
    is_american = _MONTH_FIRST.search(text) or (_AMERICAN.search(text) and not _DAY_FIRST.search(text))
    return date_order(map(parse_date, (*dates, *with_year)), given) or ("mdy" if is_american else None)


def written_on(message: Message, order: FileOrder | None) -> tuple[date | None, Quote] | None:
    alone = (one.quote(one.text) for one in message.body if DATE_IN_TEXT.fullmatch(one.text))
    title = (
        one.quote(one.text)
        for one in message.body[:3]
        if one.kind == "line" and _DATES_A_FORM.search(one.text)
    )
    for words, line in (*message.headers.get("date", ()), *message.head, *alone, *message.signature, *title):
        for written, start, end in dates_in(words):
            return written.read(order), Quote(words[start:end], line)
    return None


def held_since(statements: Sequence[Statement], order: FileOrder | None) -> tuple[date | None, Quote] | None:
    for statement in statements:
        for written, start, end in dates_in(statement.text):
            if _SET_ON.search(statement.text[:start][-80:]):
                return written.read(order), statement.quote(statement.text[start:end])
    return None
