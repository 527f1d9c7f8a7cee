"""What the words of a header say about a requirement: "GL Exp" is general liability's expiry date."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, get_args

from kit.domain.names import name_key
from kit.read.options import ReadOptions
from kit.read.tables.detect.labels import Label
from kit.read.tables.fields import HeaderWord
from kit.read.vocabulary import spaced
from kit.reasons.requirements import WORD
from kit.text.money import limits_in
from kit.text.periods import PERIOD

_PERIOD = re.compile(
    rf"""(?: \b(?:w/?e | w(?:ee)?k\.?\ end(?:ing|ed)?)[.:]?\ ? )? {PERIOD.pattern}
    | \b(?:pay\ ?app | app(?:lication)? | draw | week | wk | payment | req | period)
      \ ?(?:\#|no\.?)?\ ?\d\d?(?![\d/.-])""",
    PERIOD.flags,
)
_REMARK = re.compile(r"[(\[][^()\[\]]*[)\]]")
_AROUND_A_LIMIT = re.compile(r"(?i)\bmin(?:imum)?\b\.?|\(\W*\)|(?<= )/")
_LISTED = re.compile(r"[/&,+]| and ", re.IGNORECASE)
_YEAR_OR_STATE = re.compile(r"20\d\d|[A-Z]{2}")
_A_STATE = re.compile(
    r"(?i)\b(?:alabama|alaska|arizona|arkansas|calif(?:ornia)?|colorado|connecticut|delaware|florida|georgia"
    r"|hawaii|idaho|illinois|indiana|iowa|kansas|kentucky|louisiana|maine|maryland|massachusetts|michigan"
    r"|minnesota|mississippi|missouri|montana|nebraska|nevada|new (?:hampshire|jersey|mexico|york)|ohio"
    r"|(?:north|south) (?:carolina|dakota)|oklahoma|oregon|pennsylvania|rhode island|tennessee|texas|utah"
    r"|vermont|(?:west )?virginia|washington|wisconsin|wyoming)\b"
)
_STATE_FUND = re.compile(r"(?i)\b(?:bwc|l ?& ?i|lni|wsi|saif|state fund)\b")
# Phrases that turn a header round, each with the plain word that says the same.
_NEGATED = (
    (re.compile(r"(?i)\b(?:not|no)[ -](?:req\w*|need\w*|applicable)\b"), "exempt"),
    (re.compile(r"(?i)\bexemption(?= (?:exp|end|thru|through|until))"), "exempt"),
    (re.compile(r"(?i)\b(?:do ?n[o'’]?t|no|stop) pay(?:ment)?\b|\bdnp\b"), "suspended"),
    (re.compile(r"(?i)(?<=\w )term date\b"), "terminated"),
    (re.compile(r"(?i)\b(?:not (?:expired|lapsed))\b"), "current"),
    (re.compile(r"(?i)\b(?:non|not|out of)[ -]?(?:in )?complian\w+|\bnon-renewed|\bpast due"), "deficient"),
    (re.compile(r"(?i)^(?:no|without|w/o) (?!work|loss|claim|of\b)|\b(?:not|never)(?: yet)?\b"), "missing "),
)
_TROUBLE = re.compile(
    r"(?i)liens|tax liens?|liens? (?:filed|recorded|claim(?:ed)?)|(?:irs |tax )?lev(?:y|ies)|garnishments?"
    r"|stop notices?|bankrupt(?:cy)?|disputed?|back ?charges?|in default"
    r"|(?:open|pending|any) (?:\w+ )?(?:claims?|disputes?|complaints?|violations?|lawsuits?)"
)
_HOLD = re.compile(r"(?i)\b(?:on )?(?:hold|held|blocked)\b")
# On their own, these may be about a hold. In a tracker's tab or in "Released Thru", they are lien releases.
_RELEASES = re.compile(
    r"(?i)\breleases\b|\b(?:released?|waived|rel)\b(?=.* (?:thru|through)\b)"
    r"|^release(?= (?:in\b|rec|rcv|signed|returned|back|on file))"
)
_CHECKED_ON = re.compile(r"(?i)(?<=in force) (?:at |on |as of )?\d[\d/-]+")  # and not a period
_RUNS_OUT = re.compile(r"(?i)\bruns? out\b")
_WEEK_ENDING = re.compile(r"(?i)\b(?:w/e|w(?:ee)?k\.? end(?:ing|ed)?)(?: date)?$")
_FROM_A_BAND: set[HeaderWord | None] = {"expiry", "start", "received", "check", "lacking", "adverse"}
_LONGEST = 120  # characters; anything longer is a note


class Heading(NamedTuple):
    requirements: tuple[str, ...] = ()  # the words that name each one
    role: HeaderWord | None = None
    period: str | None = None
    unknown: str = ""  # if it names no known requirement, the words that may name an unknown one


def read_label(label: Label, subject: str | None, options: ReadOptions) -> Heading:
    """Reads a header cell with the bands above it. The lowest wins, and bands fill in what it lacks.

    `subject` is the requirement that the whole sheet is about, if any.
    """
    known, whole = options.requirements, read_heading(label.text, options)
    if whole.requirements == (label.text,) and (len(label.parts) == 1 or known.exactly(label.text)):
        return whole
    leaf, *bands = (read_heading(part, options) for part in reversed(label.parts))
    of_band = next((band.requirements for band in bands if band.requirements), ())
    own = read_heading(" ".join(label.own), options).requirements
    if not own or [*map(known.find, own)] == [*map(known.find, leaf.requirements)]:
        own = leaf.requirements  # but not for "Auto" over "Liability"
    names = _short_name(label, of_band, subject, options) or own or (() if leaf.unknown else of_band)
    unknown = "" if names else next((part.unknown for part in (leaf, *bands) if part.unknown), "")
    role = leaf.role or next((band.role for band in bands if band.role in _FROM_A_BAND), None)
    period = _period(label, [leaf, *bands])
    if found := names and known.find(names[0]):  # a band may have run on past its own columns
        if role == "expiry" and not leaf.role and not known.expires(found):
            role = None
        if not known.is_periodic(found.item_class) and (known.expires(found) or not leaf.period):
            period = None
    return Heading(names, role, period, unknown)


@lru_cache(maxsize=4096)
def read_heading(text: str, options: ReadOptions) -> Heading:
    if len(text) > _LONGEST:
        return Heading(role="ignored")
    if options.requirements.exactly(text) and not re.search("[#%$]", text):
        return Heading((text,))
    if limit := next(limits_in(text), None):  # "Umb min $5M" is the umbrella's column
        rest = _AROUND_A_LIMIT.sub(" ", f"{text[: limit.start]} {text[limit.end :]}")
        if (bare := read_heading(" ".join(rest.split()), options)).requirements:
            return bare
    text = _CHECKED_ON.sub("", text)
    period = _PERIOD.search(text.replace("_", " "))
    if period:
        text = f"{text[: period.start()]} {text[period.end() :]}"
    text = _RUNS_OUT.sub("expires", text)
    for said, meant in _NEGATED:
        text = said.sub(meant, text)
    heading = _read(text, options)
    if heading.requirements and heading.role in (None, "aside", "value") and _HOLD.search(text):
        heading = heading._replace(role="adverse")
    if not heading.requirements:
        heading = _in_any_state(text, options) or heading
    if not heading.requirements and _RELEASES.search(text):
        heading = _read(_RELEASES.sub("lien waiver", text, count=1), options)
    if _WEEK_ENDING.search(text) and (weekly := _read(_WEEK_ENDING.sub("thru", text), options)).requirements:
        heading = weekly  # as in "Last CPR W/E"
    if (heading.unknown or heading.role in ("ignored", "required")) and _REMARK.search(text):
        bare = _read(_REMARK.sub(" ", text), options)  # as in "GL ($1M min)"
        heading = bare if bare.requirements else heading
    return heading._replace(period=period[0] if period else None)


def _in_any_state(text: str, options: ReadOptions) -> Heading | None:
    """A state's name adds nothing to a requirement, and a state's fund stands for workers' comp."""
    plain = _A_STATE.sub(" ", text)
    for bare in dict.fromkeys((plain, _STATE_FUND.sub(" ", plain), _STATE_FUND.sub("WC", plain))):
        if bare != text and (heading := _read(bare, options)).requirements:
            return heading
    return None


def requirement_in(texts: Sequence[str], options: ReadOptions) -> str | None:
    """The words for the requirement that a title or a tab's name is about, from the first that names one."""
    for text in texts:
        plain = spaced(text[:_LONGEST])
        if named := _named(plain, options)[0] or _named(_RELEASES.sub("lien waiver", plain), options)[0]:
            return named
    return None


def _period(label: Label, headings: Sequence[Heading]) -> str | None:
    """A month's year may stand in a band above it."""
    period = next((heading.period for heading in headings if heading.period), None)
    year = next((part for part in label.parts if re.fullmatch(r"20\d\d", part)), None)
    return f"{period} {year}" if period and year and period.isalpha() else period


def _short_name(
    label: Label, of_band: tuple[str, ...], subject: str | None, options: ReadOptions
) -> tuple[str, ...]:
    """Expands letters such as "CP". They name a part only under a band or title that names its class."""
    known, leaf = options.requirements, label.parts[-1]
    within = known.find(of_band[0] if of_band else subject or "")
    if within is None or (known.find(leaf) and not (of_band and len(label.own) > 1)):
        return ()
    names = options.words.short_names.get(name_key(leaf), ())
    return tuple(
        name for name in names if (found := known.find(name)) and found.item_class == within.item_class
    )


def _read(text: str, options: ReadOptions) -> Heading:
    if _TROUBLE.fullmatch(text.strip("? ")):
        return Heading(role="adverse")
    kinds, text = options.words.header_words, spaced(text)
    named, rest = _named(text, options)
    roles = {kinds.get(name_key(word)) for word in rest}
    role: HeaderWord | None = next((one for one in get_args(HeaderWord) if one in roles - {"filler"}), None)
    if named and all(name_key(word) in kinds or _YEAR_OR_STATE.fullmatch(word) for word in rest):
        return Heading((named,), role)
    naming = WORD.sub(lambda word: "" if name_key(word[0]) in kinds else word[0], text)
    if several := _several(naming, options):
        return Heading(several, role)
    if "aside" in roles:
        is_paper = not options.words.paperwork_words.isdisjoint(map(name_key, text.split()))
        role = (None if role == "aside" else role) if is_paper else "ignored"
    if not WORD.search(re.sub(r"\b20\d\d\b", "", naming)):
        return Heading(role=role)
    if (
        role is None
        and (alike := options.requirements.find(named or ""))
        and options.requirements.expires(alike)
    ):
        role = "expiry"  # "Cyber Liability" is no general liability, but it too expires
    # In "Background Check" and "Safety Policy", the last word is part of the name.
    nouns = [word for word in text.split() if word.lower() in ("check", "audit", "policy")]
    if nouns and role in ("check", "policy_number") and "number" not in text:
        role = None
    kept = [
        word
        for word in text.split()
        if word in nouns or kinds.get(name_key(word)) in (None, "value", "filler", "aside")
    ]
    return Heading(role=role, unknown=" ".join(kept) or text)


def _named(text: str, options: ReadOptions) -> tuple[str | None, list[str]]:
    """The words that name the one requirement in a text, and its other words."""
    requirement, rest = options.requirements.named_in(text)
    if requirement is None:
        return None, rest
    others = set(rest)
    words = " ".join(word for word in text.split() if not others.issuperset(WORD.findall(word))).strip(
        " :?()"
    )
    return words if options.requirements.find(words) == requirement else requirement.key, rest


def _several(text: str, options: ReadOptions) -> tuple[str, ...]:
    """The requirements in a header that names two: both in "GL / Auto", only the endorsement in "GL AI"."""
    known = options.requirements
    listed = [part.strip(" -:()?") for part in _LISTED.split(text) if WORD.search(part)]
    if all(map(known.find, listed)):
        return tuple(listed)
    words = WORD.findall(text)
    for cut in range(1, len(words)):
        halves = {half: known.find(half) for half in (" ".join(words[:cut]), " ".join(words[cut:]))}
        if all(halves.values()):
            return tuple(half for half, found in halves.items() if found and known.is_endorsement(found))
    return ()
