"""What was read from a document, in words."""

from kit.domain.document_kinds import KINDS
from kit.domain.documents import Coverage, Document
from kit.domain.formatting import day, money, spelt_out
from kit.reasons.trade_words import part_labels

LABELS = {
    "party": "Payee",
    "customer": "Customer",
    "project": "Job",
    "dated": "Dated",
    "received_on": "Received",
    "amount": "Amount",
    "signed": "Signed",
    "holder": "Holder",
    "forms": "Forms",
    "amends": "Policy",
    "exceptions": "Exceptions",
    "effective_on": "From",
    "expires_on": "Expires",
    "through": "Through",
    "limit": "Limit",
}
_SHORT_NAMES = {KINDS[kind].item_class: KINDS[kind].label for kind in ("w9", "lien_waiver", "licence")}


def values_read(document: Document) -> list[tuple[str, str]]:
    """Each value with its label. Those that its kind should have are listed even where they were not read."""
    unread = "not read" if document.kind != "other" else None
    values = {
        "party": document.party or unread,
        "customer": document.customer,
        "project": document.project or (unread if KINDS[document.kind].is_for_a_job else None),
        "dated": day(document.dated, ""),
        "received_on": day(document.received_on, ""),
        "amount": None if document.amount is None else money(document.amount, "USD"),
        "holder": document.holder,
        "forms": ", ".join(document.forms or ()),
        "amends": document.amends and requirement_name(document.amends),
    }
    # A waiver that names its customer may be from a supplier, who is no payee.
    labels = LABELS | ({"party": "Claimant"} if document.customer else {})
    terms: dict[str, list[str]] = {}
    for cover in document.covers:
        terms.setdefault(cover_name(cover), []).append(_terms(cover, document))
    return [
        *((labels[name], value) for name, value in values.items() if value),
        *((name, "; ".join(own)) for name, own in terms.items() if any(own)),
    ]


def cover_name(cover: Coverage) -> str:
    return requirement_name(cover.part or cover.item_class)


def requirement_name(key: str) -> str:
    return part_labels().get(key) or _SHORT_NAMES.get(key) or spelt_out(key)


def _terms(cover: Coverage, document: Document) -> str:
    said = [
        cover.effective_on and f"from {day(cover.effective_on)}",
        cover.expires_on and f"to {day(cover.expires_on)}",
        cover.through and f"through {day(cover.through)}",
        None if cover.limit is None else f"(limit ${cover.limit:,.0f})",
    ]
    otherwise = "no date read" if KINDS[document.kind].must_show else ""
    return " ".join(part for part in said if isinstance(part, str)) or otherwise
