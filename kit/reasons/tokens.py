"""A reason's words, each with what it means: a requirement, a period, a supplier, or a word of the trade."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from kit.domain.names import name_key
from kit.domain.requirement import Requirement
from kit.reasons.requirements import WORD, Requirements, phrase_key
from kit.reasons.trade_words import MemoWord, Role
from kit.text.firms import TRADE, abbreviates, is_ending
from kit.text.periods import PERIOD

Kind = (
    MemoWord
    | Literal["requirement", "reference", "supplier", "name", "date", "number", "join", "opener", "unknown"]
)

_TOKEN = re.compile(
    rf"\b(?-i:P?CO)\ ?\#?\d+\b(?!/)|{PERIOD.pattern}|\$?\d+(?:,\d{{3}})+|\bw/|\bas\ well\ as\b|{WORD.pattern}"
    r"|\(\w\)|[,;|•\n/&+():]|\s-+|-+\s|(?<!incl)\.(?=\s)",
    PERIOD.flags,
)
_CHANGE_ORDER = re.compile(r"P?CO ?#?\d+")
_JOINS = {",", "and", "&", "+", "/", "or", "plus", "as well as", "-", "(", ")", ":", "|"}
_OPENER = re.compile(
    r"[;•\n.]|(?:but|however|although|though|while|whereas|except(?: for)?|other than|apart from|also"
    r"|because(?: of)?|due to|until|till|once|unless|as soon as|upon|(?<!is )(?<!are )pending"
    r"|before(?!-)|so|now that)\b",
    re.IGNORECASE,
)
_SHORTEST_SUPPLIER = 3  # letters
_NO_ROLES: Set[Role] = frozenset()


@dataclass(slots=True)
class Token:
    text: str
    start: int
    end: int
    kind: Kind
    roles: Set[Role] = _NO_ROLES
    requirement: Requirement | None = None  # that it names, or that it is the topic of
    opener: str | None = None  # the word or mark, such as "but", with which it begins a clause


def tokens_in(
    text: str, requirements: Requirements, suppliers: Collection[str], is_reference: Callable[[str], bool]
) -> list[Token]:
    """`suppliers` are those on file for the payee. A token for one has its full name as its text."""
    tokens: list[Token] = []
    start = 0
    for name in sorted(
        [*_references(text, is_reference), *_suppliers(text, suppliers, requirements)], key=_at
    ):
        if name.start >= start:
            tokens += [*_scanned(text, start, name.start, requirements), name]
            start = name.end
    return [*tokens, *_scanned(text, start, len(text), requirements)]


def respelt(tokens: list[Token], text: str, requirements: Requirements) -> list[Token]:
    """With each slip or abbreviation read as its word. The words beside it may then join it in a name."""
    unknown = (token for token in tokens if token.kind == "unknown")
    meant = {token.start: word for token in unknown if (word := requirements.speller.meant(token.text))}
    if not meant:
        return tokens
    found: list[Token] = []
    for is_a_name, run in groupby(tokens, lambda token: token.kind in ("reference", "supplier", "name")):
        own = list(run)
        end = own[-1].end + (own[-1].text == ".")  # a full stop is known by the space after it
        found += own if is_a_name else _scanned(text, own[0].start, end, requirements, meant)
    return found


def _at(token: Token) -> tuple[int, int]:
    return token.start, -token.end


def _scanned(
    text: str, start: int, end: int, requirements: Requirements, meant: Mapping[int, str] | None = None
) -> Iterator[Token]:
    """`meant` has the words that stand for misspelt ones, by where those start."""
    found, at = list(_TOKEN.finditer(text, start, end)), 0
    spelt = [meant.get(one.start(), one[0]) if meant else one[0] for one in found]
    for words, meaning in requirements.scan(spelt):
        first, last = found[at], found[at + len(words) - 1]
        at += len(words)
        written = text[first.start() : last.end()].strip(" ")
        if (
            meant
            and (meaning or PERIOD.fullmatch(words[0]))
            and any(first.start() <= one < last.end() for one in meant)
        ):
            written = " ".join(words)
        token = Token(written, first.start(), last.end(), "unknown")
        if isinstance(meaning, Requirement):
            token.kind, token.requirement = "requirement", meaning
        else:
            key, opener = phrase_key(written), _OPENER.match(text, first.start())
            token.opener = opener[0].lower() if opener and opener.end() >= last.end() else None
            token.kind = _kind(written, meaning, opens=bool(opener))
            if token.kind == "unknown" and requirements.is_filler(written):
                token.kind = "filler"
            token.roles, token.requirement = (
                requirements.roles.get(key, _NO_ROLES),
                requirements.topics.get(key),
            )
        yield token


def _kind(written: str, meaning: MemoWord | None, *, opens: bool) -> Kind:
    if written.lower() in _JOINS or written.startswith(("-", "(")):
        return "join"
    if _CHANGE_ORDER.fullmatch(written):
        return "other"
    if written != "may" and PERIOD.fullmatch(written):
        return "date"
    return meaning or ("opener" if opens else "number" if re.search(r"\d|^.$", written) else "unknown")


def _references(text: str, is_reference: Callable[[str], bool]) -> Iterator[Token]:
    for word in re.finditer(r"[^\s(),:;]*\d[^\s(),:;]*(?<!\.)", text):
        if is_reference(word[0]):
            yield Token(word[0], word.start(), word.end(), "reference")


def _suppliers(text: str, suppliers: Collection[str], requirements: Requirements) -> Iterator[Token]:
    """A reason may shorten a name to its first words, or cut its later words short: "Granite Fk"."""
    words = list(WORD.finditer(text)) if suppliers else []
    for at, first in enumerate(words):
        lengths = {name: _words_in_common(words[at:], WORD.findall(name)) for name in suppliers}
        longest = max(lengths.values())
        ((_, meaning),) = requirements.scan([first[0]])
        is_short = longest and meaning is None and len(first[0]) >= _SHORTEST_SUPPLIER
        if longest > 1 or (is_short and not _is_another_firm(text, words[at:], requirements)):
            name = next(name for name, length in lengths.items() if length == longest)
            yield Token(name, first.start(), words[at + longest - 1].end(), "supplier")


def _is_another_firm(text: str, words: Sequence[re.Match[str]], requirements: Requirements) -> bool:
    """ "Manatee Pipe" is not short for "Manatee Water Heaters", though "Manatee" is."""
    first, *rest = words[:2]
    if not rest or text[first.end() : rest[0].start()] != " " or not (word := rest[0][0]).istitle():
        return False
    ((_, meaning),) = requirements.scan([word])
    return not (is_ending(word) or PERIOD.match(word)) and (meaning is None or bool(TRADE.match(word)))


def _words_in_common(typed: Sequence[re.Match[str]], name: Sequence[str]) -> int:
    for at, (ours, theirs) in enumerate(zip(typed, map(name_key, name), strict=False)):
        word = name_key(ours[0].removesuffix("'s"))
        if word != theirs and not (at and abbreviates(word, theirs)):
            return at
    return min(len(typed), len(name))
