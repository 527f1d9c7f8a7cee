"""A model's reading of what the rules could not read in a certificate, waiver, licence or bond.

It may only fill a gap, and only with a value that appears on the page.
"""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from kit import resources
from kit.domain.document_kinds import KINDS, NOTICE_KINDS, PRIVATE_KINDS
from kit.domain.documents import Box, Coverage, Document
from kit.domain.problems import Problem
from kit.llm.calls import Call, Prompt
from kit.read.documents import values
from kit.read.documents.form import Form, LinePart
from kit.read.documents.private import are_private
from kit.read.documents.reader import forms_of
from kit.read.documents.wording import wording
from kit.read.model.asking import ask
from kit.read.model.passage import FormPassage, Position, Sieve
from kit.read.model.prompt import object_schema
from kit.read.model.reply import ReplyShape, Value
from kit.reasons.trade_words import trade_words
from kit.text.dates import parse_date
from kit.text.masking import mask

_OUTPUT_TOKENS = 5_000  # with room for reasoning
_DATES = ("effective_on", "expires_on", "through")
_NOT_ON_THE_PAGE = (
    "The model gave a value that is not on the page, so it was left unread. Check the original."
)


class Gaps(NamedTuple):
    """A document in which the rules missed a value, and the pages that may be sent."""

    document: Document
    forms: Sequence[Form]

    @property
    def prompt(self) -> Prompt:
        text = "\n".join(line.text for form in self.forms for line in form.lines)
        schema = _schema(self.document)
        return Prompt(
            instructions=(resources.DATA / "document-prompt.txt").read_text(encoding="utf-8").strip(),
            document=f"Kind of document: {self.document.kind}\n\n{mask(text)}",
            reply_schema=schema,
            bounded_schema=schema,
            max_output_tokens=_OUTPUT_TOKENS,
        )


class Completed(NamedTuple):
    document: Document
    problems: list[Problem]


class _ReplyCoverage(ReplyShape):
    part: Value = None
    effective_on: Value = None
    expires_on: Value = None
    through: Value = None


class _DocumentReply(ReplyShape):
    party: Value
    project: Value = None
    covers: tuple[_ReplyCoverage, ...] = ()


def gaps_of(document: Document, data: bytes) -> Gaps | None:
    """None for a document that is not to be sent: one that was read in full, a W-9 or a payroll."""
    if document.kind in ("other", *NOTICE_KINDS, *PRIVATE_KINDS) or not _has_gap(document):
        return None
    forms = forms_of(data, document)
    sent = [form for form, is_private in zip(forms, are_private(forms), strict=True) if not is_private]
    return Gaps(document, sent) if sent else None


def complete(gaps: Gaps, call: Call) -> Completed:
    """A failure is only a warning, since the rules' reading stands."""
    document = gaps.document
    reply, outcome, _ = ask(gaps.prompt, call, _DocumentReply)
    problems = outcome.problems(document.source)
    if reply is None:
        return Completed(document, problems)
    filler = _Filler(gaps)
    filled = filler.filled(reply)
    if filler.sieve.left_out:
        problems.append(Problem(document.source, None, "warning", _NOT_ON_THE_PAGE, "model_unsupported"))
    return Completed(filled, problems)


def _has_gap(document: Document) -> bool:
    return bool(document.unread) or (KINDS[document.kind].is_for_a_job and not document.project)


def _coverage_names() -> dict[str, tuple[str, ...]]:
    words = trade_words()[0].classes["certificate_of_insurance"]
    return {part: names for part, names in words.parts.items() if part not in words.endorsements}


def _schema(document: Document) -> dict[str, Any]:
    text = {"anyOf": [{"type": "string"}, {"type": "null"}]}
    cover: dict[str, Any] = dict.fromkeys(_DATES, text)
    if document.kind == "certificate_of_insurance":
        cover = {"part": {"type": "string", "enum": list(_coverage_names())}, **cover}
    return object_schema(party=text, project=text, covers={"type": "array", "items": object_schema(**cover)})


class _Filler:
    """Fills a document's missing values with those of a reply that appear on its pages."""

    def __init__(self, gaps: Gaps) -> None:
        self._document, self._forms = gaps
        self._lines = [(form, at) for form in gaps.forms for at in range(len(form.lines))]
        self._passage = FormPassage(dict(enumerate(form.lines[at].text for form, at in self._lines)))
        self._boxes: dict[str, Box] = {}
        self.sieve = Sieve()

    def filled(self, reply: _DocumentReply) -> Document:
        document = self._document
        read = {**self._names(reply), "covers": self._coverages(reply.covers), "read_by": "model"}
        if not self._boxes:
            return document
        return document.model_copy(
            update=read | {"boxes": document.boxes | self._boxes if document.pages else {}}
        )

    def _names(self, reply: _DocumentReply) -> dict[str, Any]:
        names = {}
        for name in ("party", "project"):
            is_missing = name in wording().kinds[self._document.kind].values and not getattr(
                self._document, name
            )
            if is_missing and (position := self.sieve.keep(name, getattr(reply, name), self._find_name)):
                names[name], self._boxes[name] = self._passage.words_at(position), self._box(position)
        return names

    def _coverages(self, replied: Sequence[_ReplyCoverage]) -> tuple[Coverage, ...]:
        """Only a certificate whose table went unread can gain a coverage."""
        document, covers = self._document, list(self._document.covers)
        if document.kind != "certificate_of_insurance":
            if covers and replied:
                covers[0] = self._with_dates(covers[0], 0, replied[0])
            return tuple(covers)
        for given in replied:
            parts = [one.part for one in covers]
            if given.part in parts:
                at = parts.index(given.part)
                covers[at] = self._with_dates(covers[at], at, given)
            elif not document.covers and self._names_coverage(given.part):
                blank = Coverage(item_class=document.kind, part=given.part)
                dated = self._with_dates(blank, len(covers), given)
                covers += [dated] if dated != blank else []
        return tuple(covers)

    def _with_dates(self, coverage: Coverage, at: int, given: _ReplyCoverage) -> Coverage:
        found = {
            name: dated
            for name in _DATES
            if name in KINDS[self._document.kind].values and getattr(coverage, name) is None
            if (dated := self.sieve.keep(name, getattr(given, name), self._find_date))
        }
        filled = coverage.model_copy(update={str(name): day for name, (day, _) in found.items()})
        if filled.effective_on and filled.expires_on and filled.expires_on <= filled.effective_on:
            return coverage
        self._boxes |= {f"covers.{at}.{name}": self._box(position) for name, (_, position) in found.items()}
        return filled

    def _find_name(self, given: str) -> Position | None:
        return self._passage.find_words(given) if values.name(given) else None

    def _find_date(self, given: str) -> tuple[date, Position] | None:
        day = parse_date(given).month_first
        position = day and self._passage.find_date(day)
        return (day, position) if day and position else None

    def _names_coverage(self, part: str | None) -> bool:
        return any(form.says(_coverage_names().get(part or "", ())) for form in self._forms)

    def _box(self, position: Position) -> Box:
        form, line = self._lines[position.line]
        return form.box(form.part(LinePart(line, position.column, position.column + position.length)))
