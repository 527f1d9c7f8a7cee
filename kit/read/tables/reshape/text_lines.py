"""Classifies each line of text among the records: a caption, the rest of the record above, or a note."""

import re

import numpy as np

from kit.domain.records import State
from kit.read.tables.detect import content
from kit.read.tables.detect.listing import state_named
from kit.read.tables.fields import JOB, PAYEE, WIDE, Field
from kit.read.tables.reshape.body import Body, RowValues
from kit.read.tables.reshape.captions import A_JOB, SURELY_A_JOB, Values
from kit.read.tables.reshape.lines import SheetLine
from kit.text.firms import has_ending

_GROUP_FIELDS: set[Field] = {*PAYEE, *JOB, "subcontract", "manager"}
_HOLD_FIELDS: set[Field] = {"reasons", "hold_code", "hold_set_on"}
_MONEY = re.compile(r"\(?-?\$? ?[\d,]+\.\d\d\)?|\$ ?[\d,]+")
_STILL_HELD = re.compile(
    r"(?i)\W*(?:(?:still|current|currently|active|new) )?(?:on hold|held|holds?|open|unpaid)\W*"
)
_LONGEST_NAME = 7  # words


def classify_text_lines(body: Body) -> None:
    if body.found.layout.has_payments:
        for line in body.texts.values():
            _in_a_report(body, line)
    else:
        payees = body.columns.get("payee_name")
        recur = payees is not None and len(np.unique(payees.codes[body.records])) < len(body.records)
        for line in body.texts.values():
            _in_a_list(body, line, payees_recur=recur and body.found.layout.kind in WIDE)


def _in_a_report(body: Body, line: SheetLine) -> None:
    below, caption = body.below(line), line.caption
    if state := _section_begun(body, line):
        body.sections[line.at] = state
    elif (more := _continuation(body, line)) is not None:
        body.additions.append(RowValues(line.at, more))
    elif caption.values.keys() & (_GROUP_FIELDS | _HOLD_FIELDS):
        body.captions.append(RowValues(line.at, caption.values))
        if caption.bare:
            body.bare_captions.append(line)
    elif line.amounts and not line.is_labelled:
        _named_amount(body, line)
    elif below is not None and line.values.keys() == {"application_ref"} and not body.has(below, line.values):
        body.is_record[line.at] = True  # a payment's reference alone, with its items below
    elif below is not None and any(map(_MONEY.fullmatch, line.texts)):
        body.stray.append(line)
    elif below is not None and caption.bare:
        body.bare_captions.append(line)
    elif line.values and not caption.has_labels and len(caption.bare.split()) < 3:
        body.stray.append(line)
    else:
        body.notes.append(line)


def _section_begun(body: Body, line: SheetLine) -> State | None:
    """For a heading among the rows, such as "PAID" or "ON HOLD", the state that it gives those below."""
    text = line.texts[0]
    may_be_a_memo = body.above(line) is not None and body.adjoins(line)
    if len(line.texts) > 1 or body.below(line) is None:
        return None
    if may_be_a_memo and not (line.cells[0] and text.replace(" ", "").isalpha()):
        return None
    follows_one = body.sections or body.found.layout.ended
    return "held" if follows_one and _STILL_HELD.fullmatch(text) else state_named(text)


def _continuation(body: Body, line: SheetLine) -> Values | None:
    """What the line adds to the record above, or None if it is not part of that record."""
    above, labelled = body.above(line), line.caption.values.keys()
    if above is None or line.amounts:
        return None
    if labelled and labelled <= _HOLD_FIELDS and not labelled & body.first_caption_fields:
        return line.caption.values
    if line.values.keys() == {"reasons"} and (body.adjoins(line) or not (labelled or line.cells[0])):
        return line.values
    if labelled or not body.adjoins(line):
        return None
    if _is_wrapped(body, line, above):
        return line.values
    text = " ".join(" ".join(line.texts).split())
    return {"reasons": text} if _is_memo(body, line, text) else None


def _is_wrapped(body: Body, line: SheetLine, above: int) -> bool:
    """In print, a cell that is too long for its column goes on in the line below."""
    if not body.found.sheet.printed or not all(body.has(above, [name]) for name in line.values):
        return False
    may_be_caption = body.first_caption_is_bare and len(line.texts) == 1 and line.cells[0]
    return not (may_be_caption or line.is_labelled or SURELY_A_JOB.match(line.texts[0]))


def _is_memo(body: Body, line: SheetLine, text: str) -> bool:
    """Whether it is a memo under its invoice, as reports with no room for a memo column print it."""
    if body.found.layout.kind != "holds" or A_JOB.match(text) or any(map(_MONEY.fullmatch, line.texts)):
        return False
    has_no_column = "reasons" not in body.columns
    column = line.cells.index(line.texts[0])
    if any(caption.cells[column] for caption in body.bare_captions[:2]):
        is_a_name = text.istitle() or text.isupper() or has_ending(text)
        return has_no_column and not is_a_name and content.is_reason(text, body.options)
    return (has_no_column and not line.is_labelled) or content.is_reason(text, body.options)


def _named_amount(body: Body, line: SheetLine) -> None:
    """A row of only a name and an amount is a subtotal, a caption, or a payment with no reference."""
    above, below = body.above(line), body.below(line)
    names = {name: text for name, text in line.values.items() if name in _GROUP_FIELDS}
    captions = [caption.caption.bare for caption in body.bare_captions[-2:]]
    if above is not None and all(
        text in captions or f" {text}".endswith(f" {body.last_given(name, above)}")
        for name, text in names.items()
    ):
        body.totals.append(line)
    elif below is not None and not body.has(below, names):
        body.captions.append(RowValues(line.at, names))
    elif (
        below is None and above is not None and any(above < total.at < line.at for total in body.totals[-50:])
    ):
        body.notes.append(line)  # a recap below the last total
    else:
        body.is_record[line.at] = True


def _in_a_list(body: Body, line: SheetLine, *, payees_recur: bool) -> None:
    below, given = body.below(line), line.values.keys()
    if line.caption.values:
        body.captions.append(RowValues(line.at, line.caption.values))
    elif below is not None and line.caption.bare and _is_a_caption(body, line, below, payees_recur):
        body.bare_captions.append(line)
    elif (
        body.found.layout.kind in WIDE
        and given & {*PAYEE, *JOB}
        and len(line.texts[0].split()) <= _LONGEST_NAME
        and (below is not None or body.above(line) is None or body.adjoins(line))
    ):
        body.is_record[line.at] = True  # nothing has been received from this payee
    else:
        body.notes.append(line)


def _is_a_caption(body: Body, line: SheetLine, below: int, payees_recur: bool) -> bool:
    """Whether a name alone heads the rows below. It may be a trade, or a payee with nothing on file."""
    given, first = line.values.keys(), line.texts[0]
    if given and given <= set(JOB):
        return not body.has(below, JOB)
    if not body.has(below, PAYEE):
        return not given & JOB
    if jobs := [body.columns[name].text(below) for name in body.columns.keys() & JOB]:
        return len(line.texts) == 1 and any(job and job in first for job in jobs)
    if len(line.texts) > 2:
        return False
    if (job := body.found.job_in(first)) and not has_ending(first) and job[0] == "project":
        return True
    if SURELY_A_JOB.match(first) or (A_JOB.match(first) and "payee_number" not in given):
        return True
    return body.first_caption_is_bare and len(line.texts) == 1 and payees_recur
