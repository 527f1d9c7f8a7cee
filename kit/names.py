"""When two spellings are the same name. Whole names only: nothing here is fuzzy."""

import re
import unicodedata
from functools import lru_cache

DASHES = "‐‑‒–—―−﹘﹣－"
_TO_HYPHEN = str.maketrans(dict.fromkeys(DASHES, "-"))
_PUNCTUATION = re.compile(r"[\W_]+")


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """A word, payee or project without its case, spacing and punctuation: "W-9" and "w9" are one."""
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", name).casefold())


def ref_key(reference: str) -> str:
    """A reference without its case and kind of dash. "A-11" and "A1-1" stay apart."""
    if not reference.isascii():
        reference = unicodedata.normalize("NFKC", reference).translate(_TO_HYPHEN)
    return reference.strip().upper()
