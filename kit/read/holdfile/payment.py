"""One payment's record, read from a file by its outline."""

import re

from kit.domain.names import with_hyphens
from kit.domain.records import Payment
from kit.read.holdfile.blocks import read_blocks
from kit.read.holdfile.lines import OTHER
from kit.read.holdfile.notice import NoticeReader
from kit.read.holdfile.outline import Outline
from kit.read.holdfile.stated import HoldFile, Stated

_OWN_LABEL = re.compile(
    r"^(?:(?:application|payee|project) )?(?:name|ref|reference|number|no)\.? ?: ?", re.IGNORECASE
)
_PAYEE_REFERENCE = re.compile(r" [(\[]([^()\[\] \d]*\d[^()\[\] ]*)[)\]]$")


def read_payment(outline: Outline, file: HoldFile) -> Payment:
    stated, lines = Stated(file, outline.labelled), outline.labelled.lines.copy()
    values = stated.values
    payee_reference = _read_names(outline, stated, lines)
    if drawn_on := values.get("drawn_on"):
        stated.refuse_after(drawn_on, ("hold_set_on", "released_on"))
    if money := values.get("amount_held"):
        values["amount_held"], values["amount_currency"] = money

    if values.get("payment_state") == "held" and values.get("hold_set_on", True) is None:
        file.report(
            lines["hold_set_on"],
            "warning",
            "no_hold_date",
            "The state is held, yet no hold date is given. Add it.",
        )

    items = read_blocks(outline.blocks, file, drawn_on)
    for line in outline.stray_item_lines:
        file.report(
            line,
            "error",
            "lines_unplaced",
            "These item lines are in no block, so they are unread and no item is taken to be missing. "
            'Head them "Compliance Item" and the reference.',
        )
    own_references = (values.get("application_ref"), values.get("subcontract"), payee_reference)
    cited = NoticeReader(outline, items, own_references, file).read()
    if cited.references is None:
        stated.unknown |= {"hold_cited_refs"}
    if cited.line:
        lines["hold_cited_refs"] = cited.line
    return Payment(
        hold_cited_refs=cited.references or (),
        unplaced_refs=cited.unplaced,
        items=tuple(items.values()),
        provisional=_warn_if_held_yet_released(stated),
        file_notes=_notes(outline, file),
        source=file.source,
        line=outline.line,
        last_line=outline.last_line,
        lines=lines,
        unknown=stated.unknown - {"subcontract"},
        **values,
    )


def _read_names(outline: Outline, stated: Stated, lines: dict[str, int]) -> str | None:
    """Take the reference, payee and project, and give back the payee's bracketed reference."""
    file, values = stated.file, stated.values
    for name, numbers in outline.names.items():
        text = _OWN_LABEL.sub("", file.lines[numbers[0]].content) if numbers else ""
        if file.options.words.is_absent(text):
            stated.mark_missing(name, outline.headings[name])
            continue
        lines[name], values[name] = numbers[0], with_hyphens(text) if name == "application_ref" else text
        for again in numbers[1:]:
            if name in values and file.lines[again].content.casefold() != text.casefold():
                stated.mark_unreadable(name, numbers[0], f"Line {again} gives another. Keep the right one.")
    if bracketed := _PAYEE_REFERENCE.search(values.get("payee_name", "")):
        values["payee_name"] = values["payee_name"][: bracketed.start()]
    return bracketed[1] if bracketed else None


def _warn_if_held_yet_released(stated: Stated) -> bool:
    values = stated.values
    released_on = values.get("released_on")
    if not released_on or values.get("payment_state") != "held":
        return False
    if released_on < (values.get("hold_set_on") or released_on):
        return False  # held again since
    message = f"The state is held, yet a release is dated {released_on}. Confirm which is right."
    stated.file.report(stated.labelled.lines["released_on"], "warning", "state_conflict", message)
    return True


def _notes(outline: Outline, file: HoldFile) -> str | None:
    said = []
    for section in outline.notes:
        said += [file.lines[at].content if at == section.line else file.lines[at].text for at in section.text]
        if section.imitates - {OTHER, "notes"}:
            file.report(
                section.line,
                "warning",
                "section_in_notes",
                "File Notes hold text that looks like another section. The payee may have written it, so it "
                "sets no value. If it is part of the record, move it above the notes.",
            )
    return "\n".join(said) or None
