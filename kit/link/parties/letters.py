"""Turns letters into holds. A letter and a hold report's row about the same invoice are one payment."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from kit.domain import tables
from kit.domain.facts import HOLDS, OWNER, REASONS, Facts, SourceTable
from kit.domain.grouping import per_value
from kit.domain.letters import Letter, LetterHold
from kit.domain.names import invoice_key
from kit.domain.plain_values import python_rows, python_values
from kit.domain.problems import Problem, quoted
from kit.domain.reason import Reason
from kit.domain.record_facts import facts_of
from kit.link.parties.jobs import Jobs
from kit.link.parties.letter_doubts import doubts_about
from kit.link.parties.payees import NearNames, Payees, Spelling
from kit.policy import Policy
from kit.read.mapping import Mapping
from kit.reasons.reader import ReasonReader
from kit.reasons.requirements import Requirements
from kit.text.firms import loose_key

Row = dict[str, Any]
_COMPARED = ["source", "line", *OWNER, "amount_cents", "payment_state"]
_WITH_LINES = ("payee_name", "project", "application_ref", "hold_set_on", "amount_held")


@dataclass(frozen=True, eq=False)
class _LetterInvoice:
    """What one letter says of one invoice."""

    letter: Letter
    hold: LetterHold

    @cached_property
    def row(self) -> Row:
        hold = self.hold
        lines = {name: hold.quotes[name].line if name in hold.quotes else None for name in _WITH_LINES}
        return {
            **hold.model_dump(include=HOLDS.keys() & LetterHold.model_fields.keys()),
            **{f"{name}_line": line for name, line in lines.items()},
            "source": self.letter.source,
            "line": 1,
            "last_line": len(self.letter.lines),
            "payee_number": None,
            "payment_state": "released" if hold.released else "held",
            "amount_cents": None if hold.amount_held is None else int(hold.amount_held * 100),
            "hold_set_on_unknown": hold.hold_set_on is None,
            "hold_cited_refs_line": hold.reasons[0].line if hold.reasons else None,
            "hold_cited_refs_unknown": not hold.reasons,
        }

    def without_reasons_in(self, memo: Reason, reader: ReasonReader) -> "_LetterInvoice":
        """A copy with only the reasons that the report's own memo does not give."""

        def is_new(cite: str) -> bool:
            meant = reader.read_answer([cite])
            wanted = next(iter(meant.asks), None)
            if wanted is None:
                return not (memo.other_reasons if meant.other_reasons else memo.names_something)
            return not any(
                one.kind == wanted.kind
                or (one.item_class == wanted.item_class and None in (one.part, wanted.part))
                for one in memo.asks
            )

        reasons = tuple(
            one.model_copy(update={"cites": cites})
            for one in self.hold.reasons
            if (cites := tuple(filter(is_new, one.cites))) or not one.cites
        )
        return replace(self, hold=self.hold.model_copy(update={"reasons": reasons}))

    def in_currency(self, listed: Sequence[str | None]) -> "_LetterInvoice":
        """A letter's "$" beside a report's bare numbers, or the reverse, is one currency and one total."""
        if len(listed) != 1 or not {*listed, self.hold.amount_currency} <= {"USD", None}:
            return self
        return replace(self, hold=self.hold.model_copy(update={"amount_currency": listed[0]}))

    def reasons(self, position: int, line: int | None = None) -> list[Row]:
        return [
            {
                "hold": position,
                "line": line or one.line,
                "memo": one.words,
                "cites": "; ".join(one.cites) or None,
            }
            for one in self.hold.reasons
        ]


class WithLetters(NamedTuple):
    facts: Facts
    joined: dict[str, list[int]]  # by a letter's key: the positions of the report rows that it is about


def with_letters(facts: Facts, policy: Policy, mapping: Mapping) -> WithLetters:
    """Of several letters about an invoice the latest counts. A report's row for it keeps its own values."""
    letters = list({letter.key: letter for letter in facts.letters}.values())
    letters.sort(key=lambda letter: letter.reading.dated or date.min, reverse=True)
    written = [_LetterInvoice(letter, hold) for letter in letters for hold in letter.reading.holds]
    listed = _candidate_rows(facts, written)
    priced = facts.holds["amount_cents"].notna()
    currencies = python_values(facts.holds["amount_currency"][priced].unique())
    matcher = _Matcher([*listed.values(), *(one.row for one in written)], mapping)
    reader = ReasonReader(Requirements(policy, mapping.requirements))
    joined: defaultdict[str, list[int]] = defaultdict(list)
    latest: list[_LetterInvoice] = []
    unlisted: list[_LetterInvoice] = []
    reasons: list[Row] = []
    problems: list[Problem] = []
    for one in written:
        others = (other for other in latest if other.letter is not one.letter)
        if later := next((other for other in others if matcher.is_same(one.row, other.row)), None):
            problems.append(_note(one, f"So is {later.letter.source}, which is used in its place."))
            continue
        latest.append(one)
        rows = [at for at, row in listed.items() if matcher.is_same(one.row, row)]
        rows = [at for at in rows if listed[at]["amount_cents"] == one.row["amount_cents"]] or rows
        if len(rows) == 1:
            row = listed[rows[0]]
            joined[one.letter.key] += rows
            typed = facts.reasons.loc[facts.reasons["hold"] == rows[0], "memo"].dropna()
            added_by_letter = one.without_reasons_in(reader.read("; ".join(typed)), reader)
            reasons += added_by_letter.reasons(rows[0], row["line"]) if row["payment_state"] == "held" else []
            problems += _problems_on_row(added_by_letter, row)
        elif rows:
            problems.append(
                _note(one, f"It fits {len(rows)} listed payments, so it is joined to none. Add its job.")
            )
        elif one.hold.released:
            problems.append(_note(one, "It tells of a release, so it gives no hold."))
        else:
            unlisted.append(one.in_currency(currencies))
    added = tables.stack(REASONS, [facts.reasons, tables.of_rows(REASONS, reasons)])
    facts = replace(facts, reasons=added, problems=(*facts.problems, *problems))
    return WithLetters(Facts.join([facts, _as_a_report(unlisted, letters), _itemised(letters)]), dict(joined))


class _Matcher:
    def __init__(self, rows: Sequence[Row], mapping: Mapping) -> None:
        self._payees = Payees(map(_spelling, rows), mapping.payees)
        self._jobs = Jobs({(row["project"], row["project_number"]) for row in rows}, mapping.jobs)

    def is_same(self, one: Row, other: Row) -> bool:
        """Letters shorten names and leave values out, so an equal amount can make up for either."""
        payees = [self._payees.of_spelling.get(_spelling(row)) for row in (one, other)]
        names = one["payee_name"], other["payee_name"]
        invoices = [invoice_key(row["application_ref"] or "") for row in (one, other)]
        same_amount = one["amount_cents"] is not None and one["amount_cents"] == other["amount_cents"]
        same_payee = payees[0] is not None and payees[0] == payees[1]
        if self._on_two_jobs(one, other):
            return False
        if not all(invoices):
            return same_payee and same_amount
        if invoices[0] != invoices[1] or not all(names):
            return invoices[0] == invoices[1] and same_amount
        shorter, longer = sorted(map(loose_key, names), key=len)
        is_near = same_amount and bool(NearNames([names[0]]).near(names[1]))
        return same_payee or longer.startswith(shorter) or is_near

    def _on_two_jobs(self, one: Row, other: Row) -> bool:
        job, theirs = one["project_number"] or one["project"], (other["project"], other["project_number"])
        return bool(job and any(theirs)) and self._jobs.is_job(job, *theirs) is False


def _spelling(row: Row) -> Spelling:
    return Spelling(row["source"], row["payee_name"], row["payee_number"])


def _candidate_rows(facts: Facts, written: Sequence[_LetterInvoice]) -> dict[int, Row]:
    """The listed holds that have one of the letters' invoices or amounts, by position."""
    holds, rows = facts.holds, [one.row for one in written]
    invoices = {invoice_key(row["application_ref"]) for row in rows if row["application_ref"]}
    amounts = {row["amount_cents"] for row in rows} - {None}
    keys = per_value(holds["application_ref"], invoice_key)
    near = holds.loc[keys.isin(invoices) | holds["amount_cents"].isin(amounts), _COMPARED]
    return dict(zip(near.index.tolist(), python_rows(near), strict=True))


def _note(invoice: _LetterInvoice, message: str) -> Problem:
    name = quoted(invoice.hold.application_ref or invoice.hold.payee_name or "")
    return Problem(
        invoice.letter.source, 1, "warning", f"This letter is about {name}. {message}", "letter_unused"
    )


def _problems_on_row(invoice: _LetterInvoice, row: Row) -> Iterator[Problem]:
    """The problems of a letter that was joined to a report's row, placed on that row."""
    letter, place = invoice.letter, (row["source"], row["line"])
    if invoice.hold.released != (row["payment_state"] != "held"):
        state = "released" if invoice.hold.released else "held"
        message = f"The letter {letter.source} says that this payment is {state}. The row is used: check it."
        yield Problem(*place, "warning", message, "letter_differs")
    elif invoice.hold.reasons or letter.reading.unclear:
        for doubt in doubts_about(letter):
            message = f"The reasons in {letter.source} count for this payment too. {doubt.message}"
            yield Problem(*place, "warning", message, doubt.code)


def _as_a_report(unlisted: Sequence[_LetterInvoice], letters: Sequence[Letter]) -> Facts:
    """The holds that no report lists. Each letter becomes a small table of holds."""
    holds_of = defaultdict(list)
    for one in unlisted:
        holds_of[one.letter.key].append(one.hold)
    holding = [letter for letter in letters if letter.key in holds_of]
    return Facts(
        holds=tables.of_rows(HOLDS, [one.row for one in unlisted]),
        reasons=tables.of_rows(REASONS, [row for at, one in enumerate(unlisted) for row in one.reasons(at)]),
        source_tables=tuple(SourceTable(one.source, one.source, "holds", 1) for one in holding),
        problems=tuple(doubt for one in holding for doubt in doubts_about(one, holds_of[one.key])),
        texts={letter.source: letter.lines for letter in letters},
    )


def _itemised(letters: Sequence[Letter]) -> Facts:
    """Letters that list their own items, as a hold file does. Each takes its file's present name."""
    payments = []
    problems: list[Problem] = []
    for letter in letters:
        if payment := letter.reading.itemised:
            items = tuple(replace(item, source=letter.source) for item in payment.items)
            payments.append(replace(payment, source=letter.source, items=items))
            problems += doubts_about(letter)
    return facts_of(payments, problems=tuple(problems))
