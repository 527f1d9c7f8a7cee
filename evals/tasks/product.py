"""Runs a case through the product, as `hold-reason review` would, and keeps what it says."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import kit
from evals.datasets.labels import GoldCover
from evals.run.record import ReadCitation, ReadDocument, ReadHold
from evals.tasks.task import Case, Fields
from kit.app.files.intake import Intake
from kit.app.files.loading import read_sources
from kit.decide.review import Review
from kit.domain.documents import Document
from kit.domain.plain_values import python_rows
from kit.read.sources import Source, find_sources


def take_in_file(case: Case[Any], source: Source | None = None) -> Intake:
    """One file names no project type, and none of its graded values depends on one."""
    options = replace(case.options, regime=next(iter(case.options.policy.regimes)))
    return read_sources([source] if source else find_sources([case.path]), options)


def answer_of(intake: Intake, as_of: date | str = "hold", unclear: Sequence[str] = ()) -> Fields:
    """`unclear` are the words of a letter that the product asks a person to read."""
    review = kit.review(intake.portfolio, as_of=as_of)
    return {
        "documents": [_document(document) for document in intake.facts.documents],
        "holds": holds_of(review, unclear),
        "problems": [str(problem) for problem in review.problems],
    }


def _document(document: Document) -> ReadDocument:
    covers = [GoldCover(**cover.model_dump(include=set(GoldCover.model_fields))) for cover in document.covers]
    values = document.model_dump(include={"kind", "party", "dated", "read_by"})
    return ReadDocument(**values, covers=tuple(covers), boxes=tuple(document.boxes.values()))


def holds_of(review: Review, unclear: Sequence[str] = ()) -> list[ReadHold]:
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
