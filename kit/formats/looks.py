"""What a cell's format adds to its value: a currency, an order of day and month, a tick, a colour."""

import re
from functools import lru_cache
from typing import NamedTuple

from kit.formats.legends import colour_name
from kit.formats.sheet import DateOrder

_SYMBOL_FONTS = {
    "wingdings": dict(zip("üûþýxo¨q", "✓✗☑☒☒☐☐☐", strict=True)),
    "wingdings 2": dict(zip("PORQST£", "✓✗☑☒☒☒☐", strict=True)),
    "webdings": dict(zip("arc", "✓✗☐", strict=True)),
    "marlett": dict(zip("abr", "✓✓✗", strict=True)),
}
_PRIVATE_USE = 0xF000  # Office also stores a symbol font's letters from here up

_BRACKETED_CURRENCY = re.compile(r"\[\$([^-\]]+)(?:-([0-9A-Za-z-]+))?\]")
_BRACKETS_AND_PADDING = re.compile(r"\[[^\]]*\]|[_*].")
_SIGN = re.compile(r"(?:\b[A-Z]{1,2})?\$|[€£¥₹]")
_CODE = re.compile(r"\b[A-Z]{3}\b")
_LOCAL_SIGNS = {"zł": "PLN", "Kč": "CZK", "Ft": "HUF", "₪": "ILS", "₩": "KRW", "Fr": "CHF", "R": "ZAR"}
_KRONER = {"406": "DKK", "414": "NOK", "814": "NOK", "41D": "SEK", "DK": "DKK", "NO": "NOK", "SE": "SEK"}
_BEFORE_A_DATE = re.compile(r'(?i)"([^"]*[a-z]{3}[^"]*?) ?"[\\ ]*[mdy]')
_AFTER_A_DATE = re.compile(r'(?i)[dy][\\ ]*" ?([^"]*(?:[a-z]{3}|[*†‡])[^"]*)"(?:;@)?$')
_NUMERIC_DATE = re.compile(r"(?:ddd+,? )?(?:(?P<mdy>mm?[-/. ]+dd?)|dd?[-/. ]+mm?)(?![dm])")


class Look(NamedTuple):
    struck: bool = False
    fill: str = ""  # a colour other than white, in any notation
    font: str = ""  # only a font of symbols
    currency: str = ""  # as it goes before a number
    date_order: DateOrder | None = None
    ink: str = ""  # the text's colour unless that is black, grey or white; or else "italic"
    remark: str = ""  # words or a star that a date's format shows, as in "sent {}"


PLAIN = Look()


@lru_cache(maxsize=1024)
def look_of(
    number_format: str = "",
    font: str = "",
    fill: str = "",
    struck: bool = False,
    ink: str = "",
    italic: bool = False,
) -> Look:
    """`number_format` is a code as Excel writes it, such as m/d/yy."""
    font, fill, ink = font.lower(), fill.lower().removeprefix("#"), ink.lower().removeprefix("#")
    return Look(
        struck,
        "" if fill in ("ffffff", "fff", "white", "transparent", "none") else fill,
        font if font in _SYMBOL_FONTS else "",
        _currency(number_format),
        _date_order(number_format),
        "italic" * italic if colour_name(ink) in (None, "black", "grey") else ink,
        _remark(number_format),
    )


def symbol(text: str, font: str) -> str:
    """The tick, cross or box that a letter such as ü is in a font such as Wingdings."""
    letter = text.strip()
    if len(letter) != 1:
        return text
    return _SYMBOL_FONTS.get(font.lower(), {}).get(chr(ord(letter) % _PRIVATE_USE), text)


def _remark(number_format: str) -> str:
    if found := _AFTER_A_DATE.search(number_format):
        return f"{{}} {found[1]}"
    return f"{found[1]} {{}}" if (found := _BEFORE_A_DATE.match(number_format)) else ""


def _currency(number_format: str) -> str:
    if named := _BRACKETED_CURRENCY.search(number_format):
        sign, locale = named[1].strip(" ."), (named[2] or "").upper().rpartition("-")[2].lstrip("0")
        shown = _KRONER.get(locale, "") if sign == "kr" else _LOCAL_SIGNS.get(sign, sign)
    else:
        shown = _literal(number_format)
        if not re.search("[#0][,.][#0]", shown):  # "INV"0000 is a reference
            shown = _CODE.sub("", shown)
    if code := _CODE.search(shown):
        return f"{code[0]} "
    return found[0] if (found := _SIGN.search(shown)) else ""


def _date_order(number_format: str) -> DateOrder | None:
    """Only numeric formats show the order: d-mmm-yy is also common in the US."""
    found = _NUMERIC_DATE.match(_literal(number_format).lower())
    return None if not found else "mdy" if found["mdy"] else "dmy"


def _literal(number_format: str) -> str:
    return re.sub(r'["\\]', "", _BRACKETS_AND_PADDING.sub("", number_format))
