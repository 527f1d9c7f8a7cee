"""A model's reading of a letter: what it is asked, and how much of its reply the letter supports.

The model fills in what the rules missed. It cannot change a value that they read, or lift a hold.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from kit.domain.letters import LetterHold, LetterReading, Quote
from kit.domain.names import invoice_key, name_key
from kit.domain.problems import Problem
from kit.domain.records import LetterReason
from kit.llm.calls import Call, Prompt
from kit.read.letters.dates import order_of_dates
from kit.read.letters.invoices import amounts_in, invoices_in
from kit.read.letters.messages import Statement, statements_in
from kit.read.letters.rules import RulesResult
from kit.read.model.asking import RequestOutcome, ask
from kit.read.model.clauses import OUTPUT_TOKENS, ClauseQuestion, cites_of, instructions, kind_schema
from kit.read.model.passage import Passage, Sieve
from kit.read.model.prompt import Schema, object_schema
from kit.read.model.reply import ReplyShape, Value
from kit.read.model.selection import Selection
from kit.read.options import ReadOptions
from kit.text.dates import DATE_IN_TEXT, dates_in, parse_date
from kit.text.money import Money, parse_money

_MOST_INVOICES = 8
_MOST_REASONS = 4
_WORDS_IN_A_DATE_LINE = 9
_LEFT_OUT = "The model gave {} that the letter does not bear out, so that was left out. Check the letter."


class _ReplyReason(ReplyShape):
    clause: Value = None  # its number
    kind: Value = None


class _ReplyInvoice(ReplyShape):
    number: Value = None
    amount: Value = None
    status: Value = "held"
    reasons: tuple[_ReplyReason, ...] = ()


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
        if unread := self._unread:
            return unread.prompt
        return Prompt(
            instructions=instructions("letter-prompt.txt", self.options.requirements),
            document="\n".join(f"[{number}] {one.text}" for number, one in _clauses(self.sent).items()),
            reply_schema=self._schema(bounded=False),
            bounded_schema=self._schema(bounded=True),
            max_output_tokens=OUTPUT_TOKENS,
        )

    def answer(self, call: Call) -> LetterAnswer:
        reading = self.by_rules.reading
        if unread := self._unread:
            cites, outcome = unread.answer(call)
            holds = [_cited(hold, cites, reading.unclear) for hold in reading.holds]
            return LetterAnswer(self._with(holds), outcome=outcome)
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
            holds = [hold for hold in holds if hold.cites and (hold.application_ref or hold.amount_held)]
            holds = [] if self.by_rules.holds_nothing else holds
        return LetterAnswer(self._with(holds), finder.sieve.left_out, outcome)

    @property
    def _unread(self) -> ClauseQuestion | None:
        """Where only some reasons are left to read, the rest of the letter is not sent."""
        reading = self.by_rules.reading
        held = [hold for hold in reading.holds if not hold.released]
        clauses = dict.fromkeys(one.words for hold in held for one in hold.reasons if not one.cites)
        clauses |= {one.words: None for one in reading.unclear if not all(hold.reasons for hold in held)}
        if clauses and all(hold.payee_name and hold.application_ref for hold in held):
            return ClauseQuestion(list(clauses), self.options.requirements, self.by_rules.cleared)
        return None

    def _with(self, holds: Sequence[LetterHold]) -> LetterReading:
        reading, read = (
            self.by_rules.reading,
            {one.words for hold in holds for one in hold.reasons if one.cites},
        )
        unclear = tuple(one for one in reading.unclear if one.words not in read)
        update = {"holds": tuple(holds), "unclear": unclear, "read_by": "model"}
        return reading if tuple(holds) == reading.holds else reading.model_copy(update=update)

    def _schema(self, *, bounded: bool) -> Schema:
        """A bounded schema, for a local model, allows no more invoices than the letter names."""

        def list_of(entry: Schema, most: int) -> Schema:
            return {"type": "array", "items": entry} | ({"maxItems": most} if bounded else {})

        most = min(max(len({one.name for one in invoices_in(self.sent.text)}), 1), _MOST_INVOICES)
        text: Schema = {"type": "string", "maxLength": 60} if bounded else {"type": "string"}
        reason = object_schema(clause={"type": "integer"}, kind=kind_schema(self.options.requirements))
        status = {"type": "string", "enum": ["held", "paid", "not_held"]}
        invoice = object_schema(
            number=text, amount=text, status=status, reasons=list_of(reason, _MOST_REASONS)
        )
        return object_schema(subcontractor=text, job=text, date=text, invoices=list_of(invoice, most))


def _clauses(sent: Selection) -> dict[str, Statement]:
    lines = [Quote(sent.lines.get(at, "").strip(), at) for at in range(1, len(sent.shown) + 1)]
    return {str(number): one for number, one in enumerate(statements_in(lines), 1)}


class _HoldFinder:
    """Finds each of a reply's values in the text that was sent."""

    def __init__(self, question: LetterQuestion) -> None:
        self._lines = {at: line.replace("’", "'") for at, line in question.sent.lines.items()}
        self._by_rules, self._requirements = question.by_rules, question.options.requirements
        self._order = order_of_dates("\n".join(self._lines.values()), question.options.date_order)
        self._passage = Passage(self._lines, self._order)
        self._clauses, self.sieve = _clauses(question.sent), Sieve()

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

    def _name(self, given: str) -> tuple[str, Quote] | None:
        words, key = " ".join(given.replace("’", "'").strip(' .,;"').split()), name_key(given)
        span = self._passage.find_words(words)
        is_other = self._requirements.find(given) or invoices_in(given) or DATE_IN_TEXT.search(given)
        is_sender = any(key in sender for sender in self._by_rules.senders)
        return (
            (words, Quote(words, span.line))
            if span and len(key) > 2 and not (is_other or is_sender)
            else None
        )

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

    def _reason(self, given: _ReplyReason) -> LetterReason | None:
        """One of a kind that is not believed is kept as unread, for a person to explain."""
        if not (clause := self._clauses.get(given.clause or "")):
            self.sieve.leave_out("a reason")
            return None
        cites = cites_of(clause.text, given.kind, self._requirements, self._by_rules.cleared)
        return LetterReason(words=clause.text, line=clause.line, cites=cites)


def _cited(hold: LetterHold, cites: Mapping[str, tuple[str, ...]], unclear: Sequence[Quote]) -> LetterHold:
    """A sentence that was only `unclear` becomes a reason if the hold has no other."""
    new = [LetterReason(words=words, line=line) for words, line in unclear if cites.get(words)]
    reasons = (
        one.model_copy(update={"cites": one.cites or cites.get(one.words, ())}) for one in hold.reasons or new
    )
    return hold if hold.released else hold.model_copy(update={"reasons": tuple(reasons)})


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
    quotes = hold.quotes | {name: other.quotes[name] for name in lacking}
    reasons = hold.reasons or (other.reasons if other.cites else ())
    return hold.model_copy(update=values | {"reasons": reasons, "quotes": quotes})
