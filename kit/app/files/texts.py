"""Sends each text to the reader for hold files or for letters: first the rules, then any model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kit.app.files.opening import Arrival
from kit.domain.letters import Letter
from kit.formats.text import SourceText
from kit.read.holdfile import HoldFileReader
from kit.read.options import ReadOptions
from kit.read.reading import Reading

if TYPE_CHECKING:
    from kit.read.letters.reader import LetterText


@dataclass
class Texts:
    """What the rules read, and what is left for a model, by file name."""

    readings: dict[str, Reading] = field(default_factory=dict)
    letters: dict[str, LetterText] = field(default_factory=dict)
    hold_files_for_model: dict[str, SourceText] = field(default_factory=dict)


def sort_texts(files: Sequence[Arrival], options: ReadOptions) -> Texts:
    rules, texts = HoldFileReader(options), Texts()
    for file in files:
        if not (text := file.opened.document):
            continue
        reading = texts.readings[text.name] = rules.read(text)
        if not text.text.strip():
            continue
        is_document_or_note = file.is_covering_note or file.is_recognised_document
        if letter := as_letter(text, reading, options):
            if not (is_document_or_note and letter.letter.reading.is_empty):
                texts.letters[text.name] = letter
        elif options.reader != "rules" and (
            options.reader == "model" if reading.payments else not is_document_or_note
        ):
            texts.hold_files_for_model[text.name] = text
    return texts


def read_texts(
    files: Sequence[Arrival], options: ReadOptions
) -> tuple[dict[str, Reading], dict[str, Letter]]:
    """A reading for every text, and the letters among them that hold or release something."""
    texts = sort_texts(files, options)
    readings, letters = texts.readings, {}
    if for_model := texts.hold_files_for_model:
        from kit.read.model import read_with_model

        readings.update(zip(for_model, read_with_model(list(for_model.values()), options), strict=True))
    if texts.letters:
        from kit.read.letters.reader import read_letters

        for letter, problems in read_letters(list(texts.letters.values()), options):
            name = letter.source
            if letter.reading.is_empty and letter.reading.read_by != "person":
                readings[name] = Reading([], [*readings[name].problems, *problems])
            else:
                readings[name], letters[name] = Reading([], problems), letter
    for file in files:
        if file.opened.document and any(problem.severity == "error" for problem in file.opened.problems):
            readings[file.file.name] = _marked_incomplete(readings[file.file.name])
    return readings, letters


def as_letter(text: SourceText, by_rules: Reading, options: ReadOptions) -> LetterText | None:
    """None for a hold file. One with no item and no reference may be a letter laid out as a form."""
    if any(payment.items or "hold_cited_refs" not in payment.unknown for payment in by_rules.payments):
        return None
    from kit.read.letters.reader import LetterText

    letter = LetterText(text, options)
    if by_rules.payments and not letter.saved and not any(hold.cites for hold in letter.letter.reading.holds):
        return None
    return letter if letter.is_plain_letter or letter.saved else None


def _marked_incomplete(reading: Reading) -> Reading:
    """Where pages went unread, "no record" and "nothing cited" cannot be claimed."""
    payments = [payment.partly_read(payment.hold_cited_refs) for payment in reading.payments]
    return reading._replace(payments=payments)
