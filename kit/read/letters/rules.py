"""A letter's holds, read by rules alone."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple

from kit.domain.letters import LetterHold, LetterReading, Quote
from kit.domain.reason import EVERYTHING, OTHER
from kit.domain.records import LetterReason
from kit.domain.requirement import Period, Requirement
from kit.read.letters import wording
from kit.read.letters.invoices import amounts_in
from kit.read.letters.messages import Message, Statement, messages_in
from kit.read.letters.parties import JobMention, NameFinder, held_since, senders_of, written_on
from kit.read.letters.reasons import phrases_of
from kit.read.letters.scopes import Scope, Scopes, amount_of, state_in
from kit.reasons.asking import Background, asked_for, name_paperwork
from kit.reasons.phrases import Phrase
from kit.reasons.reader import ReasonReader
from kit.reasons.requirements import Requirements
from kit.text.dates import DATE_IN_TEXT, DateOrder, FileOrder, date_order, parse_date
from kit.text.masking import mask
from kit.text.periods import parse_period
from kit.text.threads import only_points

_SIGNED = re.compile(r"\b[^\W\d]\w+$")  # the "Dana" of "See below. Dana"


class RulesResult(NamedTuple):
    reading: LetterReading = LetterReading()
    cleared: frozenset[Requirement] = frozenset()  # what the letter says is in order, and does not ask for
    senders: Sequence[str] = ()  # by `name_key`
    holds_nothing: bool = False  # it only warns of a hold, or is from the payee, or names no payment

    @property
    def has_gap(self) -> bool:
        """Whether a model might find more."""
        if not self.reading.holds:
            return not self.holds_nothing
        held = [hold for hold in self.reading.holds if not hold.released]
        return bool(self.reading.unclear) or not all(
            hold.payee_name
            and hold.application_ref
            and hold.reasons
            and all(one.cites for one in hold.reasons)
            for hold in held
        )


def find_holds(lines: Sequence[str], requirements: Requirements, order: DateOrder | None) -> RulesResult:
    """The newest message that holds or releases something counts. Earlier ones supply what it leaves out."""
    file_order = order_of_dates("\n".join(lines), order)
    messages = [_MessageReader(message, requirements, file_order) for message in messages_in(lines)]
    for at, one in enumerate(messages):
        if holds := one.holds(messages[at + 1 :]):
            newer = (said for later in messages[:at] for said in later.message.body)
            remarks = (_masked(said) for said in newer if not only_points(_SIGNED.sub("", said.text)))
            reading = LetterReading(
                dated=one.dated,
                holds=tuple(holds),
                unclear=() if all(hold.released for hold in holds) else one.unclear(),
                newer_text=next(remarks, None),
            )
            return RulesResult(reading, one.cleared, senders_of(one.message))
    if not messages:
        return RulesResult(holds_nothing=True)
    first = messages[0]
    return RulesResult(
        LetterReading(dated=first.dated), first.cleared, senders_of(first.message), first.holds_nothing
    )


def _masked(statement: Statement) -> Quote:
    return statement.quote(mask(statement.text))


def order_of_dates(text: str, given: DateOrder | None) -> FileOrder | None:
    # A date with no year, such as 10/31, shows the order too. 2024 is a leap year, so 2/29 parses.
    with_year = (
        f"{day}/2024" for day in re.findall(r"(?<![\d/])\d\d?/\d\d?(?![\d/])", text) if day != "24/7"
    )
    dates = DATE_IN_TEXT.findall(text)
    # "April 2, 2027" shows that the writer puts the month first.
    implied: DateOrder | None = "mdy" if any(day[0].isalpha() for day in dates) else None
    return date_order(map(parse_date, (*dates, *with_year)), given) or implied


class _MessageReader:
    """Reads one message of a thread."""

    def __init__(self, message: Message, requirements: Requirements, order: FileOrder | None) -> None:
        self.message, self._order = message, order
        self._names, self._reasons = NameFinder(requirements), ReasonReader(requirements)
        self._scopes = Scopes(message, requirements, self._names)
        self._date = written_on(message, order)
        self.dated = self._date[0] if self._date else None
        self._background = Background(
            self.dated or date.today(), None if order == "disputed" else order, may_guess=False
        )
        self._phrases = phrases_of(self._scopes.statements, self._reasons, self._background)
        self.payee = self._names.payee(message)
        head = [
            Statement.from_line(line)
            for line in message.head
            if line.words.lower().startswith(("job", "project"))
        ]
        about_all = self._scopes.general if len(self._scopes.invoices) > 1 else message.body
        self.job = self._names.job([*head, *message.subjects, *about_all], self.payee)
        named = {
            status: {one for p in self._phrases if p.status == status for one in p.named}
            for status in ("open", "cleared")
        }
        self.cleared = frozenset(named["cleared"] - named["open"])

    def holds(self, earlier: Sequence["_MessageReader"]) -> list[LetterHold]:
        scopes = self._scopes.invoices or next(
            (one._scopes.invoices for one in earlier if one._scopes.invoices), []
        )
        is_own = scopes is self._scopes.invoices
        usual = self._default_state(is_reply=bool(earlier))
        is_from_payee = any(wording.PAYEES_OWN_VOICE.search(one.text) for one in self.message.body)
        holds = [
            self._hold(scope, earlier, released=state == "released", alone=len(scopes) < 2)
            for scope in scopes or [Scope()]
            if (state := (scope.state if is_own else None) or usual) and not is_from_payee
        ]
        return [
            hold
            for hold in holds
            if hold.application_ref
            or (hold.payee_name and (hold.amount_held or any(one.cites for one in hold.reasons)))
        ]

    @property
    def holds_nothing(self) -> bool:
        text = " ".join(one.text for one in self.message.statements)
        names_no_payment = not (
            self._scopes.invoices or any(amounts_in(text)) or wording.PAYMENT.search(text)
        )
        return bool(
            names_no_payment or wording.ONLY_A_WARNING.search(text) or wording.PAYEES_OWN_VOICE.search(text)
        )

    def unclear(self) -> tuple[Quote, ...]:
        """Statements that ask for something that is not a known requirement."""
        found = []
        for phrase, statement in self._phrases.items():
            if phrase.status == "open" and phrase.unknown and not phrase.names_something:
                asks = re.search(
                    r"(?i)\b(?:need|missing|require[sd]?|waiting|not received|outstanding|because|expired)\b",
                    statement.text,
                )
                is_new = not (
                    phrase.periods or state_in(phrase.text) or wording.BOILERPLATE.match(statement.text)
                )
                if (
                    asks
                    and is_new
                    and statement.kind != "item"
                    and any(one.text.islower() for one in phrase.unknown)
                ):
                    found.append(_masked(statement))
        return tuple(dict.fromkeys(found))

    def _default_state(self, *, is_reply: bool) -> str | None:
        """Held or released, for an invoice with no statement of its own.

        The subject line is the last resort. A reply only repeats it, so there it needs a request to back it.
        """
        texts = [one.text for one in self._scopes.general if not wording.BOILERPLATE.match(one.text)]
        states = set(map(state_in, texts))
        asks = any(phrase.status == "open" and phrase.named for phrase in self._phrases)
        body = " ".join(one.text for one in self.message.body)
        if "held" in states and ("released" not in states or asks):
            return "held"
        if asks and wording.STILL_WANTED.search(body):
            return "held"
        if "released" in states:
            return "released"
        if wording.ONLY_A_WARNING.search(body) or (is_reply and not asks):
            return None
        return next(filter(None, (state_in(one.text) for one in self.message.subjects)), None)

    def _hold(
        self, scope: Scope, earlier: Sequence["_MessageReader"], *, released: bool, alone: bool
    ) -> LetterHold:
        readings = (self, *earlier)
        payee = scope.payee or next((one.payee for one in readings if one.payee), None)
        payee = payee or next(
            filter(None, (self._names.payee_replied_to(self.message, one.message) for one in earlier)), None
        )
        usual = next((one.job for one in readings if any(one.job)), JobMention())
        job = usual if any(usual) and (alone or not any(scope.job)) else scope.job
        amounts = scope.amounts
        if alone:
            statements = (one for reading in readings for one in reading.message.statements)
            amounts = [
                *amounts,
                *((amount, one.line) for one in statements for amount in amounts_in(one.text)),
            ]
        amount = amount_of(amounts)
        own = [
            one
            for one in self._scopes.statements
            if alone or one in scope.statements or one in self._scopes.general
        ]
        day, written = held_since(own, self._order) or self._date or (None, None)
        quotes = {
            "payee_name": payee,
            "project": job.name,
            "project_number": job.number,
            "application_ref": scope.quote,
            "hold_set_on": written,
            "amount_held": amount and Quote(amount[0].words, amount[1]),
        }
        return LetterHold(
            payee_name=payee and payee.words,
            project=job.name and job.name.words,
            project_number=job.number and job.number.words,
            application_ref=scope.name,
            hold_set_on=day,
            amount_held=amount and amount[0].money.amount,
            amount_currency=amount and amount[0].money.currency,
            released=released,
            reasons=() if released else self._reasons_in(own),
            quotes={name: quote for name, quote in quotes.items() if quote},
        )

    def _reasons_in(self, statements: Sequence[Statement]) -> tuple[LetterReason, ...]:
        """Boilerplate, a passing mention and the subject line count only if nothing else gives a reason."""
        phrases = {phrase: said for phrase, said in self._phrases.items() if said in statements}
        plain = {phrase: said for phrase, said in phrases.items() if not wording.BOILERPLATE.match(said.text)}
        anywhere = phrases | phrases_of(self.message.subjects, self._reasons, self._background)
        for candidates in (
            [one for one in plain if one.status == "open" or (one.having("other") and not one.status)],
            [one for one in anywhere if one.status != "cleared" and self.cleared.isdisjoint(one.named)],
        ):
            reasons = tuple(self._as_reasons({one: anywhere[one] for one in candidates}))
            if any(reason.cites for reason in reasons):
                return reasons
        if general := next((said for one, said in phrases.items() if one.having("everything")), None):
            return (LetterReason(words=mask(general.text), line=general.line, cites=(EVERYTHING,)),)
        return tuple(self._as_reasons({one: said for one, said in plain.items() if one.status == "open"}))

    def _as_reasons(self, phrases: dict[Phrase, Statement]) -> Iterator[LetterReason]:
        requirements = self._reasons.requirements
        grouped = [(statement, list(own)) for statement, own in groupby(phrases, phrases.__getitem__)]
        name_paperwork([one for one, said in phrases.items() if said.kind == "item"], requirements, ())
        asked = [asked_for(own, requirements, self._background) for _, own in grouped]
        everything = [one for asks in asked for one in asks]
        seen: set[Requirement] = set()
        for (statement, own), asks in zip(grouped, asked, strict=True):
            new = [one for one in asks if one not in seen and not self._is_vaguer(one, everything, own)]
            seen.update(new)
            cites = tuple(self._with_full_period(one).answer for one in new)
            if any(one.having("other") and not one.named for one in own):
                cites += (OTHER,)
            is_unknown_item = statement.kind == "item" and not (
                any(one.names_something for one, said in self._phrases.items() if said == statement)
                or wording.is_about_a_payment(statement.text)
                or any(statement in scope.statements[:1] for scope in self._scopes.invoices)
            )
            if cites or (is_unknown_item and any(one.unknown for one in own)):
                yield LetterReason(words=mask(statement.text), line=statement.line, cites=cites)

    def _with_full_period(self, asked: Requirement) -> Requirement:
        """A period takes its year from the letter, and a waiver "through October 31" is October's."""
        if not (asked.period and self.dated):
            return asked
        end, is_waiver = asked.period.end, self._reasons.requirements.is_waiver(asked.item_class)
        return asked.for_period(
            Period(end, asked.period.is_month or (is_waiver and (end + timedelta(1)).day == 1))
        )

    def _is_vaguer(
        self, asked: Requirement, everything: Sequence[Requirement], phrases: Sequence[Phrase]
    ) -> bool:
        """Whether it repeats another with less detail, as "please send the certificate" does."""
        day, order = self._background.day, self._background.order
        periods = (text for phrase in phrases for text in phrase.periods)
        if self._reasons.requirements.is_periodic(asked.item_class) and not all(
            parse_period(text, day, order) for text in periods
        ):
            return False  # it stands for a period that is either of two days
        has_own_fault = any(
            phrase.named == [asked.kind] and re.search("(?i)expired|lapsed", phrase.text)
            for phrase in phrases
        )
        return any(
            other != asked
            and other.item_class == asked.item_class
            and all(ours in (None, theirs) for ours, theirs in zip(asked, other, strict=True))
            and not (has_own_fault and self._reasons.requirements.is_endorsement(other))
            for other in everything
        )
