"""One labelled value: stated, stated absent, or unknown with a problem that says why."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any

from kit.names import DASHES, name_key
from kit.problems import quoted
from kit.read.dates import DateOrder, parse_date, why_unread
from kit.read.money import Money, parse_money, why_not_money
from kit.read.options import ReadOptions

DATE_FIELDS = ("drawn_on", "hold_set_on", "released_on", "last_verified", "evidence_received")

LABELS = {
    "application_ref": "Pay Application",
    "payee_name": "Payee",
    "project": "Project",
    "subcontract": "Subcontract",
    "drawn_on": "File drawn",
    "verification_regime": "Verification regime",
    "payment_state": "State",
    "hold_set_on": "Hold set on",
    "released_on": "Released on",
    "release_decided_by": "Release decided by",
    "amount_held": "Amount held",
    "item_class": "Class",
    "flag_status": "Flag",
    "last_verified": "Last verified",
    "evidence_received": "Evidence received",
}

_COMMENT = re.compile(rf" ?(?:--|[—–―]|[(;])| [-{DASHES}] | -$")


class UnknownValueError(ValueError):
    """Why a value is unknown, and the remedy."""


class Values(dict[tuple[str, str], Any]):
    """Looks a value up by its field and text, under one order of day and month."""

    def __init__(self, options: ReadOptions, order: DateOrder | None) -> None:
        self._options, self.words, self._order = options, options.words, order
        self._readers: dict[str, Callable[[str], object]] = {
            **dict.fromkeys(DATE_FIELDS, self._date),
            "payment_state": lambda text: _status(text, "state", self.words.states),
            "flag_status": lambda text: _status(text, "flag", self.words.flags),
            "item_class": lambda text: self._name(text, "class", options.class_names),
            "verification_regime": self._regime,
            "release_decided_by": self._decider,
            "amount_held": self._money,
            "subcontract": lambda text: None if self.words.is_absent(text) else text,
        }

    def __missing__(self, key: tuple[str, str]) -> Any:
        value = self[key] = self._readers[key[0]](key[1])
        return value

    def _date(self, text: str) -> date | None:
        written = parse_date(text, self._options.timezone)
        day = written.read(self._order)
        if day is None and not self.words.is_absent(text):
            raise UnknownValueError(why_unread(text, written))
        return day

    def _money(self, text: str) -> Money | None:
        money = parse_money(text)
        if money is None and not self.words.is_absent(text):
            raise UnknownValueError(why_not_money(text))
        return money

    def _name(self, text: str, kind: str, known: dict[str, str]) -> str:
        if self.words.is_absent(text) and name_key(text) not in known:
            raise UnknownValueError(f"No {kind} is given. Name one from the policy.")
        return known.get(name_key(text), text)

    def _regime(self, text: str) -> str:
        if self._options.regime and self.words.is_absent(text):
            return self._options.regime
        return self._name(text, "regime", self._options.regime_names)

    def _decider(self, text: str) -> str | None:
        return None if self.words.is_absent(text) else self.words.deciders.get(name_key(text), text)


def _status(text: str, kind: str, known: dict[str, str]) -> str:
    """The value that a line starts with. Its comment may name other values."""
    word = _COMMENT.split(text, maxsplit=1)[0]
    status = known.get(name_key(text)) or known.get(name_key(word))
    if status is None or "?" in word:
        choices = ", ".join(dict.fromkeys(known.values()))
        raise UnknownValueError(f"{quoted(word or text)} is not a {kind}. Use one of: {choices}.")
    return status
