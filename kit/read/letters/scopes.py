"""Which invoice each part of a message is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from kit.domain.letters import Quote
from kit.domain.names import invoice_key
from kit.domain.requirement import Requirement
from kit.read.letters import wording
from kit.read.letters.invoices import InvoiceMention, StatedAmount, amounts_in, invoices_in
from kit.read.letters.messages import Message, Statement
from kit.read.letters.parties import JobMention, NameFinder
from kit.read.letters.sentences import says, state_in
from kit.reasons.requirements import WORD, Requirements

_BETWEEN_INVOICES = re.compile(r"[;,] (?:and |but |while )?| (?:and|but|while) ")
_FOR_AN_INVOICE = re.compile(
    r"(?:for|covering|from|against|on)(?: (?:your|the|last|prior|previous|paid|payment|of))* $"
)


@dataclass(eq=False)
class InvoiceScope:
    """One invoice, and the statements that are about it."""

    name: str | None = None
    quote: Quote | None = None
    job: JobMention = field(default_factory=JobMention)
    payee: Quote | None = None
    amounts: list[tuple[StatedAmount, int]] = field(default_factory=list)  # each with its line
    statements: list[Statement] = field(default_factory=list)


class Scopes:
    """A message's statements, grouped by invoice. One that says different things of two is split."""

    def __init__(self, message: Message, requirements: Requirements, names: NameFinder) -> None:
        self.requirements, self._names = requirements, names
        self.invoices: list[InvoiceScope] = []
        self.statements = [part for statement in message.body for part in self._parts(statement)]
        self.general: list[Statement] = []  # those that apply to every invoice
        current: list[InvoiceScope] = []
        previous: Statement | None = None
        under_lead_in = False
        for statement in self.statements:
            if named := self._add_invoices(statement):
                current, under_lead_in = named, statement.kind != "item" or statement.text.endswith(":")
            elif not (previous and _is_about_same_invoices(previous, statement, under_lead_in)):
                current = []
            elif len(current) == 1:
                current[0].amounts += [(amount, statement.line) for amount in amounts_in(statement.text)]
            for scope in current:
                scope.statements.append(statement)
            if not current:
                self.general.append(statement)
            previous = statement
        if all(
            state_in([said.text for said in one.statements]) == "released" for one in self.invoices
        ):  # or the body names none
            for subject in message.subjects:
                self._add_invoices(subject)
        held = (one for one in self.statements if says(one.text) == "held")
        numbered = (one for one in self.statements if wording.FIRM.search(one.text.rpartition(" #")[0][-20:]))
        for statement in (*held, *message.subjects, *numbered):
            if not self.invoices:
                self._add_invoices(statement, any_number=True)
        self._join_an_application()

    def _join_an_application(self) -> None:
        """A pay application and an invoice are one payment, unless each has an amount of its own."""
        if sorted(" " in (one.name or "") for one in self.invoices) == [False, True]:
            invoice, application = sorted(self.invoices, key=lambda one: " " in (one.name or ""))
            if len({one.amounts[0][0].money for one in self.invoices if one.amounts}) < 2:
                invoice.amounts += application.amounts
                self.invoices = [invoice]

    def _parts(self, statement: Statement) -> Iterator[Statement]:
        """Splits a statement such as "4471 is held for the W-9, and 4472 was released" in two."""
        text, start = statement.text, 0
        for one, following in pairwise(self._held_invoices(statement)):
            between = text[one.end : following.start]
            joins = list(_BETWEEN_INVOICES.finditer(between))
            if joins and (
                self._names_a_reason(between)
                or wording.HELD.search(between)
                or wording.RELEASED.search(between)
            ):
                yield statement._replace(text=text[start : one.end + joins[-1].start()])
                start = one.end + joins[-1].end()
        yield statement._replace(text=text[start:])

    def _held_invoices(self, statement: Statement, any_number: bool = False) -> list[InvoiceMention]:
        """Leaves out an earlier, paid invoice, as in "we need the waiver for invoice 4470"."""
        text = statement.text
        found = invoices_in(text, is_item=statement.kind != "sentence", any_number=any_number)
        has_others = bool(self.invoices) or len(found) > 1
        return [
            one for one in found if not (has_others and self._is_covered_by_waiver(text[: one.start], one))
        ]

    def _is_covered_by_waiver(self, before: str, invoice: InvoiceMention) -> bool:
        if any(scope.name == invoice.name for scope in self.invoices) or not _FOR_AN_INVOICE.search(before):
            return False
        meanings = self.requirements.scan(WORD.findall(before)[-6:])
        is_periodic = (
            isinstance(one, Requirement) and self.requirements.is_periodic(one.item_class)
            for _, one in meanings
        )
        return any(is_periodic)

    def _names_a_reason(self, text: str) -> bool:
        meanings = self.requirements.scan(WORD.findall(wording.NOT_A_REASON.sub(" ", text)))
        return any(isinstance(meaning, Requirement) or meaning == "other" for _, meaning in meanings)

    def _add_invoices(self, statement: Statement, any_number: bool = False) -> list[InvoiceScope]:
        """Records the invoices that a statement names, with their jobs and amounts, and returns them."""
        found = self._held_invoices(statement, any_number)
        amounts = [one for one in amounts_in(statement.text) if not (one.is_total and len(found) > 1)]
        scopes = []
        for at, invoice in enumerate(found):
            end = found[at + 1].start if at + 1 < len(found) else len(statement.text)
            start = invoice.start if len(found) > 1 else 0
            stretch = statement._replace(text=statement.text[start:end])
            payee = self._names.payee_in(stretch)
            job = self._names.job([stretch], payee)
            named = self._scopes_for(invoice, statement, job, payee)
            if len(amounts) == len(found):
                own = amounts[at : at + 1]
            else:  # with fewer amounts than invoices, one may be their sum
                own = [one for one in amounts if start <= one.start < end and len(amounts) > len(found)]
            if len(named) == 1:
                named[0].amounts += [(amount, statement.line) for amount in own]
            scopes += named
        return scopes

    def _scopes_for(
        self, invoice: InvoiceMention, statement: Statement, job: JobMention, payee: Quote | None
    ) -> list[InvoiceScope]:
        """One number on two jobs, or from two payees, is two invoices."""
        known = [
            scope
            for scope in self.invoices
            if invoice_key(scope.name or "") == invoice_key(invoice.name)
            and not any(map(_differ, (*scope.job, scope.payee), (*job, payee)))
        ]
        if not known:
            known = [InvoiceScope(invoice.name, statement.quote(invoice.words))]
            self.invoices += known
        for scope in known:
            scope.job = JobMention(scope.job.name or job.name, scope.job.number or job.number)
            scope.payee = scope.payee or payee
        return known


def _differ(one: Quote | None, other: Quote | None) -> bool:
    return bool(one and other and one.words not in other.words and other.words not in one.words)


def _is_about_same_invoices(previous: Statement, statement: Statement, under_lead_in: bool) -> bool:
    """Whether a statement that names no invoice is about the same ones as the statement before."""
    if statement.kind == "item":
        return under_lead_in or previous.kind == "item"
    if wording.FOR_EVERY_INVOICE.search(statement.text):
        return False
    return statement.paragraph == previous.paragraph or previous.kind == "line" or statement.kind == "line"


def amount_of(amounts: Sequence[tuple[StatedAmount, int]]) -> tuple[StatedAmount, int] | None:
    """The one that is called the amount held, or else the first."""
    return next((one for one in amounts if one[0].is_held), amounts[0] if amounts else None)
