"""One file of a run: gold beside the answer, the raw reply and the source."""

from typing import NamedTuple

from evals.datasets.dataset import CONFIRMATION, Dataset
from evals.errors import DatasetError
from evals.grade.marking import mark_run
from evals.grade.marks import FileMarks, Mark, Miss, marks_of
from evals.run.store import Run
from evals.tables import Table
from evals.tasks.hold_file.marks import ANSWERS, CELLS, GROUNDED, STATE
from evals.views.sources import Source, excerpt, source_of
from kit.domain.formatting import DASH
from kit.errors import HoldReasonError
from kit.views.words import GROUP

__all__ = ["Miss", "Source"]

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
_EXPECTED = {"nothing_open": "Nothing open", "no_reason": "No reason typed", "not_released": "Not released"}
_ANSWER_LABELS = {group: badge.words for group, badge in GROUP.items()} | ANSWERS | _EXPECTED


class FileAnswers(NamedTuple):
    note: str | None  # why the answer is missing or provisional
    values: Table
    cells: Table  # what a hold file's verdicts were worked out from
    raw_reply: str | None
    problems: tuple[str, ...]
    source: Source


def file_answers(run: Run, miss: Miss) -> FileAnswers:
    (file,) = mark_run(run, [miss.file_id])
    record = file.record
    return FileAnswers(
        _note(file),
        [_row(file, mark) for mark in file.marks if mark.figure not in (CELLS, GROUNDED, STATE)],
        _cells(file),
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


def _row(file: FileMarks, mark: Mark) -> dict[str, str]:
    return {"": _RESULTS[mark.result]} | answer_row(mark.shown(file.gold))


def _note(file: FileMarks) -> str | None:
    record = file.record
    if record is None:
        return "The run has not reached this file."
    if len(record.holds) == 1 and (unplaced := record.holds[0].unplaced):
        return record.error or f"The reader asks a person about: {'; '.join(unplaced)}"
    if record.error or record.declined:
        return record.error or "The reader found no payment in this file."
    return "This answer is provisional: a person should check it." if record.provisional else None


def _cells(file: FileMarks) -> Table:
    statuses = {
        (one.item_ref, one.field): one.status for one in (file.record.statuses if file.record else ())
    }
    rows = []
    # Invented blocks come last, and have no grounded cells.
    for cell, used in zip(marks_of([file], CELLS), marks_of([file], GROUNDED), strict=False):
        row = _row(file, cell)
        if statuses:
            row["Grounding"] = statuses.get((cell.subject, cell.field), DASH).replace("_", " ")
            row["Used"] = answer_label(used.shown(file.gold).answer)
        rows.append(row)
    return rows


def _source(run: Run, file: FileMarks, miss: Miss) -> Source:
    try:
        dataset = Dataset.at(run.header.dataset)
        if dataset.documents_digest != run.guards.dataset:
            raise DatasetError("The dataset's documents have changed since this run.")
        return source_of(dataset, file, miss)
    except (HoldReasonError, OSError) as error:
        if file.gold.split != CONFIRMATION and file.record and file.record.sent:
            sent = file.record.sent
            return Source(sent, f"{error} This is the text that the run sent.", excerpt(sent, None, miss))
        return Source(None, str(error))
