"""A memo: the reason that somebody typed for a hold."""

import csv
import io
from collections.abc import Iterator, Sequence

from evals.datasets.labels import Citation, GoldLetter, GoldMemo
from evals.grade.figures import Figure
from evals.grade.marks import Mark, marked
from evals.run.record import FileRecord, ReadHold
from evals.tasks import keywords
from evals.tasks.product import answer_of, take_in_file
from evals.tasks.task import Case, Fields, Gate, Task
from kit.domain.requirement import Requirement
from kit.formats.text import decode
from kit.read.options import ReadOptions
from kit.read.sources import Source

CITATIONS = Figure("memo_citations", "Memo citations")


class MemoTask(Task[GoldMemo]):
    name = "memo"
    label = "Memos"
    measures = "Does a typed reason cite the right requirements, parts and periods, and nothing else?"
    figures = (CITATIONS,)
    gate = Gate(("files", CITATIONS.path))

    def faults(self, case: Case[GoldMemo]) -> Iterator[str]:
        yield from citation_faults(case.expected.cited, case.options)
        if not case.expected.cited and not case.expected.other_reason:
            yield "A memo must cite something, or give another reason."

    def read(self, case: Case[GoldMemo]) -> Fields:
        """A memo reaches the product as a cell of a hold report, so it is given as a report of one row."""
        report, text = io.StringIO(), decode(case.path.read_bytes()).strip()
        header = ("Vendor", "Invoice", "Amount Held", "Hold Date", "Hold Reason")
        csv.writer(report).writerows([header, ("The payee", "1", "100.00", case.expected.held_on, text)])
        return answer_of(take_in_file(case, Source("memo.csv", report.getvalue().encode())))

    def floor(self, case: Case[GoldMemo]) -> Fields:
        return {"holds": [keywords.memo(keywords.text_layer(case.path), case.expected.held_on)]}

    def marks(self, gold: GoldMemo, record: FileRecord) -> Iterator[Mark]:
        return citation_marks(CITATIONS, gold, record.holds)


def citation_marks(figure: Figure, gold: GoldMemo | GoldLetter, holds: Sequence[ReadHold]) -> Iterator[Mark]:
    expected, given = _cited(gold), {name: "cited" for hold in holds for name in _cited(hold)}
    provisional = all(hold.provisional for hold in holds)
    # Reading no reason at all claims nothing, unless the payment is then said to be held for none.
    claims_nothing = not given and all(hold.group != "held_for_no_reason" for hold in holds)
    is_asked_about = claims_nothing or any(hold.unplaced for hold in holds)
    for name in expected | given:
        for mark in marked(figure, name, "citation", expected.get(name), given.get(name)):
            yield mark._replace(provisional=provisional, unnoticed=name not in given and not is_asked_about)


def _cited(side: GoldMemo | GoldLetter | ReadHold) -> dict[str, str]:
    names = [*map(_citation_name, side.cited), *["another reason"] * side.other_reason]
    return dict.fromkeys(names, "cited")


def _citation_name(citation: Citation) -> str:
    """A waiver through 31 October is October's waiver."""
    is_waiver = citation.requirement.startswith("lien_waiver")
    period = citation.period[:7] if citation.period and is_waiver else citation.period
    return " ".join(filter(None, [citation.requirement, citation.part, period]))


def citation_faults(cited: Sequence[Citation], options: ReadOptions) -> Iterator[str]:
    if len(set(cited)) < len(cited):
        yield "It has one citation twice."
    for citation in cited:
        if citation.requirement not in options.policy.classes:
            yield f'The policy has no requirement "{citation.requirement}".'
            continue
        yield from unknown_part(citation.requirement, citation.part, options)
        if citation.period and not options.requirements.is_periodic(citation.requirement):
            yield f"{citation.requirement} is not owed by period, so it cannot have one."


def unknown_part(item_class: str, part: str | None, options: ReadOptions) -> Iterator[str]:
    if part and options.requirements.exactly(part) != Requirement(item_class, part):
        yield f'"{part}" is not a part of {item_class}.'
