"""The pages that never leave this computer: W-9s and payrolls, whether or not they were recognised."""

from collections.abc import Iterable, Iterator

from kit.domain.document_kinds import PRIVATE_KINDS
from kit.formats.pages import laid_out
from kit.formats.text import PAGE_BREAK
from kit.read.documents.form import Form
from kit.read.documents.kinds import blanked, is_about_a_hold, kind_of
from kit.read.documents.wording import wording

_MARKS = 3  # of a kind's own phrases: enough to withhold a page whose title could not be read


def without_private_pages(text: str) -> str:
    """The text with its private pages blanked, keeping its line numbers. Only a PDF has several pages."""
    pages = text.split(PAGE_BREAK)
    return blanked(pages, are_private(Form(laid_out(page)) for page in pages))


def are_private(forms: Iterable[Form]) -> Iterator[bool]:
    """For each page, whether it is private. Unrecognised pages after a private one are private too."""
    is_private = False
    for form in forms:
        if is_about_a_hold(form):
            is_private = False
        elif _has_private_marks(form):
            is_private = True
        elif (kind := kind_of(form)) != "other":
            is_private = kind in PRIVATE_KINDS
        yield is_private


def _has_private_marks(form: Form) -> bool:
    """A letter that asks for one of the forms uses a few of its phrases too."""
    marks = max(form.count(wording().kinds[kind].marks) for kind in PRIVATE_KINDS)
    return marks >= _MARKS + form.says(wording().request_phrases)
