"""The reader for letters and e-mails that hold or release a payment in their own words."""

import re
from collections.abc import Sequence

from kit.domain.letters import Letter
from kit.domain.problems import Problem
from kit.formats.containers import UnpackedFile
from kit.formats.opening import Opened, open_file
from kit.read.intake import documents
from kit.read.intake.arrival import ExaminedFile, Finding
from kit.read.options import ReadOptions

_LINES_IN_A_LETTER = 60
# These tell us to withhold money, so whom they address is no payee.
_SOMEBODY_ELSES_CLAIM = re.compile(
    r"(?i)\W*(?:(?:bonded )?stop (?:payment )?notice|(?:writ|notice) of garnishment|claim of lien"
    r"|notice of (?:levy|lien|intent to lien|assignment|non-?payment|claim))\b[^.]{0,40}"
    r"|[^.:]{0,60}\b(?:trust|benefit|pension) (?:funds?|trust)"
)


def identify(file: ExaminedFile) -> bool:
    """A document or a covering note is a letter only if the rules find a hold in it."""
    if (text := file.as_letter) is None:
        return _refusal(file) is not None
    if not text.saved and any(map(_SOMEBODY_ELSES_CLAIM.fullmatch, text.letter.lines[:10])):
        return False
    return not (documents.identify(file) and text.letter.reading.is_empty)


def read(files: Sequence[ExaminedFile], options: ReadOptions) -> list[Finding]:
    from kit.read.letters.reader import read_letters

    texts = {file: file.as_letter for file in files if file.as_letter}
    letters = dict(zip(texts, read_letters(list(texts.values()), options), strict=True))
    return [
        documents.without_holds(file, [refusal])
        if (refusal := _refusal(file))
        else _finding(file, *letters[file])
        for file in files
    ]


def _refusal(file: ExaminedFile) -> Problem | None:
    """For a text that is no hold file and no document, and is too long to be read as a letter."""
    text = file.arrival.opened.document
    if not text or file.as_letter or file.as_hold_file.payments or documents.identify(file):
        return None
    from kit.read.letters.reader import LONGEST, has_item_references

    length = len(text.headers + text.text)
    if length <= LONGEST or has_item_references(text.text[:LONGEST], file.options):
        return None
    message = (
        f"It is no hold file, and at {length:,} characters it is over the limit of {LONGEST:,} for a letter. "
        "If it holds a payment, save that part as a file of its own."
    )
    return Problem(file.name, 1, "error", message, "file_unread")


def opened_as_letter(file: UnpackedFile, opened: Opened, options: ReadOptions) -> Opened | None:
    """A letter may list its invoices in a table. Read as a report, it would lose its payee and its date."""
    is_short = len(opened.sheets) == 1 and len(opened.sheets[0]) <= _LINES_IN_A_LETTER
    if not (is_short and file.name.lower().endswith((".txt", ".pdf"))):
        return None
    from kit.read.letters.reader import LetterText

    as_text = open_file(file.name, file.data, is_header=lambda _: False)
    return as_text if as_text.document and LetterText(as_text.document, options).is_to_one_payee else None


def _finding(file: ExaminedFile, letter: Letter, problems: Sequence[Problem]) -> Finding:
    if letter.reading.is_empty and letter.reading.read_by != "person":
        return documents.without_holds(file, [*file.as_hold_file.problems, *problems])
    return Finding([*file.arrival.opened.problems, *problems], file.arrival.recognised, letter=letter)
