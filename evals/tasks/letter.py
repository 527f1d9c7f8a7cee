"""A letter or an e-mail that may hold a payment in its own words."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

from evals.datasets.documents import open_document
from evals.datasets.labels import GoldHeld, GoldLetter
from evals.grade.figures import Figure
from evals.grade.marks import Mark, marked
from evals.run.record import FileRecord, ReadHold
from evals.tasks import keywords
from evals.tasks.memo import citation_faults, citation_marks
from evals.tasks.product import answer_of, take_in_file
from evals.tasks.task import Case, Fields, Gate, Names, Task
from kit.domain.names import name_key
from kit.errors import UnreadableError

CITATIONS = Figure("letter_citations", "Letter citations")
VALUES = Figure("letter_values", "Letter values")

_BEFORE_AN_INVOICE = re.compile(r"^(?:\W*(?:invoice|inv|pay(?:ment)?|application|app|no)\b)+", re.IGNORECASE)


class LetterTask(Task[GoldLetter]):
    name = "letter"
    label = "Letters"
    measures = "Are a letter's payee, job, invoice, date and amount right, and the requirements it cites?"
    figures = (CITATIONS, VALUES)
    gate = Gate(("files", CITATIONS.path))

    def faults(self, case: Case[GoldLetter]) -> Iterator[str]:
        letter = case.expected
        yield from citation_faults(letter.cited, case.options)
        if not letter.is_hold and letter != GoldLetter(is_hold=False):
            yield "A letter that holds nothing has no other value."
        with suppress(UnreadableError):  # a set may test a file that cannot be opened
            yield from _absent_from(open_document(case.dataset, case.gold).text, letter)

    def names(self, gold: GoldLetter) -> Names:
        return [(gold.payee, gold.job)]

    def read(self, case: Case[GoldLetter]) -> Fields:
        intake = take_in_file(case)
        unclear = [quote.words for letter in intake.facts.letters for quote in letter.reading.unclear]
        return answer_of(intake, unclear=unclear)

    def floor(self, case: Case[GoldLetter]) -> Fields:
        return {"holds": keywords.letter(keywords.text_layer(case.path))}

    def marks(self, gold: GoldLetter, record: FileRecord) -> Iterator[Mark]:
        """A letter is about one payment, so a second hold is invented."""
        holds = record.holds
        read = holds[0] if holds else ReadHold()
        given = "yes" if holds else "no" if not record.error and not gold.is_hold else None
        marks = list(marked(VALUES, None, "is_a_hold", "yes" if gold.is_hold else "no", given))
        if gold.is_hold:
            marks += marked(VALUES, None, "payee", gold.payee, read.payee, name_key)
            marks += _job(gold, read)
            marks += marked(VALUES, None, "invoice", gold.invoice, read.invoice, graded_invoice)
            marks += marked(VALUES, None, "dated", gold.dated, read.dated)
            marks += marked(VALUES, None, "amount", gold.amount, read.amount, Decimal)
            for number, extra in enumerate(holds[1:], 2):
                marks += marked(VALUES, f"hold {number}", "invoice", None, extra.invoice or "unknown")
            yield from citation_marks(CITATIONS, gold, holds)
        yield from (mark._replace(provisional=read.provisional) for mark in marks)


def _job(gold: GoldLetter, read: ReadHold) -> Iterator[Mark]:
    names = (" ".join(filter(None, [side.job_number, side.job])) or None for side in (gold, read))
    for mark in marked(VALUES, None, "job", next(names), next(names)):
        yield mark._replace(result="right") if same_job(gold, read) else mark


def same_job(gold: GoldLetter | GoldHeld, read: ReadHold) -> bool:
    """The answer may give the job's name, its number or both."""
    ways = (gold.job, gold.job_number, f"{gold.job_number} {gold.job}", f"{gold.job} {gold.job_number}")
    given = {name_key(text) for text in (read.job, read.job_number) if text}
    return bool(given) and given <= {name_key(way) for way in ways if way}


def graded_invoice(invoice: str) -> str:
    return name_key(_BEFORE_AN_INVOICE.sub("", invoice))


def _absent_from(text: str, letter: GoldLetter) -> Iterator[str]:
    def squeezed(words: str) -> str:
        return name_key.__wrapped__(words).replace(".", "")  # bypass the cache, which is for short names

    whole = squeezed(text)
    for value in (letter.payee, letter.job, letter.job_number, letter.invoice):
        if value and squeezed(value) not in whole:
            yield f'Gold has "{value}", which is nowhere in the file.'
