"""The one reader of reasons: a memo like "GL ok, need Oct waiver", a hold code, or a letter's sentences."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeVar

from kit.domain.names import name_key, with_hyphens
from kit.domain.reason import EVERYTHING, OTHER, Reason
from kit.domain.requirement import SUPPLIERS_WAIVER, Requirement
from kit.reasons.asking import (
    Background,
    asked_for,
    describes_the_work,
    faults_in,
    is_an_instruction,
    name_by_short_names,
    name_paperwork,
    name_tracked,
)
from kit.reasons.confirmed import Confirmed, nearest
from kit.reasons.guessing import Guesser
from kit.reasons.phrases import Phrase, Status, mean
from kit.reasons.planted import without_planted
from kit.reasons.requirements import WORD, Requirements, without_whole_classes
from kit.reasons.settled import settle
from kit.reasons.statuses import apply_follow_ups, phrases_in
from kit.reasons.tokens import Token, respelt, tokens_in
from kit.text.periods import PERIOD, month_in

_CODES = re.compile(r"[A-Z\d]{1,8}(?:[,;/] ?[A-Z\d]{1,8})+")
LONGEST = 2_000  # characters; a longer text is not parsed, and the user is asked what it cites

Value = TypeVar("Value")

_CLAUSE_END = re.compile(r"[;|•\n]| (?=\(?[2-9]\) )")
_COMMA = re.compile(r",(?!\d{3}\b| ?\d{4}\b)")  # not that of an amount or a date
_AND = re.compile(r" (?:and|&|\+) |/", re.IGNORECASE)
_LIST_MARKS = re.compile(r"^(?:[-* ]|\d\d?[.)] |and )++")
_MORE_DAYS = re.compile(
    r"\b([A-Z][a-z]{2,8}\.?) (\d\d?(?:st|nd|rd|th)?)(,? and|,| &) (\d\d?(?:st|nd|rd|th)?)\b(?![/:])"
)
_NUMBER_SIGN = re.compile(r"(?i)\bno\.(?= ?[A-Z]{0,3}-?\d{3})")  # "invoice no. 3015" denies nothing
_HYPHENATED_WEEK = re.compile(r"(?i)(\b(?:w/?e|ending) \d\d?)-(?=\d\d?\b(?!-))")
_BEFORE_A_SETTING = {"for", "on", "before", "with", "since"}
_WEEKS_IN_A_MONTH = 5
_NOT_FINAL = re.compile(
    r"\b(?:less|net of|after|excl\w*|w/o|%) ?(?:\S+ )?ret\w*|\bfinal (?!pay|bill|inv|app|draw|ret)\w", re.I
)


class OfficeWords(NamedTuple):
    """Names that one office's files add to the trade's words."""

    paperwork: Sequence[str] = ()  # that it tracks, and the policy lacks
    jobs: Sequence[str] = ()
    confirmed: Confirmed = Confirmed({})


NO_OFFICE = OfficeWords()


def _is_no_reference(_text: str) -> bool:
    return False


class ReasonReader:
    def __init__(
        self,
        requirements: Requirements,
        is_reference: Callable[[str], bool] = _is_no_reference,
        office: OfficeWords = NO_OFFICE,
    ) -> None:
        """`is_reference` knows the items on file."""
        self.requirements, self._is_reference, self._paperwork = requirements, is_reference, office.paperwork
        self._paperwork_names = {name_key(name): Requirement(name) for name in office.paperwork}
        self._job_words = {name_key(word) for name in office.jobs for word in WORD.findall(name)}
        self._confirmed, self.guesser = office.confirmed, Guesser(requirements)

    def read(self, text: str, background: Background | None = None) -> Reason:
        if len(text) > LONGEST:
            return Reason(unplaced=(text,), unknown_words=len(text.split()))
        background = background or Background(date.today())
        meant = without_planted(written := with_hyphens(text))
        references: list[str] = []
        asks: list[Requirement] = []
        phrases: list[Phrase] = []
        for clause in _CLAUSE_END.split(meant):
            pieces = self._pieces(clause)
            if all(map(self._is_a_name, pieces)):
                references += filter(self._is_reference, pieces)
                asks += filter(None, (self._named(one) for one in pieces if not self._is_reference(one)))
            else:
                phrases += self._by_rules(_LIST_MARKS.sub("", clause), background)
        name_by_short_names(phrases, self.requirements)
        settle(phrases)
        if background.may_guess:
            self._guess(phrases, asks)
        apply_follow_ups(phrases, self.requirements)
        name_paperwork(phrases, self.requirements, self._paperwork)
        asks += asked_for(phrases, self.requirements, background)
        references += (name for phrase in phrases for name in phrase.having("reference"))
        reason = self._sum_up(meant, Reason(_once(asks), _once(references)), phrases, background)
        whole = self._by_rules(written, background) if meant != written and not reason.other_reasons else ()
        if any(one.having("other") for one in whole):
            return replace(reason, is_guess=True, plain=False)  # what was left out may be a real reason
        return reason

    def read_code(self, code: str, background: Background | None = None) -> Reason:
        """A hold code. Several may share a cell, and one may come with its description."""
        background = _without_guessing(background)
        meanings = [
            self.requirements.codes.get(name_key(part)) or self.requirements.exactly(part)
            for part in [code, *re.split("[,;/ ]+", code)]
        ]
        if not (known := meanings[:1] if meanings[0] else meanings[1:] if all(meanings[1:]) else []):
            spelt_out = self.read(code, background)
            if spelt_out.names_something or not meanings[1]:
                listed = re.split("[,;/] ?", code) if _CODES.fullmatch(code) else []
                unknown = sum(not self.read(one, background).names_something for one in listed)
                return replace(spelt_out, unknown_words=max(unknown, spelt_out.unknown_words))
            known = meanings[1:2]
        named = [meaning for meaning in known if isinstance(meaning, Requirement)]
        return Reason(
            tuple(without_whole_classes(named)),
            everything="everything" in known,
            other_reasons=(code,) if "other" in known else (),
            plain=self._is_a_name(code),
            is_final=self.says_final(code),
        )

    def read_answer(self, answer: Sequence[str], background: Background | None = None) -> Reason:
        """A stored reading, as `Reason.answer` gives it or as a person typed it in a mapping."""
        asks: list[Requirement] = []
        rest, background = [], _without_guessing(background)
        for words in answer:
            kind, _, supplier = words.partition(" from ")
            found = self.read(kind, background).asks if kind.startswith(SUPPLIERS_WAIVER) and supplier else ()
            asks += (one._replace(supplier=supplier) for one in found)
            rest += [] if found else [words]
        reason = self.read("; ".join(rest), background)
        return replace(reason, asks=(*reason.asks, *asks))

    def phrases(
        self, sentence: str, background: Background, holding: re.Pattern[str] | None = None
    ) -> list[Phrase]:
        """Words that match `holding` only say that a payment is held, as "cannot release" does."""
        phrases = self._by_rules(without_planted(sentence), background, holding)
        if background.may_guess and any(one.status == "open" or one.has("hold") for one in phrases):
            self._guess(phrases)
        return phrases

    def _by_rules(
        self, sentence: str, background: Background, holding: re.Pattern[str] | None = None
    ) -> list[Phrase]:
        sentence = _HYPHENATED_WEEK.sub(r"\1/", _NUMBER_SIGN.sub("  #", sentence))
        sentence, payee_words = _with_months_repeated(sentence), WORD.findall(background.payee or "")
        names = self._job_words.union(map(name_key, payee_words)) if payee_words else self._job_words
        tokens = tokens_in(sentence, self.requirements, background.suppliers, self._is_reference)
        for token in (one for one in tokens if one.kind == "unknown" and name_key(one.text) in names):
            token.kind = "name"
        tokens = respelt(tokens, sentence, self.requirements)
        for found in holding.finditer(sentence) if holding else ():
            for token in (one for one in tokens if found.start() <= one.start < found.end()):
                _restate_the_hold(token)
        return phrases_in(sentence, tokens, self.requirements)

    def _guess(self, phrases: Sequence[Phrase], asks: Sequence[Requirement] = ()) -> None:
        """The office's own words go first, and then those that it has explained."""
        apply_follow_ups(phrases, self.requirements)
        name_tracked(phrases, self.requirements, self._paperwork)
        for phrase in (one for one in phrases if one.unknown and one.status != "cleared"):
            if self._taught and (alike := nearest(_unknown_words([phrase]), [*self._taught])):
                mean(phrase, self._taught[alike])
        self.guesser.fill_in(phrases, asks)

    @cached_property
    def _taught(self) -> dict[str, list[Requirement | str]]:
        """By the unknown words of a confirmed reason: what its answer has beyond its other phrases."""
        taught, background = {}, _without_guessing(None)
        for text, answer in self._confirmed.answers.items():
            phrases = self._by_rules(text[:LONGEST], background)
            if unread := [one for one in phrases if one.unknown]:
                known = {one for phrase in phrases if not phrase.unknown for one in phrase.named}
                meant: list[Requirement | str] = [*{one.kind: 0 for one in self.read_answer(answer).asks}]
                meant += [one for one in (OTHER, EVERYTHING) if one in answer]
                if new := [one for one in meant if one not in known]:
                    taught[_unknown_words(unread)] = new
        return taught

    def statuses(self, text: str) -> set[Status | None]:
        """Whether its phrases ask for something, say that something is in order, or neither."""
        return {phrase.status for phrase in self.phrases(text, _without_guessing(None))}

    def says_final(self, text: str) -> bool:
        """Whether it speaks of retention or a final payment. "Final cleaning" and "less retainage" do not."""
        tokens = tokens_in(_NOT_FINAL.sub(" ", text[:LONGEST]), self.requirements, (), _is_no_reference)
        return any("final" in token.roles for token in tokens)

    def _named(self, text: str) -> Requirement | None:
        return self.requirements.exactly(text) or self._paperwork_names.get(name_key(text))

    def _is_a_name(self, text: str) -> bool:
        return self._is_reference(text) or self._named(text) is not None

    def _pieces(self, text: str, marks: tuple[re.Pattern[str], ...] = (_COMMA, _AND)) -> list[str]:
        """Commas and "and" occur inside names too, so they cut only what is not a whole name."""
        text = _LIST_MARKS.sub("", text).rstrip(". ")
        if not marks or self._is_a_name(text):
            return [text] if text else []
        return [piece for cut in marks[0].split(text) for piece in self._pieces(cut, marks[1:])]

    def _sum_up(self, text: str, named: Reason, phrases: Sequence[Phrase], background: Background) -> Reason:
        other = [
            phrase.run
            for phrase in phrases
            if _is_another_reason(phrase, named.names_something) or is_an_instruction(phrase)
        ]
        everything = not named.names_something and any(phrase.having("everything") for phrase in phrases)
        work = _about_the_work(phrases, self.requirements)
        unread = [
            one
            for one in phrases
            if (one.unknown or _points_elsewhere(one)) and not other and one not in work
        ]
        unplaced = [
            phrase.text
            for phrase in unread
            if not (phrase.named or phrase.having("everything") or _is_a_chase(phrase))
        ]
        if not (named.names_something or other or everything):
            unplaced = [phrase.run for phrase in phrases if phrase not in work and not phrase.only_holds]
        is_final_waiver = any("final" in self.requirements.trade_name(one) for one in named.asks)
        return replace(
            named,
            faults=_once(list(faults_in(phrases))),
            everything=everything,
            excepted=tuple(
                one
                for phrase in phrases
                if phrase.is_an_exception and phrase.status == "cleared"
                for one in phrase.named
            ),
            other_reasons=_once(other),
            unplaced=_once(unplaced),
            unknown_words=sum(map(_unread_words, unread))
            + ("?" in text and not all(one.named for one in phrases)),
            is_guess=any(one.is_guess for one in phrases),
            plain=not phrases,
            is_final=is_final_waiver or (any(one.has("final") for one in phrases) and self.says_final(text)),
            billed_for=month_in(" ".join(one.text for one in work), background.day, background.order),
        )


def _is_another_reason(phrase: Phrase, asks_for_paperwork: bool) -> bool:
    """Beside paperwork, "retention" is only background. So is the change order in "bond rider for CO 4"."""
    for before, token in pairwise([None, *phrase.tokens]):
        if token and token.text.lower() == OTHER and phrase.status == "cleared":
            continue  # "all other lines are good"
        is_what_for = phrase.named and before and before.text.lower() in _BEFORE_A_SETTING
        if (
            token
            and token.kind == "other"
            and not (is_what_for or (asks_for_paperwork and "setting" in token.roles))
        ):
            return True
        if before and token and not phrase.named and "billing" in before.roles and "deficient" in token.roles:
            return True  # "14 doors short" finds fault with the work
    return False


def _about_the_work(phrases: Sequence[Phrase], requirements: Requirements) -> list[Phrase]:
    """A bookkeeper's one memo may describe the bill too, before its "HOLD" or beside its month."""
    marker = next((at for at, one in enumerate(phrases) if "hold" in one.tokens[0].roles), 0)
    before = [one for one in phrases[:marker] if not (one.named or one.having("open"))]
    return [one for one in phrases if one in before or describes_the_work(one, requirements)]


def _unread_words(phrase: Phrase) -> int:
    """One name among words that are understood, such as a carrier's, hides no reason."""
    is_a_name = len(phrase.unknown) == 1 and phrase.unknown[0].text.istitle() and phrase.unknown[0].start > 0
    return 0 if is_a_name and phrase.named and not phrase.has("hold") else len(phrase.unknown)


def _is_a_chase(phrase: Phrase) -> bool:
    """It tells only who was asked: "left msg with Dana"."""
    return bool(phrase.having("person")) and not (_points_elsewhere(phrase) or phrase.having("open"))


def _points_elsewhere(phrase: Phrase) -> bool:
    """As "see letter" does."""
    return "see" in map(str.lower, phrase.having("person"))


def _without_guessing(background: Background | None) -> Background:
    return (background or Background(date.today()))._replace(may_guess=False)


def _unknown_words(phrases: Sequence[Phrase]) -> str:
    return " ".join(token.text.lower() for phrase in phrases for token in phrase.unknown)


def _restate_the_hold(token: Token) -> None:
    if token.kind in ("open", "cleared", "filler", "unknown") and not token.opener:
        token.kind, token.roles = "filler", {"hold"}


def _with_months_repeated(text: str) -> str:
    """Gives each day its month, in "November 7, 14 and 21"."""
    for _ in range(_WEEKS_IN_A_MONTH):
        longer = _MORE_DAYS.sub(
            lambda m: f"{m[1]} {m[2]}, {m[1]} {m[4]}" if PERIOD.match(m[0]) else m[0], text
        )
        if longer == text:
            break
        text = longer
    return text


def _once(values: Sequence[Value]) -> tuple[Value, ...]:
    return tuple(dict.fromkeys(values))
