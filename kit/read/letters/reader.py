"""A text as a letter: the reading that was kept, or the rules', and a model's where that is wanted."""

import hashlib
import re
from collections.abc import Sequence
from functools import cached_property

from kit.domain.letters import Letter
from kit.domain.problems import Problem
from kit.formats.text import SourceText, split_lines
from kit.read.letters import wording
from kit.read.letters.invoices import invoices_in
from kit.read.letters.rules import Found, find_holds
from kit.read.model.letters import LetterQuestion
from kit.read.model.reader import read_letters_with_model
from kit.read.model.selection import select
from kit.read.options import ReadOptions
from kit.read.requirements import WORD, Requirement

LONGEST = 15_000  # characters, or about five pages

_LINK = re.compile(r"(?<!\S)\S{200,}")  # no word is so long, and patterns are slow on one
_REFERENCE = re.compile(r"(?<![\w-])[A-Z]{2,5}-\d{3,}(?![\w-])")
_OTHER_NUMBER = re.compile(r"(?:policy|job|project|contract|order|no\.?|number|form|#):? ?$", re.IGNORECASE)
_BEFORE_AN_ITEM = re.compile(r"\b(?:items?|cites?|citing):? $", re.IGNORECASE)


class LetterText:
    """Making one sends nothing."""

    def __init__(self, document: SourceText, options: ReadOptions) -> None:
        self._options = options
        self._document = SourceText(document.name, _LINK.sub("[link]", document.headers + document.text))
        text = self._document.text
        self.key = hashlib.sha256(" ".join(text.split()).encode()).hexdigest()
        self.kept = options.mapping.letters.get(self.key)
        self.is_in_words = len(text) <= LONGEST and not has_item_references(text, options)

    @cached_property
    def letter(self) -> Letter:
        """As it reads with no model."""
        shown = select(self._document, self._options).shown
        reading = self.kept or self._found.reading
        return Letter(source=self._document.name, key=self.key, lines=tuple(shown), reading=reading)

    @property
    def wants_model(self) -> bool:
        """With `auto`, only where the rules may have missed a hold, or left a part of one unread."""
        if self.kept or not self.is_in_words or self._options.reader == "rules":
            return False
        return self._options.reader == "model" or self._found.has_gap

    @property
    def is_to_one_payee(self) -> bool:
        """Whether it speaks to somebody, as no report does, and is about one payee's invoices."""
        if not wording.SPEAKS_TO_SOMEBODY.search(self._document.text):
            return False
        payees = {hold.payee_name for hold in self._found.reading.holds}
        return len(payees) == 1 and None not in payees

    @property
    def question(self) -> LetterQuestion:
        return LetterQuestion(select(self._document, self._options), self._found, self._options)

    @cached_property
    def _found(self) -> Found:
        if not self.is_in_words:
            return Found()
        # Masking would hide a long invoice number, so the rules read each public line as it was written.
        shown = select(self._document, self._options).shown
        lines = [
            line if public else ""
            for line, public in zip(split_lines(self._document.text), shown, strict=False)
        ]
        return find_holds(lines, self._options.requirements, self._options.date_order)


def read_letters(texts: Sequence[LetterText], options: ReadOptions) -> list[tuple[Letter, list[Problem]]]:
    """In order. Copies of one letter take one call."""
    asked = {text.key: text.question for text in texts if text.wants_model}
    answers = dict(zip(asked, read_letters_with_model(list(asked.values()), options), strict=True))
    return [
        (text.letter.read_as(answer.reading), answer.problems(text.letter.source))
        if (answer := answers.get(text.key))
        else (text.letter, [])
        for text in texts
    ]


def has_item_references(text: str, options: ReadOptions) -> bool:
    """Whether it is a hold file in prose, with its own items and check dates: "the waiver (CI-81121)"."""
    text = " ".join(text.split())
    invoices = {invoice.name for invoice in invoices_in(text)}
    for found in _REFERENCE.finditer(text):
        before = text[max(0, found.start() - 50) : found.start()]
        if found[0] in invoices or options.requirements.exactly(found[0]) or _OTHER_NUMBER.search(before):
            continue
        *_, (_, last) = options.requirements.scan(["the", *WORD.findall(before)[-5:]])
        follows_name = isinstance(last, Requirement) and re.search(r"\w,? \(?$", before)
        if follows_name or found[0].startswith("CI-") or _BEFORE_AN_ITEM.search(before):
            return True
    return bool(re.search(r"(?i)\bregime\b", text))
