"""The trade's words for requirements and for holds: data/requirements.json, and the user's own."""

from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from kit import resources
from kit.errors import OptionError
from kit.formats.environment import user_home
from kit.formats.jsonfile import read_json_file

# "open" and "cleared" give a requirement's status. "everything" cites all of a payee's items. "other" is a
# reason outside compliance. "unplaced" looks like a requirement but is not one, such as "business license".
MemoWord = Literal["other", "everything", "unplaced", "open", "cleared", "period", "person", "filler"]
# What a word may also do in a phrase. `kit/reasons/phrases.py` says what follows from each.
Role = Literal[
    "hold",  # it only restates the hold: "do not pay"
    "setting",  # another reason by itself, and mere background beside paperwork: "retention"
    "final",
    "billing",  # it describes the bill: "pay app"
    "supplier",
    "release",  # a lien release, unless it is the verb
    "document",  # a kind of paper: "letter", "affidavit"
    "signature",
    "event",  # a date after it is no period: "since"
    "cancelled",  # a fault that no expiry date answers, as is the next
    "deficient",
    "consent",  # somebody must agree: "not without Tom's OK"
    "request",
    "negation",
    "need",  # after a negation, it says that all is well: "no longer required"
]


class ClassWords(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    label: str | None = None  # with one, it is a requirement by this name even if the policy lacks it
    names: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()  # names for it only beside a word about signing: "subcontract not signed"
    codes: tuple[str, ...] = ()  # read only in a column of hold codes
    expires: bool = False  # a date under it in a tracker is an expiry date
    periodic: bool = False  # it is owed for each job and period
    parts: dict[str, tuple[str, ...]] = {}
    endorsements: tuple[str, ...] = ()  # the parts that have no expiry of their own


class TradeWords(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1]
    classes: dict[str, ClassWords] = {}
    part_labels: dict[str, str] = {}
    full_names: dict[str, str] = {}  # for a message to the payee: by a part, or by a class's label
    memo: dict[MemoWord | Literal["other_codes", "everything_codes"], tuple[str, ...]] = {}
    short_names: dict[str, tuple[str, ...]] = {}  # that name a requirement only in a reason, and alone
    roles: dict[Role, tuple[str, ...]] = {}


def trade_words() -> tuple[TradeWords, ...]:
    """The shipped words, and then those of a requirements.json in the user's data folder."""
    paths = (folder / "requirements.json" for folder in (resources.DATA, user_home()))
    return tuple(_read(path, path.stat().st_mtime_ns) for path in paths if path.is_file())


@cache
def part_labels() -> dict[str, str]:
    return trade_words()[0].part_labels


@cache
def full_names() -> dict[str, str]:
    return trade_words()[0].full_names


@cache
def _read(path: Path, _modified_at: int) -> TradeWords:
    """Cached by modification time, so that an edited file is read again."""
    return read_json_file(path, TradeWords, OptionError)
