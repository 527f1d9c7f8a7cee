"""The answers that each grader marked wrong."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from evals.datasets.cells import Cell
from evals.grade.marks import NO_ANSWER, UNDETERMINED, CellMark, FileMarks
from evals.grade.task_marks import Mark
from evals.run.record import Verdict
from kit.decide.terms import STALE

NOT_CITED = "not cited"


class Miss(NamedTuple):
    file_id: str
    item_ref: str | None
    field: str
    gold: str
    answer: str


def misses(grader: str, files: Iterable[FileMarks]) -> list[Miss]:
    """`grader` is one of the five for hold files, or the name of a task."""
    if grader in _BY_GRADER:
        return [miss for file in files for miss in _BY_GRADER[grader](file)]
    marks = [(file, mark) for file in files if file.gold.task == grader for mark in file.values]
    marks.sort(key=lambda pair: (pair[1].figure != "no_false_release", not pair[1].misleads))
    return [value_of(file, mark) for file, mark in marks if mark.result != "right"]


def value_of(file: FileMarks, mark: Mark) -> Miss:
    no_gold, no_answer = (NOT_CITED, NOT_CITED) if mark.field == "citation" else ("none", NO_ANSWER)
    return Miss(file.gold.id, mark.subject, mark.field, mark.gold or no_gold, mark.answer or no_answer)


def format_cell(cell: Cell) -> str:
    return (", ".join(cell) if isinstance(cell, tuple) else cell) or "none"


def format_answer(cell: CellMark) -> str:
    return format_cell(cell.answer) if cell.answered else NO_ANSWER


def verdicts(file: FileMarks) -> Iterator[Miss]:
    """Every row and payment verdict beside gold's, right or wrong."""
    name = file.gold.id
    for row in file.rows:
        yield Miss(name, row.gold.item_ref, "currency", row.expected, row.given)
    for invented in file.invented_rows:
        yield Miss(name, invented.item_ref, "currency", NO_ANSWER, invented.currency or UNDETERMINED)
    yield from _payment_verdicts(file)


def payment_answers(file: FileMarks) -> Iterator[Miss]:
    """The payment's state as the rule saw it, and the payment's own verdicts, right or wrong."""
    for cell in file.grounded_cells:
        if cell.field == "payment_state":
            yield Miss(file.gold.id, None, cell.field, format_cell(cell.gold), format_answer(cell))
    yield from _payment_verdicts(file)


def refresh_dates(file: FileMarks) -> Iterator[Miss]:
    """Each refresh date that gold has, beside the answer's, right or wrong."""
    for row in file.rows:
        if row.gold.refresh_due:
            given = str(row.answer.refresh_due or "none") if row.answer else NO_ANSWER
            yield Miss(file.gold.id, row.gold.item_ref, "refresh_due", str(row.gold.refresh_due), given)


def _payment_verdicts(file: FileMarks) -> Iterator[Miss]:
    name, payment = file.gold.id, file.gold.payment
    if payment is None:
        given = "yes" if file.record and file.record.grounded else "no" if file.right else NO_ANSWER
        yield Miss(name, None, "is_a_hold_file", "no", given)
        return
    for field in Verdict.model_fields:
        given = _yes_or_no(getattr(file.verdict, field)) if file.verdict else NO_ANSWER
        yield Miss(name, None, field, _yes_or_no(getattr(payment, field)), given)


def _yes_or_no(value: bool | None) -> str:
    return UNDETERMINED if value is None else "yes" if value else "no"


def _cells(file: FileMarks) -> Iterator[Miss]:
    for cell in file.cells:
        if not cell.right:
            yield Miss(file.gold.id, cell.item_ref, cell.field, format_cell(cell.gold), format_answer(cell))


def _freshness(file: FileMarks) -> Iterator[Miss]:
    return (row for row in verdicts(file) if row.field == "currency" and row.gold != row.answer)


def _stale(file: FileMarks) -> Iterator[Miss]:
    for row in _freshness(file):
        if (row.gold in STALE) != (row.answer in STALE) or "superseded_by_evidence" in (row.gold, row.answer):
            yield row


def _refresh_due(file: FileMarks) -> Iterator[Miss]:
    return (row for row in refresh_dates(file) if row.gold != row.answer)


def _holds(file: FileMarks) -> Iterator[Miss]:
    had_hold = file.gold.payment is None or file.gold.payment.had_hold
    for verdict in verdicts(file):
        if verdict.field == "escalate":
            wrong = (verdict.gold == "yes") != (verdict.answer == "yes")
        else:
            wrong = had_hold and verdict.field != "currency" and verdict.gold != verdict.answer
        if wrong:
            yield verdict


_BY_GRADER: dict[str, Callable[[FileMarks], Iterator[Miss]]] = {
    "cells": _cells,
    "currency": _freshness,
    "stale": _stale,
    "refresh_due": _refresh_due,
    "holds": _holds,
}
