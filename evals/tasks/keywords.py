"""The floor for a document, a memo and a letter: what a search box would do. It has no OCR and no grammar."""

import re
from calendar import month_abbr
from contextlib import suppress
from datetime import date
from decimal import Decimal
from pathlib import Path

from evals.datasets.labels import GoldCover
from evals.run.record import ReadCitation, ReadDocument, ReadHold
from kit.domain.document_kinds import DocumentKind
from kit.errors import UnreadableError
from kit.formats import signatures
from kit.formats.containers import unpack
from kit.formats.opening import open_file
from kit.formats.pages import joined, rows
from kit.formats.pdf import pdf_pages
from kit.text.dates import dates_on_a_form

_KINDS: dict[DocumentKind, str] = {
    "certificate_of_insurance": r"certificate of (\w+ )?insurance",
    "lien_waiver": r"waiver|release of lien",
    "w9": r"w-?9",
    "certified_payroll": r"payroll",
    "licence": r"licen[cs]e",
    "bond": r"bond",
    "endorsement": r"endorsement",
}
_COVERAGES = {
    "general_liability": r"general liability|GL",
    "auto": r"auto(mobile)?",
    "workers_comp": r"workers'? comp\w*|WC",
    "umbrella": r"umbrella|excess",
    "professional": r"professional",
    "pollution": r"pollution",
}
_CLASSES = {
    "certificate_of_insurance": r"insurance|COI",
    "lien_waiver_prior_cycle": r"waivers?",
    "certified_payroll": r"payrolls?",
    "w9_tax_form": r"w-?9",
    "subcontractor_licence": r"licen[cs]e",
    "bond_rider": r"bond",
}
_CONDITIONS = {"unconditional": r"uncond\w*", "conditional": r"cond(itional)?"}


def text_layer(path: Path) -> str:
    """The text that a viewer could search, with that of any attachment."""
    texts = []
    for file in unpack(path.name, path.read_bytes()):
        with suppress(UnreadableError):
            if signatures.is_pdf(file.data):
                texts += [joined(row).text for page in pdf_pages(file.data) for row in rows(page.words)]
            elif not signatures.is_picture(file.data):
                opened = open_file(file.name, file.data, is_header=lambda _: False).document
                texts += [opened.text] if opened else []
    return "\n".join(texts)


def document(text: str) -> ReadDocument:
    """The kind is the first keyword found. A date belongs to the keyword on its own line."""
    kind = next((kind for kind, words in _KINDS.items() if _says(words, text)), "other")
    if kind == "other":
        return ReadDocument(kind=kind)
    lines = text.split("\n")
    covers = [
        GoldCover(part=part, effective_on=days[0], expires_on=days[-1])
        for part, words in _COVERAGES.items()
        for days in [next((_dates(line) for line in lines if _says(words, line) and _dates(line)), [])]
        if days
    ]
    if kind != "certificate_of_insurance":
        through, expiry = (_first(_dates(_after(words, text))) for words in ("through|ending", r"expir\w*"))
        covers = [GoldCover(part=_first_said(_CONDITIONS, text), through=through, expires_on=expiry)]
    party = _after("insured|claimant|contractor|principal|name", text)
    return ReadDocument(kind=kind, party=party or None, dated=_first(_dates(text)), covers=tuple(covers))


def memo(text: str, near: date) -> ReadHold:
    """Every keyword cites its requirement, even one that is said to be fine."""
    parts = [part for part, words in _COVERAGES.items() if _says(words, text)]
    cited = [ReadCitation(requirement="certificate_of_insurance", part=part) for part in parts]
    month = next((at for at in range(1, 13) if _says(rf"{month_abbr[at]}\w*", text)), None)
    for name, words in _CLASSES.items():
        if name == "lien_waiver_prior_cycle" and _says(words, text):
            period = f"{near.year - (month > near.month)}-{month:02}" if month else None
            cited.append(ReadCitation(requirement=name, part=_first_said(_CONDITIONS, text), period=period))
        elif _says(words, text) and not (parts and name == "certificate_of_insurance"):
            cited.append(ReadCitation(requirement=name))
    other_reason = _says(r"back ?charge|dispute|punch ?list|levy", text)
    unplaced = () if cited or other_reason else (text.strip(),)
    return ReadHold(cited=tuple(cited), other_reason=other_reason, unplaced=unplaced)


def letter(text: str) -> list[ReadHold]:
    """A letter that says "hold" is one, with its first date and its first sum of money."""
    if not _says(r"(with)?h[oe]ld\w*", text):
        return []
    dated = _first(_dates(text))
    amount = re.search(r"\$ ?(\d[\d,]*(?:\.\d\d)?)", text)
    invoice = re.search(r"(?i)\b(?:invoice|inv|application|app)\W+(?:no\W+)?([\w-]*\d[\w-]*)", text)
    values = {
        "payee": _after("to|subcontractor|vendor", text) or None,
        "job": _after("job|project", text) or None,
        "invoice": invoice and invoice[1],
        "dated": dated,
        "amount": amount and Decimal(amount[1].replace(",", "")),
    }
    return [memo(text, dated or date.max).model_copy(update=values)]


def _says(words: str, text: str) -> bool:
    return bool(re.search(rf"(?i)\b(?:{words})\b", text))


def _first_said(choices: dict[str, str], text: str) -> str | None:
    return next((name for name, words in choices.items() if _says(words, text)), None)


def _after(labels: str, text: str) -> str:
    """What follows a label: the rest of its line after a colon, or else the next line."""
    found = re.search(rf"(?im)\b(?:{labels})(?: date)?(?: ?: *|$)\n?(.+)", text)
    return found[1].strip() if found else ""


def _dates(text: str) -> list[date]:
    return [span.value for span in dates_on_a_form(text)]


def _first(days: list[date]) -> date | None:
    return days[0] if days else None
