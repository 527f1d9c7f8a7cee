"""The head of an insurance certificate: its date, and who is insured."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from kit.formats.pages import Word, joined, rows
from kit.read.documents import values
from kit.read.documents.fields import find_values
from kit.read.documents.form import Form, LinePart, search_key, topmost
from kit.read.documents.kinds import titles
from kit.read.documents.values import Value
from kit.read.documents.wording import wording
from kit.text.dates import dates_on_a_form
from kit.text.firms import DBA, ENDING

_STARTS_TRADE_NAME = re.compile(rf"\(?{DBA}(?![a-z])|{ENDING}\.?(?:$|,? {DBA})", re.I)
_UNFINISHED = re.compile(rf"(?:\b{DBA}:?|&|\band|\bof)$", re.IGNORECASE)
_AGENCY_CODE = re.compile(r"[A-Z&]*[\d-][A-Z\d&-]*|(?i:licen[sc]e ?#.*|.* ID ?[:#].*)")
_WIDEST_INDENT = 0.35  # of the page
_BOX_LINES = 7  # the height of the insured's box, in heights of its label


def certificate_date(form: Form, table_top: float) -> Value | None:
    """The date under its label or, if OCR missed that small print, the one level with the title."""
    words = wording().kinds["certificate_of_insurance"]
    dated = find_values([form], {"dated": words.values["dated"]}).get("dated")
    if dated and dated.place.bottom < table_top:
        return dated
    title = topmost([form.lines[match.line] for match in titles(form, words)])
    if title and title.top < table_top:
        for at in form.between(title.top, title.bottom + title.height):
            for span in dates_on_a_form(form.lines[at].text):
                return Value(span.value, form.part(LinePart(at, span.start, span.end)), form)
    return None


def insured(form: Form) -> Value | None:
    """The first name in the box headed INSURED. The producer, the insurers and the holder are other firms."""
    return next(filter(None, (_name_in_box(form, label) for label in _labels(form))), None)


def _labels(form: Form) -> Iterator[Word]:
    labels = wording().kinds["certificate_of_insurance"].values["party"].labels
    for match in form.find(labels):
        text, label = form.lines[match.line].text, form.part(match)
        starts_line = not re.search(r"[A-Za-z]{2}", text[: match.start])
        if starts_line and not label.text.islower() and not values.is_sentence(text):
            yield label
    if form.page.read_by == "ocr":  # the label touches the box's border, so OCR may lose a letter
        for line in form.lines:
            key = search_key(line.text)
            if Levenshtein.distance(key, search_key(labels[0])) == 1 and not key.endswith("r"):
                yield line


def _name_in_box(form: Form, label: Word) -> Value | None:
    top, bottom = label.top - 0.3 * label.height, label.top + _BOX_LINES * label.height
    neighbours = [
        form.part(match) for match in form.find(wording().certificate.beside_insured, whole_words=False)
    ]
    edges = [n.left for n in neighbours if n.left > label.right and top - 60 < n.middle < bottom]
    left, right = label.left - 2 * label.height, min(edges, default=label.left + form.page.width / 2)
    inside = [word for word in form.words_between(top, bottom) if left < word.left and word.centre < right]
    indent = form.page.width * _WIDEST_INDENT
    box = Form(form.page._replace(words=inside))
    lines = [_without_label(line, label) for line in box.lines if line.left < label.left + indent]
    names = [
        row[0] for row in rows(line for line in lines if line.text and not _AGENCY_CODE.fullmatch(line.text))
    ]
    if not names or names[0].text in ("COVERAGES", "TYPE OF INSURANCE") or not values.party(names[0].text):
        return None
    name = names[0]
    for line in names[1:3]:
        if not (_UNFINISHED.search(name.text) or _STARTS_TRADE_NAME.match(line.text)):
            break
        name = joined([name, line])
    return Value(values.without_address(name.text).rstrip(",;"), name, form)


def _without_label(line: Word, label: Word) -> Word:
    if label.text not in line.text or not line.top <= label.middle <= line.bottom:
        return line
    return line._replace(text=line.text.partition(label.text)[2].lstrip(": "), left=label.right)
