"""What a letter's sentence says: that a payment is held, what is wrong, or neither.

A rule takes the plainest. The rest go to a classifier, which learns from data/letter-sentences.txt.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations, pairwise
from pathlib import Path
from typing import Literal, cast

from kit import resources
from kit.domain.requirement import Requirement
from kit.policy import Policy
from kit.read.letters import wording
from kit.reasons.learned import Classifier, cached_weights, examples_in, fit
from kit.reasons.requirements import Requirements
from kit.text.periods import PERIOD

# A "warning" is of what may happen, or is a general rule. A "payee" sentence is the payee's own.
Says = Literal["held", "released", "warning", "payee", "fault", "none"]

State = Literal["held", "released"]

_SENTENCES = resources.DATA / "letter-sentences.txt"
_POSSIBLE, _SURE, _VERY_SURE = 0.3, 0.45, 0.65
_OF_PAYING = {"hold", "pay", "money", "run"}
_WAS_HELD = re.compile(
    r"(?i)\b(?:was|were|had|previously|we (?:put|placed|held|withheld|notified|wrote))\b"
    r"(?!.*\b(?:until|still|remains?)\b)"
)
_BEFORE_THIS_ONE = re.compile(
    rf"(?i)\b(?:before|prior to)(?: (?!next|any)[a-z']+){{0,5}} (?:\$|{wording.INVOICE_LABEL}\W+\S*\d)"
)
_WEEKDAY = re.compile(r"(?i)\b(?:mon|tues|wednes|thurs|fri)day\b")
_CLAUSE_END = re.compile(r"(?:[;:]| -|,? (?:but|so|however,?|because|that(?= (?:we|i|the|your)\b))|, and) ")
_WORD = re.compile(r"[\w$][\w$-]*(?:[.,/]\d+)*|[?:]")
_SHORTENED = re.compile(rf"(?i)(?:{'|'.join(wording.SPELT_OUT)})\b")
_PAYMENT = re.compile(
    rf"(?:(?:the|this|that) )?(?:(?:date|above|name) )?(?:{wording.INVOICE_LABEL}|(?:number )?\$)"
    r"(?: no)?(?<!invoices)"
    r"(?: (?:(?:for|on|at|of|from|to|and|dated|the|in the amount of|job|project) )*"
    r"(?:name|number|date|\$|invoice)(?: job| project)?(?!\w))*(?!\w)"
)


def says(sentence: str) -> Says | None:
    """None if that is not clear."""
    label, share = max(_shares(sentence).items(), key=lambda one: one[1])
    return cast(Says, label) if share >= _SURE else None


def is_an_aside(sentence: str) -> bool:
    """A pleasantry or a warning may name a requirement, and asks for nothing."""
    shares = _shares(sentence)
    return says(sentence) is not None and shares.get("fault", 0) + shares.get("held", 0) < _POSSIBLE


def is_surely(what: Says, sentence: str) -> bool:
    return _shares(sentence).get(what, 0) >= _VERY_SURE


def state_in(sentences: Sequence[str]) -> State | None:
    """The surer of a hold and a release. A doubtful hold also yields to a warning."""
    held, released, warning = (
        max((_shares(one).get(label, 0) for one in sentences), default=0)
        for label in ("held", "released", "warning")
    )
    finds_fault = any(says(one) == "fault" for one in sentences)
    if released >= (_VERY_SURE if finds_fault else _SURE) and all(
        _shares(one).get("held", 0) < released or _WAS_HELD.search(one) for one in sentences
    ):
        return "released"
    return "held" if held >= _VERY_SURE or held >= max(_POSSIBLE, warning) else None


def is_everyday(word: str) -> bool:
    """Whether it is a common word, which may owe its capital to its place."""
    return word.lower() in _everyday()


def is_plainly_held(sentence: str) -> bool:
    return bool(wording.HELD.search(sentence)) and not wording.HEDGE.search(
        wording.NOT_A_REASON.sub("", sentence)
    )


def is_plainly_released(sentence: str) -> bool:
    return bool(wording.RELEASED.search(sentence)) and not wording.NOT_YET.search(sentence)


@lru_cache(maxsize=1 << 12)
def _shares(sentence: str) -> dict[str, float]:
    """How likely each is. A hold in any clause counts for the whole."""
    if is_plainly_held(sentence):
        return {"held": 1}
    if is_plainly_released(sentence):
        return {"released": 1}
    whole = _learned(sentence)
    if any(
        is_plainly_released(one) and wording.ABOUT_A_PAYMENT.search(one)
        for one in _CLAUSE_END.split(sentence)
    ):
        return whole | {"released": _VERY_SURE}
    if max(whole.get("warning", 0), whole.get("released", 0), whole.get("payee", 0)) >= _SURE:
        return whole
    return next(
        (
            one
            for one in map(_learned, _CLAUSE_END.split(sentence))
            if one.get("held", 0) > max(_VERY_SURE, whole.get("held", 0))
        ),
        whole,
    )


def _learned(text: str) -> dict[str, float]:
    shares = defaultdict(float, _classifier().guess(text).shares)
    if _OF_PAYING.isdisjoint(kind for word in _in_general(text) for kind in _kinds(word)):
        shares["held"] = min(shares["held"], _POSSIBLE / 2)
    elif _BEFORE_THIS_ONE.search(text):  # no general rule, since it is about one payment
        shares["held"] += shares.pop("warning", 0)
    return shares


def _features(sentence: str) -> set[str]:
    """Its words and their neighbours, and each two kinds of word in their order, such as "not" then "pay"."""
    words = _in_general(sentence)
    kinds = [(at, kind) for at, word in enumerate(words) for kind in _kinds(word)]
    pairs = {f"{one}>{other}{'!' * (to - at < 4)}" for (at, one), (to, other) in combinations(kinds[:40], 2)}
    return {
        *words,
        *(word[:5] + "~" for word in words),
        *map("+".join, pairwise(["", *words, ""])),
        *(f"={kind}" for _, kind in kinds),
        *pairs,
        *(one.rstrip("!") for one in pairs),
    }


def _in_general(sentence: str) -> list[str]:
    """Its words, with one stand-in for any invoice, date, name or requirement."""
    sentence = _SHORTENED.sub(lambda found: wording.SPELT_OUT[found[0].lower()], sentence)
    words: list[str] = []
    for found, meaning in _trade().scan(_WORD.findall(_WEEKDAY.sub("day", PERIOD.sub(" date ", sentence)))):
        word = " ".join(found)
        if isinstance(meaning, Requirement):
            word = "paper"
        elif re.search(r"\d", word):
            word = "$" if word[0] == "$" else "invoice" if re.match(r"[A-Z]+-?\d\d", word) else "number"
        elif words and word.istitle() and not (meaning or _kinds(word.lower())):
            word = "name"
        if words[-1:] != [word]:
            words.append(word.lower())
    return _PAYMENT.sub("invoice", " ".join(words)).split()


@lru_cache(maxsize=1 << 12)
def _kinds(word: str) -> list[str]:
    meaning = "paper" if word == "paper" else _trade().memo_words.get(word)
    listed = [kind for kind, words in wording.KINDS.items() if word in words.split()]
    return listed or [kind for kind in ("paper", "open", "cleared", "other") if kind == meaning]


@cache
def _everyday() -> frozenset[str]:
    return frozenset(re.findall(r"[a-z']+", _SENTENCES.read_text(encoding="utf-8").lower()))


@cache
def _trade() -> Requirements:
    return Requirements.of(Policy.load())


@cache
def _classifier() -> Classifier:
    sources = (_SENTENCES, wording.WORDS, Path(__file__))
    return Classifier(
        cached_weights("letters", sources, lambda: fit([*examples_in([_SENTENCES])], _features)), _features
    )
