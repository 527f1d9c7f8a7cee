"""A few words of a reason that are judged together, and where one such phrase ends."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from kit.domain.reason import EVERYTHING, OTHER
from kit.domain.requirement import Requirement
from kit.reasons.requirements import without_whole_classes
from kit.reasons.tokens import Kind, Token
from kit.reasons.trade_words import Role

Status = Literal["open", "cleared"]
_LISTING = {"as well as", "and", "&", "+", "/", "or", "plus"}
_EXCEPTIONS = ("except", "other than", "apart from")
_CONDITIONS = {"until", "till", "once", "unless", "as soon as", "upon", "pending", "before"}
_IS_IN = re.compile(
    r"(?:\b(?:is|are|all|both|turned|now)|['’]s) in(?: now| already)?$|(?<!not)(?<!n't) here$", re.IGNORECASE
)


@dataclass(eq=False)
class Phrase:
    """The words between two separators, such as a comma, "and" or "but"."""

    text: str = ""
    run: str = ""  # all that lies between the commas around it
    opener: str | None = None  # such as "but"; "" at the start of the text; None within a clause
    join: str = ""  # within a clause: the word or mark before it, if there is one
    tokens: list[Token] = field(default_factory=list)
    named: list[Requirement] = field(default_factory=list)
    periods: list[str] = field(default_factory=list)
    unknown: list[Token] = field(default_factory=list)
    status: Status | None = None
    status_first: bool = False  # "need GL", as against "GL expired"
    period_first: bool = False
    is_guess: bool = False  # the learned reader gave it its meaning, which a person must confirm

    def having(self, kind: Kind) -> list[str]:
        return [token.text for token in self.tokens if token.kind == kind]

    def has(self, role: Role) -> bool:
        return any(role in token.roles for token in self.tokens)

    @property
    def is_listed(self) -> bool:
        """It follows "and", so it continues the phrase before."""
        return self.join in _LISTING

    @property
    def is_a_condition(self) -> bool:
        return self.opener in _CONDITIONS

    @property
    def is_an_exception(self) -> bool:
        return (self.opener or "").startswith(_EXCEPTIONS)

    @property
    def says_which(self) -> bool:
        """A word of its own says whether it is open or cleared."""
        is_said = self.having("open") or self.having("cleared") or self.has("request")
        return bool(is_said or self.is_an_exception or is_in(self))

    @property
    def only_holds(self) -> bool:
        kinds = {token.kind for token in self.tokens}
        return self.has("hold") and kinds <= {"filler", "date", "number", "name", "period"}

    @property
    def names_something(self) -> bool:
        return bool(self.named or self.having("other") or self.having("reference"))


def mean(phrase: Phrase, meanings: Sequence[Requirement | str]) -> None:
    """Makes a phrase read as if it had named these requirements, "other" or "compliance"."""
    phrase.named = [one for one in meanings if isinstance(one, Requirement)]
    phrase.unknown, phrase.is_guess = [], True
    for token in phrase.tokens:
        if token.kind in ("other", "everything", "unknown"):
            token.kind, token.roles = "filler", token.roles - {"consent"}
    if OTHER in meanings or EVERYTHING in meanings:
        first = phrase.tokens[0]
        first.kind, first.roles = "other" if OTHER in meanings else "everything", set()


def cut(text: str, tokens: Sequence[Token]) -> Iterator[Phrase]:
    commas = [token for token in tokens if token.text in (",", ";", "|", "•", "\n")]

    def finished(phrase: Phrase) -> Phrase:
        start, end = phrase.tokens[0].start, phrase.tokens[-1].end
        before = max((comma.end for comma in commas if comma.end <= start), default=0)
        after = min((comma.start for comma in commas if comma.start >= end), default=len(text))
        phrase.text, phrase.run = text[start:end], text[before:after].strip("-*. ")
        return phrase

    phrase = Phrase(opener="")
    for token in tokens:
        separates = token.kind == "join" or token.opener is not None
        if phrase.tokens and (separates or _ends_before(phrase, token)):
            yield finished(phrase)
            phrase = Phrase()
        if token.opener:
            phrase.opener = token.opener
        elif token.kind == "join":
            phrase.join = token.text.lower()
        if token.kind not in ("join", "opener"):
            phrase.tokens.append(token)
    if phrase.tokens:
        yield finished(phrase)


def _ends_before(phrase: Phrase, token: Token) -> bool:
    """Whether a word begins a new phrase with no separator: "GL ok need WC", or "Nov framing HOLD no COI"."""
    if "hold" in token.roles:
        return token.text.isupper() and not any(one.kind == "requirement" for one in phrase.tokens)
    if token.kind not in ("requirement", "open"):
        return False
    telling = [one for one in phrase.tokens if one.kind in ("requirement", "open", "cleared")]
    if not telling or telling[0].kind != "requirement" or telling[-1].kind == "requirement":
        return False
    if token.kind == "open":
        return all(one.kind != "open" for one in telling)
    named = [one.requirement for one in (*telling, token) if one.requirement][-2:]
    return len(without_whole_classes(named)) > 1


def is_in(phrase: Phrase) -> bool:
    """As in "COI is in", or just "COI in"."""
    is_terse = [one.kind for one in phrase.tokens] == ["requirement", "filler"] and phrase.text.endswith(
        " in"
    )
    return is_terse or bool(_IS_IN.search(phrase.text))
