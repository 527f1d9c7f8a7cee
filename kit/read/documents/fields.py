"""Finds a value where forms put one: beside its label, under it, over its caption, or in a sentence."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cache

from kit.formats.pages import Word
from kit.read.documents import values
from kit.read.documents.form import Form, LinePart, is_level, search_key
from kit.read.documents.values import FormValue
from kit.read.documents.wording import ValueName, ValueWording, wording
from kit.text.dates import DATE_ON_A_FORM
from kit.text.found import Found
from kit.text.money import WITH_CURRENCY

Parser = Callable[[str], Found[date | Decimal | str] | None]

_PARSERS: dict[ValueName, Parser] = {
    "party": values.party,
    "customer": values.customer,
    "trade_name": values.party,
    "project": values.name,
    "policy_number": values.name,
    "dated": values.first_date,
    "effective_on": values.first_date,
    "through": values.last_date,
    "expires_on": values.last_date,
    "amount": values.amount,
}
_NUMBERING = re.compile(r"\W*(?:\d[a-z]?\W*)?")
_AFTER_LABEL = re.compile(r"[.)]*(?: ?\([^()\d]*\))?(?: [Xx](?= |$))?[ .#]*(:?)[\s:_▶►>|–—-]*")
_LABELS_LAST_WORD = re.compile(r"(?i) (?:to|by|for|of|address|name)$")
_LINES_BELOW = 3.6  # how far under its label a value may stand, in the label's heights


def find_values(forms: Sequence[Form], wanted: dict[ValueName, ValueWording]) -> dict[ValueName, FormValue]:
    """Finds the values in the order given. Text used for one is not used again for another."""
    found: dict[ValueName, FormValue] = {}
    for name, where in wanted.items():
        candidates = (
            value
            for search in (_by_label, _by_caption, _in_sentence)
            for form in forms
            for value in search(form, where, _PARSERS[name])
        )
        free = (value for value in candidates if not any(_is_same(value, taken) for taken in found.values()))
        if value := next(free, None):
            found[name] = value
    return found


def _is_same(one: FormValue, other: FormValue) -> bool:
    here, there = one.place, other.place
    is_inside = there.left <= here.centre <= there.right and there.top <= here.middle <= there.bottom
    return one.value == other.value and one.form is other.form and is_inside


def _by_label(form: Form, where: ValueWording, parse: Parser) -> Iterator[FormValue]:
    for phrase in where.labels:
        for match in form.find([phrase]):
            if _is_used_as_label(form, match, phrase):
                for place in _places_by(form, match, phrase, phrase in where.captions):
                    if value := _parsed(form, place, parse):
                        yield value


def _parsed(form: Form, place: LinePart, parse: Parser) -> FormValue | None:
    span = parse(form.lines[place.line].text[place.start : place.end])
    if span is None:
        return None
    return FormValue(
        span.value, form.part(LinePart(place.line, place.start + span.start, place.start + span.end)), form
    )


def _is_used_as_label(form: Form, match: LinePart, phrase: str) -> bool:
    """False for "date" in a sentence, "Date" in "Through Date", and "(Date)" under a blank."""
    text = form.lines[match.line].text
    before = text[: match.start]
    if text[match.start].islower() or before.endswith("("):
        return False
    for other in form.find(_longer_labels(phrase)):
        if other.line == match.line and other.start <= match.start and match.end <= other.end:
            return False
    if _NUMBERING.fullmatch(before):
        return True
    follows_a_value = ":" in before or before.rstrip()[-1].isdigit()
    return (follows_a_value or " " in phrase) and not values.is_sentence(before)


@cache
def _longer_labels(phrase: str) -> list[str]:
    key = search_key(phrase)
    return [label for label in wording().labels if key in search_key(label) and key != search_key(label)]


def _places_by(form: Form, match: LinePart, phrase: str, may_be_caption: bool) -> Iterator[LinePart]:
    """Where the label's value may be, the likeliest place first."""
    line = form.lines[match.line]
    after = _AFTER_LABEL.match(line.text, match.end)
    assert after  # every part of it is optional
    has_colon, rest = bool(after[1]), _up_to_next_label(line.text[after.end() :])
    if rest.strip("$ "):
        if has_colon or (":" not in rest and (" " in phrase or not _is_heading(line.text, rest))):
            yield LinePart(match.line, after.end(), after.end() + len(rest))
        if has_colon or " " not in phrase:  # a long label may run on into its instructions
            return
    label = form.part(
        LinePart(match.line, 0 if len(line.text[: match.start]) < 4 else match.start, match.end)
    )
    neighbours = [at for at in form.right_of(label) if at != match.line and _has_content(form.lines[at])]
    below = _below(form, label, neighbours)
    if neighbours and after.end() + len(rest) == len(line.text):
        beside = form.lines[neighbours[0]]
        is_heading = _is_another_heading(beside, line) or _heads_the_next_box(form, beside, line, below)
        if not is_label(beside.text) and (has_colon or not is_heading):
            yield LinePart(neighbours[0], 0, len(_up_to_next_label(beside.text)))
    if may_be_caption and not has_colon and (over := _captioned(form, label, below)) is not None:
        yield form.whole(over)
    yield from map(form.whole, below)


def _below(form: Form, label: Word, neighbours: list[int]) -> list[int]:
    """The first lines in the label's cell, which ends at the next label on either axis."""
    edge = form.lines[neighbours[0]].left if neighbours else label.right + 12 * label.height
    found: list[int] = []
    for at in form.between(label.bottom, label.bottom + _LINES_BELOW * label.height):
        line = form.lines[at]
        starts_inside = label.left - 2.5 * label.height < line.left < edge - label.height
        if not (starts_inside or label.left < line.centre < label.right) or not _has_content(line):
            continue
        if is_label(line.text) or (found and not is_level(line, form.lines[found[0]])):
            break
        if not line.text[0].islower() and line.text[0] != "(":  # those are the label's own further lines
            found.append(at)
    return found[:1]


def _captioned(form: Form, caption: Word, below: list[int]) -> int | None:
    """The line above a caption, unless it is nearer to a label of its own or a line below is nearer."""
    over = _line_over(form, caption)
    if over is None:
        return None
    line = form.lines[over]
    if is_label(line.text) or is_label(line.text.split()[0]):
        return None
    rivals = [form.lines[at].top - caption.bottom for at in below]
    if (own := _line_over(form, line)) is not None and is_label(form.lines[own].text):
        rivals.append(line.top - form.lines[own].bottom)
    return over if all(caption.top - line.bottom + line.height / 4 < gap for gap in rivals) else None


def _line_over(form: Form, place: Word) -> int | None:
    """The nearest line above. It may be well to the left, as a short value on a long blank is."""
    near = [
        at
        for at in form.between(place.top - 1.6 * place.height, place.top)
        if form.lines[at].left < place.right and form.lines[at].right > place.left - 8 * place.height
    ]
    return min(near, key=lambda at: abs(form.lines[at].centre - place.centre), default=None)


def _by_caption(form: Form, where: ValueWording, parse: Parser) -> Iterator[FormValue]:
    for match in form.find(where.captions):
        line = form.lines[match.line]
        if line.text[match.start - 1 : match.start] != "(" or line.text[match.end : match.end + 1] != ")":
            continue
        before = line.text[: match.start - 1].rstrip()
        level = [
            at for at, other in enumerate(form.lines) if other.left < line.left and is_level(other, line)
        ]
        places = [LinePart(match.line, 0, len(before))] if before else []
        if not before:
            nearest = max(level, key=lambda at: form.lines[at].right, default=None)
            is_near = nearest is not None and line.left - form.lines[nearest].right < 20 * line.height
            candidates = [nearest if is_near else None, _line_over(form, line)]
            places = [form.whole(at) for at in candidates if at is not None]
        for place in places:
            text = form.lines[place.line].text[: place.end]
            if not is_label(text) and (value := _parsed(form, place, parse)):
                yield value


def _in_sentence(form: Form, where: ValueWording, parse: Parser) -> Iterator[FormValue]:
    for sentence in where.sentences:
        for found in _pattern(sentence).finditer(form.prose):
            start = found.start("value")
            lead_in = re.split(r"[.;] ", form.prose[max(found.start() - 40, 0) : start])[-1]
            if where.never_after and re.search(where.never_after, lead_in, re.IGNORECASE):
                continue
            if span := parse(found["value"]):
                yield FormValue(span.value, form.in_prose(start + span.start, start + span.end), form)


@cache
def _pattern(sentence: str) -> re.Pattern[str]:
    slots = {
        "{name}": values.NAME,
        "{firm}": values.FIRM,
        "{date}": DATE_ON_A_FORM.pattern,
        "{money}": WITH_CURRENCY,
    }
    for slot, pattern in slots.items():
        sentence = sentence.replace(slot, f"(?P<value>{pattern})")
    return re.compile(sentence, re.IGNORECASE)


def is_label(text: str) -> bool:
    """Whether a line is, or starts with, a label. "Contractor Supply Co" only starts with a label's word."""
    numbering = _NUMBERING.match(text)
    words = text[numbering.end() if numbering else 0 :].split()
    if re.match(r"[^\d:]{2,40}:", text):
        return True
    known, key = _label_keys(), ""
    for count, word in enumerate(words[:8], 1):
        key += search_key(word)
        if key in known and (count > 1 or len(words) == 1 or words[1][0] == "(" or words[1].isdigit()):
            return True
    return False


@cache
def _label_keys() -> frozenset[str]:
    return frozenset(map(search_key, wording().labels))


def _up_to_next_label(text: str) -> str:
    """Several labels and values may share a line, as in "Job: Elm Street Job No: 14"."""
    head, colon, _ = text.partition(":")
    words = head.split(" ")
    if search_key(head) in _label_keys():
        return ""
    for at in range(1, len(words) if colon else 0):
        if search_key("".join(words[at:])) in _label_keys():
            return " ".join(words[:at])
    return text


def _is_heading(text: str, rest: str) -> bool:
    """Whether the line is a heading that merely starts with a label, like "Subcontractor Lien Waiver"."""
    titles = (title for kind in wording().kinds.values() for title in kind.titles)
    return rest.isalpha() or any(search_key(title) in search_key(text) for title in titles)


def _has_content(line: Word) -> bool:
    """More than a tick, a currency sign or a row of dots."""
    return sum(map(str.isalnum, line.text[:20])) > 1


def _is_another_heading(line: Word, label: Word) -> bool:
    """Whether the line is printed like the label: in capitals of the same size, with no digits."""
    is_capitals = line.text.isupper() and label.text.isupper() and not re.search(r"\d", line.text)
    return is_capitals and _is_same_size(line, label)


def _heads_the_next_box(form: Form, line: Word, label: Word, below: list[int]) -> bool:
    """Whether both have text under them, and the line is in the label's small type or ends as labels do."""
    under = [form.lines[at] for at in (*below, *_below(form, line, []))]
    if len(under) < 2 or re.search(r"\d", line.text):
        return False
    is_small = _is_same_size(line, label) and all(one.height > 1.15 * label.height for one in under)
    return is_small or bool(_LABELS_LAST_WORD.search(line.text))


def _is_same_size(line: Word, label: Word) -> bool:
    return abs(line.height - label.height) < 0.1 * label.height
