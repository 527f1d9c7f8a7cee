"""Whether a lien waiver is conditional or unconditional, and for a progress payment or the final one."""

import re

from kit.formats.pages import Word
from kit.read.documents.form import Form, is_level, search_key
from kit.read.documents.kinds import titles
from kit.read.documents.values import is_sentence
from kit.read.documents.wording import wording

_THIRD_LINE = re.compile(r"(?:up)?on \w+ payment", re.IGNORECASE)  # of a long title


def waiver_part(form: Form) -> str | None:
    """From the title, unless its words set a condition. A form that offers several must have one ticked."""
    found = sorted({match.line for match in titles(form, wording().kinds["lien_waiver"])})
    lines = [form.lines[at] for at in found]
    # An unconditional waiver's notice tells the unpaid to use "a conditional waiver and release form".
    lines = [line for line in lines if not search_key(line.text).endswith("releaseform")] or lines
    ticked = [line for line in lines if _is_ticked(line, form)]
    headings = ticked or lines
    if len({_condition(line.text) for line in headings} - {None}) > 1:
        return None
    title = headings[0].text if ticked else _with_wrapped_lines(headings[0], form)
    if len({_condition(word) for word in re.split(r"[ /]", title)} - {None}) > 1:
        return None
    words = wording().waiver
    condition = _condition(title) or _condition(" ".join(line.text for line in headings)) or _by_wording(form)
    if not ticked and re.search(words.made_conditional, form.prose, re.IGNORECASE):
        condition = "conditional"  # a form with types to tick prints the words of each
    is_final = re.search(rf"(?i)\b(?:{'|'.join(words.final)})\b|finalpayment", title)
    return "_".join(filter(None, [condition, is_final and "final"])) or None


def _condition(text: str) -> str | None:
    """The longer word is tried first, since it contains the shorter."""
    key = search_key(text)
    return next((word for word in ("unconditional", "conditional") if search_key(word) in key), None)


def _is_ticked(line: Word, form: Form) -> bool:
    marks = [*form.ticks, *(other for other in form.lines if other.text in ("X", "x", "[X]", "[x]"))]
    return bool(re.match(r"\[?[Xx✓✔]\]? ", line.text)) or any(
        is_level(mark, line) and 0 < line.left - mark.left < 4 * line.height for mark in marks
    )


def _with_wrapped_lines(title: Word, form: Form) -> str:
    top, bottom = title.top - 1.3 * title.height, title.bottom + 1.3 * title.height
    lines = (form.lines[at] for at in form.between(top, bottom + 1.5 * title.height))
    near = (line for line in lines if line.middle < bottom or _THIRD_LINE.fullmatch(line.text))
    return " ".join(
        line.text
        for line in near
        if line is title or (len(line.text) < 50 and ":" not in line.text and not is_sentence(line.text))
    )


def _by_wording(form: Form) -> str | None:
    """Any condition outweighs a statement that the claimant has been paid."""
    words = wording().waiver
    if form.count(words.conditional):
        return "conditional"
    return "unconditional" if form.count(words.unconditional) else None
