"""Classifies one line of a hold file, without regard to the lines around it."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from rapidfuzz.distance import OSA

from kit.domain.names import DASHES, name_key
from kit.read.vocabulary import Vocabulary
from kit.text.threads import GOODBYE

LineKind = Literal["blank", "rule", "heading", "label", "text", "private"]

OTHER = "other"  # the section under a heading that the vocabulary lacks


@dataclass(frozen=True)
class Shape:
    """A line's kind, without its value."""

    kind: LineKind
    name: str = ""  # a heading's section, or a label's field
    inline: bool = False  # a heading with its content on the same line
    sounds_private: bool = False
    leads_on: bool = False  # it ends in a colon
    says_drawn: bool = False  # it gives the export date, as in "file drawn 2027-03-22"
    signs_off: bool = False  # such as "Regards,"
    one_word: bool = False  # a heading of one word, with nothing to mark it as one
    misspells: str = ""  # the field whose label it seems to misspell, as in "Last verifed: …"


@dataclass(slots=True)
class ClassifiedLine:
    shape: Shape
    text: str = ""  # without markup and stray spaces
    content: str = ""  # what follows a label or heading; of any other line, its text


_BLANK, _RULED = ClassifiedLine(Shape("blank")), ClassifiedLine(Shape("rule"))

_FILLER = re.compile(
    rf"(?P<rule>[-=_*~+|:─━═ {DASHES}]{{3,}}|[{DASHES}]{{2}})"
    r"|[Pp](?:age|AGE) \d+(?: ?(?:of|OF|/) ?\d+)?|- \d+ -"
)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\x1a"), None) | {0xAD: "-"}
_MARKUP = re.compile(r"\*\*|`|\\(?=[_$#*.()-])")
_BULLETS = tuple(f"{bullet} " for bullet in f"-*+•·▪◦\uf0b7{DASHES}")
_NUMBERING = re.compile(r"(?:[Ss]ection |SECTION )?\d{1,2}[.):] ")
_LABELLED = re.compile(rf"([^\W\d][\w .'/]{{1,40}}?) ?(?:[:=|]|\t|  |\.{{3,}}| [-{DASHES}]+ )[\s:|]*(.*)")
_ASIDE = re.compile(r" ?\([^()]*\)$")
_PRIVATE = re.compile(
    r"\b(?:contact|bank|remit|routing|iban|sort code|accountant|account n|(?:tele)?phone|extension|tax id)"
)
_SIGN_OFF = re.compile(rf"{GOODBYE},?|--", re.IGNORECASE)
_CONTACT_HEADINGS = ("payeecontact", "vendorcontact")  # matched as prefixes
_REMEMBERED = 4096  # lines: enough for those that files repeat, which soon come round again
_DRAWN = re.compile(r"\bdrawn(?: on)?:? (.*)", re.IGNORECASE)


class LineClassifier:
    """Classifies raw lines. Files repeat most of theirs, so recent ones are remembered."""

    def __init__(self, words: Vocabulary) -> None:
        self._sections, self._labels = words.sections, words.labels
        self.classify = lru_cache(_REMEMBERED)(self._classify)

    def _classify(self, raw: str) -> ClassifiedLine:
        spaced = unicodedata.normalize("NFC", raw.strip()).translate(_INVISIBLE)
        spaced = _MARKUP.sub("", spaced).lstrip(">| \t\xa0").rstrip("|\\ \t\xa0")
        text = " ".join(spaced.split())
        if not text:
            return _RULED if "***" in raw else _BLANK
        if filler := _FILLER.fullmatch(text):
            return _RULED if filler["rule"] else _BLANK
        if text.startswith(_BULLETS):
            return self._labelled(spaced[1:].lstrip(), text[2:], text) or self._text(text[2:], text)
        if text[0] != "#":
            return self._heading(text) or self._labelled(spaced, text, text) or self._text(spaced, text)
        title = text.strip("# ")
        unknown = ClassifiedLine(
            Shape("heading", "contact" if _sounds_private(title) else OTHER), title, title
        )
        return self._heading(title, marked=True) or self._labelled(title, title, title) or unknown

    def _heading(self, text: str, *, marked: bool = False) -> ClassifiedLine | None:
        if len(text) > 80 or text.endswith((",", ".", ";")):
            return None
        title = text.rstrip(": ")
        if numbering := _NUMBERING.match(title):
            title = title[numbering.end() :]
        if " " in (without_aside := _ASIDE.sub("", title)):  # "Project (Phase 2)" is a name
            title = without_aside if self._section(without_aside)[0] else title
        section, reference = self._section(title)
        if section is None:
            return None
        return ClassifiedLine(
            Shape("heading", section, one_word=not marked and " " not in title), text, reference
        )

    def _section(self, title: str) -> tuple[str | None, str]:
        """The section that a title names, with the reference where that is an item."""
        start, _, reference = title.rpartition(" ")
        if self._sections.get(name_key(start)) == "item" and name_key(reference):
            return "item", reference.strip("#()[]")
        if name_key(title).startswith(_CONTACT_HEADINGS) and ":" not in title and title.count(" ") < 4:
            return "contact", ""
        section = self._sections.get(name_key(title))
        return None if section == "item" else section, ""

    def _labelled(self, spaced: str, unbulleted: str, text: str) -> ClassifiedLine | None:
        label, colon, value = unbulleted.partition(":")
        key = name_key(label[:60]) if colon else ""
        # The colon is tried first, since a stray double space may sit inside a label.
        if key not in self._labels and key not in self._sections:
            if found := _LABELLED.match(spaced):
                label, value, key = found[1], " ".join(found[2].split()), name_key(found[1])
            elif not colon:
                return None
        if field := self._labels.get(key):
            return ClassifiedLine(Shape("label", field), text, value.strip(" |"))
        section = "contact" if key.startswith(_CONTACT_HEADINGS) else self._sections.get(key)
        if section == "contact" and key.startswith(_CONTACT_HEADINGS) and unbulleted == text:
            return ClassifiedLine(Shape("heading", section), text)
        if section == "contact" or (not section and len(label) <= 40 and _sounds_private(label)):
            return ClassifiedLine(Shape("private"), text, text)
        # A lone "Notes: chased on Monday" is a remark within its section.
        is_remark = unbulleted != text or (section == "notes" and " " not in label.strip())
        if section and section != "item" and not is_remark:
            shape = Shape("heading", section, bool(value.strip()), says_drawn=drawn_date(text) is not None)
            return ClassifiedLine(shape, text, value.strip())
        return None

    def _text(self, unbulleted: str, text: str) -> ClassifiedLine:
        shape = Shape(
            "text",
            sounds_private=_sounds_private(text[:80]),
            leads_on=text.endswith(":"),
            says_drawn=drawn_date(text) is not None,
            signs_off=bool(_SIGN_OFF.fullmatch(text)),
            misspells=self._misspelt(unbulleted),
        )
        return ClassifiedLine(shape, text, text)

    def _misspelt(self, text: str) -> str:
        """Allows one typo in a short label, and two in a long one. "Verified by" is not a typo."""
        found = _LABELLED.match(text)
        if not found or not found[2] or found[1].lower().endswith(" by"):
            return ""
        key = name_key(found[1])
        typos = 2 if len(key) > 11 else 1
        return next((field for label, field in self._labels.items() if OSA.distance(key, label) <= typos), "")


def drawn_date(text: str) -> str | None:
    """The date in a sentence like "Cycle 2027-03, file drawn 2027-03-22"."""
    found = _DRAWN.search(text)
    return found[1].rstrip(").") if found else None


def _sounds_private(title: str) -> bool:
    return bool(_PRIVATE.search(title.lower()))
