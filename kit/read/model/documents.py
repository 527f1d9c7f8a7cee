"""A model's reading of what the rules could not read in a certificate, waiver, licence or bond.

It may only fill a gap, and only with a value that appears on the page.
"""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from kit import resources
from kit.domain.document_kinds import KINDS, PRIVATE_KINDS
from kit.domain.documents import Box, Coverage, Document
from kit.domain.problems import Problem
from kit.llm.calls import Call, Prompt
from kit.read.documents import values
from kit.read.documents.form import Form, LinePart
from kit.read.documents.private import are_private
from kit.read.documents.reader import forms_of
from kit.read.documents.wording import wording
from kit.read.model.extraction import why_not_sent
from kit.read.model.prompt import object_schema
from kit.read.model.reply import UNKNOWN, InvalidReplyError, Value, json_in
from kit.reasons.trade_words import trade_words
from kit.text.dates import dates_on_a_form, parse_date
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


class _ReplyCover(BaseModel):
    part: Value = None
    effective_on: Value = None
    expires_on: Value = None
    through: Value = None


class _Reply(BaseModel):
    party: Value
    project: Value = None
    covers: list[_ReplyCover] = []


def gaps_of(document: Document, data: bytes) -> Gaps | None:
    """None for a document that is not to be sent: one that was read in full, a W-9 or a payroll."""
    if document.kind in ("other", *PRIVATE_KINDS) or not _has_gap(document):
        return None
    forms = forms_of(data, document)
    sent = [form for form, is_private in zip(forms, are_private(forms), strict=True) if not is_private]
    return Gaps(document, sent) if sent else None


def complete(gaps: Gaps, call: Call) -> Completed:
    """A failure is only a warning, since the rules' reading stands."""
    document, prompt = gaps.document, gaps.prompt
    answer = None if (failure := why_not_sent(prompt)) else call(prompt)
    if answer and answer.text is not None:
        try:
            return _grounded(_Reply.model_validate(json_in(answer.text)), gaps)
        except (InvalidReplyError, ValidationError):
            failure = "The model's reply could not be used. Correct the document's reading yourself."
    said = failure or (answer and answer.failure) or "The model gave no reply."
    return Completed(document, [Problem(document.source, None, "warning", said, "model_failed")])


def _has_gap(document: Document) -> bool:
    return bool(document.unread) or (KINDS[document.kind].is_for_a_job and not document.project)


def _coverages() -> dict[str, tuple[str, ...]]:
    words = trade_words()[0].classes["certificate_of_insurance"]
    return {part: names for part, names in words.parts.items() if part not in words.endorsements}


def _schema(document: Document) -> dict[str, Any]:
    text = {"anyOf": [{"type": "string"}, {"type": "null"}]}
    cover: dict[str, Any] = dict.fromkeys(_DATES, text)
    if document.kind == "certificate_of_insurance":
        cover = {"part": {"type": "string", "enum": list(_coverages())}, **cover}
    return object_schema(party=text, project=text, covers={"type": "array", "items": object_schema(**cover)})


def _grounded(reply: _Reply, gaps: Gaps) -> Completed:
    """Fills the document's missing values with those of the reply that appear on its pages."""
    document, checker = gaps.document, _Checker(gaps.forms)
    wanted = wording().kinds[document.kind].values
    own = {
        name: checker.name(name, getattr(reply, name))
        for name in ("party", "project")
        if name in wanted and getattr(document, name) is None
    }
    covers = list(document.covers)
    is_certificate = document.kind == "certificate_of_insurance"
    for given in reply.covers if is_certificate else reply.covers[:1]:
        at = next((at for at, one in enumerate(covers) if one.part == given.part or not is_certificate), None)
        if at is None and not (is_certificate and not document.covers and checker.has_coverage(given.part)):
            continue
        cover = Coverage(item_class=document.kind, part=given.part) if at is None else covers[at]
        at = len(covers) if at is None else at
        names = [name for name in _DATES if name in KINDS[document.kind].values]
        dates: dict[str, date | None] = {
            name: checker.day(f"covers.{at}.{name}", getattr(given, name))
            for name in names
            if getattr(cover, name) is None
        }
        cover = cover.model_copy(update=dates)
        is_backwards = cover.effective_on and cover.expires_on and cover.expires_on <= cover.effective_on
        if any(dates.values()) and not is_backwards:
            covers[at : at + 1] = [cover]
        else:
            checker.forget(f"covers.{at}.")

    warning = Problem(document.source, None, "warning", _NOT_ON_THE_PAGE, "model_unsupported")
    problems = [warning] if checker.unsupported else []
    if not checker.boxes:
        return Completed(document, problems)
    boxes = document.boxes | checker.boxes if document.pages else {}
    filled = own | {"covers": tuple(covers), "boxes": boxes, "read_by": "model"}
    return Completed(document.model_copy(update=filled), problems)


class _Checker:
    """Checks a reply's values against a document's words, and remembers where each one was found."""

    def __init__(self, forms: Sequence[Form]) -> None:
        self._forms = forms
        self.boxes: dict[str, Box] = {}
        self.unsupported: list[str] = []

    def name(self, field: str, given: str | None) -> str | None:
        is_name = given and given != UNKNOWN and values.name(given)
        places = ((form, match) for form in self._forms for match in form.find([given or ""]))
        found = self._first(field, given, places if is_name else iter(()))
        return found and found[0].lines[found[1].line].text[found[1].start : found[1].end]

    def day(self, field: str, given: str | None) -> date | None:
        meant = parse_date(given or "").month_first
        places = (
            (form, LinePart(at, span.start, span.end))
            for form in self._forms
            for at, line in enumerate(form.lines)
            for span in dates_on_a_form(line.text)
            if span.value == meant
        )
        return meant if self._first(field, given, places) else None

    def has_coverage(self, part: str | None) -> bool:
        return any(form.says(_coverages().get(part or "", ())) for form in self._forms)

    def forget(self, prefix: str) -> None:
        self.boxes = {name: box for name, box in self.boxes.items() if not name.startswith(prefix)}

    def _first(
        self, field: str, given: str | None, places: Iterator[tuple[Form, LinePart]]
    ) -> tuple[Form, LinePart] | None:
        if found := next(places, None):
            self.boxes[field] = found[0].box(found[0].part(found[1]))
        elif given not in (None, "", UNKNOWN):
            self.unsupported.append(field)
        return found
