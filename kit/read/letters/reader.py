"""Reads a text as a letter: from the user's saved reading if there is one, or by rules and then a model."""

import hashlib
import re
from collections.abc import Sequence
from functools import cached_property

from kit.domain.letters import Letter
from kit.domain.problems import Problem
from kit.domain.requirement import Requirement
from kit.formats.text import SourceText, split_lines
from kit.read.documents.kinds import without_forms
from kit.read.letters import wording
from kit.read.letters.invoices import invoices_in
from kit.read.letters.rules import RulesResult, find_holds
from kit.read.model.letters import LetterQuestion
from kit.read.model.reader import read_letters_with_model
from kit.read.model.selection import select
from kit.read.options import ReadOptions
from kit.reasons.requirements import WORD

LONGEST = 15_000  # characters, or about five pages

_LINK = re.compile(r"(?<!\S)\S{200,}")  # only a URL is this long, and it would slow the patterns
_SUBJECT = re.compile(r"(?im)^(?:subject|re):.*")
_REFERENCE = re.compile(r"(?<![\w-])[A-Z]{2,5}-\d{3,}(?![\w-])")
_OTHER_NUMBER = re.compile(r"(?:policy|job|project|contract|order|no\.?|number|form|#):? ?$", re.IGNORECASE)
_BEFORE_AN_ITEM = re.compile(r"\b(?:items?|cites?|citing):? $", re.IGNORECASE)


class LetterText:
    """A text that may be a letter. Creating one calls no model."""

    def __init__(self, document: SourceText, options: ReadOptions) -> None:
        self._options = options
        self._document = SourceText(document.name, _LINK.sub("[link]", document.headers + document.text))
        text = self._document.text
        self.key = hashlib.sha256(" ".join(text.split()).encode()).hexdigest()
        self.saved = options.mapping.letters.get(self.key)
        # A plain letter gives its reasons in prose, and cites no item references such as CI-81121.
        self.is_plain_letter = len(text) <= LONGEST and not has_item_references(text, options)

    @cached_property
    def letter(self) -> Letter:
        """The letter as read without a model."""
        shown = select(self._document, self._options).shown
        reading = self.saved or self._by_rules.reading
        return Letter(source=self._document.name, key=self.key, lines=tuple(shown), reading=reading)

    @property
    def wants_model(self) -> bool:
        """With `auto`, only where the rules may have missed a hold, or left a part of one unread."""
        if self.saved or not self.is_plain_letter or self._options.reader == "rules":
            return False
        return self._options.reader == "model" or self._by_rules.has_gap

    @property
    def is_to_one_payee(self) -> bool:
        """Whether it addresses a reader, unlike a report, and is about one payee's invoices."""
        if not wording.ADDRESSES_A_READER.search(self._document.text):
            return False
        payees = {hold.payee_name for hold in self._by_rules.reading.holds}
        return len(payees) == 1 and None not in payees

    @property
    def question(self) -> LetterQuestion:
        return LetterQuestion(select(self._document, self._options), self._by_rules, self._options)

    @cached_property
    def _by_rules(self) -> RulesResult:
        if not self.is_plain_letter:
            return RulesResult()
        # Masking would hide a long invoice number, so the rules read each public line as it was written.
        shown = select(self._document, self._options).shown
        # A subject such as "Application for Payment No. 4" is no form's title.
        text, body = self._document.text, _SUBJECT.sub("", self._document.text)
        own = split_lines(text if without_forms(body) == body else without_forms(text))
        lines = [line if public else "" for line, public in zip(own, shown, strict=False)]
        return find_holds(lines, self._options.requirements, self._options.date_order)


def read_letters(texts: Sequence[LetterText], options: ReadOptions) -> list[tuple[Letter, list[Problem]]]:
    """One result for each text, in order. Copies of a letter share one model call."""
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
