"""What a hold's words ask of insurance beyond having it: a limit, an endorsement form, or its policy."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeGuard

from kit.domain.requirement import Requirement
from kit.reasons.reader import LONGEST, ReasonReader
from kit.reasons.requirements import WORD, Requirements
from kit.text.money import limits_in

_CLAUSE_END = re.compile(r"[;|\n]|,(?!\d{3})|\. | [-–—] |\bbut\b|(?=\b(?:need|nd)s?\b)", re.IGNORECASE)
_FORM = re.compile(
    r"\bCG[ -]?(2\d)[ -]?(\d\d)|(?<![\w/.$#-])(?<!inv )(?<!invoice )(?<!job )(20) ?(10|37|38)\b(?![/,.-]\d)"
    r"|\b(?P<completed>comp(?:leted|l)?\.? op)|\b(?P<ongoing>on-?going op)",
    re.IGNORECASE,
)
_FORM_FOR = {"completed": "CG 20 37", "ongoing": "CG 20 10"}
_ON_FILE = re.compile(r"(?i)\b(?:only|ha(?:s|ve)|shows?|carr(?:y|ies)|sent|is|at|now|too low)\b")
_WANTED = re.compile(
    r"(?i)\b(?:need\w*|nd|req\w*|min\w*|must|should|s/b|least|missing|no|not|below|under|wants?|to)\b"
)
_NOT_A_LIMIT = re.compile(r"(?i)\b(?:hold\w*|held|pay|inv\w*|bal\w*|deduct\w*|agg\w*)\W*$")
_NOT_EACH_OCCURRENCE = re.compile(r"(?i) ?(?:gen\w* )?(?:agg|deduct|SIR\b)")
_LINKS_A_POLICY = {"on", "for", "to", "under", "from"}
_BETWEEN_POLICIES = {"and", "the", "their", "both", "policy"}


@dataclass(frozen=True)
class Conditions:
    """Parts are named as the trade names them, such as "workers_comp"."""

    minimums: dict[str, int] = field(default_factory=dict)  # whole dollars, by coverage
    forms: dict[str, list[str]] = field(default_factory=dict)  # such as "CG 20 37", by endorsement
    policies: dict[str, list[str]] = field(default_factory=dict)  # by the endorsement that they must have
    faults_a_limit: bool = False  # it speaks of a limit, perhaps without saying what would do


def conditions_in(text: str, reader: ReasonReader) -> Conditions:
    """What the hold says is already on file, as in "have CG 20 10, need CG 20 37", is no condition."""
    requirements, text = reader.requirements, text[:LONGEST]
    minimums: dict[str, int] = {}
    forms, policies = defaultdict(list), defaultdict(list)
    last_named = None
    for clause in filter(None, _CLAUSE_END.split(text)):
        is_on_file = bool(_ON_FILE.search(clause) and not _WANTED.search(clause))
        is_wanted = not is_on_file and reader.statuses(clause) != {"cleared"}
        for part, dollars in _limits(clause, last_named, requirements) if is_wanted else ():
            minimums[part] = max(dollars, minimums.get(part, 0))
        for form in map(_form_number, _FORM.finditer(clause)) if is_wanted else ():
            if endorsement := _endorsement_of(form):
                forms[endorsement].append(form)
        for endorsement, policy in _policies(clause, requirements) if is_wanted else ():
            policies[endorsement].append(policy)
        last_named = next(reversed(_coverages(clause, requirements)), last_named)
    faults_a_limit = bool(re.search(r"(?i)\blimits?\b|\btoo low\b", text) or any(limits_in(text)))
    return Conditions(minimums, dict(forms), dict(policies), faults_a_limit)


def forms_in(text: str) -> set[str]:
    return set(map(_form_number, _FORM.finditer(text)))


def _form_number(found: re.Match[str]) -> str:
    return _FORM_FOR.get(found.lastgroup or "") or " ".join(["CG", *filter(None, found.groups())])


def _endorsement_of(form: str) -> str | None:
    others = {"CG 20 01": "primary_noncontributory", "CG 24 04": "waiver_of_subrogation"}
    return others.get(form) or ("additional_insured" if form.startswith("CG 20") else None)


def _limits(clause: str, last_named: str | None, requirements: Requirements) -> Iterator[tuple[str, int]]:
    """Each is for the coverage beside it. In "GL 1M/2M" the second is the aggregate."""
    limits = list(limits_in(clause))
    edges = [0, *(edge for one in limits for edge in (one.start, one.end)), len(clause)]
    gaps = [clause[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    named = [_coverages(gap, requirements) for gap in gaps] if limits else []
    for at, limit in enumerate(limits):
        if (
            gaps[at].strip() == "/"
            or _NOT_A_LIMIT.search(gaps[at])
            or _NOT_EACH_OCCURRENCE.match(gaps[at + 1])
        ):
            continue
        before = [part for own in named[: at + 1] for part in own][-1:]
        after = [part for own in named[at + 1 :] for part in own][:1]
        beside = before if named[0] else after or before  # "GL 2M umb 5M", or "2M GL 5M umb"
        yield next(iter(beside), last_named or "general_liability"), limit.value


def _coverages(text: str, requirements: Requirements) -> list[str]:
    named = (meaning for _, meaning in requirements.scan(WORD.findall(text)))
    return [requirements.trade_name(one) for one in named if _is_coverage(one, requirements)]


def _policies(clause: str, requirements: Requirements) -> Iterator[tuple[str, str]]:
    """As in "WOS missing on WC and auto" or "WC waiver of subrogation", but not in "need WOS and auto"."""
    endorsement, previous, is_linked = None, None, False
    for words, meaning in requirements.scan(WORD.findall(clause.replace("&", " and "))):
        name = requirements.trade_name(meaning) if isinstance(meaning, Requirement) else None
        if name and isinstance(meaning, Requirement) and requirements.is_endorsement(meaning):
            endorsement, is_linked = name, False
            yield from [(name, previous)] if previous else []
        elif name and _is_coverage(meaning, requirements):
            yield from [(endorsement, name)] if endorsement and is_linked else []
        else:
            is_linked = _links(words, is_linked)
        previous = name if _is_coverage(meaning, requirements) and not is_linked else None


def _links(words: Sequence[str], was_linked: bool) -> bool:
    last = words[-1].lower()
    return last in _LINKS_A_POLICY or (was_linked and last in _BETWEEN_POLICIES)


def _is_coverage(meaning: object, requirements: Requirements) -> TypeGuard[Requirement]:
    return isinstance(meaning, Requirement) and requirements.is_coverage(meaning)
