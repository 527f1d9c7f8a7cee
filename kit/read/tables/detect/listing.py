"""What a table's titles, tab and file name say that its rows are: held, unpaid, or paid already."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from kit.domain.records import State
from kit.formats.sheet import Sheet
from kit.read.tables.grid import Row, filled
from kit.read.tables.layout import Listing
from kit.read.vocabulary import words_of
from kit.text.periods import PERIOD

_SAYS_HELD = re.compile(
    r"(?i)(?<![a-z])(?:holds?|held|withheld|blocked|stop pay|do ?n[o'’]?t (?:pay|release)|dnp|no.pay"
    r"|(?:^|(?<=are )|(?<=re ))holding|sitting on|not paying)(?![a-z])"
)
# A report's settings, such as "Include invoices on hold: Yes", do not say what all its rows are.
_A_SETTING = re.compile(
    r"(?i)\b(?:includ|incl\b|exclud|show)|\b(?:holds?|held)[\w ]*[:=] ?(?:all|both|no?)\b|="
)
_SAYS_UNPAID = re.compile(r"(?i)(?<![a-z])(?:open|unpaid|age?ing|aged|outstanding)(?![a-z])")
_ENDED: dict[str, State] = {
    **dict.fromkeys(("released", "lifted", "cleared", "resolved", "removed", "off"), "released"),
    **dict.fromkeys(("paid", "closed", "void", "voided", "done", "completed"), "not_held"),
}
# Any other word may turn it round, as in "To be paid" and "Held and released".
_ADDS_NOTHING = re.compile(
    r"\d+|ap|invoices?|bills?|holds?|payments?|items?|apps?|pay|list|log|report|history|archived?|already"
    r"|previously|recently|in|full|out|from|this|last|week|month|year|ytd|fy\d*|q\d|as|of|and"
)


def listing_of(titles: Sequence[str], file_name: str) -> Listing | None:
    if any(map(_says_held, titles)):
        return "holds"
    if _SAYS_HELD.search(file_name) and not any(map(_SAYS_UNPAID.search, titles)):
        return "holds_by_name"
    return "unpaid" if any(map(_SAYS_UNPAID.search, (*titles, file_name))) else None


def ended_state(sheet: Sheet, above: Sequence[Row]) -> State | None:
    """The state of every row, on a tab such as "Paid" or under a title such as "Released holds"."""
    if state := state_named(sheet.title):
        return state
    titles = [cell for row in above for cell in row if cell and not state_named(cell)]
    if any(map(_says_held, titles)):
        return None  # then a lone "Paid" is the key to a colour
    names = ["".join(row) for row in above if filled(row) == 1]
    names += [] if _says_held(sheet.title) else [PurePosixPath(sheet.file).stem.rpartition(" - ")[2]]
    return next(filter(None, map(state_named, names)), None)


def state_named(title: str) -> State | None:
    if re.search(r"[?=]|(?i:\bholds? ?(?:[/&+,]|and\b))", title):  # "Holds / Released" lists both
        return None
    words = [word for word in words_of(PERIOD.sub(" ", title[:200])) if not _ADDS_NOTHING.fullmatch(word)]
    return _ENDED[words[0]] if words and _ENDED.keys() >= {*words} else None


def _says_held(title: str) -> bool:
    return bool(_SAYS_HELD.search(title)) and not _A_SETTING.search(title)
