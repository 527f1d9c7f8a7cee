"""Turns a model's reply about a hold file into a payment, with only the values that it supports.

An item that the model drops would look like "no record", and two swapped dates would hide a finding. So each
value either matches its labelled line, or becomes unknown, or makes the payment provisional.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from kit.domain.names import ref_key
from kit.domain.records import CLEARED_FLAGS, ITEM_VALUES, PAYMENT_VALUES, Item, Payment
from kit.read.model.checks import Check, Grounds, Status, Value
from kit.read.model.citations import check_citations
from kit.read.model.passage import Passage, Position, references_in
from kit.read.model.reply import UNKNOWN, Reply, ReplyItem
from kit.read.model.selection import Selection
from kit.read.options import ReadOptions

_ASKED = [name for name in Reply.model_fields if name not in ("hold_cited_refs", "items")]


class Grounded(NamedTuple):
    payment: Payment | None  # None if nothing in the reply ties it to a pay application
    checks: list[Check]
    stated: Payment | None  # the rules reader's payment that it was checked against


def ground(reply: Reply, selection: Selection, options: ReadOptions) -> Grounded:
    stated = _payment_meant(reply, selection.rules.payments)
    evidence = Grounds(stated, selection.unread_lines(stated), selection, options)
    checked = [evidence.check(name, getattr(reply, name)) for name in _ASKED]
    citation, cited = check_citations(reply, evidence)
    notice_known = citation.is_usable and (citation.returned, citation.stated) != (UNKNOWN, UNKNOWN)
    items, item_checks = _ground_items(reply, evidence)
    checks = [*(check for check, _ in checked), citation, *item_checks]

    # What the model is not asked for, such as the amount, stays as the rules reader has it.
    base = stated or Payment(source=selection.source, line=1, lines={}, unknown=frozenset(PAYMENT_VALUES))
    values = _values(base, [*checked, (citation, None if notice_known else UNKNOWN)])
    if not (stated or cited or (values["application_ref"] and values["payment_state"])):
        return Grounded(None, checks, None)
    if not stated and options.regime and reply.verification_regime in (UNKNOWN, None):
        values["verification_regime"] = options.regime
        values["unknown"] -= {"verification_regime"}

    # Only the rules reader can vouch that a file has no record of a reference.
    no_record = set(stated.hold_cited_refs) - stated.unplaced_refs if stated else set()
    on_file = {ref_key(item.item_ref) for item in items}
    doubtful = any(check.status == "needs_review" for check in checks) or _hides_open_item(base, items)
    values |= {
        "hold_cited_refs": cited,
        "items": tuple(items),
        "unplaced_refs": frozenset(ref for ref in cited if ref_key(ref) not in on_file) - no_record,
        "provisional": stated is None or stated.provisional or doubtful,
        "last_line": base.last_line or len(selection.shown),
    }
    return Grounded(replace(base, **values), checks, stated)


def _payment_meant(reply: Reply, payments: Sequence[Payment]) -> Payment | None:
    meant = ref_key(reply.application_ref or "")
    named = (payment for payment in payments if ref_key(payment.application_ref or "") == meant)
    return next(named, payments[0] if payments else None)


def _ground_items(reply: Reply, evidence: Grounds) -> tuple[list[Item], list[Check]]:
    selection = evidence.selection
    returned: dict[str, list[ReplyItem]] = defaultdict(list)
    for entry in dict.fromkeys(reply.items):
        returned[ref_key(entry.item_ref)].append(entry)
    items: list[Item] = []
    checks: list[Check] = []

    def add(base: Item, entries: list[ReplyItem], within: Grounds) -> None:
        checked = [
            within.check(name, getattr(entry, name), base.item_ref)
            for entry in entries
            for name in ITEM_VALUES
        ]
        checks.extend(check for check, _ in checked)
        items.append(replace(base, **_values(base, checked)) if entries else base.with_unknown_values())

    for block in evidence.record.items if isinstance(evidence.record, Payment) else ():
        ref, entries = block.item_ref, returned.pop(ref_key(block.item_ref), [])
        status: Status = "supported" if entries else "contradicted"
        checks.append(_ref_check(ref, ref if entries else None, ref, status, evidence.span_of(block.line)))
        add(block, entries, replace(evidence, record=block, unread=selection.unread_lines(block)))

    prose = replace(evidence, record=None)
    passage, everything = prose.passage("item_ref"), Passage(selection.lines)
    for key, entries in returned.items():
        ref = entries[0].item_ref
        span = passage.find_reference(ref) if _may_be_an_item(key, reply, evidence) else None
        if span:
            checks.append(_ref_check(ref, ref, UNKNOWN, "needs_review", span))
            add(Item(item_ref=ref, source=selection.source, line=span.line, lines={}), entries, prose)
        else:
            span = everything.find_reference(ref)
            checks.append(_ref_check(ref, ref, UNKNOWN, "contradicted" if span else "unmatched", span))
    return items, checks


def _may_be_an_item(key: str, reply: Reply, evidence: Grounds) -> bool:
    stated = evidence.record
    if isinstance(stated, Payment) and key in map(
        ref_key, set(stated.hold_cited_refs) - stated.unplaced_refs
    ):
        return False  # the file has no record of it
    return bool(references_in(key)) and key != ref_key(reply.application_ref or "")


def _ref_check(ref: str, returned: str | None, stated: str, status: Status, span: Position | None) -> Check:
    return Check(field="item_ref", item_ref=ref, returned=returned, stated=stated, status=status, span=span)


def _values(base: Payment | Item, checked: Sequence[tuple[Check, Value]]) -> dict[str, Any]:
    """A record's fields for these values. One that the reply gives twice, differently, is unknown."""
    values: dict[str, Value] = {}
    for check, value in checked:
        values[check.field] = value if values.get(check.field, value) == value else UNKNOWN
    unknown = {name for name, value in values.items() if value == UNKNOWN}
    found: Mapping[str, int] = {check.field: check.span.line for check, _ in checked if check.span}
    return {
        **{name: None if name in unknown else value for name, value in values.items()},
        "unknown": base.unknown.difference(values) | unknown,
        "lines": {name: line for name, line in found.items() if name not in unknown} | base.lines,
    }


def _hides_open_item(stated: Payment, items: Sequence[Item]) -> bool:
    """Whether the reply lost an open item that the notice leaves out: no row would show the loss."""
    cited = set(map(ref_key, stated.hold_cited_refs))
    return any(
        block.flag_status not in (None, *CLEARED_FLAGS) and item.flag_status is None
        for block, item in zip(stated.items, items, strict=False)
        if ref_key(block.item_ref) not in cited
    )
