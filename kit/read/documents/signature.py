"""Whether a document is signed: ink, a picture or an e-signature in the signature's place."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kit.formats.pages import Word
from kit.read.documents.fields import is_label
from kit.read.documents.form import Form, LinePart, is_level
from kit.read.documents.values import FormValue, is_sentence
from kit.text.dates import DATE_ON_A_FORM

_LABEL = re.compile(
    r"(?:^|(?<=[^a-z] )|(?<=\w )(?=\(|SIGNATURE$|Signature:))(?:Sign Here )?\(?(?i:"
    r"(?:(?:authorized|claimant|lienor|(?:sub)?contractor|employer|officer)(?:['’]?s)? ?)?signature"
    r"(?: ?(?:of|and|&)(?: ?[a-z.'’/]+){0,4}?)?(?=\)| ?:| ?[▶►]|$| Date| /s/|(?<=title) )"
    r"|signed(?: by)?(?= ?:)|seal(?=\))"
    r")\)? ?:?|^(?:By|BY)(?: ?:|$| (?=[A-Z/]))"
)
_ANOTHER_SIGNER = re.compile(r"notary|witness|subscribed and sworn|sworn to", re.IGNORECASE)
_NEXT_FIELD = re.compile(r"\(?(?:date|title|its|name|print|phone|telephone|e-?mail)", re.IGNORECASE)
_FORMS_OWN = re.compile(r"[\W_Xx]*|U\.? ?S\.?|person\W*|Sign|Here|\(.*|.*\)")
_ELECTRONIC = re.compile(
    r"(?<!\w)/s/ ?[a-z]|docusigned by|(?:digitally|electronically|\be-?) ?signed(?: by|:| on)"
    r"|signed (?:electronically|digitally)",
    re.IGNORECASE,
)
_LONGEST_BLANK = 300  # points
_LEAST_TYPE = 9


class Signing(NamedTuple):
    value: bool | None
    place: Word
    form: Form


def signing(forms: Sequence[Form], data: bytes | None, dated: FormValue | None) -> Signing | None:
    """The best of its places to sign. `data` is the file, if its pages can be drawn."""
    found = []
    for form in forms:
        labels = _labels(form)
        electronic = [line for line in form.lines if _ELECTRONIC.search(line.text)]
        for mark in electronic:
            if not labels or any(abs(mark.middle - label.middle) < 4 * _size(label) for label in labels):
                return Signing(True, mark, form)
        for label in labels:
            area = _area(form, label)
            signed = _signed(form, label, area, data) if data else None
            if signed:
                return Signing(True, area, form)
            is_dated = (
                dated and dated.form is form and abs(dated.place.middle - label.middle) < 7 * _size(label)
            )
            found.append(Signing(None if is_dated or electronic else signed, area, form))
    return min(found, key=lambda one: one.value is False, default=None)


def _labels(form: Form) -> list[Word]:
    """The signer's own. A notary's come after them, and "Signature" may also head the block."""
    labels = list(_all_labels(form))
    others = [line.top for line in form.lines if labels and _ANOTHER_SIGNER.search(line.text)]
    end = min((top for top in others if top > labels[0].bottom), default=form.page.height)
    return [
        label
        for label, after in zip(labels, [*labels[1:], None], strict=False)
        if label.top < end
        and not (label.text.isalpha() and after and 0 < after.top - label.top < 3 * label.height)
    ]


def _all_labels(form: Form) -> Iterator[Word]:
    for at, line in enumerate(form.lines):
        text = line.text
        if not re.search(r"(?i)sign|seal|^by", text) or not (found := _LABEL.search(text)):
            continue
        is_a_date = re.search(r"(?i)date(?: of)? ?$", text[: found.start()]) or text.endswith("ure Date:")
        if not (is_a_date or _ANOTHER_SIGNER.search(text) or is_sentence(text)):
            yield form.part(LinePart(at, found.start(), found.start() + len(found[0].rstrip())))


def _size(label: Word) -> float:
    return max(label.height, _LEAST_TYPE)


def _area(form: Form, label: Word) -> Word:
    """Beside a label with a colon, over a caption, or under a box's heading, up to the next print."""
    size, is_caption = _size(label), label.text.startswith("(")
    leads = label.text.endswith(":") or label.text.lower() == "by"
    left = label.right if leads else label.left - (_LONGEST_BLANK / 2 if is_caption else size)
    top = label.top - (1.5 if leads else 3) * size
    bottom = label.bottom + (0 if is_caption else 2.5 if label.text.isupper() and not leads else 1) * size
    beside = [
        word for word in form.words_between(label.top - size, label.bottom + size) if word.left > label.right
    ]
    fields = [word.left - size for word in beside if _NEXT_FIELD.match(word.text) and word.text[0] != "("]
    right = min([*fields, label.right + _LONGEST_BLANK / (2 if is_caption else 1)])
    for line in (form.lines[at] for at in form.between(top - size, bottom + size)):
        is_printed = (
            is_label(line.text) or is_sentence(line.text) or line.text[0] == "(" or len(line.text) > 45
        )
        if not is_printed or line.left > right or line.right < min(left, label.left):
            continue
        if is_level(line, label):
            left = max(left, line.right) if line.right < label.left else left
        elif line.middle < label.middle:
            top = max(top, min(line.bottom, label.top))
        else:
            bottom = min(bottom, max(line.top - size / 4, label.bottom))
    return Word("", left, top, right, bottom)


def _signed(form: Form, label: Word, area: Word, data: bytes) -> bool | None:
    from kit.formats.ink import Blank, ink_in

    near = [word for word in form.words_between(area.top - 20, area.bottom + 20) if word.text.strip("_")]
    typed = [
        word
        for word in near
        if _is_within(word, area) and not _is_within(word, label) and not _FORMS_OWN.fullmatch(word.text)
    ]
    # OCR may take a signature for a word, so what it read in the place is looked at too.
    printed = [word for word in near if form.page.read_by == "text" or word not in typed]
    is_a_date = any(DATE_ON_A_FORM.fullmatch(word.text) for word in typed) and form.page.read_by == "ocr"
    ink = ink_in(data, form.page, Blank(area, near if is_a_date else printed, has_type=bool(typed)))
    return True if ink == "writing" else None if typed or ink == "marks" else False


def _is_within(word: Word, area: Word) -> bool:
    return area.left <= word.centre <= area.right and area.top <= word.middle <= area.bottom
