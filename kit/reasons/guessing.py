"""Proposes a meaning for the phrases that the rules could not read, and marks each as a guess."""

from collections.abc import Sequence

from kit.domain.reason import EVERYTHING, OTHER
from kit.domain.requirement import Requirement
from kit.reasons.asking import describes_the_work, is_an_instruction, paper_in, with_suppliers_read
from kit.reasons.learned import NOTHING, PAPERWORK, PLANTED, Classifier, Guess, classifier
from kit.reasons.phrases import Phrase
from kit.reasons.requirements import Requirements, phrase_key

# Shares, set with `python -m evals.phrases` on batches that the classifier was not fitted to.
SURE = 0.3  # to name the only reason
SURER = 0.5  # to add a second, or to narrow "insurance" to one kind
SUREST = 0.7  # to overrule a listed word
IN_DOUBT = 0.3  # a second reason that is this likely is asked about
FIRM = 0.6  # a margin, to overrule a word such as "received"
_A_STATEMENT = 4  # words


class Guesser:
    def __init__(self, requirements: Requirements, fitted: Classifier | None = None) -> None:
        self._requirements, self._fitted = requirements, fitted

    def fill_in(self, phrases: Sequence[Phrase], asks: Sequence[Requirement] = ()) -> None:
        """`asks` are what the rest of the reason has already named."""
        phrases = [Phrase(named=list(asks)), *phrases] if asks else phrases
        if not (unread := self._unread(phrases)):
            return
        for phrase in filter(_gives_a_reason, unread):
            self._check(phrase)
        self._name([one for one in unread if not (one.is_guess or _gives_a_reason(one))], phrases)
        for phrase in unread:
            if phrase.unknown and not _gives_a_reason(phrase) and self._adds_nothing(phrase, phrases):
                phrase.unknown, phrase.is_guess = [], True

    def _unread(self, phrases: Sequence[Phrase]) -> list[Phrase]:
        """Known words can say something new, too: "we are not named on their policy"."""
        is_alone = not _wanted(phrases)
        is_one_of_several = sum(map(_gives_a_reason, phrases)) > 1
        with_unknown_words = with_suppliers_read(phrases, self._requirements)

        def is_unread(phrase: Phrase) -> bool:
            words = sum(token.kind not in ("date", "period", "number") for token in phrase.tokens)
            if phrase.unknown or phrase.is_guess:
                return phrase in with_unknown_words
            if phrase.having("other"):
                return words > 2 and self._speaks_of_paper(phrase)
            if phrase.named:
                is_vague = not any(one.part for one in phrase.named) and words > _A_STATEMENT
                return is_vague or (is_one_of_several and words > 2 and not phrase.says_which)
            says_something = words >= _A_STATEMENT and phrase.having("open")
            return not _gives_a_reason(phrase) and bool(says_something or (is_alone and words > 1))

        return [
            one
            for one in phrases
            if is_unread(one)
            and not (one.only_holds or is_an_instruction(one))
            and (is_alone or not describes_the_work(one, self._requirements))
        ]

    def _speaks_of_paper(self, phrase: Phrase) -> bool:
        short_names = self._requirements.short_names
        is_a_paper = phrase.named or phrase.has("document") or phrase.has("release")
        return bool(is_a_paper) or any(phrase_key(token.text) in short_names for token in phrase.tokens)

    def _guess(self, *phrases: Phrase) -> Guess:
        words = (token for phrase in phrases for token in phrase.tokens)
        text = " ".join("supplier" if token.kind == "supplier" else token.text for token in words)
        return (self._fitted or classifier()).guess(text)

    def _check(self, phrase: Phrase) -> None:
        """The words around a listed word may change what it means: "insurance for their trucks"."""
        guess = self._guess(phrase)
        meant = self._requirements.exactly(guess.label)
        if phrase.having("reference"):
            return
        if not phrase.named:
            if (meant or guess.label == PLANTED) and guess.share >= SURER:
                self._set(phrase, guess)
            elif phrase.unknown and phrase.having("everything") and guess.label in (EVERYTHING, NOTHING):
                phrase.unknown, phrase.is_guess = [], True
            return
        (first, *others), before = phrase.named, (phrase.named, phrase.status)
        is_narrower = meant and meant.item_class == first.item_class and meant.part and not first.part
        is_another = (
            not meant or meant.item_class != first.item_class or self._requirements.is_suppliers(meant)
        )
        if guess.label in (OTHER, PLANTED) and guess.share >= SUREST and phrase.unknown and not others:
            self._set(phrase, guess)
        elif (
            meant
            and guess.share >= SUREST
            and phrase.having("other")
            and self._is_said(guess.label, [phrase])
        ):
            mean(phrase, phrase.named)
        elif guess.label != OTHER or guess.share < SURER:
            if meant and not others and guess.share >= (SURER if is_narrower else SUREST):
                phrase.named = [meant] if is_narrower or (is_another and phrase.unknown) else phrase.named
            phrase.status = "cleared" if _is_fine(phrase, guess) else phrase.status and "open"
            phrase.is_guess = bool(phrase.unknown) or before != (phrase.named, phrase.status)
            phrase.unknown = []

    def _name(self, unnamed: Sequence[Phrase], phrases: Sequence[Phrase]) -> None:
        """Each may be a reason of its own. If none is, they may be one together."""
        for phrase in sorted(unnamed, key=lambda one: -self._guess(one).share):
            guess = self._guess(phrase)
            least = SURER if phrase.having("open") or guess.label != OTHER else SUREST
            if guess.share >= least and len(phrase.tokens) > 1 and not self._is_said(guess.label, phrases):
                self._set(phrase, guess)
        rest = [one for one in unnamed if not one.is_guess]
        if rest and not _wanted(phrases):
            guesses = [self._guess(*rest), *map(self._guess, rest)]
            best = max(guesses, key=lambda one: one.share * (one.label != NOTHING))
            if best.share >= SURE:
                self._set(max(rest, key=lambda one: self._guess(one).shares.get(best.label, 0)), best)

    def _is_said(self, label: str, phrases: Sequence[Phrase]) -> bool:
        """Whether it only goes on about what another phrase names: "GL expired, agent is renewing it"."""
        meant, wanted = self._requirements.exactly(label), _wanted(phrases)
        if meant is None:
            return (
                any(one.having("other") for one in wanted)
                if label == OTHER
                else label == EVERYTHING and bool(wanted)
            )
        named = (one for phrase in wanted for one in phrase.named)
        return any(one.item_class == meant.item_class and meant.part in (None, one.part) for one in named)

    def _adds_nothing(self, phrase: Phrase, phrases: Sequence[Phrase]) -> bool:
        guess = self._guess(phrase)
        is_aside = guess.label in (NOTHING, PLANTED) or self._is_said(guess.label, phrases)
        is_asked_for = phrase.having("open") or (phrase.is_listed and phrase.status == "open")
        if paper_in(phrase, self._requirements) or (is_asked_for and not phrase.having("person")):
            return bool(_wanted(phrases)) and is_aside and guess.share >= SURER
        return bool(_wanted(phrases)) and (is_aside or guess.share < IN_DOUBT or _is_fine(phrase, guess))

    def _set(self, phrase: Phrase, guess: Guess) -> None:
        label, meant = guess.label, self._requirements.exactly(guess.label)
        if label == PAPERWORK and phrase.unknown:
            meant = paper_in(phrase, self._requirements) or _in_its_own_words(phrase)
        if meant or label in (OTHER, EVERYTHING, PLANTED):
            is_fine = label == PLANTED or (label != OTHER and _is_fine(phrase, guess))
            mean(phrase, [meant] if meant else [] if is_fine else [label])
            phrase.status = "cleared" if is_fine else "open"


def mean(phrase: Phrase, meanings: Sequence[Requirement | str]) -> None:
    """Makes a phrase read as if it had named these requirements, "other" or "compliance"."""
    phrase.named = [one for one in meanings if isinstance(one, Requirement)]
    phrase.unknown, phrase.is_guess = [], True
    for token in phrase.tokens:
        if token.kind in ("other", "everything", "unknown"):
            token.kind = "filler"
    if OTHER in meanings or EVERYTHING in meanings:
        first = phrase.tokens[0]
        first.kind, first.roles = "other" if OTHER in meanings else "everything", set()


def _is_fine(phrase: Phrase, guess: Guess) -> bool:
    """A listed word such as "missing" or "received" is taken at its word, unless the guess is firm."""
    if phrase.status == "cleared" and not phrase.unknown:
        return True
    if phrase.is_a_condition or (phrase.says_which and phrase.status == "open"):
        return False
    return guess.fine > (-FIRM if phrase.status == "cleared" else 0)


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
