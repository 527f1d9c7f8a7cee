"""One file of a run: gold beside the answer, the raw reply and the source."""

from typing import NamedTuple

from evals.datasets.dataset import CONFIRMATION, Dataset
from evals.datasets.documents import text_to_show
from evals.errors import DatasetError
from evals.grade.figures import ANSWERS
from evals.grade.marks import FileMarks, mark_run
from evals.grade.misses import Miss, format_answer, format_cell, refresh_dates, value_of, verdicts
from evals.run.store import Run
from evals.tables import Table
from evals.views.excerpt import Source, excerpt
from evals.views.task_answers import task_source
from kit.domain.formatting import DASH
from kit.errors import HoldReasonError
from kit.views.words import GROUP

__all__ = [
    "RIGHT",
    "Miss",
    "Source",
    "answer_label",
    "answer_row",
    "describe_miss",
    "field_label",
    "file_answers",
]

RIGHT = "✓ Right"
_RESULTS = {"right": RIGHT, "missing": "? Missing", "wrong": "✗ Wrong", "invented": "✗ Invented"}
_FIELD_LABELS = {
    "currency": "Verdict",
    "refresh_due": "Refresh date",
    "well_founded": "Well-founded",
    "escalate": "Escalates",
    "effective_on": "Start",
    "expires_on": "Expiry",
    "dated": "Date",
}
_ANSWER_LABELS = {group: badge.words for group, badge in GROUP.items()} | ANSWERS


class FileAnswers(NamedTuple):
    note: str | None  # why the answer is missing or provisional
    verdicts: Table  # empty for any task but a hold file
    values: Table  # empty for a document that is not a hold file
    raw_reply: str | None
    problems: tuple[str, ...]
    source: Source


def file_answers(run: Run, miss: Miss) -> FileAnswers:
    (file,) = mark_run(run, [miss.file_id])
    record = file.record
    return FileAnswers(
        _note(file),
        _verdicts(file),
        _values(file),
        record.raw_reply if record else None,
        record.problems if record else (),
        _source(run, file, miss),
    )


def answer_label(answer: str) -> str:
    """A verdict in plain words. Any other value is returned unchanged."""
    return _ANSWER_LABELS.get(answer, answer)


def field_label(field: str) -> str:
    return _FIELD_LABELS.get(field) or field.replace("_", " ").capitalize()


def describe_miss(miss: Miss) -> str:
    subject = ", ".join(filter(None, [miss.file_id, miss.item_ref]))
    return (
        f"{subject}. {field_label(miss.field)}: the run has “{answer_label(miss.answer)}”, "
        f"and the right answer is “{answer_label(miss.gold)}”."
    )


def answer_row(miss: Miss) -> dict[str, str]:
    return {
        "Item": miss.item_ref or DASH,
        "Value": field_label(miss.field),
        "Gold": answer_label(miss.gold),
        "Answer": answer_label(miss.answer),
    }


def _mark(right: bool) -> str:
    return RIGHT if right else "✗ Missed"


def _note(file: FileMarks) -> str | None:
    record = file.record
    if record is None:
        return "The run has not reached this file."
    if unplaced := [words for hold in record.holds for words in hold.unplaced if not file.gold.week]:
        return record.error or f"The reader asks a person about: {'; '.join(unplaced)}"
    if record.error or record.declined:
        return record.error or "The reader found no payment in this file."
    return "This answer is provisional: a person should check it." if record.provisional else None


def _verdicts(file: FileMarks) -> Table:
    rows = (*verdicts(file), *refresh_dates(file)) if file.gold.task == "hold_file" else ()
    return [{"": _mark(row.gold == row.answer)} | answer_row(row) for row in rows]


def _values(file: FileMarks) -> Table:
    if file.gold.task != "hold_file":
        return [{"": _RESULTS[mark.result]} | answer_row(value_of(file, mark)) for mark in file.values]
    checks = file.record.statuses if file.record else ()
    statuses = {(check.item_ref, check.field): check.status for check in checks}
    rows = []
    for cell, grounded in zip(file.cells, file.grounded_cells, strict=True):
        answer = Miss(file.gold.id, cell.item_ref, cell.field, format_cell(cell.gold), format_answer(cell))
        row = {"": _mark(cell.right)} | answer_row(answer)
        if statuses:
            row["Grounding"] = statuses.get((cell.item_ref, cell.field), DASH).replace("_", " ")
            row["Used"] = answer_label(format_answer(grounded))
        rows.append(row)
    return rows


def _source(run: Run, file: FileMarks, miss: Miss) -> Source:
    try:
        dataset = Dataset.at(run.header.dataset)
        if dataset.documents_digest != run.guards.dataset:
            raise DatasetError("The dataset's documents have changed since this run.")
        if run.has_tasks:
            return task_source(dataset, file, miss)
        text, payment = text_to_show(dataset, dataset.gold[file.gold.id])
        return Source(text, "Any contact section is left out.", excerpt(text, payment, miss))
    except (HoldReasonError, OSError) as error:
        if file.gold.split != CONFIRMATION and file.record and file.record.sent:
            sent = file.record.sent
            return Source(sent, f"{error} This is the text that the run sent.", excerpt(sent, None, miss))
        return Source(None, str(error))
