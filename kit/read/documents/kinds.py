"""Which kind of document each page is, and where one document ends and the next begins."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kit.domain.document_kinds import NOTICE_KINDS, DocumentKind
from kit.formats.pages import laid_out
from kit.formats.text import PAGE_BREAK
from kit.read.documents.cancellations import is_only_a_clause, statements
from kit.read.documents.form import Form, LinePart
from kit.read.documents.values import is_sentence
from kit.read.documents.wording import KindWording, wording

_ABOUT_SOMETHING = re.compile(r"\s*(?:[-•*]|\d[.)]|(?:re|fwd?|subject|class|requirement|attached) ?:)", re.I)
_A_LETTER = re.compile(r"\b(?:Dear|Sincerely|Regards|To [Ww]hom|R[Ee]:|Subject:)")
_HOLDS = re.compile(
    r"\b(?:hold(?:ing)?(?! harmless)|held(?! by)|withh[oe]ld\w*|releas(?:e|ed|ing)"
    r"|(?:not|n['’]t) pay(?! the|ing))\b",
    re.I,
)
_AN_INVOICE = re.compile(
    r"(?<!premium )\b(?:inv(?:oice)?s?|pay app\w*|draw)\b\W{0,3}(?:no\W+)?[\w-]*\d", re.I
)
_AN_INSURER = re.compile(
    r"\b(?:Agency|Insurance (?:Services|Co|Group|Broker)|Mutual|Casualty|Surety|Underwrit)"
)
_THE_WRITERS_OWN = re.compile(r"\b(?:our|my) (?:\S+ ){0,2}(?:licen[cs]e|policy|insurance|bond|GL|WC) ", re.I)
_BESIDE_A_TITLE = 60  # characters
_MARKS_IN_A_LETTER = 4


class Part(NamedTuple):
    """One document's pages."""

    kind: DocumentKind
    forms: list[Form]


def split(forms: Sequence[Form]) -> list[Part]:
    parts: list[Part] = []
    for form in forms:
        kind = kind_of(form)
        if parts and kind == "other" and _continues(parts[-1].kind, form):
            parts[-1].forms.append(form)
        else:
            parts.append(Part(kind, [form]))
    has_words = [part for part in parts if any(form.lines for form in part.forms)]
    return has_words or parts


def kind_of(form: Form) -> DocumentKind:
    if is_remarks_page(form):
        return "other"  # it repeats the title of the certificate that it continues
    kind = _kind_by_title(form)
    if kind == "other":
        return kind_of_letter(form) if _A_LETTER.search(form.prose) else kind
    if kind in (*NOTICE_KINDS, "endorsement", "licence", "bond") and (said := statements(form)):
        is_settled = kind == "cancellation" and not any(titles(form, wording().kinds["reinstatement"]))
        is_rescinded = said[0].kind == "reinstatement"
        return kind if (is_settled or kind == "reinstatement") and not is_rescinded else said[0].kind
    return kind


def kind_of_letter(form: Form) -> DocumentKind:
    """A letter is a document only if it tells of a cancellation or reinstatement, and is no hold letter."""
    if not (said := statements(form)):
        return "other"
    if said[0].kind == "reinstatement" and _THE_WRITERS_OWN.search(form.prose):
        return "other"  # a payee's word that its own cover is back is no proof
    holds = is_about_a_hold(form) or _HOLDS.search(form.prose)
    is_hold_letter = _AN_INVOICE.search(form.prose) or (holds and not _AN_INSURER.search(form.prose))
    return "other" if is_hold_letter else said[0].kind


def _kind_by_title(form: Form) -> DocumentKind:
    """A page needs a kind's title and some of its printed phrases: a hold notice names documents too."""
    for kind, words in wording().kinds.items():
        marks = form.count(words.marks)
        if marks < words.marks_needed or (words.titles and not any(titles(form, words))):
            continue
        if kind in NOTICE_KINDS:
            if is_about_a_hold(form) or is_only_a_clause(form):
                continue
            return kind
        is_letter = marks < _MARKS_IN_A_LETTER and form.says(wording().request_phrases)
        return "other" if is_letter or is_about_a_hold(form) else kind
    return "other"


def without_forms(text: str) -> str:
    """The text with the pages of any document blanked, keeping its line numbers.

    A waiver's printed words, such as "if you have not been paid", would read as a hold.
    """
    pages = text.split(PAGE_BREAK)
    forms = [Form(laid_out(page)) for page in pages]
    hidden = [form for part in split(forms) if part.kind != "other" for form in part.forms]
    return blanked(pages, (form in hidden for form in forms))


def blanked(pages: Sequence[str], hidden: Iterable[bool]) -> str:
    kept = ("\n" * page.count("\n") if hide else page for page, hide in zip(pages, hidden, strict=True))
    return PAGE_BREAK.join(kept)


def is_remarks_page(form: Form) -> bool:
    headings = (form.lines[match.line] for match in form.find(wording().certificate.remarks_page))
    return any(
        line.top < form.page.height / 4 and "(" not in line.text and "," not in line.text for line in headings
    )


def is_about_a_hold(form: Form) -> bool:
    return form.says(wording().hold_phrases)


def titles(form: Form, words: KindWording) -> Iterator[LinePart]:
    """The places where a title is used as one, and not named in a sentence or a list."""
    for match in form.find(words.titles):
        text = form.lines[match.line].text
        around = f"{text[: match.start]} {text[match.end :]}"
        starts_in_capitals = match.start == 0 and text.isupper() and text[match.end :].startswith(". ")
        if starts_in_capitals or (
            text[match.start].isupper()
            and len(around) < _BESIDE_A_TITLE
            and not text.endswith((".", ",", ";"))
            and not is_sentence(around)
            and not _ABOUT_SOMETHING.match(text)
        ):
            yield match


def _continues(kind: DocumentKind, form: Form) -> bool:
    if kind == "other" or not form.lines:
        return True
    return bool(form.count(wording().kinds[kind].continued_by)) and not is_about_a_hold(form)
