"""Runs a document, a memo, a letter or a week through the product, as `hold-reason review` would."""

import csv
import io
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import kit
from evals.datasets.dataset import Dataset
from evals.datasets.gold import Gold
from evals.datasets.tasks import GoldCover, GoldMemo
from evals.run import task_floors
from evals.run.record import FileRecord, ReaderName
from evals.run.task_answers import ReadCitation, ReadDocument, ReadHold
from kit.app.files.intake import take_in
from kit.app.files.loading import read_sources
from kit.decide.review import Review
from kit.domain.documents import Document
from kit.domain.plain_values import python_rows
from kit.errors import UnreadableError
from kit.formats.text import decode
from kit.llm.calls import Answer, Call, Prompt
from kit.read.intake import open_sources
from kit.read.options import ReadOptions
from kit.read.sources import Source, find_sources

_BETWEEN_CALLS = "\n\n----\n\n"


class _Calls:
    """Passes each prompt on, and keeps it with its answer."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._made: list[tuple[Prompt, Answer]] = []

    def __call__(self, prompt: Prompt) -> Answer:
        self._made.append((prompt, self._call(prompt)))
        return self._made[-1][1]

    def record_fields(self) -> dict[str, Any]:
        """A failed call is the record's error, but the rules' reading stands and is graded."""
        sent = [prompt.document for prompt, answer in self._made if answer.attempts]
        answers = [answer for _, answer in self._made]
        return {
            "model_called": bool(sent),
            "sent": _BETWEEN_CALLS.join(sent) or None,
            "raw_reply": _BETWEEN_CALLS.join(answer.text for answer in answers if answer.text) or None,
            "attempts": [attempt for answer in answers for attempt in answer.attempts],
            "error": next((answer.failure for answer in reversed(answers) if answer.failure), None),
        }


def read_task(
    dataset: Dataset, gold: Gold, reader: ReaderName, options: ReadOptions, call: Call
) -> FileRecord:
    """The reader gets only what a user would type: a memo's hold date, or a week's date and project type."""
    started, calls = time.perf_counter(), _Calls(call)
    options = replace(
        options,
        regime=gold.week.project_type if gold.week else next(iter(options.policy.regimes)),
        reader=reader if reader == "model" or reader == "auto" else "rules",
        call=calls,
    )
    try:
        answers = (_by_floor if reader == "floor" else _by_product)(dataset, gold, options)
    except UnreadableError as error:
        answers = {"error": str(error)}
    except Exception as error:  # recorded as a result, since a held-out file gets only one evaluation
        answers = {"error": f"The reader crashed: {error!r}", "crashed": True}
    fields = calls.record_fields() | answers
    return FileRecord(id=gold.id, seconds=round(time.perf_counter() - started, 6), **fields)


def _by_product(dataset: Dataset, gold: Gold, options: ReadOptions) -> dict[str, Any]:
    path = dataset.path(gold)
    sources = [_as_a_report(decode(path.read_bytes()), gold.memo)] if gold.memo else find_sources([path])
    intake = read_sources(sources, options)
    review = kit.review(intake.portfolio, as_of=gold.week.as_of if gold.week else "hold")
    unclear = tuple(quote.words for letter in intake.facts.letters for quote in letter.reading.unclear)
    return {
        "documents": [_document(document) for document in intake.facts.documents],
        "holds": _holds(review, unclear if gold.letter else ()),
        "problems": [str(problem) for problem in review.problems],
    }


def _by_floor(dataset: Dataset, gold: Gold, options: ReadOptions) -> dict[str, Any]:
    path = dataset.path(gold)
    if gold.week:
        arrivals = (file for files in open_sources(find_sources([path]), options) for file in files)
        portfolio = take_in((file for file in arrivals if file.is_table), options).portfolio
        review = kit.review(portfolio, task_floors.with_flat_windows(options.policy), gold.week.as_of)
        return {"holds": [task_floors.released_if_cleared(hold) for hold in _holds(review)]}
    text = task_floors.text_layer(path)
    if gold.document:
        return {"documents": [task_floors.document(text)]}
    return {"holds": [task_floors.memo(text, gold.memo.held_on)] if gold.memo else task_floors.letter(text)}


def _as_a_report(text: str, memo: GoldMemo) -> Source:
    """A memo reaches the product as a cell of a hold report, so it is given as a report of one row."""
    report = io.StringIO()
    csv.writer(report).writerows(
        [
            ("Vendor", "Invoice", "Amount Held", "Hold Date", "Hold Reason"),
            ("The payee", "1", "100.00", memo.held_on.isoformat(), text.strip()),
        ]
    )
    return Source("memo.csv", report.getvalue().encode())


def _document(document: Document) -> ReadDocument:
    covers = [GoldCover(**cover.model_dump(include=set(GoldCover.model_fields))) for cover in document.covers]
    values = document.model_dump(include={"kind", "party", "dated", "read_by"})
    return ReadDocument(**values, covers=tuple(covers), boxes=tuple(document.boxes.values()))


def _holds(review: Review, unclear: Sequence[str] = ()) -> list[ReadHold]:
    """`unclear` are the words of a letter that the product asks a person to read."""
    rows = list(python_rows(review.rows))
    return [
        _hold(payment, [row for row in rows if row["payment"] == at], unclear)
        for at, payment in enumerate(python_rows(review.payments))
        if payment["group"]
    ]


def _hold(payment: dict[str, Any], rows: Sequence[dict[str, Any]], unclear: Sequence[str]) -> ReadHold:
    return ReadHold(
        payee=payment["payee_name"],
        job=payment["project"],
        job_number=payment["project_number"],
        invoice=payment["application_ref"],
        dated=payment["hold_set_on"],
        amount=payment["amount_held"],
        cited=tuple(
            ReadCitation(requirement=row["item_class"], part=row["part"], period=row["period"])
            for row in rows
            if row["item_class"]
        ),
        other_reason=bool(payment["other_reasons"]),
        unplaced=(*(row["item_ref"] for row in rows if not row["item_class"]), *unclear),
        group=payment["group"],
        nothing_open=payment["nothing_open"],
        provisional=payment["provisional"],
    )
