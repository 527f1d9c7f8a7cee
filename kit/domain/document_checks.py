"""One thing that a reviewer would check on a document, and how it came out."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from kit.domain.formatting import spelt_out

CheckName = Literal[
    "payee",
    "job",
    "kind",
    "period",
    "invoice",
    "dates",
    "in_force",  # on the judging date
    "signature",
    "amount",
    "exceptions",
    "customer",
    "holder",
    "limit",
    "form",
    "policy",
]
CheckState = Literal["failed", "look_at_this", "passed"]

# To fail one of these is to be another document than the one wanted, and not a faulty one.
IDENTIFYING: tuple[CheckName, ...] = ("kind", "period", "invoice", "form", "policy")


class DocumentCheck(NamedTuple):
    name: CheckName
    state: CheckState
    sentence: str  # for a failed check, one that can be sent to the payee
    place: str | None = None  # the name of its box among the document's
    unread: str | None = None  # a value without which the document cannot be matched, such as "expiry date"
    overruled: str | None = None  # who overruled a failure, and why
    is_a_warning: bool = False  # something is there to look at, and not only unread

    @property
    def stops_it(self) -> bool:
        return self.state == "failed" and not self.overruled

    @property
    def may_be_overruled(self) -> bool:
        """Nobody's word puts an expired policy in force. If its date was misread, that is corrected."""
        return self.stops_it and self.name != "in_force"

    @property
    def label(self) -> str:
        return spelt_out(self.name)


def passed(name: CheckName, sentence: str, place: str | None = None) -> DocumentCheck:
    return DocumentCheck(name, "passed", sentence, place)


def failed(name: CheckName, sentence: str, place: str | None = None) -> DocumentCheck:
    return DocumentCheck(name, "failed", sentence, place)


def look(name: CheckName, sentence: str, place: str | None = None) -> DocumentCheck:
    return DocumentCheck(name, "look_at_this", sentence, place)


def warned(name: CheckName, sentence: str, place: str | None = None) -> DocumentCheck:
    return DocumentCheck(name, "look_at_this", sentence, place, is_a_warning=True)


def not_clear(name: CheckName, value: str) -> DocumentCheck:
    return DocumentCheck(name, "look_at_this", f"Its {value} is not clear.", unread=value)


def is_another_document(checks: Iterable[DocumentCheck]) -> bool:
    return any(one.stops_it and one.name in IDENTIFYING for one in checks)
