"""What a hold's memo and hold code ask for: as the user's mapping says, or else as their words read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import pandas as pd

from kit.domain.grouping import Distinct
from kit.domain.names import name_key, ref_key, word_key
from kit.domain.problems import Question, quoted
from kit.domain.reason import Reason
from kit.domain.requirement import Requirement
from kit.link.checklist.rows import PaymentRow
from kit.link.context import Context
from kit.reasons.asking import Background
from kit.reasons.confirmed import Confirmed
from kit.reasons.reader import LONGEST, OfficeWords, ReasonReader
from kit.reasons.requirements import WORD
from kit.text.periods import mid_month

_DIGITS = re.compile(r"\d+")
_NO_CODE = Reason(plain=True)
_UNCONFIRMED = "This reason was read from its words, so the verdict is provisional."
_GUESSED = "The meaning of {} was guessed, so the payment cannot have nothing open until that is confirmed."
_TOO_LONG = f"This reason has more than {LONGEST:,} characters, so it was not read. Shorten it."
_BY_MODEL = "A model read this reason, so the verdict is provisional."


@dataclass(slots=True)
class ReasonRow:
    """A row of the facts' reasons."""

    payment: int
    line: int | None
    reference: str | None
    may_be_unread: bool
    memo: str | None
    code: str | None
    cite: str | None
    cites_by_model: str | None
    reading: Reason | None = None  # an item's reference has none


class _TypedReason(NamedTuple):
    reason: Reason
    text: str  # its key in a mapping's `reasons`
    confirmed: bool
    unknown_code: str | None = None
    by_model: bool = False


class TypedReasons:
    def __init__(self, items: pd.DataFrame, jobs: Sequence[str], context: Context) -> None:
        """A reason may name the office's `jobs`, and its `items` by reference or in its own words."""
        self._context, self._answers = context, context.mapping.meanings("reasons")
        self._references = set(items["ref"][items["has_reference"]].unique())
        classes = Distinct.of(items["item_class"], items["is_paperwork"]).rows
        own = [row for row in classes if row[0] and row[0] not in context.policy.classes]
        self._classes = {name_key(name) for name, is_paperwork in own if not is_paperwork}
        self._confirmed = Confirmed(context.mapping.reasons)
        office = OfficeWords([name for name, is_paperwork in own if is_paperwork], jobs)
        self.reader = ReasonReader(
            context.requirements, cache(self._names_an_item), office._replace(confirmed=self._confirmed)
        )
        self._readings: dict[object, tuple[Reason, list[tuple[str, str]]]] = {}  # with their warnings

    def read(self, row: ReasonRow, payment: PaymentRow, day: date, suppliers: tuple[str, ...]) -> Reason:
        """Whatever a person should confirm or explain is reported."""
        # Without its payee and the day of the month, one reading serves many payments with this memo.
        payee = payment.payee_name if row.cite or _mentions(row.memo, payment.payee_name) else None
        background = Background(mid_month(day), self._context.mapping.date_order, suppliers, payee)
        if row.cite:  # from a letter, whose doubts are reported for the whole letter
            return self._as_meant(row.memo or "", [row.cite], background)
        key = row.memo, row.code, row.cites_by_model, background
        if key not in self._readings:
            reading = self._read(row.memo, row.code, background)
            if row.cites_by_model and not reading.confirmed:
                reading = self._with_model_reading(reading, row.cites_by_model.split("; "), background)
            self._ask_about(reading, payment.source, row.line)
            self._readings[key] = reading.reason, list(_warnings(reading))
        reason, warnings = self._readings[key]
        for kind, said in warnings:
            self._context.report(payment.source, row.line, "warning", kind, said)
        return reason

    def _ask_about(self, reading: _TypedReason, source: str, line: int | None) -> None:
        if not reading.confirmed or word_key(reading.text) in self._answers:
            proposed = None if reading.reason.unplaced else reading.reason.answer
            self._context.questions.append(Question("reasons", reading.text, source, line, proposed))
        if reading.unknown_code:
            self._context.questions.append(Question("reasons", reading.unknown_code, source, line))

    def _read(self, text: str | None, code: str | None, background: Background) -> _TypedReason:
        """A code and its memo add up. Where the memo names nothing, the code says what it is about."""
        both = ": ".join(filter(None, [code, text]))
        of_code = _NO_CODE
        if code:
            of_code = self._answered(code, background) or self.reader.read_code(code, background)
        if of_code.unplaced and not text and _says_only_held(code, of_code):
            return _TypedReason(Reason(), both, confirmed=False)
        of_both = self._answered(both, background)
        memo = of_both or self._answered(text, background) or self.reader.read(text or "", background)
        if (
            text
            and not memo.plain
            and (shared := self._confirmed.shared_by(both) or self._confirmed.shared_by(text))
        ):
            memo = self._as_meant(text, shared, background)
        if not (memo.names_something or (text and memo.plain)) and (of_code.names_something or not text):
            others = (text,) if text and of_code.other_reasons else of_code.other_reasons
            by_code = replace(
                of_code,
                asks=self._with_periods(of_code.asks, text, background),
                other_reasons=others,
                unknown_words=0
                if others
                else of_code.unknown_words + memo.unknown_words + (text or "").count("?"),
                is_guess=memo.is_guess,
                billed_for=memo.billed_for,
                faults=memo.faults,
            )
            return _TypedReason(by_code, both, confirmed=of_code.plain and not text)
        code_is_unknown = text and (of_code.unplaced or of_code.unknown_words) and not memo.other_reasons
        code_is_unknown = code_is_unknown and not (
            _says_only_held(code, of_code) or _is_short_for(code, memo)
        )
        called = both if of_both else text or both
        reason = _added_up(memo, of_code) if code else memo
        return _TypedReason(reason, called, memo.plain, code if code_is_unknown else None)

    def _with_periods(
        self, asks: tuple[Requirement, ...], text: str | None, background: Background
    ) -> tuple[Requirement, ...]:
        """The code "CPR" with the memo "missing w/e 11/14" asks for that week alone."""
        if not text or len(asks) != 1:
            return asks
        together = self.reader.read(f"{asks[0].answer} {text}", background._replace(may_guess=False)).asks
        return together if {one.for_period(None) for one in together} == set(asks) else asks

    def _answered(self, text: str | None, background: Background) -> Reason | None:
        if not (text and self._answers) or (answer := self._answers.get(word_key(text))) is None:
            return None
        return self._as_meant(text, [answer] if isinstance(answer, str) else answer, background)

    def _as_meant(self, text: str, answer: Sequence[str], background: Background) -> Reason:
        """What is no requirement keeps the words of `text`, which also says what was billed."""
        meant = self.reader.read_answer(answer, background)
        typed = self.reader.read(text, background._replace(may_guess=False))
        return replace(
            meant,
            other_reasons=(typed.other_reasons or (text,)) if meant.other_reasons else (),
            plain=True,
            excepted=typed.excepted,
            is_final=meant.is_final or typed.is_final,
            billed_for=typed.billed_for,
            faults=typed.faults,
        )

    def _with_model_reading(
        self, reading: _TypedReason, answer: Sequence[str], background: Background
    ) -> _TypedReason:
        """Adds what a model found in the memo to what the rules found."""
        own, added = reading.reason, self._as_meant(reading.text, answer, background)
        reason = replace(
            own,
            asks=tuple(dict.fromkeys([*own.asks, *added.asks])),
            other_reasons=own.other_reasons or added.other_reasons,
            unplaced=added.unplaced,
        )
        return reading._replace(reason=reason, by_model=True)

    @cached_property
    def _reference_patterns(self) -> set[str]:
        return {_DIGITS.sub("0", key) for key in self._references if _DIGITS.search(key)}

    def _names_an_item(self, text: str) -> bool:
        """Whether a text is an item's reference, is shaped like one, or is a class that the policy lacks."""
        if self._classes and name_key(text) in self._classes:
            return True
        if not self._references:
            return False
        key = ref_key(text)
        return key in self._references or _DIGITS.sub("0", key) in self._reference_patterns


def _warnings(reading: _TypedReason) -> Iterator[tuple[str, str]]:
    """The kind and the message of each."""
    reason, text = reading.reason, quoted(reading.text)
    if code := reading.unknown_code:
        yield "reason_partly_read", f"The hold code {quoted(code)} is not known, and may be another reason."
    if len(reading.text) > LONGEST and reason.unplaced:
        yield "reason_too_long", _TOO_LONG
    elif reading.by_model:
        yield "reason_by_model", _BY_MODEL
    elif reason.unplaced:
        return
    elif reason.unknown_words:
        yield (
            "reason_partly_read",
            f"The reason {text} has words that are not known, and may be another reason.",
        )
    elif reason.is_guess:
        yield "reason_guessed", _GUESSED.format(text)
    elif not reading.confirmed:
        yield "reason_unconfirmed", _UNCONFIRMED


def _mentions(memo: str | None, payee: str | None) -> bool:
    return not _word_keys(memo or "").isdisjoint(_word_keys(payee or ""))


@lru_cache(maxsize=1 << 14)
def _word_keys(text: str) -> frozenset[str]:
    return frozenset(map(name_key, WORD.findall(text)))


def _added_up(memo: Reason, code: Reason) -> Reason:
    """A memo that names a part or a period narrows its own code: "INS" with "GL" is general liability."""
    narrowed = {one.item_class for one in memo.asks}
    added = [one for one in code.asks if one.item_class not in narrowed and not memo.references]
    is_background = code.is_final and memo.asks  # "RET" beside "need final waiver"
    return replace(
        memo,
        asks=(*memo.asks, *added),
        other_reasons=memo.other_reasons or (() if is_background else code.other_reasons),
        is_final=memo.is_final or code.is_final,
    )


def _says_only_held(code: str | None, read: Reason) -> bool:
    """As "H" and "Manual" do."""
    return len(code or "") < 2 or not (read.unknown_words or _DIGITS.search(code or ""))


def _is_short_for(code: str | None, memo: Reason) -> bool:
    """Whether the code is a word of a class that the memo cites, as "SAFETY" is beside an orientation."""
    return any(name_key(code or "") in re.split("[_ -]", one.item_class.lower()) for one in memo.asks)
