"""Which references a hold cites, and whether "no record" and "nothing cited" can be claimed."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from kit.names import DASHES, name_key, ref_key
from kit.read.dates import parse_date
from kit.read.holdfile.lines import OTHER
from kit.read.holdfile.sections import TITLE, Numbered, Section
from kit.read.holdfile.stated import FileContext
from kit.read.options import ReadOptions
from kit.records import ITEM_VALUES, Item

_TOKEN = re.compile(r"\w+(?:[-/.]\w+)*")
_DASH_BEFORE_WORD = re.compile(rf"(?<=\d)[{DASHES}](?=[A-Za-z][a-z]{{2}})")
_HYPHENS = str.maketrans(dict.fromkeys(DASHES, "-"))
_WRAPPED = re.compile(r"(?<=\w)-\n(?=\w)|(?<=[A-Za-z])\n-(?=\d)")
_MIXED = re.compile(r"(?=.*\d)(?=.*[^\W\d_])")
_QUANTITY = re.compile(r"\d+(?:st|nd|rd|th|[ap]m|-(?:day|week|month)s?)|no\.\d+", re.IGNORECASE)
_RANGE = re.compile(r"\d (?:to|through|thru|\.\.+) [A-Za-z]+-?\d")
_ITEM_LINES = frozenset(ITEM_VALUES)


@dataclass(slots=True)
class Citations:
    references: tuple[str, ...] | None  # None: unknown
    line: int | None = None
    unplaced: frozenset[str] = frozenset()


@dataclass(slots=True)
class NoticeReader:
    sections: list[Section]
    items: Mapping[str, Item]
    own_references: Iterable[str | None]  # the application's, subcontract's and payee's
    file: FileContext
    options: ReadOptions

    def read(self, notices: list[Section]) -> Citations:
        stray_line = self._stray_item_line()
        if not notices:
            return self._nothing_cited(None, stray_line)
        line = notices[0].text[0][0] if notices[0].text else notices[0].line
        texts = ["\n".join([text for _, text in notice.text]) for notice in notices]
        cited = self._references(texts[0])
        if len(texts) > 1 and any(self._references(text) != cited for text in texts[1:]):
            return self._unknown(
                notices[1].line, "There are two notices, and they differ. Keep the right one."
            )
        if not cited:
            if self.options.words.is_absent(texts[0].rpartition(":")[2]) and not notices[0].labels:
                return self._nothing_cited(line, stray_line)
            return self._unknown(line, "The notice has words but no reference. List each item, like CI-1001.")
        if doubt := self._doubt(texts[0], cited):
            return self._unknown(doubt[0] or line, doubt[1])
        missing = [ref for key, ref in cited.items() if key not in self.items]
        unplaced = frozenset(ref for ref in missing if stray_line or self._may_be_on_file(ref, line))
        return Citations(tuple(cited.values()), line, unplaced)

    def _references(self, text: str) -> dict[str, str]:
        """By `ref_key`, in printed order, spelt as their blocks spell them."""
        if not text.isascii():
            text = _DASH_BEFORE_WORD.sub(" ", text).translate(_HYPHENS)
        if "\n" in text:
            text = _WRAPPED.sub("-", text)
        found: dict[str, str] = {}
        for token in _TOKEN.findall(text):
            key = token.upper()
            if key in self.items:
                found[key] = self.items[key].item_ref
            elif not token.isalpha() and _MIXED.match(token):
                parts = token.split("/")
                if len(parts) > 1 and all(map(_MIXED.match, parts)):
                    found |= self._references(" ".join(parts))
                elif not self._is_something_else(token, text):
                    found.setdefault(key, token)
        return found

    def _is_something_else(self, token: str, text: str) -> bool:
        if _QUANTITY.fullmatch(token) or any(parse_date(token)):
            return True
        if item_class := self.options.class_names.get(name_key(token)):  # "CI-4 (W-9)"
            described = (item for item in self.items.values() if item.item_ref.upper() in text.upper())
            return f"({token}" in text or any(item.item_class == item_class for item in described)
        return any(own and ref_key(own) == token.upper() for own in self.own_references)

    def _doubt(self, text: str, cited: dict[str, str]) -> tuple[int | None, str] | None:
        """A sign that the hold cites more than was read."""
        uncited = self.items.keys() - cited.keys()
        if not uncited:
            return None
        if _RANGE.search(text):
            return None, "The notice gives a range. List each reference."
        numbers = [token for token in _TOKEN.findall(text) if token.isdecimal() and len(token) > 2]
        for key in sorted(uncited):
            if any(key.endswith(f"-{number}") for number in numbers):
                return None, f"The notice may mean {key}, but does not spell it so. Write it in full."
        for section in self.sections:
            if section.kind == OTHER and not _ITEM_LINES & section.labels.keys():
                for number, words in section.text:
                    if uncited & self._references(words).keys():
                        return (
                            number,
                            "An item is named under a heading that is not known. Move it to the notice.",
                        )
        return None

    def _nothing_cited(self, line: int | None, stray_line: int | None) -> Citations:
        if stray_line:
            return self._unknown(stray_line, "Part of the file could not be placed. Mend its heading.")
        for section in self.sections:
            if "notice" in section.imitates and line is None:
                return self._unknown(
                    section.line, "The only notice is inside File Notes. Move it above them."
                )
            for number, text in self._loose_text(section):
                found = self._references(text).keys()
                if found & self.items.keys() if section.kind in (TITLE, "contact") else found:
                    why = 'This line has a reference, but is in no notice. Put it under "Hold Notice".'
                    return self._unknown(number, why)
        return Citations((), line)

    def _may_be_on_file(self, reference: str, notice_line: int) -> bool:
        key = name_key(reference)
        line = next((item.line for item in self.items.values() if name_key(item.item_ref) == key), None)
        for section in self.sections:
            imitation = "item" in section.imitates or _ITEM_LINES & section.imitates
            for number, text in section.text if imitation else self._loose_text(section):
                line = line or (number if ref_key(reference) in self._references(text) else None)
        if key in self.options.class_names:
            line = line or notice_line
        if line:
            self.file.report(
                line,
                "error",
                f"{reference} is cited and may be meant here, but has no block of its own. Give it a block "
                f'headed "Compliance Item {reference}", above File Notes.',
            )
        return bool(line)

    def _stray_item_line(self) -> int | None:
        """The first item line that belongs to no block. Each such place is reported."""
        first = None
        for section in self.sections:
            if section.kind == "item":
                # A block that starts over has lost the next one's heading.
                again = [at for name, (at, _) in section.repeats if name == "item_class"]
                cut_short = section is self.sections[-1] and not section.labels.keys() >= _ITEM_LINES
                first = first or (again[0] if again else section.line if cut_short else None)
            elif section.labels and (names := _ITEM_LINES & section.labels.keys()):
                line = min(section.labels[name][0] for name in names)
                first = first or line
                self.file.report(
                    line,
                    "error",
                    "These item lines are in no block, so they are unread and no item is taken to be "
                    "missing. "
                    'Head them "Compliance Item" and the reference.',
                )
        return first

    @staticmethod
    def _loose_text(section: Section) -> list[Numbered]:
        """Text that gave no value."""
        if section.kind in ("notice", "notes", "banner"):
            return []
        return (
            section.text[1:] if section.kind in ("application", "payee", "project", "cycle") else section.text
        )

    def _unknown(self, line: int, why: str) -> Citations:
        self.file.report(line, "error", f"What the hold cites is unknown. {why}")
        return Citations(None, line)
