"""A model's reading of a typed hold reason that the rules did not understand. It can only add citations."""

from datetime import date
from typing import NamedTuple

from kit.domain.reason import Reason
from kit.llm.calls import Call, Prompt
from kit.read.model import needs
from kit.read.model.asking import RequestOutcome, ask
from kit.read.model.passage import Passage
from kit.read.model.prompt import Schema, object_schema
from kit.read.model.reply import ReplyShape
from kit.reasons.asking import Background
from kit.reasons.reader import LONGEST, ReasonReader
from kit.reasons.requirements import Requirements
from kit.text.masking import mask


class _MemoReply(ReplyShape):
    reasons: tuple[needs.ReplyReason, ...]


class MemoAnswer(NamedTuple):
    cites: tuple[str, ...] = ()  # what the model added, and then any clause still not understood
    outcome: RequestOutcome = RequestOutcome()


class MemoQuestion(NamedTuple):
    text: str
    requirements: Requirements

    @property
    def is_worth_asking(self) -> bool:
        """False for "on hold per PM": every word is known, and there is no reason in it to find."""
        memo = self._by_rules
        says_something = memo.unknown_words or "open" in ReasonReader(self.requirements).statuses(self.text)
        return len(self.text) <= LONGEST and bool(says_something and (memo.unplaced or memo.unknown_words))

    @property
    def prompt(self) -> Prompt:
        return Prompt(
            instructions=needs.instructions("memo-prompt.txt", self.requirements),
            document=f"Note: {mask(self.text)}",
            reply_schema=self._schema(bounded=False),
            bounded_schema=self._schema(bounded=True),
            max_output_tokens=needs.OUTPUT_TOKENS,
        )

    def answer(self, call: Call) -> MemoAnswer:
        reply, outcome, _ = ask(self.prompt, call, _MemoReply)
        if reply is None:
            return MemoAnswer(outcome=outcome)
        memo, passage = self._by_rules, Passage({1: self.text})
        phrases = ReasonReader(self.requirements).phrases(
            self.text, Background(date.today(), may_guess=False)
        )
        settled = {one for phrase in phrases if phrase.status == "cleared" for one in phrase.named}
        settled |= {one.kind for one in memo.asks}
        added = {
            quote: cites
            for need in reply.reasons
            if passage.find_words(quote := (need.quote or "").strip(" .,;"))
            and (cites := needs.cites_of(need, self.requirements, settled))
        }
        if not added:
            return MemoAnswer(outcome=outcome)
        unplaced = (clause for clause in memo.unplaced if not any(_overlap(clause, quote) for quote in added))
        cited = dict.fromkeys(cite for cites in added.values() for cite in cites)
        return MemoAnswer((*cited, *unplaced), outcome)

    @property
    def _by_rules(self) -> Reason:
        return ReasonReader(self.requirements).read(self.text, Background(date.today(), may_guess=False))

    def _schema(self, *, bounded: bool) -> Schema:
        return object_schema(reasons=needs.needs_schema(self.requirements, bounded=bounded))


def _overlap(clause: str, quote: str) -> bool:
    return bool(Passage({1: clause}).find_words(quote) or Passage({1: quote}).find_words(clause))
