"""The head of an insurance certificate: its date, who is insured, and who holds it."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from kit.formats.pages import Word, joined, rows
from kit.read.documents import values
from kit.read.documents.fields import find_values
from kit.read.documents.form import Form, LinePart, search_key, topmost
from kit.read.documents.kinds import titles
from kit.read.documents.values import FormValue
from kit.read.documents.wording import wording
from kit.text.addresses import addresses_in
from kit.text.dates import dates_on_a_form
from kit.text.firms import DBA, ENDING

_STARTS_TRADE_NAME = re.compile(rf"\(?{DBA}(?![a-z])|{ENDING}\.?(?:$|,? {DBA})", re.I)
_UNFINISHED = re.compile(rf"(?:\b{DBA}:?|&|\band|\bof)$", re.IGNORECASE)
_AGENCY_CODE = re.compile(r"[A-Z&]*[\d-][A-Z\d&-]*|(?i:licen[sc]e ?#.*|.* ID ?[:#].*)")
_ASIDE = re.compile(r"^\([^()]*\)|\([^()]*\)$")
_WIDEST_INDENT = 0.35  # of the page
_INSURED_LINES, _HOLDER_LINES = 7, 10  # the heights of their boxes, in heights of the label


def certificate_date(form: Form, table_top: float) -> FormValue | None:
    """The date under its label or, if OCR missed that small print, the one level with the title."""
    words = wording().kinds["certificate_of_insurance"]
    dated = find_values([form], {"dated": words.values["dated"]}).get("dated")
    if dated and dated.place.bottom < table_top:
        return dated
    title = topmost([form.lines[match.line] for match in titles(form, words)])
    if title and title.top < table_top:
        for at in form.between(title.top, title.bottom + title.height):
            for span in dates_on_a_form(form.lines[at].text):
                return FormValue(span.value, form.part(LinePart(at, span.start, span.end)), form)
    return None


def insured(form: Form) -> FormValue | None:
    """The first name in the box headed INSURED. The producer, the insurers and the holder are other firms."""
    return next(filter(None, (_name_in_box(form, label) for label in _labels(form))), None)


def agent(form: Form) -> str | None:
    """The producer's e-mail address. Nobody else's is printed above the box headed INSURED."""
    label = topmost(list(_labels(form)))
    above = [form.lines[at].text for at in form.between(0, label.top)] if label else []
    if not any(search_key("producer") in search_key(text) for text in above):
        return None
    return next((address for text in above for address in addresses_in(text)), None)


def holder(forms: Sequence[Form]) -> FormValue | None:
    """The first name in the box headed CERTIFICATE HOLDER. The form's sentences use those words too."""
    for form in forms:
        for match in form.find(wording().certificate.holder):
            line = form.lines[match.line]
            is_heading = (
                match.start < 2
                and re.match(r"\)?$| ?:", line.text[match.end :])
                and line.text[match.start].isupper()
            )
            if is_heading and (name := _name_in_box(form, form.part(match), _HOLDER_LINES)):
                return name._replace(value=re.sub(r", \d+ .*", "", str(name.value)))
    return None


def _labels(form: Form) -> Iterator[Word]:
    labels = wording().kinds["certificate_of_insurance"].values["party"].labels
    for match in form.find(labels):
        text, label = form.lines[match.line].text, form.part(match)
        starts_line = not re.search(r"[A-Za-z]{2}", text[: match.start])
        if starts_line and not label.text.islower() and not values.is_sentence(_ASIDE.sub("", text)):
            yield label
    if form.page.read_by == "ocr":  # the label touches the box's border, so OCR may lose a letter
        for line in form.lines:
            key = search_key(line.text)
            if Levenshtein.distance(key, search_key(labels[0])) == 1 and not key.endswith("r"):
                yield line


def _name_in_box(form: Form, label: Word, lines_high: int = _INSURED_LINES) -> FormValue | None:
    top, bottom = label.top - 0.3 * label.height, label.top + lines_high * label.height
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
    if (
        not names
        or names[0].text in ("COVERAGES", "TYPE OF INSURANCE", "CANCELLATION")
        or not values.party(names[0].text)
    ):
        return None
    name = names[0]
    for line in names[1:3]:
        if not (_UNFINISHED.search(name.text) or _STARTS_TRADE_NAME.match(line.text)):
            break
        name = joined([name, line])
    return FormValue(values.without_address(name.text).rstrip(",;"), name, form)


def _without_label(line: Word, label: Word) -> Word:
    if label.text not in line.text or not line.top <= label.middle <= line.bottom:
        return line
    rest = line.text.partition(label.text)[2].lstrip("): ")
    return line._replace(
        text=_ASIDE.sub("", rest).lstrip(": ") if rest[:1] == "(" else rest, left=label.right
    )
