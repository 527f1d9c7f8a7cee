"""What a person should know of the documents that nobody has reviewed, before releasing a payment.

Such a document was not recognised, or it belies a tracker that has the requirement in hand.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import product
from typing import NamedTuple

import pandas as pd

from kit.domain.columns import values_at
from kit.domain.document_checks import DocumentCheck, is_another_document
from kit.domain.documents import Document
from kit.domain.formatting import day
from kit.domain.notes import Note, NoteStatus
from kit.domain.plain_values import python_tuples
from kit.domain.requirement import MAIN_COVERAGE
from kit.link.documents.clues import PayeeClues, text_of
from kit.link.documents.linking import LinkedDocuments
from kit.link.documents.senders import Senders
from kit.reasons.note_words import any_of, is_bad_news, note_words
from kit.reasons.requirements import WORD
from kit.reasons.trade_words import part_labels
from kit.text.dates import MONTHS
from kit.text.firms import is_short_for

_SAME_EXPIRY = timedelta(3)
_NEW = timedelta(45)
_TITLE, _SHORT_MESSAGE = 60, 100  # characters
_LINES_OF_A_HEAD = 8
_USUAL_COVER = MAIN_COVERAGE, "workers_comp"
_CHANGES_THE_POLICY = "This endorsement changes the policy in a way that was not understood"

_LastDays = defaultdict[tuple[int, str | None], list[date]]  # by payee and coverage


class Remark(NamedTuple):
    note: Note
    payee: int
    payment: int | None = None  # where it is not about all of the payee's


def remarks(
    linked: LinkedDocuments, payments: pd.DataFrame, items: pd.DataFrame, clues: PayeeClues, today: date
) -> Iterator[Remark]:
    """`items` are as the review log leaves them."""
    waiting = {one.document.key: one.document for one in linked.received if not one.decision}
    senders = clues.senders
    cover = _Cover(linked, items, senders)
    for document in waiting.values():
        sender = senders.named(document.party)
        named = sender.payees
        if document.is_unassigned:
            note = _unrecognised(document)
            yield from (Remark(note, *whose) for whose in clues.about(document))
            yield from (Remark(note, payee) for payee in _senders_of_attachments(document, linked, senders))
        elif document.kind == "certificate_of_insurance":
            by_policy = clues.identified_in(" ".join(document.lines))
            for payee in named or senders.mentioned_in(document.hint).payees or dict.fromkeys(by_policy):
                if document.party and not (
                    sender.is_certain or is_short_for(document.party, senders.names[payee])
                ):
                    yield Remark(_note(document, f"The insured is {document.party}"), payee)
                yield from _lapsed_cover(document, payee, cover, today)
                yield from _copied_dates(document, payee, cover)
        elif document.kind == "endorsement" and not document.covers:
            yield from (Remark(_note(document, _CHANGES_THE_POLICY), payee) for payee in named)
        elif document.kind == "lien_waiver" and document.project:
            yield from _for_another_job(document, payments[payments["payee"].isin(named)], linked)
    yield from _with_a_fault(waiting, linked.matches, payments, items, today)


def _senders_of_attachments(message: Document, linked: LinkedDocuments, senders: Senders) -> Iterator[int]:
    for one in () if message.pages else linked.received:
        if one.document.source.rpartition(" > ")[0] == message.source:
            yield from senders.named(one.document.party).payees


def _note(document: Document, text: str, status: NoteStatus = "unread") -> Note:
    return Note(document.source, None, f"Document {document.key}", text, status)


def _unrecognised(document: Document) -> Note:
    opening = " ".join(document.hint.split())
    return _note(document, opening, "harmless" if _is_a_bill(document, opening) else "unread")


def _is_a_bill(document: Document, opening: str) -> bool:
    """Whether it has a title such as "Pay Application", and says nothing plainly wrong.

    A message or a letter that goes on about an invoice is no bill.
    """
    words = note_words()
    if not document.pages and len(opening) > _SHORT_MESSAGE:
        return False
    titles = [document.hint.partition("\n")[0], *document.lines[:_LINES_OF_A_HEAD]]
    is_titled = any(any_of(words.bills).search(title) for title in titles if len(title) <= _TITLE)
    return is_titled and not (words.trouble_or_hold.search(opening) or is_bad_news(text_of(document)))


class _Cover:
    """What is known of each payee's policies apart from a tracker's date, which may be a slip."""

    def __init__(self, linked: LinkedDocuments, items: pd.DataFrame, senders: Senders) -> None:
        self._tracked: _LastDays = defaultdict(list)
        self._proved: _LastDays = defaultdict(list)
        self._waived = set(python_tuples(items.loc[items["flag_status"] == "waived", ["payee", "part"]]))
        dated = items[["payee", "part", "expires_on", "last_verified_entry"]].dropna(subset="expires_on")
        for payee, part, last_day, entry in python_tuples(dated):
            (self._proved if entry else self._tracked)[payee, part].append(last_day)
        for document in (one.document for one in linked.received if one.status != "rejected"):
            for payee, cover in product(senders.named(document.party).payees, document.covers):
                self._proved[payee, cover.part].append(cover.expires_on or date.min)

    def is_waived(self, payee: int, part: str | None) -> bool:
        """As by an exemption, whose end the tracker does not give."""
        return (payee, part) in self._waived

    def is_only_copied(self, payee: int, part: str, certificate: Document) -> bool:
        """Whether the tracker has this certificate's date for a policy that no document shows."""
        shown = {cover.expires_on for cover in certificate.covers}
        return not self._proved[payee, part] and not shown.isdisjoint(self._tracked[payee, part])

    def is_news(self, payee: int, part: str, ended: date) -> bool:
        """Whether nothing shows a renewal, and the tracker does not yet show the lapse."""
        is_renewed = any(day > ended for day in self._proved[payee, part])
        return not is_renewed and all(day > ended + _SAME_EXPIRY for day in self._tracked[payee, part])


def _lapsed_cover(certificate: Document, payee: int, known: _Cover, today: date) -> Iterator[Remark]:
    """The tracker may know of a renewal that an old certificate does not, but not one that has just come."""
    is_new = (certificate.dated or certificate.received_on or date.min) > today - _NEW
    for cover in certificate.covers:
        part, ended = cover.part, cover.expires_on
        by = today if is_new or known.is_waived(payee, part) else certificate.dated or date.min
        if part and ended and ended < by and known.is_news(payee, part, ended):
            yield Remark(_note(certificate, f"{part_labels().get(part, part)} expired {ended}"), payee)


def _copied_dates(certificate: Document, payee: int, known: _Cover) -> Iterator[Remark]:
    for part in _USUAL_COVER:
        if known.is_only_copied(payee, part, certificate):
            said = f"{part_labels()[part]} is not on this certificate, and the tracker gives it the same date"
            yield Remark(_note(certificate, said), payee)


def _for_another_job(waiver: Document, own: pd.DataFrame, linked: LinkedDocuments) -> Iterator[Remark]:
    """It may have been taken for an invoice's, by its amount, its month or its name."""
    invoices = list(python_tuples(own[["id", "payee", "amount_cents", "billing_period"]]))
    matched = [cents for payment, _, cents, _ in invoices if waiver.key in linked.on_payment.get(payment, ())]
    is_foreign = linked.company and waiver.customer and not linked.company.is_named(waiver.customer)
    reached = {f"{cover.through:%Y-%m}" for cover in waiver.covers if cover.through}
    note = _note(waiver, f"This waiver could pass for the invoice's, and is for {waiver.project}")
    for payment, payee, cents, month in invoices:
        has_its_month = is_foreign if month in reached else _passes_for(waiver, month or "")
        has_its_amount = waiver.amount and waiver.amount * 100 == cents
        if (has_its_month and not matched) or (has_its_amount and cents not in matched):
            yield Remark(note, payee, payment)


def _with_a_fault(
    waiting: dict[str, Document],
    matches: pd.DataFrame,
    payments: pd.DataFrame,
    items: pd.DataFrame,
    today: date,
) -> Iterator[Remark]:
    """Where the tracker has a tick, and every document that it may stand for has something wrong."""
    item = items.take(matches["item"].to_numpy()).set_axis(matches.index)
    is_ticked = (item["flag_status"] == "satisfied") & item["last_verified_entry"].isna()
    is_another_policy = (matches["expires_on"] - item["expires_on"]).abs() > _SAME_EXPIRY
    of_payment = {name: values_at(payments[name], matches["payment"]) for name in ("payee", "amount_cents")}
    rows = matches.assign(**of_payment, period=item["period"])
    rows = rows[is_ticked & ~is_another_policy & (matches["unread"] != "payee")].dropna(subset="payee")
    faults: defaultdict[tuple[int, int, int], list[Note | None]] = defaultdict(list)
    names = ["payee", "payment", "item", "document", "checks", "period", "effective_on", "amount_cents"]
    for payee, payment, line, key, checks, period, starts, cents in python_tuples(rows[names]):
        document = waiting[key]
        if not _may_be_the_ticked_one(document, checks, period, cents):
            continue
        said = " ".join(one.sentence for one in checks if one.stops_it or one.is_a_warning)
        said = said or (
            f"The policy does not start until {day(starts)}." if starts and starts > today else ""
        )
        faults[payee, payment, line].append(_note(document, said) if said else None)
    for (payee, payment, _), notes in faults.items():
        if all(notes):
            yield from (Remark(note, payee, payment) for note in filter(None, notes))


def _may_be_the_ticked_one(
    document: Document, checks: Iterable[DocumentCheck], period: str | None, cents: int | None
) -> bool:
    """Whoever ticked may have missed that a waiver is of another month or kind, or a form another one."""
    is_by_month = document.kind == "lien_waiver" and period and any(one.through for one in document.covers)
    overlooked = {"period" if is_by_month else None, "form" if document.forms else None}
    overlooked.add("kind" if "uncond" in document.source.rpartition("/")[2].lower() else None)
    if is_another_document(one for one in checks if one.name not in overlooked):
        return False
    has_the_amount = document.amount and document.amount * 100 == cents
    return not is_by_month or bool(has_the_amount) or _passes_for(document, period or "")


def _passes_for(document: Document, period: str) -> bool:
    """Whether it ends within that month, or is named for it."""
    words = WORD.findall(document.source.rpartition("/")[2].lower())
    named = {f"{MONTHS[word]:02}" for word in words if word in MONTHS}
    reached = {f"{cover.through:%m}" for cover in document.covers if cover.through}
    return period[5:7] in named | reached
