"""One payment's record, from its sections."""

import re
from collections import defaultdict

from kit.names import ref_key
from kit.read.holdfile.blocks import read_blocks
from kit.read.holdfile.lines import OTHER
from kit.read.holdfile.notice import NoticeReader
from kit.read.holdfile.sections import Section
from kit.read.holdfile.stated import FileContext, Stated
from kit.read.options import ReadOptions
from kit.records import Payment

# Each labelled value and the section where it belongs.
_HOMES = {
    "subcontract": "payee",
    "verification_regime": "project",
    "drawn_on": "cycle",
    "payment_state": "status",
    "hold_set_on": "status",
    "amount_held": "status",
    "released_on": "status",
    "release_decided_by": "status",
}
_OPTIONAL = ("subcontract", "amount_held")
_FIRST_LINES = {"application_ref": "application", "payee_name": "payee", "project": "project"}
_PAYEE_REFERENCE = re.compile(r" [(\[]([^()\[\] ]*\d[^()\[\] ]*)[)\]]$")


def is_payment(sections: list[Section]) -> bool:
    """Whether there is enough of a hold file here. An invoice, too, has a project and a vendor."""
    kinds = {section.kind for section in sections}
    has_core = any(
        section.kind == "notice"
        or (section.kind == "item" and len(section.labels) > 1)
        or "hold_set_on" in section.labels
        or (section.kind == "status" and "payment_state" in section.labels)
        for section in sections
    )
    return has_core and len(kinds & {"application", "payee", "status", "notice", "item"}) > 1


def read_payment(sections: list[Section], file: FileContext, options: ReadOptions) -> Payment:
    by_kind: defaultdict[str, list[Section]] = defaultdict(list)
    for section in sections:
        by_kind[section.kind].append(section)
    first_line = sections[0].line

    stated = Stated(file)
    values = stated.values
    payee_reference = _read_names(by_kind, stated, first_line, options)
    _read_labels(sections, by_kind, stated, first_line, options)
    if drawn_on := values.get("drawn_on"):
        stated.refuse_after(drawn_on, ("hold_set_on", "released_on"))
    if money := values.get("amount_held"):
        values["amount_held"], values["amount_currency"] = money

    items = read_blocks(by_kind["item"], file, drawn_on, values.get("hold_set_on"))
    own_references = (values.get("application_ref"), values.get("subcontract"), payee_reference)
    cited = NoticeReader(sections, items, own_references, file, options).read(by_kind["notice"])
    if cited.references is None:
        stated.unknown.add("hold_cited_refs")
    if cited.line:
        stated.lines["hold_cited_refs"] = cited.line
    return Payment(
        hold_cited_refs=cited.references or (),
        unplaced_refs=cited.unplaced,
        items=tuple(items.values()),
        provisional=_held_yet_released(stated),
        file_notes=_notes(by_kind["notes"], file),
        source=file.source,
        line=first_line,
        last_line=sections[-1].last_line,
        lines=stated.lines,
        unknown=frozenset(stated.unknown - {"subcontract"}),
        **values,
    )


def _read_names(
    by_kind: dict[str, list[Section]], stated: Stated, first_line: int, options: ReadOptions
) -> str | None:
    """Take the reference, payee and project, and give back the payee's bracketed reference."""
    for name, kind in _FIRST_LINES.items():
        found = [section.text[0] for section in by_kind[kind] if section.text]
        if found and not options.words.is_absent(found[0][1]):
            stated.take(name, found)
        else:
            stated.miss(name, by_kind[kind][0].line if by_kind[kind] else first_line)
    values = stated.values
    if not values.get("application_ref", "").isascii():
        values["application_ref"] = ref_key(values["application_ref"])
    if bracketed := _PAYEE_REFERENCE.search(values.get("payee_name", ""), 1):
        values["payee_name"] = values["payee_name"][: bracketed.start()].rstrip()
    return bracketed[1] if bracketed else None


def _read_labels(
    sections: list[Section],
    by_kind: dict[str, list[Section]],
    stated: Stated,
    first_line: int,
    options: ReadOptions,
) -> None:
    for name, home in _HOMES.items():
        giving = [section for section in by_kind[home] if name in section.labels] or [
            section
            for section in sections
            if name in section.labels and section.kind not in (OTHER, "contact", "item")
        ]
        if giving:
            for other in giving[1:]:
                giving[0].repeats += ((name, other.labels[name]),)
            stated.read(giving[0], name)
        elif name == "verification_regime" and options.regime:
            stated.values[name] = options.regime
        elif name not in _OPTIONAL:
            stated.miss(name, by_kind[home][0].line if by_kind[home] else first_line)


def _held_yet_released(stated: Stated) -> bool:
    values = stated.values
    released_on = values.get("released_on")
    if not released_on or values.get("payment_state") != "held":
        return False
    if released_on < (values.get("hold_set_on") or released_on):
        return False  # held again since
    message = f"The state is held, yet a release is dated {released_on}. Confirm which is right."
    stated.file.report(stated.lines["released_on"], "warning", message)
    return True


def _notes(notes: list[Section], file: FileContext) -> str | None:
    for section in notes:
        if section.imitates - {OTHER, "notes"}:
            file.report(
                section.line,
                "warning",
                "File Notes hold text that looks like another section. The payee may have written it, so it "
                "sets no value. If it is part of the record, move it above the notes.",
            )
    return "\n".join([text for section in notes for _, text in section.text]) or None
