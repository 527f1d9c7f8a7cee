"""What one line of a hold file looks like, whatever stands around it."""

import re
import unicodedata
from typing import Literal, NamedTuple

from kit.names import DASHES, name_key
from kit.vocabulary import Vocabulary

Kind = Literal["blank", "rule", "heading", "label", "text", "private"]


class Line(NamedTuple):
    kind: Kind
    text: str = ""  # without markup and stray spaces
    name: str = ""  # a heading's section, or a label's field
    value: str = ""  # what follows a label, or a heading on its own line


BLANK = Line("blank")
RULE = Line("rule")
OTHER = "other"  # the section under a heading that the vocabulary lacks

_RULE = re.compile(rf"[-=_*~+|:─━═ {DASHES}]{{3,}}|[{DASHES}]{{2}}")
_PAGE_NUMBER = re.compile(r"(?:page \d+(?: ?(?:of|/) ?\d+)?|- \d+ -)", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\x1a"), None) | {0xAD: "-"}
_MARKUP = re.compile(r"\*\*|`|\\(?=[_$#*.()-])|^[>|\s]+|[|\\\s]+$")
_BULLET = re.compile(rf"[-*+•·▪◦\uf0b7{DASHES}] ")
_NUMBERING = re.compile(r"(?:section )?\d{1,2}[.):] ", re.IGNORECASE)
_LABELLED = re.compile(rf"([^\W\d][\w .'/]{{1,40}}?) ?(?:[:=|]|\t|  |\.{{3,}}| [-{DASHES}]+ )[\s:|]*(.*)")
_CONTINUED = re.compile(r" ?\((?:continued|cont'?d?\.?)\)$", re.IGNORECASE)
_PRIVATE = re.compile(
    r"contact|bank|remit|routing|iban|sort code|accountant|account n|phone|extension|tax id", re.IGNORECASE
)


class Lines(dict[str, Line]):
    """Looks a line up by its raw text. Files repeat most of their lines, so each is worked out once."""

    def __init__(self, words: Vocabulary) -> None:
        self._sections, self._labels = words.sections, words.labels

    def __missing__(self, raw: str) -> Line:
        line = self[raw] = self._classify(raw)
        return line

    def _classify(self, raw: str) -> Line:
        if not raw.isascii() or "\x1a" in raw:
            raw = unicodedata.normalize("NFC", raw).translate(_INVISIBLE)
        spaced = _unmarked(raw)
        text = " ".join(spaced.split())
        if not text or _PAGE_NUMBER.fullmatch(text):
            return RULE if "***" in raw else BLANK
        if _RULE.fullmatch(text):
            return RULE
        if text[0] == "#":
            title = text.strip("# ")
            known = self._heading(title) or self._labelled(title, title)
            return known or Line("heading", title, "contact" if is_private(title) else OTHER)
        return self._heading(text) or self._labelled(spaced, text) or Line("text", text)

    def _heading(self, text: str) -> Line | None:
        if len(text) > 80 or _BULLET.match(text) or text[-1:] in (",", ".", ";"):
            return None
        title = text[numbering.end() :] if (numbering := _NUMBERING.match(text)) else text
        title = _CONTINUED.sub("", title.rstrip(": "))
        section = self._sections.get(name_key(title))
        if section and section != "item":
            return Line("heading", text, section)
        start, _, reference = title.rpartition(" ")
        if self._sections.get(name_key(start)) == "item" and name_key(reference):
            return Line("heading", text, "item", reference.strip("#()[]"))
        return None

    def _labelled(self, spaced: str, text: str) -> Line | None:
        if bullet := _BULLET.match(text):
            spaced = spaced[bullet.end() :].lstrip()
        # A stray double space may sit inside a label, so a colon is tried first.
        label, colon, value = (text[bullet.end() :] if bullet else text).partition(":")
        if not (colon and name_key(label[:60]) in self._labels):
            found = _LABELLED.match(spaced)
            if found and (not colon or name_key(label[:60]) not in self._sections):
                label, value = found[1], " ".join(found[2].split())
            elif not colon:
                return None
        key = name_key(label[:60])
        if field := self._labels.get(key):
            return Line("label", text, field, value.strip(" |"))
        section = self._sections.get(key)
        if section == "contact" or (not section and len(label) <= 40 and is_private(label)):
            return Line("private", text)
        # A lone "Notes: chased on Monday" is a remark within its section.
        if section and section != "item" and not bullet and (section != "notes" or " " in label.strip()):
            return Line("heading", text, section, value.strip())
        return None


def is_private(title: str) -> bool:
    return bool(_PRIVATE.search(title))


def _unmarked(raw: str) -> str:
    return _MARKUP.sub("", raw.strip())
