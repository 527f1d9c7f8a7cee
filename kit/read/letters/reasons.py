"""What a letter's sentences ask for, and what they say is in order.

Sentences are split into phrases, and each is marked open or cleared. The requirements and periods in the open
ones are joined into a memo, such as "payroll for October and w9", for the same memo reader that reports use.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from kit.read.letters import wording
from kit.read.letters.messages import Statement
from kit.reasons.reader import Cited, MemoReader
from kit.reasons.requirements import WORD, Requirement, Requirements
from kit.text.periods import PERIOD

Status = Literal["open", "cleared"]

_TOKEN = re.compile(
    rf"{PERIOD.pattern}|\$?\d+(?:,\d{{3}})+|{WORD.pattern}|\(\w\)|[,;/&]| - |\.\ ", PERIOD.flags
)
_JOINS = (",", "and", "&", "or", "plus", "-")
_MORE_DAYS = re.compile(
    r"\b([A-Z][a-z]{2,8}\.?) (\d\d?(?:st|nd|rd|th)?)(,? and|,| &) (\d\d?(?:st|nd|rd|th)?)\b(?![/:])"
)
_PLURAL_VERB = re.compile(r"\b(?:are|were|have|look|remain)\b", re.IGNORECASE)
_REFERS_BACK = re.compile(r"\b(?:it|they|them|which|that one|this one)\b", re.IGNORECASE)
_PERIOD_LIST_WORDS = 3  # a phrase that only continues a list of periods has fewer unknown words than this


@dataclass(eq=False)
class Phrase:
    """Part of a statement, between separators such as a comma, "and" or "but"."""

    statement: Statement
    clause_opener: str | None = None  # such as "but"; "" at the start of a statement; None within a clause
    text: str = ""
    named: list[Requirement] = field(default_factory=list)
    memo: list[str] = field(default_factory=list)  # its requirements and periods, in order
    other_reason: bool = False  # it gives a reason that is not compliance, such as a backcharge
    everything: bool = False  # it says only "compliance"
    unknown: list[str] = field(default_factory=list)  # words that are not in the vocabulary
    status: Status | None = None
    status_comes_first: bool = False  # "we need your W-9", as against "your W-9 is missing"

    @property
    def names_something(self) -> bool:
        return bool(self.named or self.other_reason)


class ReasonReader:
    def __init__(self, requirements: Requirements) -> None:
        self._requirements = requirements
        self._memos = MemoReader(requirements, lambda _: False)

    def phrases(self, statements: Sequence[Statement]) -> list[Phrase]:
        """A list item with no status of its own takes that of the sentence that introduces the list."""
        phrases: list[Phrase] = []
        lead_in: Status | None = None
        for statement in statements:
            own = list(self._split(statement))
            for phrase in own:
                self._set_status(phrase)
            _share_status(own)
            is_reason = re.match(r"(?i)(?:hold )?reasons?\b|held for|missing|needed", statement.text)
            is_held = wording.HELD.search(statement.text) and not wording.RELEASED.search(statement.text)
            usual = (
                lead_in if statement.kind == "item" and lead_in else "open" if is_held or is_reason else None
            )
            for phrase in own:
                phrase.status = phrase.status or usual
            if own and (statement.kind != "item" or statement.text.endswith(":")):
                lead_in = own[-1].status or (lead_in if statement.kind == "line" else None)
            phrases += own
        for earlier, later in pairwise(phrases):
            _apply_follow_up(earlier, later)
        return phrases

    def cited(self, phrases: Sequence[Phrase]) -> list[Cited]:
        memo = " and ".join(" ".join(phrase.memo) for phrase in phrases if phrase.memo)
        return list(self._memos.read(memo).cited)

    def _split(self, statement: Statement) -> Iterator[Phrase]:
        text = wording.NOT_A_REASON.sub(lambda found: "_" * len(found[0]), statement.text)
        for _ in range(4):  # each pass gives one more day its month, in "November 7, 14 and 21"
            text = _MORE_DAYS.sub(
                lambda m: f"{m[1]} {m[2]}, {m[1]} {m[4]}" if PERIOD.match(m[0]) else m[0], text
            )
        tokens = list(_TOKEN.finditer(text))
        clause_starts = {found.start(): found[0].lower() for found in wording.NEW_CLAUSE.finditer(text)}
        phrase, start, at = Phrase(statement, ""), 0, 0
        for words, meaning in self._requirements.scan([token[0].strip() for token in tokens]):
            first, last = tokens[at], tokens[at + len(words) - 1]
            at += len(words)
            word = text[first.start() : last.end()].strip()
            opener = word if word in (";", ".") or word.startswith("(") else clause_starts.get(first.start())
            if word.lower() in _JOINS or (opener and not isinstance(meaning, Requirement)):
                phrase.text = text[start : first.start()].strip()
                if any(map(str.isalnum, phrase.text)):
                    yield self._without_stray_dates(phrase)
                    phrase = Phrase(statement)
                is_numbered = word.startswith("(")  # "(2)" continues a list
                phrase.clause_opener = phrase.clause_opener if is_numbered else opener or phrase.clause_opener
                start = first.start() if opener and word[0].isalpha() else last.end()
            elif isinstance(meaning, Requirement):
                phrase.named.append(meaning)
                phrase.memo.append(meaning.key)
            elif PERIOD.fullmatch(word):
                if word != "may" and not wording.BEFORE_AN_EVENT_DATE.search(text[: first.start()][-20:]):
                    phrase.memo.append(f"for {word}")
            else:
                phrase.other_reason |= meaning == "other"
                phrase.everything |= meaning == "everything"
                if meaning in (None, "unplaced") and not (
                    wording.FILLER.fullmatch(word) or re.search(r"\d", word)
                ):
                    phrase.unknown.append(word)
        phrase.text = text[start:].strip()
        if any(map(str.isalnum, phrase.text)):
            yield self._without_stray_dates(phrase)

    def _without_stray_dates(self, phrase: Phrase) -> Phrase:
        """Keeps a date only beside a periodic requirement, such as payroll, or in a list of periods."""
        if any(self._requirements.is_periodic(one.item_class) for one in phrase.named):
            return phrase
        only_periods = len(phrase.unknown) < _PERIOD_LIST_WORDS and not wording.is_about_a_payment(
            phrase.text
        )
        if phrase.named or not only_periods:
            phrase.memo = [one.key for one in phrase.named]
        return phrase

    def _set_status(self, phrase: Phrase) -> None:
        text = wording.HELD.sub(" ", wording.FAULT_AS_ADJECTIVE.sub("", phrase.text))
        text = wording.IN_ORDER_AS_ADJECTIVE.sub("", text)
        if settled := wording.NOT_WANTED.search(text):
            phrase.status, found = "cleared", settled
        elif (
            fault := wording.WANTED.search(text)
            or wording.FAULT.search(text)
            or wording.CONDITION.match(text)
        ):
            phrase.status, found = "open", fault
        elif in_order := (
            wording.SETTLED if phrase.other_reason and not phrase.named else wording.IN_ORDER
        ).search(text):
            is_cause = phrase.clause_opener in ("except", "except for", "other than", "apart from")
            # In "held for a current certificate", "current" is what is wanted.
            is_wanted = re.search(r"(?i)\b(?:an?|for|for (?:your|the)) $", text[: in_order.start()])
            phrase.status, found = "open" if is_cause or is_wanted else "cleared", in_order
        else:
            is_exception = (phrase.clause_opener or "").startswith(("except", "other than", "apart from"))
            phrase.status = "open" if is_exception or wording.FAULT_AS_ADJECTIVE.search(phrase.text) else None
            phrase.status_comes_first = bool(phrase.status)
            return
        before = self._requirements.scan(WORD.findall(text[: found.start()]))
        phrase.status_comes_first = not any(isinstance(meaning, Requirement) for _, meaning in before)


def _share_status(phrases: Sequence[Phrase]) -> None:
    """In "we need A, B and C" and "A and B are fine", one phrase gives its status to its whole clause."""
    starts = [at for at, phrase in enumerate(phrases) if phrase.clause_opener is not None]
    for start, end in pairwise([*starts, len(phrases)]):
        own = phrases[start:end]
        judged = [at for at, phrase in enumerate(own) if phrase.status]
        for at, phrase in enumerate(own):
            before = next((own[other] for other in reversed(judged) if other < at), None)
            after = next((own[other] for other in judged if other > at), None)
            if phrase.status or not (before or after):
                continue
            leads = before and (before.status_comes_first or not after)
            trails = after and (not after.status_comes_first or not after.named)
            if after and trails and (not leads or (after.named and _PLURAL_VERB.search(after.text))):
                is_held_for = wording.HELD.search(phrase.text) and after.status == "cleared"
                phrase.status = None if is_held_for else after.status
            elif before and leads:
                phrase.status = before.status


def _apply_follow_up(earlier: Phrase, later: Phrase) -> None:
    """A later phrase can reverse an earlier one: "We received your waiver, but it is not signed"."""
    is_contrast = later.clause_opener in ("but", "however", "though", "although")
    refers_back = _REFERS_BACK.search(later.text)
    if not earlier.named or later.names_something or not (is_contrast or refers_back):
        return
    if later.memo and later.status != earlier.status:  # "we have October's, but not the one for November"
        later.named, later.memo = earlier.named, [*(one.key for one in earlier.named), *later.memo]
    elif earlier.status == "cleared" and later.status == "open" and not wording.HELD.search(later.text):
        if wording.FAULT.search(later.text) or (is_contrast and refers_back):
            earlier.status = "open"
    elif earlier.status == "open" and later.status == "cleared" and is_contrast and refers_back:
        earlier.status = "cleared"
