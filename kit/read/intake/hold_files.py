"""The reader for hold files: first the rules, and then any model."""

from collections.abc import Sequence

from kit.formats.text import SourceText
from kit.read.intake import documents
from kit.read.intake.arrival import ExaminedFile, Finding
from kit.read.options import ReadOptions
from kit.read.reading import HoldFileReading


def identify(file: ExaminedFile) -> bool:
    """A text with payments in it, or one that is nothing else, in case a model can find some."""
    has_text = file.arrival.opened.document is not None
    return has_text and (bool(file.as_hold_file.payments) or not documents.identify(file))


def read(files: Sequence[ExaminedFile], options: ReadOptions) -> list[Finding]:
    readings = {file: file.as_hold_file for file in files}
    if texts := texts_for_model(files, options):
        from kit.read.model import read_with_model

        readings.update(zip(texts, read_with_model(list(texts.values()), options), strict=True))
    return [_finding(file, reading) for file, reading in readings.items()]


def texts_for_model(files: Sequence[ExaminedFile], options: ReadOptions) -> dict[ExaminedFile, SourceText]:
    """With `auto`, only those in which the rules found no payment."""
    return {
        file: text
        for file in files
        if options.reader == "model" or (options.reader == "auto" and not file.as_hold_file.payments)
        if (text := file.arrival.opened.document) and text.text.strip() and not file.as_letter
    }


def _finding(file: ExaminedFile, reading: HoldFileReading) -> Finding:
    if not reading.payments:
        return documents.without_holds(file, reading.problems)
    opened = file.arrival.opened
    if any(problem.severity == "error" for problem in opened.problems):
        # Where pages went unread, "no record" and "nothing cited" cannot be claimed.
        reading = reading._replace(
            payments=[one.partly_read(one.hold_cited_refs) for one in reading.payments]
        )
    return Finding([*opened.problems, *reading.problems], file.arrival.recognised, hold_file=reading)
