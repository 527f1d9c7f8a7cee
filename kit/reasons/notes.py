"""Judges a note about a payee. It is harmless only if every word of it is understood as harmless.

A harmless note may also make a claim, which the records must then answer.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from kit.domain.names import with_hyphens
from kit.domain.requirement import EARLIEST_CUT_OFF, Period, Requirement
from kit.reasons.claims import Claim, Says
from kit.reasons.note_words import NoteWord, Sense, is_bad_news, note_words, words_in
from kit.reasons.reader import LONGEST
from kit.reasons.requirements import WORD, Requirements, without_whole_classes
from kit.text.addresses import STREET
from kit.text.dates import DateOrder
from kit.text.periods import parse_period

BLANK = "(blank)"  # the text of an empty cell under a requirement, on a tab that was not read


_NEWS: set[Sense] = {"good", "received", "asked", "called", "naming", "others", "praise", "rates", "facts"}
_ASIDES: set[Sense] = {"naming", "praise", "rates"}
_CLAIMS: set[Sense] = {"wanted", "missing", "expired", "expires", "through"}
_SAY_NOTHING: set[Sense] = {"neutral", "before_a_name", "first_names"}
_BEFORE_A_NAME: set[Sense] = {"called", "naming", "others", "before_a_name", "first_names", "name"}
_ADDRESS = re.compile(rf"\b\d+ (?:[A-Z]\w*\.? ){{1,3}}(?=[A-Z])(?i:{STREET})\b")
_INSURER = re.compile(r"\b(?:[A-Z][a-z]+[ -]){1,2}(?:Casualty|Indemnity|Mutual|Specialty|Insurance Co)\b")
_POLICY_PREFIX = re.compile(r"\b(?!GL-|WC-|CXL|NOC)[A-Z]{2,3}-(?=\d{6})")
_MARK = re.compile(r"[?✗✘☒☐❌⚠🚫⛔🛑🚩🔴]|^[\s!*]+$")
_NO = re.compile(r"(?i)no?|false|none|n/?a|[-–—]+|\$? ?0+(?:\.0+)?|\(blank\)")
_YES = re.compile(r"(?i)y(?:es)?|x|true|1|[✓✔☑]")
_A_VERB = re.compile(r"(?i)\w{3}(?:ed|ing)$")
_INITIALS = re.compile(r"[A-Za-z]{1,2}|[A-Z][^AEIOU\W\d][A-Z]")
_STARTS = re.compile(r"(?i)starts?|starting|start date|begins?|eff|effective")
_OF_A_PAPER = re.compile(
    r"(?i)\b(?:cert\w*|coi|polic\w+|insured|coverage|licen[sc]e|bond|w-?9|gl|wc|waiver|form)\b"
)
_FOR_WHAT = re.compile(r"(?i)\b(?:(?:is|policy|cert|waiver) for|prior|holder is|in \w+ name|is a copy)\b")
_WHICH_ONE = re.compile(
    r"(?i)\b(?:the|same|old|that|this) (?:(?!new |last )\S+ )?one\b(?! man)|\w['’]s\W*(?:again|$)"
)
_SIGNED_BY_US = re.compile(r"(?i)\bsigne[dr] (?:by )?(?:\w+ ){0,2}(?:our|us)\b")
_HEARSAY = re.compile(r"(?i)\b(?:says|said|per (?:the )?(?:sub|vendor))\b")
_PROMISED = re.compile(r"(?i)\b(?:promised|coming|in the mail|on (?:its|the) way|will \w+)\b")
_EMPLOYS = re.compile(r"(?i)(?<!\bno )(?<!one )\b(?:guys|men|employees|workers|helpers|crew|hired)\b")
_EXEMPT = re.compile(r"(?i)exempt|\bsole\b|owner.(?:only|operator)")
_PAID = re.compile(r"(?i)(?<!premium )(?<!dues )\b(?:paid|pd)\b(?! up| thr)")


class NoteReading(NamedTuple):
    is_understood: bool
    claims: tuple[Claim, ...] = ()


_NOT_UNDERSTOOD, _HARMLESS = NoteReading(False), NoteReading(True)


class NoteJudge:
    def __init__(self, requirements: Requirements, near: date, order: DateOrder | None = None) -> None:
        """A date with no year is taken to be the one closest to `near`."""
        self._requirements, self._near, self._order = requirements, near, order
        self.read = cache(self._read)
        self._words = cache(lambda text: words_in(_plainly(text), requirements))

    def _read(self, header: str, text: str) -> NoteReading:
        if (
            len(text) > LONGEST
            or _MARK.search(text)
            or is_bad_news(text)
            or _SIGNED_BY_US.search(f"{header} {text}")
        ):
            return _NOT_UNDERSTOOD
        above: list[NoteWord] = self._words(header[:LONGEST])
        if (answer := self._under_a_question(header, above, text)) is not None:
            return answer
        words = _with_names(self._words(text))
        senses = {word.sense for word in words}
        if senses & {"unknown", "warning"} or ("amount" in senses and "rates" not in senses):
            return _NOT_UNDERSTOOD
        if "only" in senses and ("facts" not in senses or senses & {"requirement", "good", "received"}):
            return _NOT_UNDERSTOOD
        is_of_a_paper = any(map(_is_of_a_paper, words)) or ("others" in senses and _named(above))
        if _is_doubtful(text, senses) or (is_of_a_paper and not _is_plain_about_papers(words)):
            return _NOT_UNDERSTOOD
        if senses & _SAY_NOTHING and not senses & (_NEWS | _CLAIMS | {"requirement", "renewal"}):
            return _NOT_UNDERSTOOD  # "per Tom" and "this one" hint at something that is not said
        return NoteReading(True, (*self._claims(words, above), *self._asides(text, words)))

    def _under_a_question(self, header: str, above: Sequence[NoteWord], text: str) -> NoteReading | None:
        """A bare yes, no or date means what its header makes it mean."""
        words, named = note_words(), _named(above)
        is_no, days = _NO.fullmatch(text), [w for w in self._words(text) if w.sense == "date"]
        is_bare = not any(map(str.isalpha, text)) or _YES.fullmatch(text) or is_no
        if not is_bare and [day.text for day in days] != [text]:
            return None
        senses = {word.sense for word in above}
        if named and days and senses.isdisjoint({"received", "asked", "good", "warning", "missing"}):
            is_expiry = "expires" in senses or self._requirements.expires(named[0])
            return NoteReading(True, (Claim("expires", named[0], self._when(days), False),) * is_expiry)
        if words.trouble_or_hold.search(" ".join(word.text for word in above if not word.requirement)):
            return NoteReading(bool(is_no))
        if not is_no:
            return None if text.startswith("$") else NoteReading("missing" not in senses)
        if text.lower() in ("n/a", "na") or "missing" in senses:
            return _HARMLESS  # "n/a", or no under "WC Missing"
        if named:
            return NoteReading(True, (Claim("missing", named[0], self._when(above), False),))
        return NoteReading(words.approval_headers.isdisjoint(WORD.findall(header.lower())))

    def _claims(self, words: Sequence[NoteWord], above: Sequence[NoteWord]) -> Iterator[Claim]:
        clauses = _clauses(words)
        is_followed_up = any(word.sense in ("renewal", "asked", "called") for word in words)
        named, says = _named(above), None
        for at, clause in enumerate(clauses):
            own = _named(clause)
            named, says = own or named, self._says(clause, own or named, says, is_followed_up)
            if says and not any(_answers(later, named) for later in clauses[at + 1 :]):
                starts = next((n for n, word in enumerate(clause) if word.sense in _CLAIMS), 0)
                when = self._when(clause[starts:]) or self._when(clause) or self._when(above)
                subjects: Sequence[Requirement | None] = named or [None] * (says != "asked")
                yield from (Claim(says, one, when, is_followed_up) for one in subjects)

    def _asides(self, text: str, words: Sequence[NoteWord]) -> Iterator[Claim]:
        """Harmless words that matter beside an exemption, an invoice that is still held, or a bare tick."""
        if _EMPLOYS.search(text):
            yield Claim("employs", self._requirements.exactly("workers_comp"), None, False)
        if any(word.sense == "good" for word in words) and _PAID.search(text):
            yield Claim("paid", None, self._when(words), False)
        if _PROMISED.search(text) and not any(word.sense == "received" for word in words):
            yield from (Claim("promised", one, None, False) for one in _named(words))

    def _says(
        self,
        clause: Sequence[NoteWord],
        named: Sequence[Requirement],
        before: str | None,
        is_followed_up: bool,
    ) -> Says | None:
        senses = {word.sense for word in clause}
        if "expired" in senses or {"wanted", "renewal"} <= senses:
            return "expired"
        if senses & {"missing", "wanted"}:
            return "missing"
        is_of_cover = (
            is_followed_up
            or "requirement" in senses
            or any(word.text.lower() in ("policy", "eff", "effective") for word in clause)
        )
        if is_of_cover and "date" in senses and any(_STARTS.fullmatch(word.text) for word in clause):
            return "starts"
        is_periodic = any(self._requirements.is_periodic(one.item_class) for one in named)
        says_only_a_period = senses <= {"through", "date"} and not named
        ends = self._when(clause)
        is_whole_period = (is_periodic or says_only_a_period) and not (
            ends and ends.end.day < EARLIEST_CUT_OFF
        )
        if "expires" in senses or ("through" in senses and not is_whole_period):
            return "expires" if "expires" in senses else "through"
        if senses == {"requirement", "number"}:
            return None  # its policy or licence number
        if senses == {"requirement", "date"} and not any(map(self._requirements.expires, named)):
            return None  # the day it came in
        if "requirement" in senses and not senses & (_NEWS | _CLAIMS):
            return "missing" if before == "missing" else "asked"  # "need W-9, bond"
        return "asked" if senses & {"asked", "called"} and "requirement" in senses else None

    def _when(self, words: Sequence[NoteWord]) -> Period | None:
        days = (parse_period(word.text, self._near, self._order) for word in words if word.sense == "date")
        return next(filter(None, days), None)


def _is_doubtful(text: str, senses: set[Sense]) -> bool:
    """Harmless words that belie each other, say what a paper is for, or give good news on hearsay."""
    if (_EXEMPT.search(text) and _EMPLOYS.search(text)) or _WHICH_ONE.search(text):
        return True
    is_news = senses & {"asked", "called", "received", "good"}
    if _OF_A_PAPER.search(text) and not is_news and _FOR_WHAT.search(text):
        return True
    return bool(senses & {"good", "received"} and _HEARSAY.search(text))


def _is_plain_about_papers(words: Sequence[NoteWord]) -> bool:
    """Harmless words add up to "rcvd, October's again". So news of a paper may use only a few of them."""
    came = False
    for clause in _clauses(words):
        senses = {word.sense for word in clause}
        if senses & _ASIDES and not any(map(_is_of_a_paper, clause)) and "good" not in senses:
            continue
        is_told = senses & {"asked", "called"} or (
            senses >= {"first_names", "naming"} and "received" not in senses
        )
        neutral = {word.text.lower().removesuffix("s") for word in clause if word.sense == "neutral"}
        is_a_fault = (
            "missing" in senses and "requirement" not in senses if came else _is_not_the_paper(clause)
        )
        if is_a_fault or ("others" in senses and not is_told):
            return False
        if (came or not is_told) and not neutral <= _beside_a_paper():
            return False
        came = "received" in senses or (came and "requirement" not in senses)
    return True


def _is_not_the_paper(clause: Sequence[NoteWord]) -> bool:
    """As in "W-9 rcvd 12/29 blank" and "renewal app rcvd"."""
    said = [word.sense for word in clause if word.sense in ("received", "missing", "requirement", "facts")]
    is_named = any(word.sense != "received" and _is_of_a_paper(word) for word in clause)
    return said[-2:] == ["received", "missing"] or (is_named and ("facts", "received") in pairwise(said))


@cache
def _beside_a_paper() -> set[str]:
    return {word.removesuffix("s") for word in note_words().beside_a_paper}


def _is_of_a_paper(word: NoteWord) -> bool:
    return word.sense in ("requirement", "renewal", "received") or bool(_OF_A_PAPER.fullmatch(word.text))


def _clauses(words: Sequence[NoteWord]) -> list[list[NoteWord]]:
    return [list(run) for is_stop, run in groupby(words, lambda word: word.sense == "stop") if not is_stop]


def _plainly(text: str) -> str:
    """With one known word for a street address, an insurer or a grade, and bare policy numbers."""
    text = _POLICY_PREFIX.sub("", _ADDRESS.sub("address", with_hyphens(text)))
    text = _INSURER.sub(
        lambda name: name[0] if note_words().trouble_or_hold.search(name[0]) else "carrier", text
    )
    return "good" if text == "A" else text.replace("A+", "excellent")


def _answers(clause: Sequence[NoteWord], named: Sequence[Requirement]) -> bool:
    """Whether it says no more than that the thing came in: "GL exp 11/15, renewal rcvd 12/3"."""
    plain = {"received", "renewal", "date", "name", "requirement"}
    return (
        any(word.sense == "received" for word in clause)
        and all(word.sense in plain or word.text.lower() == "it" for word in clause)
        and set(_named(clause)) <= set(named)
        and len(named) < 2
    )


def _named(words: Sequence[NoteWord]) -> list[Requirement]:
    return without_whole_classes([word.requirement for word in words if word.requirement])


def _with_names(words: Sequence[NoteWord]) -> list[NoteWord]:
    """Takes an unknown word for a name or for initials, only where one of those would stand."""
    found: list[NoteWord] = []
    for at, word in enumerate(words):
        is_a_name = word.sense == "unknown" and _is_a_name(word.text, found, words[at + 1 :])
        found.append(NoteWord(word.text, "name") if is_a_name else word)
    return found


def _is_a_name(text: str, before: Sequence[NoteWord], after: Sequence[NoteWord]) -> bool:
    last = before[-1].sense if before else None
    signs_off = all(word.sense in ("date", "stop") for word in after)
    if len(text) == 1 or (_INITIALS.fullmatch(text) and _stands_apart(last, after, signs_off=signs_off)):
        return True
    if _A_VERB.search(text):
        return False
    if not text[0].isupper() or text.isupper():
        return last == "called" or (last == "first_names" and text.isupper())
    leads = next(
        (word.sense for word in reversed(before) if word.sense != "neutral" and word.text != "("), None
    )
    follows = next((word.sense for word in after if word.sense not in ("neutral", "unknown")), None)
    return leads in _BEFORE_A_NAME or (leads in (None, "stop") and follows in ("naming", "others", "called"))


def _stands_apart(last: Sense | None, after: Sequence[NoteWord], *, signs_off: bool) -> bool:
    """Initials are a whole note, or begin or end one beside a date or a dash."""
    beside = {last, after[0].sense if after else None}
    return beside == {None} or (
        (signs_off or last is None) and bool(beside & {"date", "stop", "before_a_name"})
    )
