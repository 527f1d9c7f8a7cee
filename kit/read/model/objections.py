"""The errors and warnings to show the user after a model's reply has been grounded."""

import re
from collections.abc import Iterator

from kit.domain.names import ref_key
from kit.domain.problems import Problem, Severity, quoted
from kit.read.model.checks import Check
from kit.read.model.grounding import Grounded
from kit.read.model.passage import references_in
from kit.read.model.reply import UNKNOWN
from kit.read.model.selection import Selection

_LINES_OF_DETAILS = 3  # a private section with more lines of plain text may be part of the letter
_REMEDY = "Read the file yourself, or try another reader or model."


def objections(grounded: Grounded, selection: Selection) -> Iterator[Problem]:
    payment, checks, stated = grounded

    def problem(line: int | None, severity: Severity, message: str) -> Problem:
        return Problem(selection.source, line, severity, message, "model_unsupported")

    if stated is None:
        for section in selection.sections:
            # A letter can run on under a heading such as "Contact", and then none of it is sent.
            if (section.private or section.kind == "notes") and len(section.text) > _LINES_OF_DETAILS:
                message = (
                    f"Lines {section.line} to {section.last_line} were taken for contact details or File "
                    "Notes, and not sent. If they are part of the letter, remove this heading."
                )
                yield problem(section.line, "warning", message)
    if payment is None:
        yield problem(None, "error", "The model found no pay application here. Is it the right file?")
        return
    # The rules reader's problems still apply, except on lines that the model has read.
    read_as_prose = {check.span.line for check in checks if check.span and check.status == "needs_review"}
    if stated:
        yield from (found for found in selection.rules.problems if found.line not in read_as_prose)
    for other in selection.rules.payments:
        if other is not stated:
            found = "A model reads one payment a file, so this one was left out."
            yield Problem(selection.source, other.line, "error", found, "model_unsupported.second_payment")
    if stated is None and payment.application_ref:
        alike = re.sub(r"\d", r"\\d", re.escape(ref_key(payment.application_ref)))
        accounted = {ref_key(ref) for ref in (payment.application_ref, *payment.hold_cited_refs)}
        for key, other_ref in references_in(selection.text).items():
            if re.fullmatch(alike, key) and key not in accounted:
                message = f"{other_ref} may be another payment, which was not read. If so, split the file."
                yield problem(None, "error", message)
    for check in dict.fromkeys(checks):
        if not check.is_usable:
            invented = check.field == "item_ref" and check.returned is not None
            yield problem(check.span and check.span.line, "warning" if invented else "error", _cause(check))
    if payment.provisional:
        message = "The verdict is provisional: it rests on a model's reading. Confirm it against the file."
        yield problem(payment.line, "warning", message)


def _cause(check: Check) -> str:
    if check.field == "item_ref":
        if check.returned is None:
            return f"The model left out item {check.item_ref}, so its values are unknown. {_REMEDY}"
        return f"The model gave an item {quoted(check.returned)} that the file does not have. It is ignored."
    name = f"{check.field} of {check.item_ref}" if check.item_ref else check.field
    if check.status == "unmatched":
        against = "the file does not bear that out"
    elif check.stated != UNKNOWN:
        against = f"the file has {_said(check.stated)}"
    elif check.field == "hold_cited_refs":
        against = "the file has references that it does not account for"
    else:
        against = "this line does not give that value for it"
    return f"The model gave {_said(check.returned)} as {name}, but {against}. It is unknown. {_REMEDY}"


def _said(value: str | None) -> str:
    return "none" if value is None else quoted(value)
