"""Marks each value of a document, a memo, a letter or a week against its gold."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import product
from typing import Literal, NamedTuple

from evals.datasets.gold import Gold
from evals.datasets.tasks import Citation, GoldDocument, GoldHeld, GoldLetter, GoldMemo, GoldWeek
from evals.run.record import FileRecord
from evals.run.task_answers import ReadDocument, ReadHold
from kit.domain.names import name_key

Outcome = Literal["right", "declined", "wrong"]
Result = Literal["right", "missing", "wrong", "invented"]

# The dates that each kind of document is graded on.
_DATES = {
    "certificate_of_insurance": ("dated", "effective_on", "expires_on"),
    "lien_waiver": ("dated", "through"),
    "w9": ("dated",),
    "certified_payroll": ("through",),
    **dict.fromkeys(("licence", "bond", "endorsement"), ("expires_on",)),
}
_BEFORE_AN_INVOICE = re.compile(r"^(?:\W*(?:invoice|inv|pay(?:ment)?|application|app|no)\b)+", re.IGNORECASE)


class Mark(NamedTuple):
    """One value. `gold` is None if there is nothing to read, and `answer` is None if nothing was read."""

    figure: str  # the field of `TaskScores` that counts it
    subject: str | None  # a coverage, a citation or a payment
    field: str
    gold: str | None
    answer: str | None
    result: Result
    provisional: bool = True  # a person is asked to confirm it
    unnoticed: bool = False  # it is missing, and nobody is asked about it
    money: Decimal = Decimal()  # the amount held

    @property
    def misleads(self) -> bool:
        """Missing a true "nothing open" only delays a payment, so it counts as declined and not as wrong."""
        is_false = self.result in ("wrong", "invented") or self.unnoticed
        return is_false and self.figure != "nothing_open_found"


def mark_task(gold: Gold, record: FileRecord | None) -> list[Mark]:
    documents, holds = (record.documents, record.holds) if record else ((), ())
    answered = record is not None and not record.error  # finding nothing is an answer only without a failure
    if gold.document:
        return list(_document(gold.document, documents, answered))
    if gold.memo:
        return list(_citations("memo_citations", gold.memo, holds))
    if gold.letter:
        return list(_letter(gold.letter, holds, answered))
    return list(_week(gold.week, holds)) if gold.week else []


def outcome_of(marks: Sequence[Mark]) -> Outcome:
    if any(mark.misleads for mark in marks):
        return "wrong"
    return "right" if all(mark.result == "right" for mark in marks) else "declined"


def _marked(
    figure: str,
    subject: str | None,
    field: str,
    gold: object,
    answer: object,
    key: Callable[[str], object] = str,
) -> Iterator[Mark]:
    """One mark, or none if neither side has the value. Two texts agree when their keys do."""
    expected, given = (None if value is None else str(value) for value in (gold, answer))
    if expected is not None and given is not None:
        yield Mark(
            figure, subject, field, expected, given, "right" if key(expected) == key(given) else "wrong"
        )
    elif expected is not None or given is not None:
        yield Mark(figure, subject, field, expected, given, "missing" if given is None else "invented")


def _document(gold: GoldDocument, documents: Sequence[ReadDocument], answered: bool) -> Iterator[Mark]:
    read = next((one for one in documents if one.kind != "other"), ReadDocument(kind="other"))
    is_answer = read.kind != "other" or (gold.kind == "other" and answered)
    yield from _marked("document_kinds", None, "kind", gold.kind, read.kind if is_answer else None)
    if gold.kind == "other":
        return
    yield from _marked("document_parties", None, "party", gold.party, read.party, name_key)
    if gold.kind == "lien_waiver":
        types = [next((cover.part for cover in side.covers), None) for side in (gold, read)]
        yield from _marked("waiver_types", None, "waiver_type", types[0], types[1])
    expected, given = _dates(gold, gold.kind), _dates(read, gold.kind)
    for place in expected | given:
        # A tick for "additional insured" has no dates of its own: the product uses general liability's.
        if place in expected or place[0] != "additional_insured":
            yield from _marked("document_dates", *place, expected.get(place), given.get(place))


def _dates(document: GoldDocument | ReadDocument, kind: str) -> dict[tuple[str | None, str], object]:
    """By coverage and name. Only a certificate has several coverages to tell apart."""
    found: dict[tuple[str | None, str], object] = {(None, "dated"): document.dated}
    for cover in reversed(document.covers):
        part = cover.part if kind == "certificate_of_insurance" else None
        found |= {(part, name): day for name, day in cover.model_dump(exclude={"part"}).items()}
    return {place: day for place, day in found.items() if day and place[1] in _DATES[kind]}


def _citations(figure: str, gold: GoldMemo | GoldLetter, holds: Sequence[ReadHold]) -> Iterator[Mark]:
    expected, given = _cited(gold), {name: "cited" for hold in holds for name in _cited(hold)}
    provisional = all(hold.provisional for hold in holds)
    # Reading no reason at all claims nothing, unless the payment is then said to be held for none.
    claims_nothing = not given and all(hold.group != "held_for_no_reason" for hold in holds)
    is_asked_about = claims_nothing or any(hold.unplaced for hold in holds)
    for name in expected | given:
        for mark in _marked(figure, name, "citation", expected.get(name), given.get(name)):
            yield mark._replace(provisional=provisional, unnoticed=name not in given and not is_asked_about)


def _cited(side: GoldMemo | GoldLetter | ReadHold) -> dict[str, str]:
    names = [*map(_citation_name, side.cited), *["another reason"] * side.other_reason]
    return dict.fromkeys(names, "cited")


def _citation_name(citation: Citation) -> str:
    """A waiver through 31 October is October's waiver."""
    is_waiver = citation.requirement.startswith("lien_waiver")
    period = citation.period[:7] if citation.period and is_waiver else citation.period
    return " ".join(filter(None, [citation.requirement, citation.part, period]))


def _letter(gold: GoldLetter, holds: Sequence[ReadHold], answered: bool) -> Iterator[Mark]:
    """A letter is about one payment, so a second hold is invented."""
    figure, read = "letter_values", holds[0] if holds else ReadHold()
    given = "yes" if holds else "no" if answered and not gold.is_hold else None
    marks = list(_marked(figure, None, "is_a_hold", "yes" if gold.is_hold else "no", given))
    if gold.is_hold:
        marks += _marked(figure, None, "payee", gold.payee, read.payee, name_key)
        marks += _job(gold, read)
        marks += _marked(figure, None, "invoice", gold.invoice, read.invoice, _invoice_key)
        marks += _marked(figure, None, "dated", gold.dated, read.dated)
        marks += _marked(figure, None, "amount", gold.amount, read.amount, Decimal)
        for number, extra in enumerate(holds[1:], 2):
            marks += _marked(figure, f"hold {number}", "invoice", None, extra.invoice or "unknown")
        yield from _citations("letter_citations", gold, holds)
    yield from (mark._replace(provisional=read.provisional) for mark in marks)


def _job(gold: GoldLetter, read: ReadHold) -> Iterator[Mark]:
    names = (" ".join(filter(None, [side.job_number, side.job])) or None for side in (gold, read))
    for mark in _marked("letter_values", None, "job", next(names), next(names)):
        yield mark._replace(result="right") if _same_job(gold, read) else mark


def _same_job(gold: GoldLetter | GoldHeld, read: ReadHold) -> bool:
    """The answer may give the job's name, its number or both."""
    ways = (gold.job, gold.job_number, f"{gold.job_number} {gold.job}", f"{gold.job} {gold.job_number}")
    given = {name_key(text) for text in (read.job, read.job_number) if text}
    return bool(given) and given <= {name_key(way) for way in ways if way}


def _invoice_key(invoice: str) -> str:
    return name_key(_BEFORE_AN_INVOICE.sub("", invoice))


def _week(gold: GoldWeek, holds: Sequence[ReadHold]) -> Iterator[Mark]:
    found = _matches(gold.payments, holds)
    for at, held in enumerate(gold.payments):
        read = holds[found[at]] if at in found else None
        for mark in _payment(held, read):
            yield mark._replace(provisional=read is None or read.provisional, money=held.amount)
    for at, extra in enumerate(holds):
        if at not in found.values():
            name = f"{_payment_name(extra)} (row {at + 1})"
            marks = [*_marked("week_groups", name, "group", None, extra.group)]
            marks += _marked(
                "no_false_release", name, "nothing_open", None, "yes" if extra.nothing_open else None
            )
            for mark in marks:
                yield mark._replace(provisional=extra.provisional, money=extra.amount or Decimal())


def _payment(held: GoldHeld, read: ReadHold | None) -> Iterator[Mark]:
    name, answer = _payment_name(held), read or ReadHold()
    declined = answer.group == "undetermined" != held.group
    yield from _marked("week_groups", name, "group", held.group, None if declined else answer.group)
    yield from _marked("week_amounts", name, "amount", held.amount, answer.amount, Decimal)
    if held.something_open:
        said = read and ("yes" if read.nothing_open else "no")
        yield from _marked("no_false_release", name, "nothing_open", "no", said)
    else:
        said = None if answer.nothing_open is None else "yes" if answer.nothing_open else "no"
        yield from _marked("nothing_open_found", name, "nothing_open", "yes", said)


def _payment_name(payment: GoldHeld | ReadHold) -> str:
    return ", ".join(filter(None, [payment.invoice, payment.payee, payment.job_number or payment.job]))


def _matches(payments: Sequence[GoldHeld], holds: Sequence[ReadHold]) -> dict[int, int]:
    """Pairs gold's payments with the answer's, by position: the same invoice, and the most alike first."""
    pairs = [
        (
            sum([name_key(held.payee) == name_key(read.payee or ""), _same_job(held, read)]),
            held.amount == read.amount,
            at,
            to,
        )
        for (at, held), (to, read) in product(enumerate(payments), enumerate(holds))
        if _invoice_key(held.invoice) == _invoice_key(read.invoice or "")
    ]
    found: dict[int, int] = {}
    for *_, at, to in sorted(pairs, reverse=True):
        if at not in found and to not in found.values():
            found[at] = to
    return found
