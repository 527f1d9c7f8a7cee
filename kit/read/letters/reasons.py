"""Gives the one reader of reasons those of a message's sentences that hold a payment or find a fault."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import dropwhile, takewhile

from kit.domain.reason import EVERYTHING, OTHER
from kit.domain.records import LetterReason
from kit.domain.requirement import Period, Requirement
from kit.read.letters import wording
from kit.read.letters.invoices import invoices_in
from kit.read.letters.messages import Statement
from kit.read.letters.sentences import is_an_aside, is_surely, says
from kit.reasons.asking import Background, asked_for, name_by_short_names, name_paperwork
from kit.reasons.guessing import SURE, SURER
from kit.reasons.learned import NOTHING, classifier
from kit.reasons.phrases import Phrase, Status
from kit.reasons.reader import ReasonReader
from kit.reasons.statuses import apply_follow_ups
from kit.text.masking import mask
from kit.text.periods import parse_period

_BEYOND_DOUBT = 0.85  # a share, to overrule a guess
_LABEL = re.compile(
    r"(?i)(?:\w+ )?(?:reasons?|why|held for|missing|needed|outstanding|comments?|exception|cause)"
    r"\b[^:]{0,20}:"
)
_SEVERAL = re.compile(r"(?i)\b(?:two|three|several|a couple of) (?:reasons|things|issues|problems)\b")
_A_ROWS_VALUE = re.compile(r"(?i)(?:^|\| )(?:invoice|job|payee|[^|:]*(?:amount|amt)[^|:]*): [^|]*")
_WHY = re.compile(
    r"(?i)\b(?:because|(?:due|owing) to|while|since|over|as (?:the|y?our|we|they)"
    r"|until|till|once|pending|without|needs?(?! to))\b"
)
_SAYS_NOTHING_NEW = re.compile(
    r"(?i)^(?:until |till |once )?(?:that|this|it|these|those|then|all|we \w+ (?:it|th\w+)$)\b"
    r"|\$|invoice|let us|notice"
)


class Reasons:
    """`background.payee` has every name in the message, so that none is taken for a reason or a supplier."""

    def __init__(self, statements: Sequence[Statement], reader: ReasonReader, background: Background) -> None:
        self._reader, self._background = reader, background._replace(may_guess=False)
        self._unsure: list[Statement] = []
        self._phrases = dict(self._read(statements))
        everything = [one for own in self._phrases.values() for one in own]
        self._asides = {said for said in statements if _is_aside(said) and self._open_in(said)}
        apply_follow_ups(everything, reader.requirements)
        wanted = [one for said in self._phrases if said not in self._asides for one in self._open_in(said)]
        fine = {name for one in everything if one.status == "cleared" for name in one.named}
        self.cleared = frozenset(
            fine.difference(*(one.named for one in wanted))
        )  # in order, and not asked for
        self.names_paperwork = any(one.named for one in wanted)
        self.asks = any(one.names_something for one in wanted) or any(
            says(one.text) == "fault" for one in statements
        )

    def given_in(
        self, statements: Sequence[Statement], subjects: Sequence[Statement] = ()
    ) -> list[LetterReason]:
        """A passing mention and the subject line count only if nothing else gives a reason."""
        own = {one: self._phrases[one] for one in statements}
        wanted = {said: self._open_in(said) for said in own if said not in self._asides}
        mentioned = {
            said: [one for one in phrases if one.status != "cleared" and self.cleared.isdisjoint(one.named)]
            for said, phrases in (*own.items(), *self._read(subjects))
        }
        tiers = (
            (wanted, True),
            ({said: [one for one in phrases if one.named] for said, phrases in mentioned.items()}, True),
            (wanted, False),
        )
        for phrases, is_strict in tiers:
            reasons = list(self._cited(phrases, is_strict=is_strict))
            if any(one.cites for one in reasons):
                break
        is_unnamed = all(cite == OTHER for one in reasons for cite in one.cites)
        for said in statements:
            if said.kind == "sentence" and not is_surely("none", said.text):
                reasons = self._read_whole(said, reasons, is_unnamed=is_unnamed)
        return reasons

    def _read_whole(
        self, said: Statement, reasons: list[LetterReason], *, is_unnamed: bool
    ) -> list[LetterReason]:
        """A whole sentence says more than its clauses, so it corrects what was guessed from them."""
        words, requirements = mask(said.text), self._reader.requirements
        guessed = [
            one for one in reasons if one.words == words and (one.is_guess or is_unnamed or not one.cites)
        ]
        if not (guessed or is_unnamed):
            return reasons
        guess, rest = classifier().guess(said.text), [one for one in reasons if one not in guessed]
        meant = requirements.exactly(guess.label)
        is_wanted = meant and meant.item_class in requirements.policy.classes and meant not in self.cleared
        if meant and is_wanted and guess.share >= (SURER if is_unnamed else _BEYOND_DOUBT):
            others = reasons if sum(len(one.cites) for one in guessed) == 1 else rest
            named = self._reader.read_answer([cite for one in others for cite in one.cites]).asks
            is_plain = any(one.named and not one.is_guess for one in self._open_in(said))
            if is_plain or any(one.item_class == meant.item_class for one in named):
                return reasons
            day, order, *_ = self._background
            written = [text for one in self._phrases[said] for text in one.periods]
            periods = [
                parse_period(text, day, order)
                for text in written
                if requirements.is_periodic(meant.item_class)
            ]
            cites = [self._with_full_period(meant.for_period(one)).answer for one in periods if one] or [
                meant.answer
            ]
            rest = [one for one in rest if one.cites]
        elif guess.label == OTHER and guess.share >= SURE and not reasons and says(said.text) == "fault":
            cites = [OTHER]
        elif is_unnamed and guessed and not rest and guess.label not in (OTHER, NOTHING):
            self._unsure.append(said)  # it is more like some paperwork than another reason
            return rest
        else:
            return reasons
        return [*rest, LetterReason(words=words, line=said.line, cites=tuple(cites), is_guess=True)]

    def passed_over(self, cites: Sequence[str]) -> Iterator[Statement]:
        """Those that were not understood, or taken for asides although they ask for more than `cites`."""
        known = {one.item_class for one in (*self._reader.read_answer(cites).asks, *self.cleared)}
        for said in self._phrases:
            promises_more = len(cites) < 2 and _SEVERAL.search(said.text)
            if (
                said in self._unsure
                or promises_more
                or any(name.item_class not in known for one in self._open_in(said) for name in one.named)
            ):
                yield said

    def _open_in(self, statement: Statement) -> list[Phrase]:
        return [one for one in self._phrases[statement] if one.status == "open"]

    def _read(self, statements: Sequence[Statement]) -> Iterator[tuple[Statement, list[Phrase]]]:
        """A list's item with no status of its own takes that of the words that introduce the list."""
        lead_in: Status | None = None
        for statement in statements:
            text = wording.NOT_A_REASON.sub(lambda found: "_" * len(found[0]), statement.text)
            text = _A_ROWS_VALUE.sub("", text) if " | " in text else text
            for invoice in invoices_in(text):  # "GL-2044" is no insurance
                text = text.replace(invoice.name, "0")
            own = self._reader.phrases(
                wording.NOT_THE.sub("no issue with", text), self._background, wording.HELD
            )
            name_by_short_names([one for one in own if one.says_which], self._reader.requirements)
            is_reason = says(statement.text) in ("held", "fault") or _LABEL.match(text)
            usual = lead_in if statement.kind == "item" else None
            if own[1:] and own[1].join == ":" and not own[0].named:  # as in "On file: GL, auto"
                usual = own[0].status or usual
            for phrase in own:
                # "We have a backcharge" is no good news, as "we have your W-9" is.
                is_other = (
                    is_reason and phrase.having("other") and not (phrase.named or phrase.having("open"))
                )
                phrase.status = None if is_other and phrase.having("cleared") == ["have"] else phrase.status
                if re.search(r"(?i)\b(?:proof|evidence|confirmation) that", phrase.text) and phrase.status:
                    phrase.status = usual or phrase.status  # "proof that it was renewed" is still wanted
                phrase.status = phrase.status or usual or ("open" if is_reason else None)
            if own and (statement.kind != "item" or text.endswith(":")):
                lead_in = own[-1].status or (lead_in if statement.kind == "line" else None)
            yield statement, own

    def _cited(self, phrases: dict[Statement, list[Phrase]], *, is_strict: bool) -> Iterator[LetterReason]:
        """The rules' reasons, and then the learned reader's for what they left."""
        requirements = self._reader.requirements
        name_paperwork(
            [one for said, own in phrases.items() if said.kind == "item" for one in own], requirements, ()
        )
        unread = {said: _to_guess(said, own) for said, own in phrases.items()}
        for own in filter(None, unread.values()):
            named = [
                name for others in phrases.values() for one in others if one not in own for name in one.named
            ]
            self._reader.guesser.fill_in(own, named)
        asked = {said: asked_for(own, requirements, self._background) for said, own in phrases.items()}
        everything = [one for asks in asked.values() for one in asks]
        seen: set[Requirement] = set()
        for said, own in phrases.items():
            new = [
                one for one in asked[said] if one not in seen and not self._is_vaguer(one, everything, own)
            ]
            seen.update(new)
            cites = [self._with_full_period(one).answer for one in new]
            others = [one for one in own if one.having("other") and not one.named and one.status != "cleared"]
            if any(not is_strict or _is_another_reason(one, own, said) for one in others):
                cites.append(OTHER)
            if not (cites or is_strict) and any(one.having("everything") for one in own):
                cites.append(EVERYTHING)
            is_unread = any(one.unknown for one in unread[said]) if said.kind == "item" else not is_strict
            if cites or (is_unread and unread[said] and not asked[said]):
                is_guess = any(one.is_guess for one in own)
                yield LetterReason(
                    words=mask(said.text), line=said.line, cites=tuple(cites), is_guess=is_guess
                )

    def _with_full_period(self, asked: Requirement) -> Requirement:
        """A period takes its year from the letter, and a waiver "through October 31" is October's."""
        if not asked.period:
            return asked
        end, is_waiver = asked.period.end, self._reader.requirements.is_waiver(asked.item_class)
        return asked.for_period(
            Period(end, asked.period.is_month or (is_waiver and (end + timedelta(1)).day == 1))
        )

    def _is_vaguer(
        self, asked: Requirement, everything: Sequence[Requirement], phrases: Sequence[Phrase]
    ) -> bool:
        """Whether it repeats another with less detail, as "please send the certificate" does."""
        requirements, (day, order, *_) = self._reader.requirements, self._background
        periods = (parse_period(text, day, order) for phrase in phrases for text in phrase.periods)
        if requirements.is_periodic(asked.item_class) and not all(periods):
            return False  # it stands for a period that is either of two days
        has_own_fault = any(
            one.named == [asked.kind] and re.search("(?i)expired|lapsed", one.text) for one in phrases
        )
        return any(
            other != asked
            and all(ours in (None, theirs) for ours, theirs in zip(asked, other, strict=True))
            and not (has_own_fault and requirements.is_endorsement(other))
            for other in everything
        )


def _is_aside(statement: Statement) -> bool:
    return statement.kind == "sentence" and not _LABEL.match(statement.text) and is_an_aside(statement.text)


def _is_another_reason(phrase: Phrase, beside: Sequence[Phrase], statement: Statement) -> bool:
    """Prose is full of words like "schedule" and "review". They count only where a fault is being given."""
    if statement.kind != "sentence" or _LABEL.match(statement.text):
        return True
    if says(statement.text) == "held":
        return phrase in _saying_why(beside) and not phrase.is_guess
    is_alone = not any(one.named for one in beside) and statement.text.endswith(".")
    return (
        (is_alone and is_surely("fault", statement.text))
        if phrase.is_guess
        else says(statement.text) == "fault"
    )


def _saying_why(phrases: Sequence[Phrase]) -> list[Phrase]:
    why = dropwhile(
        lambda one: not (_WHY.search(f"{one.opener} {one.text}") or one.join in (":", "-")), phrases
    )
    return list(takewhile(lambda one: not _SAYS_NOTHING_NEW.search(one.text), why))


def _to_guess(statement: Statement, phrases: Sequence[Phrase]) -> list[Phrase]:
    """Of a sentence that holds a payment, only the part that says why. None where the rules read a name."""
    said = says(statement.text)
    if said == "held" or (statement.kind != "sentence" and wording.ABOUT_A_PAYMENT.search(statement.text)):
        phrases = _saying_why(phrases)
    elif said != "fault" and statement.kind != "item" and not _LABEL.match(statement.text):
        return []
    phrases = [one for one in phrases if not re.search(r"(?i)\binv(?:oice)?\W+0", one.text)]
    if any(
        name.part or name.item_class != "certificate_of_insurance" for one in phrases for name in one.named
    ):
        return [
            one for one in phrases if not one.named and one.unknown and one.having("open") and one.is_listed
        ]
    return list(phrases)
