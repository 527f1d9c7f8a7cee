"""One value of a reply, checked against the source."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Literal

from pydantic import BaseModel, ConfigDict

from kit.domain.names import name_key, ref_key
from kit.domain.records import Item, Payment
from kit.read.holdfile.values import DATE_FIELDS
from kit.read.model.passage import Passage, Position
from kit.read.model.reply import UNKNOWN
from kit.read.model.selection import Selection
from kit.read.options import ReadOptions
from kit.text.dates import parse_date

Status = Literal["supported", "contradicted", "unmatched", "needs_review"]
Value = date | str | None

_MAY_BE_ABSENT = (*DATE_FIELDS, "release_decided_by")
_FREE_TEXT_FIELDS = (
    "item_class",
    "verification_regime",
    "release_decided_by",
)  # may be outside the known names
_BRACKETED = re.compile(r"(?:\s*\([^()\d]*\d[^()]*\))+$")


class Check(BaseModel):
    """Values are text here: None is "there is none", and "unknown" is "it does not say"."""

    model_config = ConfigDict(frozen=True)

    field: str
    item_ref: str | None = None
    returned: str | None  # by the model
    stated: str | None = UNKNOWN  # by the rules reader
    status: Status
    span: Position | None = None

    @property
    def is_usable(self) -> bool:
        return self.status in ("supported", "needs_review")


@dataclass(frozen=True)
class Grounds:
    """What one payment's, or one item's, values are checked against."""

    record: Payment | Item | None  # as the rules read it, with the line of each labelled value
    unread: Mapping[int, str]  # this record's lines from which the rules read nothing
    selection: Selection
    options: ReadOptions

    def check(self, field: str, returned: str | None, item_ref: str | None = None) -> tuple[Check, Value]:
        """The check of a value that the model returned, and the value to use."""
        claimed, stated = self._normalised(field, returned), self.stated(field)
        line = self.record.lines.get(field) if self.record else None
        if self.record and (stated != UNKNOWN or line or claimed == UNKNOWN):
            agreed = _same(field, claimed, stated) or (
                claimed == UNKNOWN and self._unknown_is_correct(field, line)
            )
            status: Status = "supported" if agreed else "contradicted"
            value, span = stated, self.span_of(line)
        else:
            value, (status, span) = claimed, self._in_prose(field, claimed)
        shown = None if stated is None else str(stated)
        check = Check(
            field=field, item_ref=item_ref, returned=returned, stated=shown, status=status, span=span
        )
        return check, value if check.is_usable else UNKNOWN

    def stated(self, field: str) -> Value:
        if self.record is None or field in self.record.unknown:
            return UNKNOWN
        value: Value = getattr(self.record, field)
        return value

    def passage(self, field: str) -> Passage:
        """The unread lines, except those that label a date as another field's."""
        lines = {at: text for at, text in self.unread.items() if self._dated_field(at) in (None, field)}
        return Passage(lines, self.options.date_order)

    def span_of(self, line: int | None) -> Position | None:
        if line is None or line not in self.selection.lines:
            return None
        text, kind = self.selection.lines[line], self.selection.kinds[line - 1]
        value = kind.content if kind.content and kind.content in text else text.strip()
        return Position(line, text.rfind(value), len(value))

    def _in_prose(self, field: str, claimed: Value) -> tuple[Status, Position | None]:
        passage = self.passage(field)
        if claimed == UNKNOWN:
            return "needs_review", None
        if claimed is None or claimed in self._names(field).values():
            return "needs_review" if passage else "unmatched", None  # inferred, so nothing to quote
        if span := _find(passage, field, claimed):
            return "needs_review", span
        # It is there, but on another field's or another item's line.
        elsewhere = _find(Passage(self.selection.lines, self.options.date_order), field, claimed)
        return ("contradicted", elsewhere) if elsewhere else ("unmatched", None)

    def _unknown_is_correct(self, field: str, line: int | None) -> bool:
        """Whether "unknown" is the right reply to a known value: no line gives it, or the policy lacks it."""
        listed = field not in ("item_class", "verification_regime")
        return line is None or not (listed or self.stated(field) in self._names(field).values())

    def _normalised(self, field: str, returned: str | None) -> Value:
        if returned == UNKNOWN:
            return UNKNOWN
        if field in _MAY_BE_ABSENT and (returned is None or self.options.words.is_absent(returned)):
            return None
        if not returned:
            return UNKNOWN
        if field in DATE_FIELDS:
            return parse_date(returned).read(None) or returned
        if field == "payee_name":
            return _BRACKETED.sub("", returned)
        return self._names(field).get(name_key(returned), returned)

    def _names(self, field: str) -> dict[str, str]:
        return {
            "item_class": self.options.class_names,
            "verification_regime": self.options.regime_names,
            "flag_status": self.options.words.flags,
            "payment_state": self.options.words.states,
            "release_decided_by": self.options.words.deciders,
        }.get(field, {})

    def _dated_field(self, line: int) -> str | None:
        kind = self.selection.kinds[line - 1]
        return kind.shape.name if kind.shape.kind == "label" and any(parse_date(kind.content)) else None


def _same(field: str, claimed: Value, stated: Value) -> bool:
    if not (isinstance(claimed, str) and isinstance(stated, str)):
        return claimed == stated
    if field == "payee_name":
        stated = _BRACKETED.sub("", stated)  # the model's was trimmed likewise
    key = ref_key if field == "application_ref" else name_key
    return key(claimed) == key(stated)


def _find(passage: Passage, field: str, claimed: date | str) -> Position | None:
    if isinstance(claimed, date):
        return passage.find_date(claimed) or passage.find_day_and_month(claimed)
    if field == "application_ref":
        *words, number = claimed.split() or [""]  # "PA-0412", or "Draw no. 7"
        if len(words) > 2 or not any(map(str.isdecimal, number)) or any(parse_date(claimed)):
            return None
        return passage.find_words(claimed) if words else passage.find_reference(number)
    return passage.find_words(claimed) if field in ("payee_name", *_FREE_TEXT_FIELDS) else None
