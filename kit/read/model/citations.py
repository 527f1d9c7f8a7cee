"""The references that a reply says the hold cites, checked for inventions and for omissions."""

import re
from collections.abc import Iterable, Sequence

from kit.domain.names import name_key, ref_key
from kit.domain.records import Payment
from kit.read.model.checks import Check, Grounds, Status
from kit.read.model.passage import Passage, references_in
from kit.read.model.reply import UNKNOWN, Reply

FIELD = "hold_cited_refs"


def check_citations(reply: Reply, evidence: Grounds) -> tuple[Check, tuple[str, ...]]:
    """The list is accepted or rejected as a whole: with one reference wrong, no verdict is safe."""
    claimed = None if isinstance(reply.hold_cited_refs, str) else _distinct(reply.hold_cited_refs, evidence)
    record = evidence.record if isinstance(evidence.record, Payment) else None
    stated = record.hold_cited_refs if record and FIELD not in record.unknown else None
    line = record.lines.get(FIELD) if record else None
    span, refs = evidence.span_of(line), claimed or ()

    status: Status
    if stated is not None:
        agreed = _keys(claimed) == _keys(stated) if claimed is not None else not stated and line is None
        status, refs = "supported" if agreed else "contradicted", stated
    elif claimed is None:
        status = "supported" if record else "needs_review"
    else:
        passage = evidence.passage(FIELD)
        spans = [passage.find_reference(ref) if references_in(ref) else None for ref in claimed]
        span = next(filter(None, spans), span)
        if not all(spans) or not passage:
            status = "unmatched"
        elif (line and not claimed) or _omitted_references(reply, passage, evidence):
            status = "contradicted"
        else:
            status = "needs_review"
    check = Check(field=FIELD, returned=_text(claimed), stated=_text(stated), status=status, span=span)
    return check, refs if check.is_usable else ()


def _omitted_references(reply: Reply, passage: Passage, evidence: Grounds) -> list[str]:
    """References in the prose that look like the reply's items but are not in it. The hold may cite them."""
    found = {key: ref for key, ref in references_in(passage.text).items() if passage.find_reference(ref)}
    cited = () if isinstance(reply.hold_cited_refs, str) else reply.hold_cited_refs
    listed = _keys([*cited, *(item.item_ref for item in reply.items)])
    others = {
        key: ref
        for key, ref in found.items()
        if key not in listed
        and key != ref_key(reply.application_ref or "")
        and name_key(ref) not in evidence.options.class_names  # W-9
    }
    if shapes := {_shape(key) for key in listed if passage.find_reference(key)}:
        return [ref for key, ref in others.items() if _shape(key) in shapes]
    if reply.payment_state == "not_held":
        return []
    return [ref for ref in others.values() if any(map(str.isalpha, ref))]


def _shape(reference: str) -> str:
    """What a series of references shares: CI-81120 and CI-7 are both CI-9."""
    return "9" * len(reference) if reference.isdecimal() else re.sub(r"\d+", "9", ref_key(reference))


def _distinct(refs: Sequence[str], evidence: Grounds) -> tuple[str, ...]:
    by_key: dict[str, str] = {}
    for ref in refs:
        if not evidence.options.words.is_absent(ref):
            by_key.setdefault(ref_key(ref), ref)
    return tuple(by_key.values())


def _keys(refs: Iterable[str]) -> set[str]:
    return set(map(ref_key, refs))


def _text(refs: Sequence[str] | None) -> str | None:
    return UNKNOWN if refs is None else ", ".join(refs) or None
