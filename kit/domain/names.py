"""Keys for comparing names: two spellings are the same name if their keys are equal. Nothing is fuzzy."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache

DASHES = "‐‑‒–—―−﹘﹣－"
ANY_DASH = re.compile(f"[{DASHES}]")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[\W_]+(?=\d)")
_MIXED = re.compile(r"(?=.*\d)(?=.*[^\W\d_])")
_LETTERS_OR_NUMBER = re.compile(r"[^\W\d_]+|[^\D0]\d*|0(?!\d)")
_INVOICE_LABEL = re.compile(
    r"^(?:(?:pay(?:ment)?|app(?:lication)?|inv(?:oice)?|for|no|number|draw|req(?:uest|uisition)?)(?![a-z])\W*)+",
    re.IGNORECASE,
)


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """A word, payee or project without its case, spacing and punctuation: "W-9" and "w9" are one.

    Accents and vowel marks are kept, and so is a gap between digits: "1-12" is not "11-2".
    """
    pieces = _BETWEEN_DIGITS.split(name)
    return ".".join([unicodedata.normalize("NFKC", piece).casefold().translate(_KEPT) for piece in pieces])


class _LettersAndDigits(dict[int, int | None]):
    """A table for `str.translate` that drops every other character."""

    def __missing__(self, code: int) -> int | None:
        return self.setdefault(code, code if unicodedata.category(chr(code))[0] in "LMN" else None)


_KEPT = _LettersAndDigits()


def word_key(word: str) -> str:
    """As `name_key`, except that a word of symbols alone, such as a tick, stays itself."""
    return name_key(word) or word


def header_key(header: str) -> str:
    """As `word_key`, except that a sign counts: "Vendor #" is not "Vendor", nor "Retainage %" "Retainage"."""
    return word_key(header) + "".join(sign for sign in "#№%?$€£" if sign in header)


def numbered(headers: Iterable[str], key: Callable[[str], str] = header_key) -> list[str]:
    """The headers, with a repeated one numbered as in "Status (2)"."""
    seen: Counter[str] = Counter()
    names = []
    for header in headers:
        seen[key(header)] += 1
        times = seen[key(header)]
        names.append(f"{header} ({times})" if header and times > 1 else header)
    return names


@lru_cache(maxsize=1 << 16)
def number_key(number: str) -> str:
    """A vendor, job or subcontract number. Spreadsheets drop zeros, so "SC 0072" is "sc-72"."""
    return " ".join(_LETTERS_OR_NUMBER.findall(number.upper())) or number


def ref_key(reference: str) -> str:
    """A reference without its case and kind of dash. "A-11" and "A1-1" stay apart."""
    return with_hyphens(reference).strip().upper()


def invoice_key(reference: str) -> str:
    """An invoice's number without its label, as letters and reports differ in that: "Pay App #05" is "5"."""
    return number_key(_INVOICE_LABEL.sub("", reference))


def looks_like_a_reference(token: str) -> bool:
    """It has letters and digits together."""
    return bool(_MIXED.match(token))


def with_hyphens(text: str) -> str:
    """The text with plain hyphens for the dashes that a word processor substitutes."""
    return text if text.isascii() else ANY_DASH.sub("-", unicodedata.normalize("NFKC", text))
