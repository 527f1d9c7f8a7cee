"""Runs one file through a reader and the rule, and returns the record of it."""

import time
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter

import kit
from evals.datasets.cells import Cells
from evals.datasets.dataset import Dataset
from evals.datasets.documents import open_document
from evals.datasets.gold import Gold
from evals.run.baselines import FLAT_POLICY, as_a_spreadsheet_sees
from evals.run.record import CheckedValue, FileRecord, ReaderName, Row, Verdict
from evals.run.task_readers import read_task
from kit.domain.plain_values import python_rows
from kit.domain.records import Payment
from kit.errors import UnreadableError
from kit.formats.text import SourceText
from kit.link.linker import link_records
from kit.llm.calls import Call
from kit.policy import Policy
from kit.read.holdfile import read_hold_file
from kit.read.model import Extraction, extract
from kit.read.options import ReadOptions
from kit.read.reading import HoldFileReading

PAYMENT = TypeAdapter(Payment)


def read_file(
    dataset: Dataset, gold: Gold, reader: ReaderName, options: ReadOptions, call: Call
) -> FileRecord:
    """The record's `seconds` covers opening and reading the file, but not the rule."""
    if gold.task != "hold_file":
        return read_task(dataset, gold, reader, options, call)
    started = time.perf_counter()
    try:
        reading, extraction = _read(open_document(dataset, gold), reader, options, call)
    except UnreadableError as error:
        return FileRecord(id=gold.id, seconds=round(time.perf_counter() - started, 6), error=str(error))
    fields: dict[str, Any] = {"seconds": round(time.perf_counter() - started, 6)}
    fields["problems"] = [str(problem) for problem in reading.problems]

    if reading.payments:
        payment = reading.payments[0]  # gold describes one payment a file
        fields["returned"] = fields["grounded"] = Cells.of(payment)
        if reader == "floor":
            fields["rows"], _, fields["provisional"] = decide(as_a_spreadsheet_sees(payment), FLAT_POLICY)
        else:
            fields["rows"], fields["verdict"], fields["provisional"] = decide(payment, options.policy)
    if extraction:
        fields |= _model_fields(extraction)
    return FileRecord(id=gold.id, declined=not reading.payments and not fields.get("error"), **fields)


def decide(payment: Payment, policy: Policy) -> tuple[list[Row], Verdict, bool]:
    """The rule's rows and verdict at the hold date, and whether they are provisional."""
    rows, verdict, provisional = _decided(PAYMENT.dump_json(payment), policy.to_json())
    return list(rows), verdict, provisional


@lru_cache(maxsize=4096)  # repeats, and readers that agree, give the same reading
def _decided(reading: bytes, rules: str) -> tuple[list[Row], Verdict, bool]:
    payment, policy = PAYMENT.validate_json(reading), Policy.from_bytes(rules.encode())
    review = kit.review(link_records([payment], policy), policy, as_of="hold")
    rows = [Row(**row) for row in python_rows(review.rows[list(Row.model_fields)])]
    (verdict,) = python_rows(review.payments[[*Verdict.model_fields, "provisional"]])
    return rows, Verdict(**verdict), verdict["provisional"]


def _read(
    document: SourceText, reader: ReaderName, options: ReadOptions, call: Call
) -> tuple[HoldFileReading, Extraction | None]:
    if reader not in ("stub", "model"):
        reading = read_hold_file(document, options)
        if reading.payments or reader != "auto":
            return reading, None
    extraction = extract(document, options, call)
    return extraction.reading, extraction


def _model_fields(extraction: Extraction) -> dict[str, Any]:
    reply, attempts = extraction.reply, extraction.attempts
    return {
        "error": extraction.failure,
        "returned": reply and Cells.model_validate(reply.model_dump()),
        "statuses": [CheckedValue.model_validate(check.model_dump()) for check in extraction.checks],
        "model_called": bool(attempts),
        "sent": extraction.prompt.document if attempts or reply else None,
        "raw_reply": extraction.raw_reply,
        # To store the reply only once, an attempt keeps its text only if that differs.
        "attempts": [
            attempt.model_copy(update={"text": None}) if attempt.text == extraction.raw_reply else attempt
            for attempt in attempts
        ],
    }
