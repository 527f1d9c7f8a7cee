"""For every payment: the items that cover it, and those of them that hold it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from kit.domain import tables
from kit.domain.names import ref_key
from kit.domain.problems import quoted
from kit.domain.tables import marked, named_rows
from kit.formats import limits
from kit.link.citations import Citation, Citer
from kit.link.context import Context
from kit.link.covers import Cover, ListedItems
from kit.link.item_copies import Items
from kit.link.memo_items import MemoItems
from kit.link.portfolio import CITATIONS, COVERS
from kit.link.reasons import Reason, TypedReasons
from kit.link.references import cited_by_reference, only_references
from kit.link.rows import Held, OnFile

_OF_REASONS = {
    "id": "int64",
    "reason_text": "str",
    "other_reasons": "str",
    "reasons_unknown": "bool",
    "unsure": "bool",
}
_NOT_LISTED = (
    "This hold gives no reason, and no table of requirements has the payee {}, so it cannot be judged. Add "
    "a reason or the payee's requirements, or check the name."
)
_NO_SUBCONTRACT = (
    "This payment names no subcontract, so which of its payee's requirements hold it is not known. Add it."
)


class Holding(NamedTuple):
    payments: pd.DataFrame  # with their reasons
    items: pd.DataFrame  # with those that memos stand for
    covers: pd.DataFrame
    citations: pd.DataFrame
    asks: Sequence[Citation]  # those whose reason is narrower than their item. One item may have several


def find_holding(payments: pd.DataFrame, found: Items, reasons: pd.DataFrame, context: Context) -> Holding:
    """A register that marks its items as holding a payment needs no matching, and is taken whole."""
    items, own = found
    joined = only_references(reasons, payments, context)
    referenced = [cited_by_reference(reasons[joined], found)] if joined.any() else []
    reasons_of = defaultdict(list)
    for reason in named_rows(reasons[~joined], Reason):
        reasons_of[reason.payment].append(reason)
    to_match = marked([*reasons_of], len(payments)) | payments["cites_open_items"].to_numpy()
    matched = _Matched(
        tables.only(payments, to_match | context.comes_from(payments, "holds")), found, context
    )
    for payment, cover in zip(matched.payments, matched.covers, strict=True):
        matched.cite(payment, cover, reasons_of[payment.id])

    had_hold = (payments["payment_state"] != "not_held").to_numpy()[own["payment"]]
    marks = own[own["holding"].to_numpy() & had_hold]
    citations = _by_payment(
        CITATIONS, [marks, *referenced, tables.of_named_rows(CITATIONS, matched.citations)]
    )
    covers = _by_payment(COVERS, [own, matched.listed_covers()])
    items = _with_memo_items(items, matched.memo_items.rows)
    names = tables.values_at(items["item_ref"], citations["item"]).fillna(citations["item_ref"])
    said = tables.of_rows(_OF_REASONS, matched.reasons).set_index("id")
    payments = payments.assign(
        reason_text=said["reason_text"],
        other_reasons=said["other_reasons"],
        hold_cited_refs_unknown=payments["hold_cited_refs_unknown"]
        | marked(said.index[said["reasons_unknown"]], len(payments)),
        unsure=marked(said.index[said["unsure"]], len(payments)),
    )
    return Holding(payments, items, covers, citations.assign(item_ref=names), matched.asks)


class _Matched:
    """The payments whose items or reasons have to be matched, one at a time."""

    def __init__(self, payments: pd.DataFrame, found: Items, context: Context) -> None:
        self._context, self._hold_tables = context, context.sources("holds")
        self.payments = named_rows(payments, Held)
        self.citations: list[Citation] = []
        self.asks: list[Citation] = []
        self.reasons: list[dict[str, Any]] = []
        self.memo_items = MemoItems(len(found.rows), context)
        self.covers = self._covers(found) if self.payments else []
        items = found.rows
        itemised = items["payee"][context.comes_from(items, "items")]
        self._citer = Citer(self.memo_items, set(itemised.tolist()), context)
        self._items = items

    def cite(self, payment: Held, cover: Cover, reasons: Sequence[Reason]) -> None:
        citations: list[Citation] = []
        others: list[str] = []
        for reason in reasons:
            if reason.reference:
                citations += self._citer.by_reference(payment, cover, reason)
            else:
                memo = self._typed.read(reason, payment.source)
                citations += self._citer.by_memo(payment, cover, memo, reason.line)
                others += memo.other_reasons
        unknown = False
        if payment.cites_open_items and payment.may_be_held:
            citations += self._citer.every_open_item(payment, cover)
            unknown = self._open_items_unknown(payment, cover)
        self.citations += _once_each(citations)
        self.asks += [one for one in citations if one.asked_part or one.asked_period]
        texts = dict.fromkeys(filter(None, (reason.memo or reason.code for reason in reasons)))
        self.reasons.append(
            {
                "id": payment.id,
                "reason_text": "; ".join(texts) or None,
                "other_reasons": "\n".join(dict.fromkeys(others)) or None,
                "reasons_unknown": unknown,
                "unsure": cover.lacks_subcontract,
            }
        )

    def listed_covers(self) -> pd.DataFrame:
        """The covers that no source states. A period that is not yet due is left out, unless it is cited."""
        cited = {(citation.payment, citation.item) for citation in self.citations}
        payments: list[int] = []
        items: list[int] = []
        for payment, cover in zip(self.payments, self.covers, strict=True):
            day = self._citer.day_of(payment)
            listed = cover.items if payment.source in self._hold_tables else ()
            found = [item.id for item in listed if item.is_due(day) or (payment.id, item.id) in cited]
            found += [
                item
                for item in self.memo_items.covering(payment)
                if payment.source in self._hold_tables or (payment.id, item) in cited
            ]
            items += found
            payments += [payment.id] * len(found)
        return tables.table(COVERS, {"payment": payments, "item": items})

    def _covers(self, found: Items) -> list[Cover]:
        items = named_rows(found.rows.assign(id=found.rows.index), OnFile)
        own = defaultdict(list)
        for payment, item in zip(found.own["payment"].tolist(), found.own["item"].tolist(), strict=True):
            own[payment].append(items[item])
        by_payee = [items[at] for at in found.rows.index[found.rows["hold"].isna()]]
        listed, covers, links = ListedItems(by_payee, self.payments, self._context), [], 0
        for payment in self.payments:
            covers.append(
                listed.cover(payment) if payment.source in self._hold_tables else Cover(own[payment.id])
            )
            links += len(covers[-1].items)
            limits.LINKED_ITEMS.check(links)
        return covers

    @cached_property
    def _typed(self) -> TypedReasons:
        items, known = self._items, self._context.policy.classes
        references = set(items["ref"][items["has_reference"]].unique())
        classes = [name for name in items["item_class"].dropna().unique() if name not in known]
        return TypedReasons(references, classes, self._context)

    def _open_items_unknown(self, payment: Held, cover: Cover) -> bool:
        """For a hold that gives no reason."""
        if payment.source in self._hold_tables and not (cover.items or cover.ambiguous):
            code, said = "payee_not_listed", _NOT_LISTED.format(quoted(payment.payee_name or ""))
        elif cover.lacks_subcontract:
            code, said = "no_subcontract", _NO_SUBCONTRACT
        else:
            return False
        self._context.report(payment.source, payment.line, "error", code, said)
        return True


def _once_each(citations: list[Citation]) -> list[Citation]:
    """Of two citations of one item, one that always counts outranks one that waits for a lapse."""
    kept: dict[object, Citation] = {}
    for citation in citations:
        key = citation.item if citation.item is not None else ref_key(citation.item_ref or "")
        if key not in kept or (kept[key].only_after and not citation.only_after):
            kept[key] = citation
    return list(kept.values())


def _by_payment(schema: tables.Schema, parts: list[pd.DataFrame]) -> pd.DataFrame:
    rows = tables.stack(schema, [tables.conformed(schema, part) for part in parts if len(part)])
    if rows["payment"].is_monotonic_increasing:
        return rows
    return rows.sort_values("payment", kind="stable", ignore_index=True)


def _with_memo_items(items: pd.DataFrame, memo_items: list[dict[str, Any]]) -> pd.DataFrame:
    items = items.assign(from_memo=False, stands_until=tables.NO_DATE)
    if not memo_items:
        return items
    schema: dict[str, Any] = {str(name): kind for name, kind in items.dtypes.items()}
    schema |= dict.fromkeys(["source", "job", "item_class", "part", "period", "ref"], "str")
    schema |= {"owner": "Int64"}
    return pd.concat([items, tables.of_rows(schema, memo_items)], ignore_index=True)
