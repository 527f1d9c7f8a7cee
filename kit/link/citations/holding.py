"""For every payment: the items that apply to it (its covers), and those that its hold cites."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from kit.domain import tables
from kit.domain.columns import NO_DATE, values_at
from kit.domain.masks import marked
from kit.domain.names import ref_key
from kit.domain.plain_values import named_rows
from kit.domain.problems import quoted
from kit.formats import limits
from kit.link.citations.finder import Citation, CitationFinder
from kit.link.citations.listed_items import ItemMatches, ListedItems
from kit.link.citations.memo_items import MemoItems
from kit.link.citations.reasons import Reason, TypedReasons
from kit.link.citations.references import cited_by_reference, only_references
from kit.link.citations.rows import ItemRow, PaymentRow
from kit.link.context import Context
from kit.link.items.copies import Items
from kit.link.portfolio import CITATIONS, COVERS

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
    items: pd.DataFrame  # including those made from memos
    covers: pd.DataFrame
    citations: pd.DataFrame
    # Citations that ask for one part or period of a broader item, as "workers' comp" does of "insurance".
    narrow_citations: Sequence[Citation]


def find_holding(payments: pd.DataFrame, found: Items, reasons: pd.DataFrame, context: Context) -> Holding:
    """Citations come from a register's own marks, from item references, and from matching memos to items."""
    items, own = found
    by_join = only_references(reasons, payments, context)
    referenced = [cited_by_reference(reasons[by_join], found)] if by_join.any() else []
    reasons_of = defaultdict(list)
    for reason in named_rows(reasons[~by_join], Reason):
        reasons_of[reason.payment].append(reason)
    to_match = marked([*reasons_of], len(payments)) | payments["cites_open_items"].to_numpy()
    matcher = _Matcher(
        tables.only(payments, to_match | context.comes_from(payments, "holds")), found, context
    )
    for payment, matches in zip(matcher.payments, matcher.item_matches, strict=True):
        matcher.cite(payment, matches, reasons_of[payment.id])

    had_hold = (payments["payment_state"] != "not_held").to_numpy()[own["payment"]]
    marks = own[own["holding"].to_numpy() & had_hold]
    citations = _by_payment(
        CITATIONS, [marks, *referenced, tables.of_named_rows(CITATIONS, matcher.citations)]
    )
    covers = _by_payment(COVERS, [own, matcher.listed_covers()])
    items = _with_memo_items(items, matcher.memo_items.rows)
    names = values_at(items["item_ref"], citations["item"]).fillna(citations["item_ref"])
    said = tables.of_rows(_OF_REASONS, matcher.reasons).set_index("id")
    payments = payments.assign(
        reason_text=said["reason_text"],
        other_reasons=said["other_reasons"],
        hold_cited_refs_unknown=payments["hold_cited_refs_unknown"]
        | marked(said.index[said["reasons_unknown"]], len(payments)),
        unsure=marked(said.index[said["unsure"]], len(payments)),
    )
    return Holding(payments, items, covers, citations.assign(item_ref=names), matcher.narrow_citations)


class _Matcher:
    """Matches items and reasons to payments, one payment at a time, and collects the results."""

    def __init__(self, payments: pd.DataFrame, found: Items, context: Context) -> None:
        self._context, self._hold_tables = context, context.sources("holds")
        self.payments = named_rows(payments, PaymentRow)
        self.citations: list[Citation] = []
        self.narrow_citations: list[Citation] = []
        self.reasons: list[dict[str, Any]] = []
        self.memo_items = MemoItems(len(found.rows), context)
        self.item_matches = self._match_items(found) if self.payments else []
        items = found.rows
        itemised = items["payee"][context.comes_from(items, "items")]
        self._finder = CitationFinder(self.memo_items, set(itemised.tolist()), context)
        self._items = items

    def cite(self, payment: PaymentRow, matches: ItemMatches, reasons: Sequence[Reason]) -> None:
        citations: list[Citation] = []
        others: list[str] = []
        for reason in reasons:
            if reason.reference:
                citations += self._finder.by_reference(payment, matches, reason)
            else:
                memo = self._typed.read(reason, payment.source)
                citations += self._finder.by_memo(payment, matches, memo, reason.line)
                others += memo.other_reasons
        unknown = False
        if payment.cites_open_items and payment.may_be_held:
            citations += self._finder.every_open_item(payment, matches)
            unknown = self._open_items_unknown(payment, matches)
        self.citations += _once_each(citations)
        self.narrow_citations += [one for one in citations if one.asked_part or one.asked_period]
        texts = dict.fromkeys(filter(None, (reason.memo or reason.code for reason in reasons)))
        self.reasons.append(
            {
                "id": payment.id,
                "reason_text": "; ".join(texts) or None,
                "other_reasons": "\n".join(dict.fromkeys(others)) or None,
                "reasons_unknown": unknown,
                "unsure": matches.lacks_subcontract,
            }
        )

    def listed_covers(self) -> pd.DataFrame:
        """The covers found by matching. An item for a period not yet due is left out, unless it is cited."""
        cited = {(citation.payment, citation.item) for citation in self.citations}
        payments: list[int] = []
        items: list[int] = []
        for payment, matches in zip(self.payments, self.item_matches, strict=True):
            day = self._finder.day_of(payment)
            listed = matches.items if payment.source in self._hold_tables else ()
            found = [item.id for item in listed if item.is_due(day) or (payment.id, item.id) in cited]
            found += [
                item
                for item in self.memo_items.covering(payment)
                if payment.source in self._hold_tables or (payment.id, item) in cited
            ]
            items += found
            payments += [payment.id] * len(found)
        return tables.table(COVERS, {"payment": payments, "item": items})

    def _match_items(self, found: Items) -> list[ItemMatches]:
        items = named_rows(found.rows.assign(id=found.rows.index), ItemRow)
        own = defaultdict(list)
        for payment, item in zip(found.own["payment"].tolist(), found.own["item"].tolist(), strict=True):
            own[payment].append(items[item])
        by_payee = [items[at] for at in found.rows.index[found.rows["hold"].isna()]]
        listed, each, links = ListedItems(by_payee, self.payments, self._context), [], 0
        for payment in self.payments:
            each.append(
                listed.matching(payment)
                if payment.source in self._hold_tables
                else ItemMatches(own[payment.id])
            )
            links += len(each[-1].items)
            limits.LINKED_ITEMS.check(links)
        return each

    @cached_property
    def _typed(self) -> TypedReasons:
        items, known = self._items, self._context.policy.classes
        references = set(items["ref"][items["has_reference"]].unique())
        classes = [name for name in items["item_class"].dropna().unique() if name not in known]
        return TypedReasons(references, classes, self._context)

    def _open_items_unknown(self, payment: PaymentRow, matches: ItemMatches) -> bool:
        """For a hold that gives no reason: whether its items could not be found. If so, reports why."""
        if payment.source in self._hold_tables and not (matches.items or matches.ambiguous):
            code, said = "payee_not_listed", _NOT_LISTED.format(quoted(payment.payee_name or ""))
        elif matches.lacks_subcontract:
            code, said = "no_subcontract", _NO_SUBCONTRACT
        else:
            return False
        self._context.report(payment.source, payment.line, "error", code, said)
        return True


def _once_each(citations: list[Citation]) -> list[Citation]:
    """One citation per item. One that always counts is preferred to one that counts only after expiry."""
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
    items = items.assign(from_memo=False, stands_until=NO_DATE)
    if not memo_items:
        return items
    schema: dict[str, Any] = {str(name): kind for name, kind in items.dtypes.items()}
    schema |= dict.fromkeys(["source", "job", "item_class", "part", "period", "ref"], "str")
    schema |= {"owner": "Int64"}
    return pd.concat([items, tables.of_rows(schema, memo_items)], ignore_index=True)
