"""A model's reading of a letter: what it is asked, and how much of its reply the letter supports.

The model fills in what the rules missed. It cannot change a value that they read, or lift a hold.
"""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from kit.domain.letters import LetterHold, LetterReading, Quote
from kit.domain.names import invoice_key, name_key
from kit.domain.problems import Problem
from kit.domain.reason import OTHER
from kit.domain.records import LetterReason
from kit.llm.calls import Call, Prompt
from kit.read.letters.dates import order_of_dates
from kit.read.letters.invoices import amounts_in, invoices_in
from kit.read.letters.rules import RulesResult
from kit.read.model import needs
from kit.read.model.asking import RequestOutcome, ask
from kit.read.model.passage import Passage, Sieve
from kit.read.model.prompt import Schema, object_schema
from kit.read.model.reply import ReplyShape, Value
from kit.read.model.selection import Selection
from kit.read.options import ReadOptions
from kit.text.dates import DATE_IN_TEXT, dates_in, parse_date
from kit.text.money import Money, parse_money

_MOST_INVOICES = 8
_WORDS_IN_A_DATE_LINE = 9
_LEFT_OUT = "The model gave {} that the letter does not bear out, so that was left out. Check the letter."


class _ReplyInvoice(ReplyShape):
    number: Value = None
    amount: Value = None
    status: Value = "held"
    reasons: tuple[needs.ReplyReason, ...] = ()


class _LetterReply(ReplyShape):
    subcontractor: Value = None
    job: Value = None
    date: Value = None
    invoices: tuple[_ReplyInvoice, ...]


class LetterAnswer(NamedTuple):
    reading: LetterReading  # the rules' own, where the model added nothing
    left_out: Sequence[str] = ()  # values that the letter does not support, such as "an amount"
    outcome: RequestOutcome = RequestOutcome()

    def problems(self, source: str) -> list[Problem]:
        problems = self.outcome.problems(source, severity="error" if self.reading.is_empty else "warning")
        if self.left_out:
            said = _LEFT_OUT.format(" and ".join(self.left_out))
            problems.append(Problem(source, None, "warning", said, "model_unsupported"))
        return problems


class LetterQuestion(NamedTuple):
    sent: Selection
    by_rules: RulesResult
    options: ReadOptions

    @property
    def prompt(self) -> Prompt:
        return Prompt(
            instructions=needs.instructions("letter-prompt.txt", self.options.requirements),
            document=self.sent.text,
            reply_schema=self._schema(bounded=False),
            bounded_schema=self._schema(bounded=True),
            max_output_tokens=needs.OUTPUT_TOKENS,
        )

    def answer(self, call: Call) -> LetterAnswer:
        reading = self.by_rules.reading
        reply, outcome, _ = ask(self.prompt, call, _LetterReply)
        if reply is None:
            return LetterAnswer(reading, outcome=outcome)
        finder = _HoldFinder(self)
        invoices = reply.invoices[:_MOST_INVOICES]
        checked = (finder.hold(reply, one) for one in invoices if reading.holds or one.status == "held")
        holds = list({hold.application_ref or hold.amount_held: hold for hold in checked}.values())
        if reading.holds:
            holds = [_merged(hold, holds, alone=len(reading.holds) == 1) for hold in reading.holds]
        else:
            holds = [hold for hold in holds if hold.reasons and (hold.application_ref or hold.amount_held)]
            holds = [] if self.by_rules.holds_nothing else holds
        if tuple(holds) != reading.holds:
            reading = reading.model_copy(update={"holds": tuple(holds), "read_by": "model"})
        return LetterAnswer(reading, finder.sieve.left_out, outcome)

    def _schema(self, *, bounded: bool) -> Schema:
        """A bounded schema, for a local model, allows no more invoices than the letter names."""
        text = self.sent.text
        most = min(max(len({one.name for one in invoices_in(text)}), 1), _MOST_INVOICES)
        name, number = (needs.text_schema(longest, bounded=bounded) for longest in (60, 24))
        invoice = object_schema(
            number=number,
            amount=number,
            status={"type": "string", "enum": ["held", "paid", "reminder"]},
            reasons=needs.needs_schema(self.options.requirements, bounded=bounded),
        )
        invoices = needs.list_schema(invoice, most, bounded=bounded)
        return object_schema(subcontractor=name, job=name, date=number, invoices=invoices)


class _HoldFinder:
    """Finds each of a reply's values in the text that was sent."""

    def __init__(self, question: LetterQuestion) -> None:
        self._lines = {at: line.replace("’", "'") for at, line in question.sent.lines.items()}
        self._by_rules, self._requirements = question.by_rules, question.options.requirements
        self._order = order_of_dates("\n".join(self._lines.values()), question.options.date_order)
        self._passage = Passage(self._lines, self._order)
        self.sieve = Sieve()

    def hold(self, reply: _LetterReply, invoice: _ReplyInvoice) -> LetterHold:
        values: dict[str, Any] = {}
        quotes: dict[str, Quote] = {}
        for name, kind, given, find in (
            ("payee_name", "a payee", reply.subcontractor, self._name),
            ("project", "a job", reply.job, self._name),
            ("hold_set_on", "a date", reply.date, self._date),
            ("application_ref", "an invoice", invoice.number, self._invoice),
            ("amount_held", "an amount", invoice.amount, self._amount),
        ):
            if found := self.sieve.keep(kind, given, find):
                values[name], quotes[name] = found
        if money := values.pop("amount_held", None):
            values |= {"amount_held": money.amount, "amount_currency": money.currency}
        if "project" in values and values["project"] == values.get("payee_name"):
            del values["project"], quotes["project"]
        reasons = tuple(dict.fromkeys(filter(None, map(self._reason, invoice.reasons))))
        return LetterHold(**values, reasons=reasons, quotes=quotes)

    def _quote(self, words: str) -> Quote | None:
        words = words.replace("’", "'").strip(' .,;"')
        span = self._passage.find_words(words)
        return span and Quote(" ".join(words.split()), span.line)

    def _name(self, given: str) -> tuple[str, Quote] | None:
        quote, key = self._quote(given), name_key(given)
        is_other = self._requirements.find(given) or invoices_in(given) or DATE_IN_TEXT.search(given)
        is_sender = any(key in sender for sender in self._by_rules.senders)
        return (quote.words, quote) if quote and len(key) > 2 and not (is_other or is_sender) else None

    def _date(self, given: str) -> tuple[date | None, Quote] | None:
        """One inside a sentence, such as an expiry, is not the letter's own. One like 02/05/2027 is None."""
        meant = set(next((one.value for one in dates_in(given)), parse_date(given))) - {None}
        for line, text in self._lines.items():
            stands_alone = len(text.split()) <= _WORDS_IN_A_DATE_LINE and not text.endswith(".")
            for written, start, end in dates_in(text):
                day = written.read(self._order)
                is_meant = day in meant if day else not meant.isdisjoint(written)
                if is_meant and (stands_alone or (day and day == self._by_rules.reading.dated)):
                    return day, Quote(text[start:end], line)
        return None

    def _invoice(self, given: str) -> tuple[str, Quote] | None:
        for line, text in self._lines.items():
            for invoice in invoices_in(text):
                if invoice_key(invoice.name) == invoice_key(given):
                    return invoice.name, Quote(invoice.words, line)
        number = given.rpartition(" ")[2].lstrip("#")
        span = self._passage.find_reference(number)
        is_number = (
            any(map(str.isdecimal, number)) and len(number) > 2 and not self._requirements.find(number)
        )
        is_job = any(number == hold.project_number for hold in self._by_rules.reading.holds)
        return (number, Quote(number, span.line)) if span and is_number and not is_job else None

    def _amount(self, given: str) -> tuple[Money, Quote] | None:
        money = parse_money(given)
        for line, text in self._lines.items():
            for amount in amounts_in(text):
                if money and amount.money.amount == money.amount:
                    return amount.money, Quote(amount.words, line)
        return None

    def _reason(self, given: needs.ReplyReason) -> LetterReason | None:
        quote = self._quote(given.quote or "")
        if quote and (cites := needs.cites_of(given, self._requirements, self._by_rules.cleared)):
            return LetterReason(words=quote.words, line=quote.line, cites=cites)
        self.sieve.leave_out("a reason")
        return None


def _merged(hold: LetterHold, by_model: Sequence[LetterHold], *, alone: bool) -> LetterHold:
    """The rules' hold, plus the model's values and reasons where the rules have none."""
    key = invoice_key(hold.application_ref or "")
    same = [one for one in by_model if alone or (key and invoice_key(one.application_ref or "") == key)]
    if hold.released or len(same) != 1:
        return hold
    (other,) = same
    stated = {"project"} if hold.project_number else set()
    lacking = [name for name in other.quotes if getattr(hold, name) is None and name not in stated]
    values = {name: getattr(other, name) for name in lacking}
    values |= {"amount_currency": other.amount_currency} if "amount_held" in values else {}
    understood = [reason for reason in hold.reasons if reason.cites and reason.cites != (OTHER,)]
    named = {cite.split()[0] for cite in hold.cites}
    added = [
        new
        for new in other.reasons
        if named.isdisjoint(cite.split()[0] for cite in new.cites)
        and not any(old.words in new.words for old in understood)
    ]
    kept = [old for old in hold.reasons if old.cites or not any(new.words in old.words for new in added)]
    quotes = hold.quotes | {name: other.quotes[name] for name in lacking}
    return hold.model_copy(update=values | {"reasons": (*kept, *added), "quotes": quotes})
