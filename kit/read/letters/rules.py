"""A letter's holds, read by rules alone."""

import re
import sys
from collections.abc import Collection, Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

from kit.domain.letters import LetterHold, LetterReading, Quote
from kit.domain.names import name_key, with_hyphens
from kit.domain.records import LetterReason
from kit.domain.requirement import Requirement
from kit.read.letters import wording
from kit.read.letters.dates import held_since, order_of_dates, written_on
from kit.read.letters.invoices import amounts_in, invoices_in
from kit.read.letters.messages import Message, Statement, messages_in
from kit.read.letters.parties import JobMention, NameFinder
from kit.read.letters.reasons import Reasons
from kit.read.letters.scopes import InvoiceScope, Scopes, amount_of
from kit.read.letters.sentences import State, is_plainly_held, is_plainly_released, is_surely, says, state_in
from kit.reasons.asking import Background
from kit.reasons.reader import ReasonReader
from kit.reasons.requirements import Requirements
from kit.text.dates import DateOrder, FileOrder
from kit.text.masking import mask
from kit.text.threads import only_points

_DEEPEST = 8  # earlier messages that may supply a value
_OF_MONEY = re.compile(
    rf"(?i)\$|\bpa(?:y|id)|{wording.INVOICE_LABEL}|\b(?:check|cheque|money|funds|backcharge)"
)
_AUTOMATIC = re.compile(r"(?i)^subject: *(?:auto(?:matic)?[- ]?reply|out of (?:the )?office)")
_UNSEEN = re.compile(r"[\xad\u200b\u2060\ufeff]|(?<=\$) (?=\d)")  # and the space in "$ 100"
_HEAD_LINES = 12
_WE_HOLD = re.compile(
    r"(?i)\b(?:(?:we|i)\b(?:\S* ){1,5}(?:(?:with)?h[eo]ld|releas|process|pay\b|cut\b)"
    r"|your (?:invoice|inv|pay|check|bill)|please hold)"
)
_SIGNED = re.compile(r"\b[^\W\d]\w+$")  # the "Dana" of "See below. Dana"


class RulesResult(NamedTuple):
    reading: LetterReading = LetterReading()
    cleared: frozenset[Requirement] = frozenset()  # what the letter says is in order, and does not ask for
    senders: Sequence[str] = ()  # by `name_key`
    holds_nothing: bool = False  # it only warns of a hold, or is from the payee, or names no payment

    @property
    def has_gap(self) -> bool:
        """Whether a model might find more. A guess is no gap: it is for a person to confirm."""
        if not self.reading.holds:
            return not self.holds_nothing
        held = [hold for hold in self.reading.holds if not hold.released]
        return not all(
            hold.payee_name
            and hold.application_ref
            and hold.reasons
            and all(one.cites for one in hold.reasons)
            for hold in held
        )


def find_holds(lines: Sequence[str], requirements: Requirements, order: DateOrder | None) -> RulesResult:
    """The newest message that holds or releases something counts. Earlier ones supply what it leaves out."""
    lines = [_UNSEEN.sub("", with_hyphens(line)) for line in lines]
    if not any(map(wording.MAY_HOLD.search, lines)):
        return RulesResult(holds_nothing=True)
    file_order = order_of_dates("\n".join(lines), order)
    messages: list[_MessageReader] = []
    for message in reversed(messages_in(lines)):
        messages.insert(0, _MessageReader(message, messages[:_DEEPEST], requirements, file_order))
    for at, one in enumerate(messages):
        if holds := one.holds():
            newer = (said for later in messages[:at] for said in later.message.body)
            remarks = (_masked(said) for said in newer if not only_points(_SIGNED.sub("", said.text)))
            held = [hold for hold in holds if not hold.released]
            cites = [cite for hold in held for cite in hold.cites]
            reading = LetterReading(
                dated=one.dated,
                holds=tuple(holds if one.is_plain_release else held),  # a guess ends no other letter's hold
                unclear=tuple(map(_masked, one.reasons.passed_over(cites))) if held else (),
                newer_text=next(remarks, None),
            )
            return RulesResult(reading, one.reasons.cleared, one.names.senders, holds_nothing=not held)
    if not messages:
        return RulesResult(holds_nothing=True)
    first = messages[0]
    return RulesResult(
        LetterReading(dated=first.dated), first.reasons.cleared, first.names.senders, first.holds_nothing
    )


def _masked(statement: Statement) -> Quote:
    return statement.quote(mask(statement.text))


class _MessageReader:
    """Reads one message of a thread."""

    def __init__(
        self,
        message: Message,
        earlier: Sequence["_MessageReader"],
        requirements: Requirements,
        order: FileOrder | None,
    ) -> None:
        self.message, self._earlier, self._order = message, earlier, order
        self.names = NameFinder(message, requirements)
        self._scopes = Scopes(message, requirements, self.names)
        self._date = written_on(message, order)
        self.dated = self._date[0] if self._date else None
        self._payee = self.names.payee([one.names for one in earlier])
        self._job = next(
            (job for one in (self, *earlier) if any(job := one._job_beside(self._payee))), JobMention()
        )
        self._said = {says(one.text) for one in message.body}
        self.is_plain_release = any(is_plainly_released(one.text) for one in self._scopes.statements)

    @cached_property
    def reasons(self) -> Reasons:
        scopes = self._scopes
        names = (
            self._payee,
            self._job.name,
            *(name for one in scopes.invoices for name in (one.payee, one.job.name)),
        )
        order = None if self._order == "disputed" else self._order
        background = Background(
            self.dated or date.today(), order, payee=" ".join(one.words for one in names if one)
        )
        return Reasons(scopes.statements, ReasonReader(scopes.requirements), background)

    @property
    def holds_nothing(self) -> bool:
        return not self._said.isdisjoint({"warning", "payee"})

    def holds(self) -> list[LetterHold]:
        if self._is_from_payee() or any(
            _AUTOMATIC.search(one.words) for one in self.message.lines[:_HEAD_LINES]
        ):
            return []
        own = self._scopes.invoices
        scopes = own or next(
            (one._scopes.invoices for one in self._earlier if one._scopes.invoices), [InvoiceScope()]
        )
        usual = _state_of(self._scopes.general if len(own) > 1 else self._scopes.statements)
        states = {scope: _state_of(scope.statements) for scope in own if len(own) > 1}
        usual = usual or self._implied_state(states.values())
        holds = [
            self._hold(scope, released=state == "released", alone=len(scopes) < 2)
            for scope in scopes
            if (state := self._state_of(scope, states.get(scope), usual))
        ]
        return [hold for hold in holds if self._is_borne_out(hold)]

    def _is_borne_out(self, hold: LetterHold) -> bool:
        """A hold needs plain words or a reason. It also needs its invoice, or two other particulars."""
        holding = [one.text for one in self.message.statements if says(one.text) == "held"]
        is_sure = any(
            is_plainly_held(one) or (hold.application_ref and is_surely("held", one)) for one in holding
        )
        if not (hold.released or hold.reasons or is_sure):
            return False
        lines = (line.words for one in (self, *self._earlier) for line in one.message.lines)
        titles = (one.text for one in self.message.subjects)
        if not (self.reasons.names_paperwork or any(map(_OF_MONEY.search, (*titles, *lines)))):
            return False  # a delivery or an inspection can be held too
        is_of_money = any(
            wording.PAYMENT.search(one) or "$" in one or (hold.payee_name or "\0") in one for one in holding
        )
        particulars = sum(map(bool, (hold.payee_name, hold.amount_held, hold.cites)))
        return bool(hold.application_ref) or (
            particulars > 1 and (is_of_money or bool(self.names.is_to_a_trade and hold.cites))
        )

    def _state_of(self, scope: InvoiceScope, own: State | None, usual: State | None) -> State | None:
        """In a list under "these are on hold", only plain words release an invoice."""
        is_listed = all(
            one.kind != "sentence" and not wording.PAID.search(one.text) for one in scope.statements
        )
        return (usual or own) if is_listed else (own or usual)

    def _is_from_payee(self) -> bool:
        holds = (one.text for one in self.message.body if says(one.text) == "held")
        if self.names.is_to_a_trade or any(map(_WE_HOLD.search, holds)):
            return False
        return any(is_surely("payee", one.text) for one in self.message.body) or (
            self.names.is_from_a_trade and not self._payee
        )

    def _implied_state(self, others: Collection[State | None]) -> State | None:
        """For an invoice of which no sentence says. A reply that finds fault keeps up the hold under it."""
        if "held" in others:
            return "held" if self.reasons.asks else None
        if self._earlier:
            under = (says(said.text) for one in self._earlier for said in one.message.statements)
            return "held" if self.reasons.asks and not {"held", "payee"}.isdisjoint(under) else None
        if "warning" in self._said and not self.reasons.asks:
            return None
        titles = [*self.message.subjects, *map(Statement.from_line, self.message.head[:2])]
        return _state_of(titles) or ("held" if self._is_hinted else None)

    @cached_property
    def _is_hinted(self) -> bool:
        """It names an invoice and a missing paper, with no word that it is held, paid or only a reminder."""
        is_at_fault = any(is_surely("fault", one.text) for one in self.message.body)
        is_silent = self._said <= {"fault", "none", None} and not _state_of(self.message.statements)
        return is_silent and is_at_fault and bool(self._scopes.invoices and self.reasons.names_paperwork)

    def _job_beside(self, payee: Quote | None) -> JobMention:
        under_subject = min((one.line for one in self.message.subjects), default=sys.maxsize)
        head = [
            Statement.from_line(one)
            for one in self.message.head
            if one.line > under_subject or re.search(r"(?i)\b(?:job|project)\b", one.words)
        ]
        about_all = self._scopes.general if len(self._scopes.invoices) > 1 else self.message.body
        if len(self._scopes.invoices) > 1:
            about_all = [
                one
                for one in self._scopes.statements
                if one in about_all or sum(one in scope.statements for scope in self._scopes.invoices) > 1
            ]
        return self.names.job([*head, *self.message.subjects, *about_all], payee)

    def _hold(self, scope: InvoiceScope, *, released: bool, alone: bool) -> LetterHold:
        payee = scope.payee or self._payee
        is_own = scope.job.number or (
            scope.job.name and not (payee and name_key(scope.job.name.words) in name_key(payee.words))
        )
        job = scope.job if is_own and not (alone and any(self._job)) else self._job
        thread = (said for one in (self, *self._earlier) for said in one.message.statements if alone)
        elsewhere = (
            (amount, one.line)
            for one in thread
            if says(one.text) != "fault" or invoices_in(one.text)
            for amount in amounts_in(one.text)
        )
        amount = amount_of([*scope.amounts, *elsewhere])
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
        reasons = (
            [] if released else self.reasons.given_in(own, self.message.subjects) or self._reasons_below()
        )
        return LetterHold(
            payee_name=payee and payee.words,
            project=job.name and job.name.words,
            project_number=job.number and job.number.words,
            application_ref=scope.name,
            hold_set_on=day,
            amount_held=amount and amount[0].money.amount,
            amount_currency=amount and amount[0].money.currency,
            released=released,
            reasons=tuple(
                one.model_copy(update={"is_guess": True}) if self._is_hinted else one for one in reasons
            ),
            quotes={name: quote for name, quote in quotes.items() if quote},
        )

    def _reasons_below(self) -> list[LetterReason]:
        """Those of a forwarded message, for a note that gives none: "See below, and hold this"."""
        below = (one for one in self._earlier[:1] if not (one._is_from_payee() or self.reasons.cleared))
        return [reason for one in below for reason in one.reasons.given_in(one._scopes.statements)]


def _state_of(statements: Sequence[Statement]) -> State | None:
    return state_in([one.text for one in statements])
