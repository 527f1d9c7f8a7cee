"""Which references a hold cites, and whether "no record" and "nothing cited" can be claimed."""

import re
from collections.abc import Iterable, Iterator, KeysView, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from kit.domain.names import DASHES, looks_like_a_reference, name_key, ref_key, with_hyphens
from kit.domain.records import ITEM_VALUES, NO_NAMES, Item
from kit.read.holdfile.lines import OTHER
from kit.read.holdfile.outline import Outline, has_item_lines, loose_text
from kit.read.holdfile.sections import TITLE, HeadedSection
from kit.read.holdfile.stated import HoldFile
from kit.text.dates import parse_date

_TOKEN = re.compile(r"\w+(?:[-/.]\w+)*")
_DASH_BEFORE_WORD = re.compile(rf"(?<=\d)[{DASHES}](?=[A-Za-z][a-z]{{2}})")
_WRAPPED = re.compile(r"(?<=\w)-\n(?=\w)|(?<=[A-Za-z])\n-(?=\d)")
_QUANTITY = re.compile(r"\d+(?:st|nd|rd|th|[ap]m|-(?:day|week|month)s?)|no\.\d+", re.IGNORECASE)
_RANGE = re.compile(r"([A-Z]+-?)(\d{1,9}) ?(?:TO|THROUGH|THRU|\.\.+|-) ?\1(\d{1,9})")
_BARE_NUMBER = re.compile(
    r"(?<![\w/.-])(\d{3,})\b|(?:,|&|\band|\b[A-Z]{1,4}) (\d+)\b(?![-/.]\d| (?!and)[A-Za-z])"
)
_NONE_LISTED = re.compile(r"[^.:]*(?:items?|references?) ?: ?(\S.*)", re.IGNORECASE)
_ABOUT_THE_HOLD = re.compile(r"\b(?:hold|held|why|reasons?|stopped|withheld)\b", re.IGNORECASE)


class Citations(NamedTuple):
    references: tuple[str, ...] | None  # None: unknown
    line: int | None = None
    unplaced: frozenset[str] = NO_NAMES


@dataclass(slots=True)
class NoticeReader:
    outline: Outline
    items: Mapping[str, Item]
    own_references: Iterable[str | None]  # the application's, subcontract's and payee's
    file: HoldFile

    def read(self) -> Citations:
        if not self.outline.notices:
            return self._nothing_cited(None)
        notice, *others = self.outline.notices
        line, text = notice.text[0] if notice.text else notice.line, self._text(notice)
        cited = self._references(text)
        for other in others:
            if self._references(self._text(other)) != cited:
                return self._unknown(
                    other.line, "There are two notices, and they differ. Keep the right one."
                )
        if not cited:
            listed = _NONE_LISTED.fullmatch(text)
            if self.file.options.words.is_absent(listed[1] if listed else text) and not notice.labels:
                return self._nothing_cited(line)
            return self._unknown(line, "The notice has words but no reference. List each item, like CI-1001.")
        if doubt := self._doubt(text, cited):
            return self._unknown(doubt[0] or line, doubt[1])
        missing = [ref for key, ref in cited.items() if key not in self.items]
        unplaced = [ref for ref in missing if self.outline.unplaced_line or self._may_be_on_file(ref, line)]
        return Citations(tuple(cited.values()), line, frozenset(unplaced) or NO_NAMES)

    def _text(self, notice: HeadedSection) -> str:
        return "\n".join([self.file.lines[number].content for number in notice.text])

    def _references(self, text: str) -> dict[str, str]:
        """By `ref_key`, in printed order, spelt as their blocks spell them."""
        text = _WRAPPED.sub("-", with_hyphens(_DASH_BEFORE_WORD.sub(" ", text)))
        found: dict[str, str] = {}
        for token in dict.fromkeys(_TOKEN.findall(text)):
            key = token.upper()
            if key in self.items:
                found[key] = self.items[key].item_ref
            elif looks_like_a_reference(token):
                parts = re.split(r"/|(?<=\d)-(?=[A-Za-z]+-\d)", token)
                is_list = "/" in token or parts[0].upper() in self.items
                if len(parts) > 1 and is_list and all(map(looks_like_a_reference, parts)):
                    found |= self._references(" ".join(parts))
                elif not self._is_something_else(token, text):
                    found.setdefault(key, token)
        return found

    def _is_something_else(self, token: str, text: str) -> bool:
        """Whether the token is a quantity, a date, a requirement's name or the payment's own number."""
        if _QUANTITY.fullmatch(token) or any(parse_date(token)):
            return True
        if item_class := self.file.options.class_names.get(name_key(token)):  # "CI-4 (W-9)"
            described = (item for item in self.items.values() if item.item_ref.upper() in text.upper())
            return f"({token}" in text or any(item.item_class == item_class for item in described)
        return any(own and ref_key(own) == token.upper() for own in self.own_references)

    def _doubt(self, text: str, cited: dict[str, str]) -> tuple[int | None, str] | None:
        """The line and the reason, if the hold may cite more than was read."""
        uncited = self.items.keys() - cited.keys()
        if not uncited:
            return None
        if why := _shorthand(with_hyphens(text), sorted(uncited)):
            return None, why
        for section in self.outline.loose:
            if section.kind == OTHER and not has_item_lines(section):
                for number, found in self._named_in(section.text):
                    if uncited & found:
                        return (
                            number,
                            "An item is named under a heading that is not known. Move it to the notice.",
                        )
        return None

    def _nothing_cited(self, line: int | None) -> Citations:
        """An empty citation, or an unknown one if the file may give a reason outside a notice."""
        if unplaced := self.outline.unplaced_line:
            return self._unknown(unplaced, "Part of the file could not be placed. Correct its heading.")
        for section in self.outline.loose:
            if "notice" in section.imitates and line is None:
                return self._unknown(
                    section.line, "The only notice is inside File Notes. Move it above them."
                )
            is_about_it = section.kind == OTHER and _ABOUT_THE_HOLD.search(self.file.lines[section.line].text)
            if is_about_it and section.text[1:] and section.line > self.outline.headings["application_ref"]:
                return self._unknown(section.line, 'If this section is the notice, head it "Hold Notice".')
            for number, found in self._named_in(loose_text(section)):
                if found & self.items.keys() if section.kind in (TITLE, "contact") else found:
                    why = 'This line has a reference, but is in no notice. Put it under "Hold Notice".'
                    return self._unknown(number, why)
        return Citations((), line)

    def _may_be_on_file(self, reference: str, notice_line: int) -> bool:
        """Whether a cited item with no block may still be in the file. If so, this reports it."""
        key = name_key(reference)
        line = next((item.line for item in self.items.values() if name_key(item.item_ref) == key), None)
        for section in self.outline.loose:
            imitation = section.imitates & {"item", *ITEM_VALUES}
            for number, found in self._named_in(section.text if imitation else loose_text(section)):
                line = line or (number if ref_key(reference) in found else None)
        if key in self.file.options.class_names:
            line = line or notice_line
        if line:
            self.file.report(
                line,
                "error",
                "reference_in_doubt",
                f"{reference} is cited and may be meant here, but has no block of its own. Give it a block "
                f'headed "Compliance Item {reference}", above File Notes.',
            )
        return bool(line)

    def _named_in(self, numbers: Iterable[int]) -> Iterator[tuple[int, KeysView[str]]]:
        return ((number, self._references(self.file.lines[number].text).keys()) for number in numbers)

    def _unknown(self, line: int, why: str) -> Citations:
        self.file.report(line, "error", "notice_unread", f"What the hold cites is unknown. {why}")
        return Citations(None, line)


def _shorthand(text: str, uncited: list[str]) -> str | None:
    """Why the notice may mean one of these items without naming it."""
    ranges = _RANGE.findall(text.upper())
    numbers = tuple(f"-{long or listed}" for long, listed in _BARE_NUMBER.findall(text))
    for key in uncited:
        for prefix, first, last in ranges:
            if (at := key.removeprefix(prefix)[:9]).isdecimal() and int(first) < int(at) < int(last):
                return "The notice gives a range. List each reference."
        if key.endswith(numbers):
            return f"The notice may mean {key}, but does not spell it so. Write it in full."
    return None
