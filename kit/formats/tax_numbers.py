"""Masks the tax numbers on a page. A form gives each digit a box, so they are found by where they stand."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from kit.domain.names import DASHES
from kit.formats.pages import Page, Word, joined, phrases, rows
from kit.text.tax_numbers import LABEL, dotted, masked_text

_ANY_LABEL = re.compile(LABEL, re.IGNORECASE)
_NOTARYS_MARK = re.compile(r"(?:(?:state|county) of .*)?\W*ss\W*", re.IGNORECASE)  # "State of Ohio ) ss."
_WHOLE_NUMBER = re.compile(rf"\d{{9}}|\d\d[-{DASHES}]\d{{7}}")
_DIGITS_ONLY = re.compile(rf"[-{DASHES}\d|\[\]_.Il]+")  # OCR reads the boxes' borders as |, [, I or l
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[-.]\d\d?[-.]\d\d(?:\d\d)?")
_LINES_BELOW = 4.5  # how far under its label a number may stand


def masked_page(page: Page) -> Page:
    hidden = set(_numbers_by_labels(page))
    words = [
        word._replace(text=dotted(word.text) if word in hidden else masked_text(word.text))
        for word in page.words
    ]
    return page._replace(words=words)


def _numbers_by_labels(page: Page) -> Iterator[Word]:
    page_rows = rows(page.words)
    lines = [joined(phrase) for row in page_rows for phrase in phrases(row)]
    labels = [line for line in lines if _ANY_LABEL.search(line.text)]
    if any("county of" in line.text.lower() for line in lines):
        labels = [label for label in labels if not _NOTARYS_MARK.fullmatch(label.text)]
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
