"""Whom a message is about, and on which job."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Self

from kit.domain.letters import Quote
from kit.domain.names import name_key
from kit.domain.requirement import Requirement
from kit.read.letters import wording
from kit.read.letters.invoices import invoices_in
from kit.read.letters.messages import Message, Statement
from kit.read.letters.sentences import is_everyday
from kit.reasons.requirements import WORD, Requirements
from kit.text.dates import DATE_IN_TEXT
from kit.text.firms import ENDING, TRADE, loose_key
from kit.text.periods import PERIOD

_WORD = r"(?:(?:St|Mt|Ft|(?:[A-Z]\.)*[A-Z])\.(?= [A-Z])|(?:[A-ZÀ-Þ]|\d+(?=[A-Z]|st|nd|rd|th))[\w'&-]*)"
_NAME = re.compile(
    rf"(?<![\w-]){_WORD}(?:(?: |(?<=Bros)\. )(?:(?:&|and|of|\+|\d\d?) )?{_WORD}){{0,8}}"
    rf"(?:,? (?=[A-Z])(?i:{ENDING})\.?)?"
    r"(?:(?:(?<=Phase)|(?<=Station)|(?<=Building)|(?<=Pier)|(?<=Route)) (?:No\. |#)?\d\d?\b)?"
)
_A_NUMBER = re.compile(r"\S*(?:\d{3}|\d[-/.]\d|@)\S*|\b[A-Z]+-\d\d\b|\bW-?9")
_IN_SMALL_LETTERS = re.compile(
    rf"\b(?:hold|pay|on|for|to) (?!the|your|our)((?:[a-z&]+ ){{1,2}}{TRADE.pattern})"
)
_DOMAIN = re.compile(r"@([\w-]+)\.")
_PERSON_OR_STREET = re.compile(r"(?i)\d+ |(?:attn|attention|c/o|via|by|mrs?|ms|p\.?o)\b")
_BUILDER = re.compile(r"(?i)\bbuild|general contract|construct|contractors")

_PAYEE_LABEL = re.compile(
    r"(?i)(?:^|\| )(?:subcontractor|sub|vendor|payee|supplier|company|pay to|firm)(?: name)?: *"
    r"(?!\d+\b(?! \w))([^|(]+)"
)
_BEFORE_THE_PAYEE = re.compile(
    r"(?i)(?:(?:payments?|check|out|\d|\)) (?:from|to)|hold\w*|pay\w*|submitted by|(?:owed|due) to) $"
)
_AFTER_THE_PAYEE = re.compile(r"(?:'s?)?,? \(?(?i:invoice|inv|pay|app|check|draw)")
_BEFORE_ANOTHER_FIRM = re.compile(
    r"(?i)(?:(?:waivers?|releases?|call) from|supplier,?|(?:polic|insur|cover|bond|work)\w* (?:is )?with) $"
)

_NUMBER = r"(?P<number>[A-Z]{0,3}-?\d+(?:[-.]\d+)*[A-Z]?)\b"
_JOB_NUMBER = re.compile(rf"\b(?i:(?:job|project|proj\.?)(?:\s*(?:no\b\.?|number|[#:]))*)\s*{_NUMBER}")
_NUMBER_AFTER_NAME = re.compile(rf"\b(?i:job|project): [^\d|]+?(?: / | - | \((?:No\. |#)?| #){_NUMBER}\)?$")
_BARE_JOB_NUMBER = re.compile(
    r"(?<![\w$./-])(?P<number>\d\d-\d{3,4}"
    r"|(?:(?<=\bon )|(?<=\bat ))(?!W-9|WH|CG|G-7)[A-Z]{1,2}-\d{3,})(?![\w/-])"
)
_JOB_LABEL = re.compile(
    r"(?i)\b(?:job|project)(?: name)?: *(?:[A-Z]{0,3}-?\d[\d.-]*[^\w|]+)?"
    r"([^\W\d].*?)\.? *(?:[|(,;#]| [-/] |\bjob|\binv|$)"
)
_BEFORE_A_JOB = re.compile(r"(?:(?i:job|project)(?: no\.)? #?[\d-]+|\b\d\d-\d{3,4}),? ?(?:- |\(|/ )?$")
_AFTER_A_JOB = re.compile(r" (?:project|job|(?:job)?site)\b(?! ?(?:#|no|\d))")

# How surely a place in the letter names the payee.
_LABELLED, _ADDRESSED, _MARKED, _LIKELY, _MENTIONED, _POSSIBLE = 6, 5, 4, 3, 2, 1


class JobMention(NamedTuple):
    name: Quote | None = None
    number: Quote | None = None


class NameFinder:
    """Finds the names of firms and jobs among a message's capitalised words."""

    def __init__(self, message: Message, requirements: Requirements) -> None:
        self._message, self._requirements = message, requirements
        self._to = [*message.headers.get("to", ()), *filter(None, [message.greeting])]
        own = [
            words
            for words, _ in (*message.headers.get("from", ()), *message.signature, *_letterhead(message))
        ]
        self._own_domains = _domains(own)
        self.senders = [*map(name_key, own), *map(loose_key, own)]
        people = (*self._to, *message.headers.get("cc", ()), *message.head)
        self._people = [
            name_key(one.words) for one in people if one in self._to or _PERSON_OR_STREET.match(one.words)
        ]

    def payee(self, earlier: Sequence[Self]) -> Quote | None:
        """`earlier` are for the messages under this one, which the payee may have signed."""
        ranked = [one for finder in (self, *earlier) for one in finder._payees]
        for message in (finder._message for finder in earlier):
            last = [line for line in message.lines if line.words][-2:]
            signed = map(Statement.from_line, (*message.headers.get("from", ()), *message.signature, *last))
            ranked += ((_MENTIONED, firm) for firm in map(self._firm_in, signed) if firm)
        ranked = [(rank, one) for rank, one in ranked if rank == _LABELLED or not self._is_sender(one.words)]
        _, best = max(ranked, key=lambda one: one[0], default=(0, None))
        fuller = (
            one
            for _, one in ranked
            if best and not _is_firm(best.words) and one.words.startswith(f"{best.words} ")
        )
        return next(fuller, best)

    @property
    def is_to_a_trade(self) -> bool:
        return any(rank == _ADDRESSED for rank, _ in self._payees)

    @property
    def is_from_a_trade(self) -> bool:
        """Whether the firm that signs it is a trade, such as a plumber, and no general contractor."""
        firms = (
            one.words for one in map(self._firm_in, map(Statement.from_line, self._message.signature)) if one
        )
        trades = (word for one in firms if not _BUILDER.search(one) for word in TRADE.findall(one))
        return any(
            not re.fullmatch(rf"(?i){ENDING}|group|sons|bro\w+|enterprises|services", one) for one in trades
        )

    def payee_in(self, statement: Statement) -> Quote | None:
        """The payee that one line of a list or a form names."""
        if found := _PAYEE_LABEL.search(statement.text):
            return statement.quote(found[1].strip())
        return self._firm_in(statement) if statement.kind == "item" else None

    def job(self, statements: Sequence[Statement], payee: Quote | None) -> JobMention:
        """The job, if these statements name just one."""
        numbers = [
            statement.quote(found["number"])
            for pattern in (_JOB_NUMBER, _NUMBER_AFTER_NAME, _BARE_JOB_NUMBER)
            for statement in statements
            for found in pattern.finditer(statement.text)
            if pattern is not _BARE_JOB_NUMBER or found["number"] not in self._invoices
        ]
        if len({number.words for number in numbers}) > 1:
            return JobMention()
        own = name_key(payee.words) if payee else ""
        ranked = [
            pair for one in statements for pair in self._jobs(one) if name_key(pair[1].words) not in own
        ]
        _, name = max(ranked, key=lambda one: (one[0], len(one[1].words)), default=(0, None))
        return JobMention(name, next(iter(numbers), None))

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(word for line in self._message.lines for word in re.findall(r"\w+", line.words))

    @cached_property
    def _invoices(self) -> set[str]:
        texts = [one.text for one in self._message.statements]
        labelled = {one.name for text in texts for one in invoices_in(text)}
        return labelled or {one.name for text in texts for one in invoices_in(text, any_number=True)}

    @cached_property
    def _payees(self) -> list[tuple[int, Quote]]:
        """Each name that could be the payee's, with its rank."""
        message = self._message
        head = [one for one in message.head if one not in _letterhead(message)]
        forms = (one for one in (*map(Statement.from_line, head), *message.statements) if one.kind != "item")
        ranked = [(_LABELLED, one) for one in map(self.payee_in, forms) if one]
        for line in (*self._to, *head):
            for name, before, _ in self._names(line.words):
                if _is_firm(name) and not re.match(r"\d+ $", before):
                    ranked.append(
                        (_MENTIONED if _BUILDER.search(name) else _ADDRESSED, Quote(name, line.line))
                    )
                elif (
                    not _PERSON_OR_STREET.match(line.words)
                    and " " in name
                    and line.words.startswith((name, "Messrs"))
                ):
                    is_a_person = line in self._to and len(name.split()) < 3 and not self._is_recipient(name)
                    rank = _LIKELY if "&" in name or self._is_recipient(name) else _POSSIBLE
                    if not is_a_person:
                        ranked.append((rank, Quote(name, line.line)))
        for statement in (*message.subjects, *message.body):
            ranked += ((rank, statement.quote(name)) for rank, name in self._mentioned(statement))
        return ranked

    def _mentioned(self, statement: Statement) -> Iterator[tuple[int, str]]:
        for name, before, after in self._names(statement.text):
            is_marked = _BEFORE_THE_PAYEE.search(before) or _AFTER_THE_PAYEE.match(after)
            if (
                _BEFORE_ANOTHER_FIRM.search(before)
                or _BEFORE_A_JOB.search(before)
                or _AFTER_A_JOB.match(after)
            ):
                continue
            if _is_firm(name):
                is_sure = is_marked or statement in self._message.subjects
                yield _MARKED if is_sure else _POSSIBLE if _BUILDER.search(name) else _MENTIONED, name
            elif self._is_recipient(name) and not wording.PLACE.search(name):
                yield _LIKELY if " " in name else _POSSIBLE, name
            elif is_marked and not (wording.PLACE.search(name) or self._is_a_person(name)):
                yield _POSSIBLE, name
        if statement.text.islower() and (found := _IN_SMALL_LETTERS.search(statement.text)):
            yield _MENTIONED, found[1]

    def _jobs(self, statement: Statement) -> Iterator[tuple[int, Quote]]:
        text = statement.text
        if labelled := _JOB_LABEL.search(text):
            yield 4, statement.quote(labelled[1])
            return
        names_a_payment = wording.ABOUT_A_PAYMENT.search(text)
        is_about_it = names_a_payment or statement.paragraph < 0 or wording.PAYMENT.search(text)
        for name, before, after in self._names(text):
            is_place, is_set_at = (
                bool(wording.PLACE.search(name)),
                re.search(r"\b(?:at|on)(?: the)? $", before),
            )
            is_beside = re.search(r"(?:[(,/|:-]|\bfor(?: the)?|\d) ?$", before) or (
                names_a_payment and after.startswith((":", " -"))
            )
            if _BEFORE_A_JOB.search(before) or (_AFTER_A_JOB.match(after) and not _is_an_agency(name)):
                rank = 3
            elif self._is_a_person(name) or (_is_firm(name) and not is_set_at) or _is_an_agency(name):
                continue
            elif is_about_it:
                is_in_passing = (
                    is_beside or before.endswith(" the ") or (statement.paragraph < 0 and not before)
                )
                rank = is_place + bool(is_set_at or (is_in_passing and " " in name))
            else:
                rank = bool(" " in name and (is_place or is_set_at or before.endswith(" for ")))
            if rank and not self._is_sender(name):
                yield rank, statement.quote(name)

    def _is_sender(self, name: str) -> bool:
        key = loose_key(name)
        return any(key in one for one in self.senders) or key.startswith(self._own_domains)

    def _is_recipient(self, name: str) -> bool:
        key, domains = loose_key(name), _domains([one.words for one in self._to])
        return len(key) > 3 and any(one.startswith(key) or key.startswith(one) for one in domains)

    def _is_a_person(self, name: str) -> bool:
        return any(name_key(name) in one for one in self._people)

    def _firm_in(self, statement: Statement) -> Quote | None:
        names = (
            name for name, before, _ in self._names(statement.text) if not _BEFORE_ANOTHER_FIRM.search(before)
        )
        return next(map(statement.quote, filter(_is_firm, names)), None)

    def _names(self, text: str) -> Iterator[tuple[str, str, str]]:
        """Each run of capitalised words that could be a name, with the words before and after it."""
        plain = text
        for pattern in (PERIOD, wording.NOT_IN_A_NAME, _A_NUMBER):
            plain = pattern.sub(lambda found: "\0" * len(found[0]), plain)
        for found in _NAME.finditer(plain):
            name, start = (
                found[0].partition("'s ")[0] if TRADE.search(found[0].partition("'s ")[0]) else found[0],
                found.start(),
            )
            name = name.removesuffix("'s").rstrip("'-")
            first, _, rest = name.partition(" ")
            is_a_verb = not start and first.lower() in wording.KINDS["hold"].split()
            if is_a_verb and _is_firm(rest) and self._uses[first] == 1 < self._uses[rest.split()[0]]:
                name, start = rest, len(first) + 1  # a verb that begins the sentence: "Park Ace Tile's bill"
            meanings = [meaning for _, meaning in self._requirements.scan(WORD.findall(name))]
            is_ordinary = all(meanings) or any(isinstance(one, Requirement) for one in meanings)
            is_ordinary |= all(map(is_everyday, name.split())) and not text[:start].strip()
            if _is_firm(name) or (" " in name and wording.PLACE.search(name)) or not is_ordinary:
                yield name, text[max(start - 30, 0) : start], text[start + len(name) :]


def _domains(lines: Sequence[str]) -> tuple[str, ...]:
    return tuple(key for one in _DOMAIN.findall(" ".join(lines)) if len(key := name_key(one)) > 3)


def _is_an_agency(name: str) -> bool:
    return bool(re.fullmatch(r"IRS|OSHA|DIR|DOL|CSLB|ACORD|AIA|Textura|Procore|DocuSign|LCPtracker", name))


def _is_firm(name: str) -> bool:
    """ "Lakeview School Roofing" is a firm. "Steel Street School", which ends in a place, is not."""
    trades, places = (list(words.finditer(name)) for words in (wording.FIRM, wording.PLACE))
    return " " in name and bool(trades) and not (places and places[-1].start() > trades[-1].start())


def _letterhead(message: Message) -> list[Quote]:
    """The first line is the sender's own name, if a date or another firm follows it."""
    if not message.head or "from" in message.headers or DATE_IN_TEXT.search(message.head[0].words):
        return []
    first, *rest = message.head
    if ":" in first.words or any(line < first.line for _, line in message.headers.get("date", ())):
        return []
    others = (*rest, *message.headers.get("to", ()), *message.headers.get("date", ()))
    is_followed = any(_is_firm(words) or DATE_IN_TEXT.search(words) for words, _ in others)
    return [first] if is_followed or _BUILDER.search(first.words) else []
