"""For every payment: the lines of its checklist, and those that its hold cites."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

import pandas as pd

from kit.domain import tables
from kit.domain.columns import NO_DATE, Bools, values_at
from kit.domain.grouping import per_combination
from kit.domain.masks import marked
from kit.domain.names import ref_key
from kit.domain.plain_values import named_rows
from kit.domain.problems import quoted
from kit.domain.reason import Reason
from kit.domain.requirement import Period, Requirement
from kit.formats import limits
from kit.link.checklist.citations import Citation, Citer
from kit.link.checklist.due import Due, StillHeld
from kit.link.checklist.faults import Complaint, with_complaints
from kit.link.checklist.habits import WaiverHabits
from kit.link.checklist.implied import ImpliedItems
from kit.link.checklist.invoices import Invoice, Invoices
from kit.link.checklist.lines import Lines, Narrowed
from kit.link.checklist.listed_items import ListedItems
from kit.link.checklist.on_file import OnFile
from kit.link.checklist.reasons import ReasonRow, TypedReasons
from kit.link.checklist.rows import ItemRow, PaymentRow
from kit.link.context import Context
from kit.link.items.copies import Items
from kit.link.parties.jobs import Jobs
from kit.link.portfolio import CITATIONS, LINES, OF_INVOICE
from kit.reasons.asking import Background
from kit.reasons.reader import OfficeWords

_NOT_LISTED = (
    "This hold gives no reason, and no table of requirements has the payee {}, so it cannot be judged. Add "
    "a reason or the payee's requirements, or check the name."
)
_NO_SUBCONTRACT = (
    "This payment names no subcontract, so which of its payee's requirements hold it is not known. Add it."
)
_RETAINAGE = "Retainage"
_NOTHING_WANTED = Requirement("").columns


class Holding(NamedTuple):
    payments: pd.DataFrame  # with their reasons and billing periods
    items: pd.DataFrame  # including the implied ones
    lines: pd.DataFrame
    citations: pd.DataFrame
    narrowed: Narrowed
    invoices: Mapping[int, Invoice]


@dataclass
class _Hold:
    """One payment, as it is worked out."""

    invoice: Invoice
    on_file: OnFile
    reasons: list[tuple[ReasonRow, Reason | None]]  # with no reading for an item's reference
    citations: list[Citation] = field(default_factory=list)
    reasons_unknown: bool = False


def find_holding(
    payments: pd.DataFrame,
    found: Items,
    reasons: pd.DataFrame,
    periods: Mapping[int, Period],
    jobs: Jobs,
    context: Context,
) -> Holding:
    """A register marks what holds each payment. Any other reason is matched to items, a payment at a time.

    `periods` are the billing periods that a person has corrected.
    """
    rows_of = defaultdict(list)
    for row in named_rows(reasons, ReasonRow):
        rows_of[row.payment].append(row)
    to_match = (
        marked([*rows_of], len(payments))
        | payments["cites_open_items"]
        | context.comes_from(payments, "holds")
    )
    matched = [_with_job(one, rows_of[one.id], jobs) for one in named_rows(payments[to_match], PaymentRow)]
    matcher = _Checklists(matched, found, jobs, context)
    holds = matcher.holds(rows_of, periods)
    dues = matcher.cite(holds)
    lines = Lines(matcher.implied)
    for hold, due in zip(holds, dues, strict=True):
        lines.add(due, hold.citations, is_listed=hold.invoice.payment.source in context.sources("holds"))

    own = found.own.assign(is_needed=True)
    marks = own[
        own["holding"].to_numpy() & (payments["payment_state"] != "not_held").to_numpy()[own["payment"]]
    ]
    cited = tables.of_rows(CITATIONS, [row for hold in holds for row in _citation_rows(hold)])
    citations = _by_payment(CITATIONS, [marks, cited])
    items = with_complaints(_with_implied(found.rows, matcher.implied.rows()), _complaints(holds), context)
    names = values_at(items["item_ref"], citations["item"]).fillna(citations["item_ref"])
    return Holding(
        _with_reasons(payments, holds),
        items,
        _by_payment(LINES, [own, lines.table(items)]),
        citations.assign(item_ref=names),
        lines.narrowed,
        {hold.invoice.payment.id: hold.invoice for hold in holds},
    )


class _Checklists:
    def __init__(self, payments: Sequence[PaymentRow], found: Items, jobs: Jobs, context: Context) -> None:
        self._payments, self._context, self._hold_tables = payments, context, context.sources("holds")
        self.implied = ImpliedItems(len(found.rows), context)
        own = found.own[found.own["payment"].isin([payment.id for payment in payments])]
        listed = found.rows["hold"].isna()
        items = _item_rows(found.rows[listed | found.rows.index.isin(own["item"])], context)
        self._own: defaultdict[int, list[ItemRow]] = defaultdict(list)
        for payment, item in zip(own["payment"].tolist(), own["item"].tolist(), strict=True):
            self._own[payment].append(items[item])
        self._listed = ListedItems([items[at] for at in found.rows.index[listed].tolist()], payments, context)
        self._itemised = set(found.rows["payee"][context.comes_from(found.rows, "items")].tolist())
        self._typed = _typed_reasons(found.rows, jobs, context)
        self._items = found.rows
        self._invoices = Invoices(self._typed.reader, context)

    def holds(self, rows_of: Mapping[int, Sequence[ReasonRow]], periods: Mapping[int, Period]) -> list[_Hold]:
        found, links = [], 0
        for payment in self._payments:
            is_listed = payment.source in self._hold_tables
            on_file = (
                self._listed.on_file(payment)
                if is_listed
                else OnFile(self._own[payment.id], self._context.requirements)
            )
            limits.LINKED_ITEMS.check(links := links + len(on_file.items))
            background = Background(
                self._invoices.day_of(payment).replace(day=15),  # a memo is then read once for each month
                self._context.mapping.date_order,
                on_file.suppliers,
                payment.payee_name,
            )
            reasons = [
                (row, None if row.reference else self._typed.read(row, payment.source, background))
                for row in rows_of.get(payment.id, ())
            ]
            read = [reason for _, reason in reasons if reason]
            invoice = self._invoices.of(payment, on_file, read, periods.get(payment.id))
            found.append(_Hold(invoice, on_file, reasons))
        return found

    def cite(self, holds: Sequence[_Hold]) -> list[Due]:
        still_held = defaultdict(list)
        for hold in holds:
            if (payment := hold.invoice.payment).may_be_held and not payment.is_retainage:
                still_held[payment.payee, payment.job].append(hold.invoice)
        unpaid = {owner: StillHeld.of(invoices) for owner, invoices in still_held.items()}
        habits = WaiverHabits.of(self._items, [hold.invoice for hold in holds], self._context.requirements)
        dues = []
        for hold in holds:
            payment = hold.invoice.payment
            others = unpaid.get((payment.payee, payment.job), StillHeld())
            dues.append(Due(hold.invoice, hold.on_file, others, self._context.requirements, habits))
            hold.citations = list(self._citations(hold, dues[-1]))
            for line in dues[-1].lines if payment.source in self._hold_tables else ():
                if line.item and line.item.period is None and line.item.period_written:
                    self._ask_about_period(line.item, line.item.period_written, hold.invoice)
        return dues

    def _citations(self, hold: _Hold, due: Due) -> Iterator[Citation]:
        payment = hold.invoice.payment
        is_itemised = payment.source not in self._hold_tables or payment.payee in self._itemised
        citer = Citer(due, self.implied, is_itemised, self._context)
        for row, reason in () if payment.is_retainage else hold.reasons:
            if reason:
                yield from citer.by_reason(reason, row.line)
            else:
                yield from citer.by_reference(row.reference or "", may_be_unread=row.may_be_unread)
        if payment.cites_open_items and payment.may_be_held and not payment.is_retainage:
            yield from citer.every_open_item()
            hold.reasons_unknown = self._report_if_not_on_file(payment, hold.on_file)

    def _ask_about_period(self, item: ItemRow, written: str, invoice: Invoice) -> None:
        """A tick under "Draw 3" may or may not be for this invoice."""
        matters = item.is_through or self._context.requirements.due(item.requirement) == "billing_period"
        if matters and item.id not in invoice.own_waivers and not self._typed.reader.says_final(written):
            self._context.ask_about_period(written, item.source, item.line, invoice.day)

    def _report_if_not_on_file(self, payment: PaymentRow, on_file: OnFile) -> bool:
        """For a hold that gives no reason: whether its items could not be found."""
        if on_file.unmatched:
            kind, said = "no_subcontract", _NO_SUBCONTRACT
        elif payment.source in self._hold_tables and not (on_file.items or on_file.for_other_jobs):
            kind, said = "payee_not_listed", _NOT_LISTED.format(quoted(payment.payee_name or ""))
        else:
            return False
        self._context.report(payment.source, payment.line, "error", kind, said)
        return True


def _with_job(payment: PaymentRow, reasons: Sequence[ReasonRow], jobs: Jobs) -> PaymentRow:
    """A report with no column for the job may name it in the memo."""
    if payment.job:
        return payment
    texts = filter(None, (payment.description, *(row.memo for row in reasons)))
    return payment._replace(job=jobs.mentioned_in(" ".join(texts)))


def _item_rows(items: pd.DataFrame, context: Context) -> dict[int, ItemRow]:
    columns = items[["item_class", "part", "period", "supplier"]]
    keys = per_combination(columns, context.requirement, object)
    rows = items.assign(
        id=items.index,
        requirement=keys,
        series=per_combination(columns.assign(period=None), context.requirement, object),
        period=pd.Series([key.period for key in keys.tolist()], items.index, object),
        is_column=context.comes_from(items, "tracker"),
    )
    return dict(zip(items.index.tolist(), named_rows(rows, ItemRow), strict=True))


def _typed_reasons(items: pd.DataFrame, jobs: Jobs, context: Context) -> TypedReasons:
    def classes(chosen: "pd.Series[bool]") -> list[str]:
        return [
            name
            for name in items["item_class"][chosen].dropna().unique()
            if name not in context.policy.classes
        ]

    references = set(items["ref"][items["has_reference"]].unique())
    unknown, paperwork = classes(~items["is_paperwork"]), classes(items["is_paperwork"])
    return TypedReasons(references, unknown, OfficeWords(paperwork, jobs.names), context)


def _citation_rows(hold: _Hold) -> list[dict[str, Any]]:
    """One for each item. One that always counts is preferred to one that counts only after expiry."""
    kept: dict[object, Citation] = {}
    for citation in hold.citations:
        key = citation.item.id if citation.item else ref_key(citation.name or "")
        if key not in kept or (kept[key].only_after and not citation.only_after):
            kept[key] = citation
    return [
        {
            "payment": hold.invoice.payment.id,
            "item": one.item and one.item.id,
            "item_ref": one.name,
            "record_unknown": one.record_unknown,
            "only_after": one.only_after,
            **(one.wanted.columns if one.wanted and not one.item else _NOTHING_WANTED),
        }
        for one in kept.values()
    ]


def _with_reasons(payments: pd.DataFrame, holds: Sequence[_Hold]) -> pd.DataFrame:
    rows = []
    for hold in holds:
        invoice = hold.invoice
        texts = dict.fromkeys(filter(None, (row.memo or row.code for row, _ in hold.reasons)))
        others = [words for _, reason in hold.reasons if reason for words in reason.other_reasons]
        others = others or [_RETAINAGE] * invoice.payment.is_retainage
        rows.append(
            {
                "reason_text": "; ".join(texts) or None,
                "other_reasons": "\n".join(dict.fromkeys(others)) or None,
                "billing_period": invoice.period and str(invoice.period.month),
                "billing_period_from": invoice.period_from,
                "is_final": invoice.is_final,
            }
        )

    def having(chosen: Iterator[_Hold]) -> Bools:
        return marked([hold.invoice.payment.id for hold in chosen], len(payments))

    said = tables.of_rows(OF_INVOICE, rows).set_axis([hold.invoice.payment.id for hold in holds])
    return payments.assign(
        **{name: said[name] for name in OF_INVOICE if name != "is_final"},
        is_final=having(hold for hold in holds if hold.invoice.is_final),
        hold_cited_refs_unknown=payments["hold_cited_refs_unknown"]
        | having(h for h in holds if h.reasons_unknown),
        lacks_subcontract=having(hold for hold in holds if hold.on_file.unmatched),
    )


def _complaints(holds: Sequence[_Hold]) -> Iterator[Complaint]:
    for hold in holds:
        payment = hold.invoice.payment
        for one in hold.citations if payment.may_be_held else ():
            if one.item and one.fault and (one.fault != "missing" or one.item.flag_status is None):
                said_on = payment.hold_set_on or payment.first_listed or date.today()
                yield Complaint(one.item.id, one.fault, said_on, payment.hold_set_on is not None)


def _by_payment(schema: tables.Schema, parts: list[pd.DataFrame]) -> pd.DataFrame:
    rows = tables.stack(schema, [tables.conformed(schema, part) for part in parts if len(part)])
    return rows.sort_values("payment", kind="stable", ignore_index=True)


def _with_implied(items: pd.DataFrame, implied: list[dict[str, Any]]) -> pd.DataFrame:
    items = items.assign(
        from_memo=False,
        is_implied=False,
        stands_until=NO_DATE,
        cancelled_on=NO_DATE,
        expiry_on_file=items["expires_on"],
    )
    if not implied:
        return items
    schema: dict[str, Any] = {str(name): kind for name, kind in items.dtypes.items()}
    schema |= dict.fromkeys(["source", "job", "item_class", "part", "period", "supplier", "ref"], "str")
    schema |= {"owner": "Int64"}
    return pd.concat([items, tables.of_rows(schema, implied)], ignore_index=True)
