"""Proposes a meaning for the phrases that the rules could not read, and marks each as a guess."""

from collections.abc import Sequence

from kit.domain.reason import EVERYTHING, OTHER
from kit.domain.requirement import SERVED_BY, SUPPLIERS_WAIVER, WAIVER, Requirement
from kit.reasons.asking import describes_the_work, is_an_instruction, paper_in, with_suppliers_read
from kit.reasons.learned import NOTHING, PAPERWORK, PLANTED, Classifier, Guess, classifier
from kit.reasons.phrases import Phrase, mean
from kit.reasons.requirements import Requirements, phrase_key, without_whole_classes

# Shares, set with `python -m evals.phrases` on batches that the classifier was not fitted to.
LIKELY = 0.2  # to ask whether a clause is a second reason
SURE = 0.35  # to name the only reason, or to narrow "insurance" to one kind
SURER = 0.5  # to add a second
SUREST = 0.7  # to overrule a listed word
BEYOND_DOUBT = 0.85  # to stand apart from a description that surrounds it
CLOSE = 0.65  # of the best share, for the next to be a rival
FIRM = 0.6  # a margin, to overrule a word such as "received"
_A_STATEMENT = 4  # words
_PROSE = 6
_US = {"we", "us", "our", "we're"}


class Guesser:
    def __init__(self, requirements: Requirements, fitted: Classifier | None = None) -> None:
        self._requirements, self._fitted = requirements, fitted

    def fill_in(self, phrases: Sequence[Phrase], asks: Sequence[Requirement] = ()) -> None:
        """`asks` are what the rest of the reason has already named."""
        phrases = [Phrase(named=list(asks)), *phrases] if asks else phrases
        if not (unread := self._unread(phrases)):
            return
        if self._read_as_one(phrases):
            return
        wanted = _wanted(phrases)
        if len(wanted) == 1 and wanted[0].named and any(one.named and one not in wanted for one in phrases):
            wanted[0].status = "open"  # all else is said to be in order: "thanks for the COI, now the waiver"
            unread = [one for one in unread if one.unknown or one not in wanted]
        for phrase in (one for one in unread if _gives_a_reason(one) and not one.having("reference")):
            (self._check_named if phrase.named else self._check_general)(phrase, self._guess(phrase))
        self._name([one for one in unread if not (one.is_guess or _gives_a_reason(one))], phrases)
        for phrase in (one for one in unread if one.is_guess and not one.having("requirement")):
            narrowest = without_whole_classes([one for other in _wanted(phrases) for one in other.named])
            phrase.named = [one for one in phrase.named if one in narrowest or phrase.status == "cleared"]
        for phrase in unread if _wanted(phrases) else ():
            if phrase.unknown and not _gives_a_reason(phrase) and self._adds_nothing(phrase, phrases):
                phrase.unknown, phrase.is_guess = [], True

    def _read_as_one(self, phrases: Sequence[Phrase]) -> bool:
        """A description of one paper may run over commas, and may use a word such as "claim" or "paid"."""
        words = [token for one in phrases for token in one.tokens]
        unknown = sum(len(one.unknown) for one in phrases)
        is_prose = (
            unknown > 1
            or (unknown and phrases[1:] and len(words) > _PROSE)
            or any(one.having("other") and len(one.tokens) >= _PROSE for one in phrases)
        )
        if not is_prose or any(
            one.named
            or any(token.kind in ("reference", "supplier", "unplaced") for token in one.tokens)
            or paper_in(one, self._requirements)
            for one in phrases
        ):
            return False
        guess = self._guess(*phrases)
        meant = self._requirements.exactly(guess.label)
        least = SURER if guess.shares.get(OTHER, 0) > LIKELY / 2 else SURE
        if not meant or guess.share < least or guess.fine > FIRM or self._is_a_toss_up(guess):
            return False
        if phrases[1:] and any(self._stands_apart(one, meant, guess.share) for one in phrases):
            return False
        if meant == Requirement(WAIVER) and any(one.has("supplier") for one in phrases):
            meant = self._requirements.exactly(SUPPLIERS_WAIVER) or meant
        first = max(phrases, key=lambda one: self._guess(one).shares.get(guess.label, 0))
        for phrase in phrases:
            mean(phrase, [meant] if phrase is first else [])
            phrase.status = "open"
        return True

    def _stands_apart(self, phrase: Phrase, meant: Requirement, share: float) -> bool:
        """Whether it is a reason of its own, though the whole text has this `share` for what is `meant`."""
        guess = self._guess(phrase)
        is_listed = phrase.having("other") or is_an_instruction(phrase)
        if is_listed and not (phrase.is_listed or phrase.unknown[1:]) and guess.label in (OTHER, NOTHING):
            return True
        named = self._requirements.exactly(guess.label)
        is_another = named.item_class != meant.item_class if named else guess.label == OTHER
        least = BEYOND_DOUBT if phrase.is_listed and not named else min(max(SURER, share), BEYOND_DOUBT)
        return is_another and guess.share >= least

    def _unread(self, phrases: Sequence[Phrase]) -> list[Phrase]:
        is_alone, has_several = not _wanted(phrases), sum(map(_gives_a_reason, phrases)) > 1
        is_alone &= not any(one.having("supplier") and not one.unknown for one in phrases)
        with_unknown_words = with_suppliers_read(phrases, self._requirements)
        unread = [
            one
            for one in phrases
            if one in with_unknown_words
            or (not (one.unknown or one.is_guess) and self._is_in_doubt(one, is_alone, has_several))
        ]
        return [
            one
            for one in unread
            if not (
                one.only_holds
                or (is_an_instruction(one) and len(one.unknown) < 2 and len(one.tokens) < _PROSE)
            )
            and (is_alone or not describes_the_work(one, self._requirements))
        ]

    def _is_in_doubt(self, phrase: Phrase, is_alone: bool, has_several: bool) -> bool:
        """Known words can say something new, too: "we are not named on their policy"."""
        words = [one.text.lower() for one in phrase.tokens if one.kind not in ("date", "period", "number")]
        if phrase.having("supplier"):
            return False
        if phrase.having("other") and phrase.has("consent") and len(words) >= _PROSE:
            return True  # "sign off" may be what a waiver does
        passed_over = [one for one in phrase.tokens if one.kind == "filler" and not one.roles]
        if len(passed_over) >= _A_STATEMENT - 1 and _gives_a_reason(phrase):
            return True
        if len(words) <= 2:
            is_news = has_several and phrase.named and phrase.text.endswith("ed") and not phrase.says_which
            return len(words) == 2 and bool(is_news or (is_alone and not _gives_a_reason(phrase)))
        if phrase.named:
            is_about_us = (
                self._requirements.expires(phrase.named[0])
                and phrase.has("negation")
                and not _US.isdisjoint(words)
            )
            return is_about_us or (has_several and not phrase.says_which)
        if phrase.having("other"):  # as in "cert lists the wrong job"
            is_of_cover = not self._requirements.short_names.keys().isdisjoint(map(phrase_key, words))
            return is_of_cover or phrase.has("release") or (phrase.has("setting") and _says_much(phrase))
        says_something = len(words) >= _A_STATEMENT and bool(phrase.having("open"))
        return not _gives_a_reason(phrase) and (is_alone or says_something)

    def _guess(self, *phrases: Phrase) -> Guess:
        words = (token for phrase in phrases for token in phrase.tokens)
        text = " ".join("supplier" if token.kind == "supplier" else token.text for token in words)
        return (self._fitted or classifier()).guess(text)

    def _check_general(self, phrase: Phrase, guess: Guess) -> None:
        """A word such as "damage" or "paperwork" may be only part of a requirement's description."""
        if phrase.having("unplaced"):
            return
        least = SUREST if not phrase.unknown else SURER if OTHER in [*guess.shares][:2] else SURE
        if (self._is_in_the_policy(guess.label) or guess.label == PLANTED) and guess.share >= least:
            self._set(phrase, guess)
        elif self._is_in_the_policy(guess.label) and guess.share >= SURE and len(phrase.unknown) > 1:
            for token in (one for one in phrase.tokens if one.kind == "other"):
                token.kind = "unknown"  # it may be either, so the user is asked
        elif phrase.unknown and phrase.having("everything") and guess.label in (EVERYTHING, NOTHING):
            phrase.unknown, phrase.is_guess = [], True

    def _check_named(self, phrase: Phrase, guess: Guess) -> None:
        """The words around a name may change what it means: "insurance for their trucks"."""
        meant, (first, *others) = self._requirements.exactly(guess.label), phrase.named
        is_of_class = meant is not None and meant.item_class == first.item_class
        may_overrule = guess.share >= SUREST and bool(phrase.unknown or is_of_class) and not others
        is_another = guess.label not in (NOTHING, PAPERWORK) and not self._is_said(guess.label, [phrase])
        if may_overrule and is_another and not (first.part in SERVED_BY and guess.label in SERVED_BY):
            self._set(phrase, guess)
            return
        if (guess.label == OTHER and guess.share >= SURER) or (guess.share < SURE and not first.part):
            return
        before = phrase.named, phrase.status
        if (
            meant
            and is_of_class
            and not (others or first.part)
            and guess.share >= (SURE if phrase.unknown else SUREST)
        ):
            phrase.named = [meant]
        if may_overrule and is_of_class and phrase.unknown:
            mean(phrase, phrase.named)
        phrase.status = "cleared" if _is_fine(phrase, guess) else phrase.status and "open"
        phrase.is_guess |= bool(phrase.unknown) or before != (phrase.named, phrase.status)
        phrase.unknown = []

    def _name(self, unnamed: Sequence[Phrase], phrases: Sequence[Phrase]) -> None:
        """Each may be a reason of its own. If none is, they may be one together."""
        unnamed = [one for one in unnamed if not self._is_strange(one)]
        for phrase in sorted(unnamed, key=lambda one: -self._guess(one).share):
            guess = self._guess(phrase)
            least = SURER if _says_much(phrase) else SUREST
            if guess.share >= least and phrase.tokens[1:] and not self._is_said(guess.label, phrases):
                self._set(phrase, guess)
        rest = [one for one in unnamed if not one.is_guess]
        if rest and not _wanted(phrases):
            guesses = [self._guess(*rest), *map(self._guess, rest)]
            best = max(guesses, key=lambda one: one.share * (one.label != NOTHING))
            if best.share >= SURE and not self._is_a_toss_up(best):
                self._set(max(rest, key=lambda one: self._guess(one).shares.get(best.label, 0)), best)

    def _is_a_toss_up(self, guess: Guess) -> bool:
        """The runner-up is close, and is no mere kind of the same paper."""
        first, second = [*guess.shares][:2]
        one, other = map(self._requirements.exactly, (first, second))
        is_alike = second == NOTHING or (one and other and one.item_class == other.item_class)
        return not is_alike and guess.shares[second] > CLOSE * guess.share

    def _is_strange(self, phrase: Phrase) -> bool:
        """Words that were never seen may be a misspelt name, but are no ground for any other guess."""
        guess = self._guess(phrase)
        return not (guess.is_familiar or (guess.share >= SURE and self._requirements.exactly(guess.label)))

    def _is_in_the_policy(self, label: str) -> bool:
        meant = self._requirements.exactly(label)
        return meant is not None and meant.item_class in self._requirements.policy.classes

    def _is_said(self, label: str, phrases: Sequence[Phrase]) -> bool:
        """Whether it only goes on about what another phrase names: "GL expired, agent is renewing it"."""
        meant, wanted = self._requirements.exactly(label), _wanted(phrases)
        if label == OTHER:
            return any(one.having("other") for one in wanted)
        if meant is None:
            return label == EVERYTHING and bool(wanted)
        named = (one for phrase in wanted for one in phrase.named)
        return any(one.item_class == meant.item_class and meant.part in (None, one.part) for one in named)

    def _adds_nothing(self, phrase: Phrase, phrases: Sequence[Phrase]) -> bool:
        """A clause that asks for something must be recognised as a remark. A few words need not be."""
        guess = self._guess(phrase)
        if self._is_strange(phrase) and not phrase.text.istitle() and phrase.unknown[1:]:
            return False
        is_aside = guess.label in (NOTHING, PLANTED) or self._is_said(guess.label, phrases)
        is_aside &= guess.shares.get(OTHER, 0) < LIKELY or self._is_said(OTHER, phrases)
        if all(one.text.istitle() and one is not phrase.tokens[0] for one in phrase.unknown):
            is_aside |= not (
                phrase.having("open") or phrase.is_listed or guess.share >= SURER
            )  # people's names
        is_asked_for = _says_much(phrase) or (phrase.is_listed and phrase.status != "cleared")
        if paper_in(phrase, self._requirements) or (is_asked_for and not phrase.having("person")):
            least = SUREST if phrase.status_first and phrase.having("open") else SURE
            return (is_aside and guess.share >= least) or (phrase.status == "cleared" and guess.fine > 0)
        return is_aside or guess.share < LIKELY or (guess.label != OTHER and _is_fine(phrase, guess))

    def _set(self, phrase: Phrase, guess: Guess) -> None:
        label, meant = guess.label, self._requirements.exactly(guess.label)
        is_other_paperwork = label == PAPERWORK or (meant and not self._is_in_the_policy(label))
        if is_other_paperwork and not phrase.named and paper_in(phrase, self._requirements):
            return  # the rules name it in the writer's own words
        if label == PAPERWORK and phrase.unknown:
            meant = _in_its_own_words(phrase)
        if meant or label in (OTHER, EVERYTHING, PLANTED):
            is_fine = label == PLANTED or (label != OTHER and _is_fine(phrase, guess))
            mean(phrase, [meant] if meant else [] if is_fine else [label])
            phrase.status = "cleared" if is_fine else "open"


def _is_fine(phrase: Phrase, guess: Guess) -> bool:
    """A listed word such as "missing" or "received" is taken at its word, unless the guess is firm."""
    if phrase.status == "cleared" and not phrase.unknown:
        return True
    if phrase.is_a_condition or (phrase.says_which and phrase.status == "open"):
        return False
    return guess.fine > (-FIRM if phrase.status == "cleared" else 0) and not phrase.text.startswith("just ")


def _says_much(phrase: Phrase) -> bool:
    return bool(phrase.having("open")) or len(phrase.tokens) > _A_STATEMENT or " is " in phrase.text


def _gives_a_reason(phrase: Phrase) -> bool:
    return phrase.names_something or bool(phrase.having("everything"))


def _wanted(phrases: Sequence[Phrase]) -> list[Phrase]:
    return [
        one for one in phrases if _gives_a_reason(one) and (one.status != "cleared" or one.having("other"))
    ]


def _in_its_own_words(phrase: Phrase) -> Requirement:
    own = [token for token in phrase.tokens if token in phrase.unknown or "document" in token.roles]
    offset = phrase.tokens[0].start
    words = phrase.text[own[0].start - offset : own[-1].end - offset]
    return Requirement(words[0].upper() + words[1:])
