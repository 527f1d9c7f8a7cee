"""One labelled value: stated, stated absent, or unknown with a problem that says why."""

import re
from typing import Any

from kit.domain.names import DASHES, name_key
from kit.domain.problems import quoted
from kit.read.holdfile.lines import ClassifiedLine, drawn_date
from kit.read.options import ReadOptions
from kit.read.vocabulary import status_key
from kit.text.dates import FileOrder, parse_date, why_unread
from kit.text.money import parse_money, why_not_money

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
    """Why a value is unknown, and which kind of problem that is."""

    def __init__(self, why: str, kind: str = "value_unread") -> None:
        super().__init__(why)
        self.kind = kind


class ValueReader:
    """Reads a value's text in the policy's and the vocabulary's words."""

    def __init__(self, options: ReadOptions) -> None:
        self.options, self._words = options, options.words

    def read(self, name: str, text: str, order: FileOrder | None) -> Any:
        """Raises `UnknownValueError`."""
        words, options = self._words, self.options
        match name:
            case "payment_state":
                return _status(text, "state", words.states)
            case "flag_status":
                return _status(text, "status", words.flags)
            case "item_class":
                return self._name(text, "requirement", options.class_names)
            case "verification_regime":
                given = words.is_absent(text) and options.regime
                return given or self._name(text, "project type", options.regime_names)
            case _ if words.is_absent(text):
                return None
            case "release_decided_by":
                return words.deciders.get(name_key(text), text)
            case "subcontract":
                return text
            case "amount_held":
                if money := parse_money(text):
                    return money
                raise UnknownValueError(why_not_money(text))
        written = parse_date(text, options.timezone)
        if day := written.read(order):
            return day
        kind = "date_order" if written.ambiguous else "value_unread"
        raise UnknownValueError(why_unread(text, written, order), kind)

    def _name(self, text: str, kind: str, known: dict[str, str]) -> str:
        if self._words.is_absent(text) and name_key(text) not in known:
            raise UnknownValueError(f"No {kind} is given. Name one from the policy.")
        return known.get(name_key(text), text)


def value_text(line: ClassifiedLine) -> str:
    """What follows a label. The drawn date alone may stand in a sentence instead."""
    return line.content if line.shape.kind == "label" else drawn_date(line.text) or ""


def _status(text: str, kind: str, known: dict[str, str]) -> str:
    """The value that a line starts with. Its comment may name other values."""
    word = _COMMENT.split(text, maxsplit=1)[0]
    status = known.get(status_key(text)) or known.get(status_key(word))
    if status is None:
        choices = ", ".join(dict.fromkeys(known.values()))
        raise UnknownValueError(f"{quoted(word or text)} is not a {kind}. Use one of: {choices}.")
    return status
