"""From phrases to the requirements that they ask for, each with its periods and suppliers."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from datetime import date, timedelta
from itertools import pairwise, takewhile
from typing import NamedTuple

from kit.domain.reason import Fault
from kit.domain.requirement import SUPPLIERS_WAIVER, Period, Requirement
from kit.reasons.phrases import Phrase
from kit.reasons.requirements import Requirements, phrase_key, without_whole_classes
from kit.reasons.tokens import Token
from kit.text.dates import DateOrder
from kit.text.firms import TRADE
from kit.text.periods import is_a_month, parse_period

_PRELIMINARY_NOTICE = "preliminary_notice_ack"
_VERB = re.compile(r"\b(?:is|are|was|were|has|had|looks?|says?|said|called|went|goes|got)\b", re.IGNORECASE)
_OF_THEIR_SUB = re.compile(
    r"(?i)\b(?:for|from|on|incl\w*\.?) (?:their|his|her|its) (?:[\w-]+ ){0,2}"
    r"(?:sub(?:contractor)?|trucker|hauler)s?\b.*|\b(?:sub|second|2nd|lower)[ -]tiers?\b"
)
_RECENT = timedelta(90)
_NEWER = re.compile(r"(?i)\b(?:new|updated?|current|fresh|old|outdated|stale)\b")
_FOR_LONGER = re.compile(
    r"(?i)\b(?:need|must)\w*\b.{0,30}\b(?:good|valid|extended|in force) (?:thru|through|until|to)\b"
)
_LIMIT = re.compile(r"\$?\d+(?:mm?|k|mil|,000,000|00,000)", re.IGNORECASE)
_PAY_LATER = re.compile(
    r"(?i)^(?:ok to |only |please )?(?:pay|release|cut|(?:hold|wait)(?! on| in))(?: it| this| check| ck)? "
    r"(?:only |on or )?(?:after|on(?! inv| app| \d+\b(?!/))|in|next|til|no (?:earlier|sooner))\b|^after the"
)
_DAY = re.compile(r"(?i)\b(?:(?:mon|tues|wednes|thurs|fri)day|next (?:week|month|year)|(?:month|year).end)$")
_ONLY_WITH = {"without", "w/o", "need", "needs", "nd", "only", "must", "get", "first"}
_LONGEST_NAME = 4  # words, of other paperwork or of a supplier that is not on file


class Background(NamedTuple):
    """What the reader may know of the payment that a reason is about."""

    day: date  # a period with no year is the one nearest to this
    order: DateOrder | None = None
    suppliers: tuple[str, ...] = ()  # on file for the payee and job
    payee: str | None = None
    may_guess: bool = True  # False leaves it to the rules alone


def name_by_short_names(phrases: Sequence[Phrase], requirements: Requirements) -> None:
    """A bare "comp" is workers' comp. A bare "cert" is insurance, unless something else was named."""
    is_alone = not any(one.names_something for one in phrases)
    for phrase in (one for one in phrases if not (one.named or one.unknown)):
        is_short = len(phrase.tokens) <= _LONGEST_NAME  # as in "certs expired"
        words = [
            one.text for one, after in pairwise([*phrase.tokens, None]) if one and not _is_we(one, after)
        ]
        found = filter(None, map(requirements.short_names.get, map(phrase_key, words)))
        phrase.named = without_whole_classes(
            [
                one
                for one in found
                if one.part
                or not (requirements.expires(one) or requirements.is_periodic(one.item_class))
                or (is_alone and (phrase.periods if requirements.is_periodic(one.item_class) else is_short))
            ]
        )


def _is_we(token: Token, after: Token | None) -> bool:
    """It is short for "week ending" only before a date."""
    return token.text.lower() == "we" and not (after and after.kind == "date")


def name_paperwork(phrases: Sequence[Phrase], requirements: Requirements, tracked: Sequence[str]) -> None:
    """Other paperwork is what the office `tracked` under like words, or else "need asbestos affidavit"."""
    name_tracked(phrases, requirements, tracked)
    for phrase in filter(_may_be_paperwork, phrases):
        if found := paper_in(phrase, requirements):
            phrase.named, phrase.unknown = [found], []
    for phrase in phrases:  # the payee's own payroll or insurance does not answer for its sub's
        is_own = phrase.named and not any(requirements.is_waiver(one.item_class) for one in phrase.named)
        if is_own and (whose := _OF_THEIR_SUB.search(phrase.text)):
            kinds = (requirements.trade_name(one).replace("_", " ").capitalize() for one in phrase.named)
            phrase.named, phrase.unknown = [Requirement(f"{kind} {whose[0]}") for kind in kinds], []


def name_tracked(phrases: Sequence[Phrase], requirements: Requirements, tracked: Sequence[str]) -> None:
    for phrase in filter(_may_be_paperwork, phrases if tracked else ()):
        if found := requirements.closest(" ".join(token.text for token in phrase.unknown), tracked):
            phrase.named, phrase.unknown = [found], []


def _may_be_paperwork(phrase: Phrase) -> bool:
    return bool(phrase.unknown) and not (phrase.names_something or phrase.having("person"))


def paper_in(phrase: Phrase, requirements: Requirements) -> Requirement | None:
    """From the first unknown word to the kind of paper: "asbestos affidavit", or "letter of intent"."""
    papers = [token for token in phrase.tokens if "document" in token.roles]
    if not (papers and phrase.unknown) or len(phrase.unknown) > _LONGEST_NAME:
        return None
    is_named_first = phrase.unknown[0].start < papers[-1].start or " of " in phrase.text
    if not is_named_first or any(requirements.is_misspelt(token.text) for token in phrase.unknown):
        return None
    start, end = min(papers[0].start, phrase.unknown[0].start), max(papers[-1].end, phrase.unknown[-1].end)
    own = [token for token in phrase.tokens if start <= token.start < end]
    if any(token.kind in ("open", "date") for token in own) or len(own) > _LONGEST_NAME + 1:
        return None
    offset = phrase.tokens[0].start
    words = phrase.text[start - offset : end - offset]
    return Requirement(words[0].upper() + words[1:])


def asked_for(
    phrases: Sequence[Phrase], requirements: Requirements, background: Background
) -> list[Requirement]:
    """What the phrases name, but for those that say that it is in order."""
    periods = _periods_by_phrase(phrases, requirements)
    suppliers = _suppliers_by_phrase(phrases, requirements)
    found: list[Requirement] = []
    for phrase in phrases:
        if phrase.status == "cleared":
            continue
        parsed = [_period(text, background) for text in periods[phrase]]
        for one in _with_suppliers(phrase, suppliers, requirements):
            own: Sequence[Period | None] = parsed if requirements.is_periodic(one.item_class) else ()
            found += [one.for_period(period) for period in own] or [one]
    return list(dict.fromkeys(found))


def _period(text: str, background: Background) -> Period | None:
    """Of the two days that "12/5/26" may be, a hold asks for the one that is recent, if only one is."""
    if period := parse_period(text, background.day, background.order):
        return period
    either = filter(None, (parse_period(text, background.day, order) for order in ("mdy", "dmy")))
    recent = [one for one in either if abs(background.day - one.end) < _RECENT]
    return recent[0] if len(recent) == 1 else None


def faults_in(phrases: Sequence[Phrase]) -> Iterator[tuple[Requirement | None, Fault]]:
    """A fault in a phrase of its own is about what was last named: "COI in, limits too low"."""
    about: Sequence[Requirement | None] = [None]
    for phrase in phrases:
        about = phrase.named or about
        words = [token for token in phrase.tokens if token.kind != "cleared"]
        is_a_limit = any(_LIMIT.fullmatch(token.text) for token in words) and any(
            one and one.part for one in about
        )
        is_unsigned = phrase.has("signature") and bool(phrase.having("open"))
        found: dict[Fault, bool] = {
            "cancelled": phrase.has("cancelled"),
            "deficient": phrase.has("deficient") or is_a_limit or bool(_FOR_LONGER.search(phrase.text)),
            "unsigned": is_unsigned,
            "outdated": bool(_NEWER.search(phrase.text)),
        }
        if phrase.status != "cleared":
            yield from ((one, fault) for fault, is_found in found.items() if is_found for one in about)


def is_an_instruction(phrase: Phrase) -> bool:
    """It adds a person or a condition to the hold: "not without Tom's OK", "until after the 15th"."""
    if phrase.named or phrase.having("everything"):
        return False
    is_a_condition = phrase.is_a_condition or any(token.text.lower() in _ONLY_WITH for token in phrase.tokens)
    is_later = phrase.is_a_condition or bool(_PAY_LATER.search(phrase.text))
    is_until_a_day = is_later and bool(
        phrase.having("date") or phrase.having("number") or _DAY.search(phrase.text)
    )
    return (is_a_condition and phrase.has("consent")) or (is_until_a_day and not phrase.having("cleared"))


def describes_the_work(phrase: Phrase, requirements: Requirements) -> bool:
    """Whether it says what was billed, as "Nov framing" and "pay app 4" do, and asks for nothing."""
    is_plain = not (
        phrase.has("release") or phrase.names_something or phrase.having("open") or phrase.having("supplier")
    )
    if not is_plain or phrase.having("period") or _VERB.search(phrase.text):
        return False
    if any(map(is_a_month, phrase.having("date"))) and (phrase.unknown or phrase.having("name")):
        words = [token.text for token in phrase.unknown]
        return len(words) <= _LONGEST_NAME and not any(map(requirements.is_misspelt, words))
    # The other words may be a job's name, but not a remark on the work.
    return phrase.has("billing") and all(token.text.istitle() for token in phrase.unknown)


def _periods_by_phrase(phrases: Sequence[Phrase], requirements: Requirements) -> dict[Phrase, list[str]]:
    """For lists such as "payroll w/e 11/7, 11/14", "Sep and Oct waivers" and "Oct cond and uncond"."""

    def periodic(phrase: Phrase) -> set[str]:
        return {one.item_class for one in phrase.named if requirements.is_periodic(one.item_class)}

    periods = {phrase: list(phrase.periods) for phrase in phrases}
    owed = [at for at, phrase in enumerate(phrases) if periodic(phrase)]
    for at, phrase in enumerate(phrases):
        is_bare = owed and phrase.periods and not (phrase.named or phrase.has("hold"))
        if is_bare and not describes_the_work(phrase, requirements):
            before = [phrases[other] for other in owed if other < at]
            after = [phrases[other] for other in owed if other > at]
            if after and (not before or (before[-1].period_first and phrase.join not in ("-", "("))):
                periods[after[0]].insert(len(periods[after[0]]) - len(after[0].periods), *phrase.periods[:1])
            elif phrase.status != "cleared" or before[-1].status == "cleared":
                periods[before[-1]] += phrase.periods
    for first, second in pairwise(phrases[at] for at in owed):
        if periodic(first) == periodic(second) and second.opener is None and first.status == second.status:
            if first.period_first and not periods[second]:
                periods[second] = periods[first]
            elif not periods[first] and not second.period_first:
                periods[first] = periods[second]
    return periods


def with_suppliers_read(phrases: Sequence[Phrase], requirements: Requirements) -> list[Phrase]:
    """Those that have unknown words, other than a supplier's name."""
    if not any(phrase.unknown for phrase in phrases):
        return []
    copies = list(map(copy, phrases))
    _suppliers_by_phrase(copies, requirements)
    return [phrase for phrase, tried in zip(phrases, copies, strict=True) if tried.unknown]


def _suppliers_by_phrase(phrases: Sequence[Phrase], requirements: Requirements) -> dict[Phrase, list[str]]:
    """The phrases that ask for a supplier's waiver, with the suppliers that they name.

    A supplier in a phrase of its own belongs to the nearest waiver: "need release - Keel Lumber".
    """
    is_about_suppliers = any(_speaks_of_suppliers(one, requirements) for one in phrases)
    if not (is_about_suppliers or any(one.unknown or one.having("supplier") for one in phrases)):
        return {}
    waivers = [one for one in phrases if any(requirements.is_waiver(n.item_class) for n in one.named)]
    found: dict[Phrase, list[str]] = {}
    for at, phrase in enumerate(phrases):
        names = phrase.having("supplier") or _unlisted(phrase, phrase in waivers, is_about_suppliers)
        if not (names or _speaks_of_suppliers(phrase, requirements)) or phrase.having("other"):
            continue
        if phrase in waivers:
            owner = phrase
        elif any(requirements.trade_name(one) != _PRELIMINARY_NOTICE for one in phrase.named):
            phrase.unknown = [] if names else phrase.unknown  # "joint check agreement with Keel Lumber"
            continue
        elif phrase.named and not (names or phrase.has("supplier")) and phrase.text.lower().endswith("ack"):
            continue  # a paper of its own: "prelim ack and supplier releases"
        elif waivers:
            owner = min(waivers, key=lambda one: abs(phrases.index(one) - at))
            owner = phrase if phrase.is_listed and owner not in found else owner  # "Nov cond and Keel Lumber"
            phrase.named = []
        elif phrase.named or not phrase.having("supplier"):
            continue
        else:
            owner = phrase
        found.setdefault(owner, []).extend(names)
        phrase.unknown = [] if names else phrase.unknown
    return found


def _speaks_of_suppliers(phrase: Phrase, requirements: Requirements) -> bool:
    names = set(map(requirements.trade_name, phrase.named))
    return phrase.has("supplier") or not names.isdisjoint({SUPPLIERS_WAIVER, _PRELIMINARY_NOTICE})


def _unlisted(phrase: Phrase, asks_for_waiver: bool, is_about_suppliers: bool) -> list[str]:
    """A firm that is not on file: "Keel Lumber", or the name in "need Keel waiver" or "the mill's waiver"."""
    if not phrase.unknown:
        return []
    tokens, first = phrase.tokens, phrase.unknown[0]
    start = tokens.index(next((one for one in phrase.unknown if one.text[0].isupper()), first))
    name = list(takewhile(_may_be_in_a_name, tokens[start : start + _LONGEST_NAME]))
    if not name:
        return []
    written, after = " ".join(token.text for token in name), tokens[start + len(name) :][:1]
    is_before_waiver = asks_for_waiver and any(
        one.kind == "requirement" or "release" in one.roles for one in after
    )
    if not written[0].isupper():
        return [written.removesuffix("'s")] if is_before_waiver and written.endswith("'s") else []
    is_from = asks_for_waiver and start > 0 and tokens[start - 1].text.lower() == "from"
    is_whose = (is_before_waiver or is_from) and not phrase.text.isupper()
    is_firm = len(name) > 1 and bool(TRADE.search(written))
    return [written.removesuffix("'s")] if is_firm or is_about_suppliers or is_whose else []


def _may_be_in_a_name(token: Token) -> bool:
    is_trade = token.kind in ("filler", "name") and (token.text.istitle() or bool(TRADE.match(token.text)))
    return token.kind == "unknown" or (is_trade and "release" not in token.roles)


def _with_suppliers(
    phrase: Phrase, suppliers: dict[Phrase, list[str]], requirements: Requirements
) -> list[Requirement]:
    theirs = requirements.exactly(SUPPLIERS_WAIVER)
    if phrase not in suppliers or theirs is None:
        return phrase.named
    aside = (_PRELIMINARY_NOTICE,)
    others = [
        one
        for one in phrase.named
        if not requirements.is_waiver(one.item_class) and requirements.trade_name(one) not in aside
    ]
    return [*others, *([theirs._replace(supplier=name) for name in suppliers[phrase]] or [theirs])]
