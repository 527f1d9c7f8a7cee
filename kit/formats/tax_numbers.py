"""Masks tax and social security numbers before text is cached, shown or sent anywhere.

An employer's number has the shape of many invoice numbers, so it is masked only where a label shows what
it is. A social security number with its dashes is masked everywhere.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from kit.domain.names import DASHES
from kit.formats.pages import Page, Word, joined, phrases, rows

_DASH = f"[-{DASHES}]"
_LABEL = (
    r"(?:social ?security|tax(?:payer)? ?(?:i\.?d|n[ou])|identif(?:ication|ying) ?n|federal ?i\.?d"
    r"|\b(?:f?ein|ssn?|i?tin)\b)"
)
# Quicker to look for than a whole label. A bare "ss" is left out, since notaries write it too.
_LABEL_CLUES = [
    re.compile(clue) for clue in ("social", "tax", "identif", "federal", r"ein\b", r"tin\b", "ss[n#]")
]
_ANY_LABEL = re.compile(_LABEL, re.IGNORECASE)
_SOCIAL = re.compile(rf"(?<![\w-])\d{{3}}{_DASH}\d\d{_DASH}\d{{4}}(?![\w-])")
_SOCIAL_MIDDLE = re.compile(rf"{_DASH}\d\d{_DASH}\d{{4}}")  # quicker to look for
_NINE_DIGITS = rf"(?<![\d.,/-])\d(?: ?{_DASH}? ?\d){{8}}(?![\d-])"
_ENOUGH_DIGITS = re.compile(rf"\d(?: ?{_DASH}? ?\d){{8}}")  # quicker to look for
_ZEROED = bytes.maketrans(b"123456789", b"000000000")
_LABELLED = re.compile(rf"({_LABEL}\D{{0,40}}){_NINE_DIGITS}", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(rf"\d{{9}}|\d\d{_DASH}\d{{7}}")
_DIGITS_ONLY = re.compile(rf"[-{DASHES}\d|\[\]_.Il]+")  # OCR reads the boxes' borders as |, [, I or l
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[-.]\d\d?[-.]\d\d(?:\d\d)?")
_LINES_BELOW = 4.5  # how far under its label a number may stand


def masked_text(text: str) -> str:
    if not _has_nine_digits(text):
        return text
    text = _SOCIAL.sub(lambda number: _dotted(number[0]), text)
    return _LABELLED.sub(lambda found: found[1] + _dotted(found[0][len(found[1]) :]), text)


def masked_hint(text: str) -> str:
    """Masks every nine-digit number, labelled or not. For short texts such as a file's name."""
    return re.sub(_NINE_DIGITS, lambda number: _dotted(number[0]), masked_text(text))


def masked_page(page: Page) -> Page:
    """A form gives each digit a box of its own, so a number is also found by where it stands."""
    text = " ".join([word.text for word in page.words]).lower()
    has_label = any(clue.search(text) for clue in _LABEL_CLUES) and _ANY_LABEL.search(text)
    if not has_label and not _SOCIAL_MIDDLE.search(text):
        return page
    hidden = set(_numbers_by_labels(page)) if has_label else set()
    words = []
    for word in page.words:
        if hidden and word in hidden:
            word = word._replace(text=_dotted(word.text))
        elif len(word.text) >= 9 and not word.text.isalpha():
            word = word._replace(text=masked_text(word.text))
        words.append(word)
    return page._replace(words=words)


def _has_nine_digits(text: str) -> bool:
    """Whether nine digits follow each other, ignoring spaces and dashes."""
    if text.isascii():
        return b"0" * 9 in text.encode().translate(_ZEROED, delete=b" -")
    return bool(_ENOUGH_DIGITS.search(text))


def _numbers_by_labels(page: Page) -> Iterator[Word]:
    page_rows = rows(page.words)
    lines = [joined(phrase) for row in page_rows for phrase in phrases(row)]
    labels = [line for line in lines if _ANY_LABEL.search(line.text)]
    fewest_digits = 4 if page.read_by == "ocr" else 7  # OCR may miss some, or break a run with a stray letter
    for row in page_rows:
        runs = list(_runs_of_digits(row))
        digits = sum(letter.isdigit() for run in runs for word in run for letter in word.text)
        for run in runs:
            box = joined(run)
            above = [label for label in labels if label.top - label.height < box.middle]
            is_near = any(
                box.top < label.bottom + _LINES_BELOW * label.height and box.right > label.left
                for label in above
            )
            if is_near and digits >= fewest_digits:
                yield from run
            else:  # far down a column, as on a payroll
                in_column = (word for word in run for at in above if at.left < word.right < at.right + 60)
                yield from (word for word in in_column if _WHOLE_NUMBER.fullmatch(word.text))
        yield from (word for word in row if _has_number_inside(word, labels))


def _runs_of_digits(row: Sequence[Word]) -> Iterator[list[Word]]:
    for is_run, words in groupby(row, lambda word: _is_digits(word.text)):
        if is_run:
            yield list(words)


def _is_digits(text: str) -> bool:
    return bool(_DIGITS_ONLY.fullmatch(text)) and not _DATE.fullmatch(text)


def _has_number_inside(word: Word, labels: Sequence[Word]) -> bool:
    """As in "ID:12-3456789" or "(12-3456789),", on a label's own line."""
    return bool(
        len(word.text) > 9
        and _WHOLE_NUMBER.search(word.text)
        and any(label.top < word.middle < label.bottom for label in labels)
    )


def _dotted(text: str) -> str:
    return re.sub(r"\d", "•", text)
