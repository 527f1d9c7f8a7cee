"""What a hold's memo and hold code ask for: as the user's mapping says, or else as their words read."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from kit.domain.names import name_key, ref_key, word_key
from kit.domain.problems import Question, quoted
from kit.domain.remedies import REMEDY
from kit.link.context import Context
from kit.reasons.reader import Memo, MemoReader

_DIGITS = re.compile(r"\d+")
_REMEDY = REMEDY["reason_partly_read"]
_UNCONFIRMED = (
    f"This reason was read from its words, so the verdict is provisional. {REMEDY['reason_unconfirmed']}"
)
_BY_MODEL = f"A model read this reason, so the verdict is provisional. {REMEDY['reason_unconfirmed']}"


class Reason(NamedTuple):
    """A row of the facts' reasons."""

    payment: int
    line: int | None
    reference: str | None
    may_be_unread: bool
    memo: str | None
    code: str | None
    cites: str | None
    cites_by_model: str | None


class _Reading(NamedTuple):
    memo: Memo
    text: str  # its key in a mapping's `reasons`
    confirmed: bool
    unknown_code: str | None = None
    by_model: bool = False


class TypedReasons:
    def __init__(self, references: Collection[str], classes: Collection[str], context: Context) -> None:
        """`references` are the item references on file. `classes` are those on file that the policy lacks."""
        self._context, self._answers = context, context.mapping.meanings("reasons")
        self._references, self._classes = references, set(map(name_key, classes))
        self._reference_patterns = {_DIGITS.sub("0", key) for key in references if _DIGITS.search(key)}
        self._memos = MemoReader(context.requirements, self._names_an_item)
        self._reading = cache(self._read)
        self._asked: set[_Reading] = set()

    def read(self, reason: Reason, source: str) -> Memo:
        """What the reason names. Whatever a person should confirm or explain is reported."""
        if reason.cites:  # from a letter, whose doubts are reported for the whole letter
            return self._as_meant(reason.memo or "", reason.cites)
        reading, context = self._reading(reason.memo, reason.code), self._context
        if reason.cites_by_model and not reading.confirmed:
            reading = self._with_model_reading(reading, reason.cites_by_model)
        memo, place = reading.memo, (source, reason.line)
        if reading not in self._asked:
            self._asked.add(reading)
            if not reading.confirmed or word_key(reading.text) in self._answers:
                proposed = None if memo.unplaced else memo.answer
                context.questions.append(Question("reasons", reading.text, *place, proposed))
            if reading.unknown_code:
                context.questions.append(Question("reasons", reading.unknown_code, *place))
        if reading.unknown_code:
            said = f"The hold code {quoted(reading.unknown_code)} is not known, and may be another reason."
            context.report(*place, "warning", "reason_partly_read", f"{said} {_REMEDY}")
        if reading.by_model:
            context.report(*place, "warning", "reason_by_model", _BY_MODEL)
        elif memo.stray_words and not memo.unplaced:
            said = (
                f"The reason {quoted(reading.text)} has words that are not known, and may be another reason."
            )
            context.report(*place, "warning", "reason_partly_read", f"{said} {_REMEDY}")
        elif not reading.confirmed and not memo.unplaced:
            context.report(*place, "warning", "reason_unconfirmed", _UNCONFIRMED)
        return memo

    def _read(self, text: str | None, code: str | None) -> _Reading:
        """A code is used where the memo names nothing, and a code for another reason always counts."""
        both = ": ".join(filter(None, [code, text]))
        of_code = (self._answered(code) or self._memos.read_code(code)) if code else Memo(plain=True)
        memo = self._answered(both) or self._answered(text) or self._memos.read(text or "")
        if not (memo.names_something or (text and memo.plain)) and (of_code.names_something or not text):
            others = (text,) if text and of_code.other_reasons else of_code.other_reasons
            by_code = replace(
                of_code, other_reasons=others, unknown_words=0 if others else memo.unknown_words
            )
            return _Reading(by_code, both, confirmed=of_code.plain and not text)
        # "H" and "Manual hold" say only that there is a hold.
        is_vague = len(code or "") < 2 or not (of_code.unknown_words or (code or "").isdecimal())
        code_is_unknown = text and of_code.unplaced and not is_vague and not memo.other_reasons
        code_is_unknown = code_is_unknown and not _is_short_for(code, memo)
        memo = replace(memo, other_reasons=memo.other_reasons or of_code.other_reasons)
        called = both if word_key(both) in self._answers else text or both
        return _Reading(memo, called, memo.plain, code if code_is_unknown else None)

    def _answered(self, text: str | None) -> Memo | None:
        if not text or (answer := self._answers.get(word_key(text))) is None:
            return None
        return self._as_meant(text, answer if isinstance(answer, str) else "; ".join(answer))

    def _as_meant(self, text: str, cites: str) -> Memo:
        """Reads `cites` in place of `text`. A reason that is no requirement keeps the words of `text`."""
        memo = self._memos.read(cites)
        as_typed = self._memos.read(text).other_reasons or (text,)
        return replace(memo, other_reasons=as_typed if memo.other_reasons else (), plain=True)

    def _with_model_reading(self, reading: _Reading, cites: str) -> _Reading:
        """Adds what a model found in the memo to what the rules found."""
        own, added = reading.memo, self._as_meant(reading.text, cites)
        memo = replace(
            own,
            cited=tuple(dict.fromkeys([*own.cited, *added.cited])),
            other_reasons=own.other_reasons or added.other_reasons,
            unplaced=added.unplaced,
        )
        return reading._replace(memo=memo, by_model=True)

    def _names_an_item(self, text: str) -> bool:
        """Whether a text is an item's reference, is shaped like one, or is a class that the policy lacks."""
        key = ref_key(text)
        return (
            key in self._references
            or _DIGITS.sub("0", key) in self._reference_patterns
            or name_key(text) in self._classes
        )


def _is_short_for(code: str | None, memo: Memo) -> bool:
    """Whether the code is a word of a class that the memo cites, as "LIEN" is beside a waiver."""
    classes = (cited.requirement.item_class for cited in memo.cited if cited.requirement)
    return any(name_key(code or "") in item_class.split("_") for item_class in classes)
