"""Marks each phrase of a reason as open or cleared, as in "GL ok" and "need Oct waiver"."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from kit.domain.requirement import WAIVER
from kit.reasons.phrases import Phrase, cut, is_in
from kit.reasons.requirements import Requirements, without_whole_classes
from kit.reasons.tokens import Token

_AFTER_A_LABEL = {":", "-", "|", "("}
_CONTRASTS = {"but", "however", "though", "although"}
_PLURAL_VERB = re.compile(r"\b(?:are|were|have|look|remain)\b", re.IGNORECASE)
_REFERS_BACK = re.compile(r"\b(?:it|they|them|which|that one|this one)\b", re.IGNORECASE)
_DAY_OF_MONTH = re.compile(
    r"\d[-/.]\d\d?(?!\d)(?<!^\d{4}-\d\d)|[a-z]\.? \d\d?(?!\d)|^\d\d?\w{0,2}[ -][a-z]", re.IGNORECASE
)
_DENIAL = re.compile(
    r"(?i)(?:(?:it|this|that)(?:['’]?s not| is not| isn['’]?t)|not)(?: about| for)?(?: the| their)?"
)
_NOT_IN = re.compile(r"(?i)not (?:done|finished|delivered|started|approved(?: yet)?)")
_ALL = re.compile(r"everything|all", re.IGNORECASE)
_ADJECTIVES = {"current", "valid", "good", "active", "acceptable", "approved", "complete"}
_ARTICLES = {"a", "an", "the", "your", "our", "their"}
_BEFORE_A_PERIOD = {"missing", "need", "needs", "needed", "no", "nd", "owes"}
_A_PERIOD_ALONE = 4  # words, as in "still need w/e 11/28"
_NAMES_OF_A_PERSON = 2  # the words after "per" or "called"


def phrases_in(text: str, tokens: Sequence[Token], requirements: Requirements) -> list[Phrase]:
    phrases = list(cut(text, tokens))
    for at, phrase in enumerate(phrases):
        _set_named(phrase, phrases[at + 1 :], requirements)
        _set_periods(phrase)
        _set_unknown(phrase)
        _set_status(phrase)
    for label, value in pairwise(phrases):
        if value.join in (":", "-") and label.text.lower() == "closeout" and value.named:
            label.named = []  # only a heading
        if value.join in _AFTER_A_LABEL and value.opener is None and not label.status:
            _join_label(label, value)
    for rule, exception in pairwise(phrases):
        if exception.is_an_exception and _asks_for_all(rule):
            exception.status, exception.status_first, exception.is_guess = "cleared", True, not rule.status
            for token in (one for one in rule.tokens if not rule.named and _ALL.fullmatch(one.text)):
                token.kind = "everything"
    for before, phrase in pairwise([Phrase(), *phrases]):
        if (
            _is_a_denial(phrase)
            and before.status != "cleared"
            and phrases[1:]
            and phrase.opener not in _CONTRASTS
        ):
            phrase.status, phrase.is_guess = "cleared", not before.status and bool(before.tokens)
    starts = [at for at, phrase in enumerate(phrases) if phrase.opener is not None]
    for start, end in pairwise([*starts, len(phrases)]):
        _share_status(phrases[start:end])
    return phrases


def apply_follow_ups(phrases: Sequence[Phrase], requirements: Requirements) -> None:
    """A later phrase can reverse an earlier one: "We received your waiver, but it is not signed"."""
    for earlier, later in pairwise(phrases):
        if not earlier.named or later.names_something or later.status in (None, earlier.status):
            continue
        is_contrast, refers_back = later.opener in _CONTRASTS, bool(_REFERS_BACK.search(later.text))
        follows_on = is_contrast or refers_back or (later.opener is None and not later.unknown)
        follows_on |= bool(later.periods) and not later.unknown and len(later.tokens) <= _A_PERIOD_ALONE
        if later.periods and any(requirements.is_periodic(one.item_class) for one in earlier.named):
            if follows_on and (earlier.periods or earlier.status == "cleared"):
                later.named = earlier.named  # "payroll w/e 1/16 ok, w/e 1/23 missing"
        elif later.status == "open":
            is_request = (
                later.has("hold") or later.has("supplier") or (later.has("request") and not is_contrast)
            )
            earlier.status = "open" if follows_on and not is_request else earlier.status
        elif is_contrast and refers_back:
            earlier.status = "cleared"


def _asks_for_all(phrase: Phrase) -> bool:
    """As in "need everything except the W-9", but not "no issues except" or "nothing missing except"."""
    says_all = any(_ALL.fullmatch(token.text) for token in phrase.tokens) or phrase.having("everything")
    is_bare = not phrase.status and phrase.tokens[-1].text.lower() not in ("in", "here", "there", "back")
    is_bare = is_bare and not (phrase.unknown or phrase.has("signature") or len(phrase.tokens) > 3)
    return bool(says_all) and (is_bare or (phrase.status == "open" and not phrase.has("negation")))


def _is_a_denial(phrase: Phrase) -> bool:
    """As in "it's not the W-9", and "need WC, not GL". After good news, "not GL" asks for it."""
    *before, last = phrase.tokens
    return last.kind == "requirement" and bool(_DENIAL.fullmatch(" ".join(one.text for one in before)))


def _set_named(phrase: Phrase, later: Sequence[Phrase], requirements: Requirements) -> None:
    about_it = [phrase, *takewhile(lambda one: not one.having("requirement"), later)]
    is_about_signing = any(one.has("signature") for one in about_it) or _is_plainly_missing(phrase)
    for at, token in enumerate(phrase.tokens):
        if at and phrase.tokens[at - 1].kind == "requirement" and _NOT_IN.fullmatch(token.text):
            token.kind = "open"  # said of work, it would be another reason
        if token.text.lower() in ("owe us", "owes us") and any(one.requirement for one in phrase.tokens[at:]):
            token.kind = "open"
        if "release" in token.roles and _is_a_noun(phrase.tokens, at):
            token.requirement, token.kind = requirements.exactly(WAIVER), "requirement"
        elif token.requirement and is_about_signing and token.kind != "requirement":
            is_background = at > 0 and phrase.tokens[at - 1].text.lower() in ("per", "under", "of")
            token.kind = token.kind if is_background else "requirement"
        if token.requirement and token.kind == "requirement":
            phrase.named.append(token.requirement)
    phrase.named = without_whole_classes(phrase.named)
    if len(phrase.named) == 2 and phrase.named[1].part == "final":  # "cond waiver on final payment"
        phrase.named = [
            *filter(None, [requirements.exactly(f"{phrase.named[0].part}_final")])
        ] or phrase.named


def _is_plainly_missing(phrase: Phrase) -> bool:
    """It says no more than "subcontract", or "subcontract missing"."""
    rest = [one for one in phrase.tokens if one.text.lower() not in (*_BEFORE_A_PERIOD, "not in")]
    return len(rest) == 1 and rest[0].kind != "other"


def _is_a_noun(tokens: Sequence[Token], at: int) -> bool:
    """Whether "release" is a paper here, as in "need their release", and not "do not release"."""
    if at == 0:
        says_which = (token.kind in ("open", "date", "period", "supplier") for token in tokens[1:2])
        return all(says_which) and not any(token.text.lower() in ("no", "nothing") for token in tokens[1:2])
    before, is_of = tokens[at - 1], any(token.text == "of" for token in tokens[at + 1 : at + 2])
    is_wanted = before.text.lower() in {*_BEFORE_A_PERIOD, "awaiting", "waiting on", "their", "signed"}
    is_a_name = before.text.istitle() and (before.kind == "unknown" or "billing" in before.roles)
    is_whose = before.kind in ("date", "supplier") or "supplier" in before.roles or is_a_name
    return (is_wanted or is_whose or before.kind == "requirement") and not is_of


def _set_periods(phrase: Phrase) -> None:
    """A day is a period in "w/e 11/7", and not in "requested 11/7". Nor is the month in "since October"."""
    last: Token | None = None
    is_after_period = False
    for token in phrase.tokens:
        if token.kind == "date":
            leads = last is None or last.kind in ("period", "requirement", "supplier") or is_after_period
            leads = leads or (last is not None and last.text.lower() in _BEFORE_A_PERIOD)
            is_event = last is not None and "event" in last.roles
            if is_after_period := leads or not (is_event or _DAY_OF_MONTH.search(token.text)):
                phrase.periods.append(token.text)
                phrase.period_first |= all(one.start > token.start for one in _requirements(phrase))
        if token.text.lower() not in _ARTICLES and not (
            last and last.kind == "period" and token.text == "on"
        ):
            last = token


def _requirements(phrase: Phrase) -> list[Token]:
    return [token for token in phrase.tokens if token.kind == "requirement"]


def _set_unknown(phrase: Phrase) -> None:
    """A person's name after "per" or "called" is not unknown, and nor are the initials that end a note."""
    names_left = 0
    for token in phrase.tokens:
        if token.kind in ("unknown", "unplaced") and not names_left:
            phrase.unknown.append(token)
        is_person = token.kind == "person" and token.text.lower() != "see"
        names_left = _NAMES_OF_A_PERSON if is_person else max(names_left - 1, 0) * (token.kind == "unknown")
    words = [token for token in phrase.tokens if token.kind not in ("date", "number")]
    if phrase.unknown and phrase.unknown[-1] is words[-1] and len(words[-1].text) == 2:
        phrase.unknown = phrase.unknown[:-1] if len(words) > 1 or phrase.opener != "" else phrase.unknown


def _set_status(phrase: Phrase) -> None:
    tokens, said = phrase.tokens, {}
    for at, token in enumerate(tokens):
        article = tokens[at - 1].text.lower() if 0 < at < len(tokens) - 1 else ""
        if token.kind == "cleared" and article in _ARTICLES:
            # "A current certificate" is what is wanted, and "your renewed certificate" is only its name.
            said[at] = "open" if article in ("a", "an") else ""
        elif token.kind == "cleared" and _describes_a_paper(tokens, at):
            said[at] = ""
        elif token.kind == "open" and article in ("the", "our"):
            said[at] = "adjective"  # "we received the missing waiver"
        elif token.kind in ("open", "cleared"):
            said[at] = token.kind
        elif "request" in token.roles:
            said[at] = "open"
    statuses = set(said.values())
    is_wanted = phrase.is_an_exception or phrase.is_a_condition
    if phrase.has("need") and _is_not_wanted(tokens):
        phrase.status = "cleared"
    elif is_wanted or "open" in statuses or ("adjective" in statuses and "cleared" not in statuses):
        phrase.status = "open"
    elif "cleared" in statuses or is_in(phrase):
        phrase.status = "cleared"
    unsaid = len(tokens) if phrase.status == "cleared" else 0  # "COI is in"
    first = min((at for at, status in said.items() if status), default=unsaid)
    phrase.status_first = bool(phrase.status) and all(token.kind != "requirement" for token in tokens[:first])


def _describes_a_paper(tokens: Sequence[Token], at: int) -> bool:
    """As in "current ins cert" and "good standing letter", which are still wanted."""
    after = tokens[at + 1 : at + 2]
    return tokens[at].text.lower() in _ADJECTIVES and any(
        one.kind == "requirement" or one.text.lower() == "standing" for one in after
    )


def _is_not_wanted(tokens: Sequence[Token]) -> bool:
    """As in "we do not need", "is not the problem" and "no waiver is required"."""
    words = [token for token in tokens if token.text.lower() not in (*_ARTICLES, "be")]
    for at, (one, other) in enumerate(pairwise(words)):
        is_negated = "negation" in one.roles and (one.text.lower() != "no" or at == 0)
        after_no = (one.text.lower() in ("is", "are") or one.kind == "requirement") and any(
            t.text.lower() == "no" for t in words[:at]
        )
        after_no &= one.kind != "requirement" or other.text.lower() in ("required", "needed", "necessary")
        if "need" in other.roles and (is_negated or after_no):
            return True
    return False


def _join_label(label: Phrase, value: Phrase) -> None:
    """As in "W-9: on file" and "Insurance - WC expired"."""
    if not (value.names_something or value.unknown):
        label.status = value.status
    narrowest = without_whole_classes([*label.named, *value.named])
    label.named = [one for one in label.named if one in narrowest]


def _share_status(clause: Sequence[Phrase]) -> None:
    """In "we need A, B and C" and "A and B are fine", one phrase gives its status to the whole list.

    A mere comma does not pass on good news: "W-9, GL ok" still wants the W-9.
    """
    judged = [at for at, phrase in enumerate(clause) if phrase.status]
    for at, phrase in enumerate(clause):
        if at in judged:
            continue
        before = next((other for other in reversed(judged) if other < at), None)
        after = next((other for other in judged if other > at), None)
        leading = trailing = None
        if before is not None:
            one, rest = clause[before], clause[at : after or len(clause)]
            is_heading = not one.named and clause[before + 1].join == ":"  # "have: W-9, license"
            is_list = one.status_first and (is_heading or any(other.is_listed for other in rest))
            leading = one if is_list or (one.status == "open" and (one.status_first or not after)) else None
        if after is not None:
            one = clause[after]
            is_list = any(other.is_listed for other in clause[at + 1 : after + 1]) and not phrase.has("hold")
            fits = one.status == "open" or (is_list and any(token.requirement for token in one.tokens))
            trailing = one if fits and not (one.status_first and one.named) else None
        is_plural = trailing and trailing.named and _PLURAL_VERB.search(trailing.text)
        if giver := trailing if is_plural or not leading else leading:
            phrase.status = giver.status
