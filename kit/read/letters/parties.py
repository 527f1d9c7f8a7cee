"""Whom a message is about, on which job, and when it was written."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from kit.domain.letters import Quote
from kit.domain.names import name_key
from kit.read.letters import wording
from kit.read.letters.messages import Message, Statement
from kit.reasons.requirements import Requirements
from kit.text.dates import DATE_IN_TEXT, MONTHS, FileOrder, dates_in
from kit.text.firms import ENDING, TRADE

_WORD = r"[A-ZÀ-Þ][\w'&-]*(?:\.(?=[A-Z]\.)[A-Z]\.|(?<=\bSt)\.)?"
_NAME = re.compile(
    rf"(?<![\w-]){_WORD}(?: (?:(?:&|and|of) )?{_WORD}){{0,8}}(?:,? (?=[A-Z])(?i:{ENDING})\.?)?"
)
_PAYEE_LABEL = re.compile(
    r"(?:^|\| )(?:subcontractor|sub|vendor|payee|supplier|company|pay to|firm)(?: name)?: *([^|(]+)",
    re.IGNORECASE,
)
_BEFORE_THE_PAYEE = re.compile(
    r"(?:(?:payments?|check) (?:to|for)|holding|paying|pay"
    r"|(?:\d|\)) (?:from|for|to)|submitted by|owed to|due to) $",
    re.I,
)
_AFTER_THE_PAYEE = re.compile(r"(?:'s?)? (?i:invoice|inv|pay|app|check)")
_ADDRESS = re.compile(
    r"\d|\bP\.? ?O\.? Box|@|www\.|\[masked\]|^(?:attn|attention|c/o|via|by|mrs?|ms)\b", re.I
)
_JOB_NUMBER = re.compile(
    r"\b(?i:(?:job|project|proj\.?)(?:\s*(?:no\b\.?|number"
    r"|[#:]))*)\s*(?P<number>[A-Z]{0,3}-?\d+(?:[-.]\d+)*[A-Z]?)\b"
)
_BARE_JOB_NUMBER = re.compile(r"(?<![\w$./-])(?P<number>\d\d-\d{3,4})(?![\w/-])")
_JOB_LABEL = re.compile(
    r"\b(?:job|project)(?: name)?: *(?:[A-Z]{0,3}-?\d[\d.-]*\W+)?(?P<name>[^\W\d][^|(,;]*)", re.I
)
_AFTER_A_JOBS_NAME = re.compile(r" - | / | #| (?:job|invoice)\b", re.IGNORECASE)
_NUMBER_AFTER_NAME = re.compile(
    r"\b(?i:job|project): [^\d|]+?(?: / | - | \(| #)(?P<number>[A-Z]{0,3}-?\d[\d.-]*\d)\)?$"
)
_SET_ON = re.compile(
    r"(?:\b(?:hold|held)(?: (?:was|placed|set|put|in place))* (?:on|since|as of|effective|from)|hold date:?"
    r"|(?:placed|put|went)(?: \S+){0,6} on hold(?: on)?) $",
    re.IGNORECASE,
)


class JobMention(NamedTuple):
    name: Quote | None = None
    number: Quote | None = None


class NameFinder:
    """Finds the names of firms and jobs among capitalised words."""

    def __init__(self, requirements: Requirements) -> None:
        self._requirements = requirements

    def payee(self, message: Message) -> Quote | None:
        senders = senders_of(message)
        for name in self._payees(message):
            if not any(name_key(name.words) in sender for sender in senders):
                return name
        return None

    def payee_replied_to(self, reply: Message, earlier: Message) -> Quote | None:
        """The firm that signed the message to which this one replies."""
        last = [Statement.from_line(line) for line in earlier.lines if line.words][-2:]
        signed = (Statement.from_line(one) for one in (*earlier.headers.get("from", ()), *earlier.signature))
        firms = filter(None, map(self.firm_in, (*signed, *reversed(last))))
        senders = senders_of(reply)
        return next((firm for firm in firms if not any(name_key(firm.words) in one for one in senders)), None)

    def labelled_payee(self, statement: Statement) -> Quote | None:
        found = _PAYEE_LABEL.search(statement.text)
        return statement.quote(found[1].strip()) if found and not found[1].strip().isdecimal() else None

    def firm_in(self, statement: Statement) -> Quote | None:
        firms = (name for name, *_ in self._names(statement.text) if _is_firm(name))
        return next(map(statement.quote, firms), None)

    def job(self, statements: Sequence[Statement], payee: Quote | None) -> JobMention:
        """The job, if these statements name just one."""
        numbers = [
            statement.quote(found["number"])
            for pattern in (_JOB_NUMBER, _NUMBER_AFTER_NAME, _BARE_JOB_NUMBER)
            for statement in statements
            for found in pattern.finditer(statement.text)
            if pattern is not _BARE_JOB_NUMBER
            or not wording.is_about_a_payment(statement.text[: found.end()][-18:])
        ]
        if len({number.words for number in numbers}) > 1:
            return JobMention()
        own = name_key(payee.words) if payee else None
        names = (name for one in statements for name in self._jobs(one) if name_key(name.words) != own)
        return JobMention(
            max(names, key=lambda name: len(name.words), default=None), next(iter(numbers), None)
        )

    def _payees(self, message: Message) -> Iterator[Quote]:
        """Candidates for the payee, the most reliable first."""
        head = [Statement.from_line(line) for line in message.head]
        yield from filter(None, map(self.labelled_payee, (*head, *message.statements)))
        addressed = [
            Quote(re.split(r" ?[<(]|,? (?i:attn)", words.removeprefix("To "))[0].strip('", '), line)
            for words, line in (*message.headers.get("to", ()), *message.head)
            if (words, line) not in _letterhead(message)
        ]
        addressed = [one for one in addressed if one.words and not _is_address(one.words)]
        yield from (one for one in addressed if _is_firm(one.words))
        if message.greeting:
            yield from filter(None, [self.firm_in(Statement.from_line(message.greeting))])
        yield from filter(None, map(self.firm_in, message.subjects))
        for statement in message.statements:
            for name, start, end in self._names(statement.text):
                is_marked = _BEFORE_THE_PAYEE.search(statement.text[:start][-30:])
                if (is_marked or _AFTER_THE_PAYEE.match(statement.text, end)) and _is_firm(name):
                    yield statement.quote(name)
        block = [
            one for one in addressed if one in message.head and not wording.NOT_IN_A_NAME.search(one.words)
        ]
        yield from (one for one in reversed(block) if _NAME.fullmatch(one.words) and " " in one.words)
        yield from filter(None, map(self.firm_in, message.body[:2]))
        for statement in message.statements:
            for name, _, end in self._names(statement.text):
                if _AFTER_THE_PAYEE.match(statement.text, end) and not wording.PLACE.search(name):
                    yield statement.quote(name)

    def _jobs(self, statement: Statement) -> Iterator[Quote]:
        text = statement.text
        if labelled := _JOB_LABEL.search(text):
            yield statement.quote(_AFTER_A_JOBS_NAME.split(labelled["name"])[0].strip(". "))
            return
        for name, start, end in self._names(text):
            before, after = text[:start][-30:], text[end:]
            is_marked = re.match(r" (?:project|job)\b(?! ?(?:#|no|\d))| \((?i:job|project|#|\d\d-\d)", after)
            follows_number = re.search(r"(?:(?i:job|project) #?[\d-]+|\b\d\d-\d{3,4}),? (?:- |\()?$", before)
            if not _is_firm(name) and (wording.PLACE.search(name) or is_marked or follows_number):
                yield statement.quote(name)

    def _names(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Each run of capitalised words that could be a name, with its start and end."""
        plain = wording.NOT_IN_A_NAME.sub(lambda found: "\0" * len(found[0]), text)
        plain = re.sub(r"\S*\d\S*|'s\b", lambda found: "\0" * len(found[0]), plain)
        for found in _NAME.finditer(plain):
            if found[0].lower() not in MONTHS and not self._requirements.find(found[0]):
                yield found[0], *found.span()


def senders_of(message: Message) -> list[str]:
    """The `name_key` of each line that names the sender."""
    lines = (*message.headers.get("from", ()), *message.signature, *_letterhead(message))
    return [name_key(words) for words, _ in lines]


def _is_firm(name: str) -> bool:
    """ "Lakeview School Roofing" is a firm. "Steel Street School", which ends in a place, is not."""
    trades, places = (list(words.finditer(name)) for words in (TRADE, wording.PLACE))
    return " " in name and bool(trades) and not (places and places[-1].start() > trades[-1].start())


def _is_address(line: str) -> bool:
    return bool(_ADDRESS.search(line)) and not (_is_firm(line) and re.fullmatch(r"\w*[A-Z][\w-]*\D*", line))


def _letterhead(message: Message) -> list[Quote]:
    """The first line is the sender's own name, if a date or another firm follows it."""
    if not message.head or "from" in message.headers or DATE_IN_TEXT.search(message.head[0].words):
        return []
    first, *rest = message.head
    if ":" in first.words or any(line < first.line for _, line in message.headers.get("date", ())):
        return []
    others = (*rest, *message.headers.get("to", ()), *message.headers.get("date", ()))
    is_followed = any(_is_firm(words) or DATE_IN_TEXT.search(words) for words, _ in others)
    return [first] if is_followed or re.search("(?i)builders|construction|contractors", first.words) else []


def written_on(message: Message, order: FileOrder | None) -> tuple[date | None, Quote] | None:
    """The message's date and its quote. The date is None if it is ambiguous, like 03/04/2027."""
    alone = (Quote(one.text, one.line) for one in message.body if DATE_IN_TEXT.fullmatch(one.text))
    for words, line in (*message.headers.get("date", ()), *message.head, *alone):
        for written, start, end in dates_in(words):
            return written.read(order), Quote(words[start:end], line)
    return None


def held_since(statements: Sequence[Statement], order: FileOrder | None) -> tuple[date | None, Quote] | None:
    """The date on which the hold began, if the letter gives one."""
    for statement in statements:
        for written, start, end in dates_in(statement.text):
            if _SET_ON.search(statement.text[:start][-80:]):
                return written.read(order), statement.quote(statement.text[start:end])
    return None
