"""Word that a policy, licence or bond is cancelled or reinstated, on a form or in a letter or e-mail.

Only a statement of fact counts. A clause about what would happen on cancellation is none.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kit.domain.document_kinds import DocumentKind
from kit.read.documents import values
from kit.read.documents.form import Form
from kit.read.documents.policies import policies_in
from kit.read.documents.values import FormValue
from kit.read.documents.wording import wording
from kit.text.dates import dates_on_a_form
from kit.text.firms import ENDING, TRADE

_CHANGE = re.compile(
    r"\b(?:(?P<reinstatement>reinstated|back in (?:force|effect|good standing)"
    r"|(?:cancell?ation|suspension|non-?renewal)\b.{0,80}?\b(?:rescinded|withdrawn|lifted)"
    r"|(?:rescinded|withdrawn|withdrew|lifted) (?:the|its|our|their) (?:notice|cancell?ation|suspension))"
    r"|cancell?ed|cancels|cancell?ing|no longer in (?:force|effect)"
    r"|(?:will|hereby|(?:set|scheduled|going|due|about|intends?|intent) to) cancel"
    r"|pending cancell?ation|cancell?ation (?:is|was|will be) effective|cancell?ation takes effect"
    r"|non-?renew(?:ed|ing)|suspended(?! ceiling)|under suspension|revoked|terminated"
    r"|(?:not|n['’]t) (?:be |being )?renewing|(?:will not|won['’]t|not being|not to) (?:be )?renew(?:ed)?"
    r"|(?:issued|sent|mailed|received) (?:a |the )?(?:notice of cancell?ation|cancell?ation notice))\b",
    re.IGNORECASE,
)
_SUPPOSED = re.compile(
    r"\b(?:if|should|unless|until|once|when|whether|in the event|in case|before|after)\b[^,]*$"
    r"|(?:\b(?:not|never|no longer|(?-i:may)|might|can|cannot|could|would|shall|must|or|right|nothing)"
    r"|n['’]t)"
    r"(?: (?:be|been|being|yet|is|was|has|have|it|them))* $"
    r"|\b(?:no|none of the) (?:polic|cover)\w+(?: \w+){0,3} $|(?<!will )(?<!to )\bbe $",
    re.IGNORECASE,
)
_PROMISED = re.compile(r"\b(?:will|expect\w*|hop\w+|should|to be|trying|working)\b[^,]*$", re.IGNORECASE)
_A_CLAUSE = re.compile(
    r"\b(?:If|Should|In the event)\b[^.]{0,80}\bcancel"
    r"|(?i:\bdays\W{0,2} (?:\w+ ){0,2}notice\b|number of days)"
)
_SOMETHING_ELSE = re.compile(
    r"\b(?:meeting|call|order|check|invoice|delivery|inspection|pour|work|job|project|contract|audit|payment)s?"
    r"(?: (?:about|on) (?:the )?\w+)?(?: (?:is|are|was|were|has|have|been|will|be))* $",
    re.IGNORECASE,
)
_IT = re.compile(
    r"\b(?:it|they|this|both)(?:['’]\w+)?(?: (?:is|are|was|were|has|have|been|will|be|now))* $", re.I
)
_ITS_OBJECT = re.compile(r" (?:the|their|our|an?)(?: [^\s,]+){1,4}")
_REPLACED = re.compile(r" (?:and|&) (?:re-?written|replaced)", re.IGNORECASE)
_THINGS = {
    "subcontractor_licence": re.compile(r"\b(?:licen[cs]e|registration)\b", re.IGNORECASE),
    "bond_rider": re.compile(r"\bbonds?\b", re.IGNORECASE),
    "certificate_of_insurance": re.compile(r"\b(?:polic(?:y|ies)|insurance|coverages?)\b", re.IGNORECASE),
}
_ITS_CAUSE = re.compile(r"\b(?:because|due to|for (?:failure|lack|want|not))\b.*", re.IGNORECASE)
_STILL_GOOD = re.compile(
    r"\b(?:remains?|still|unaffected|not affected|(?:is|are) (?:fine|active|in force))\b"
)
_BEFORE_ITS_DAY = re.compile(
    r"(?:\b(?:effective|eff|as of|on|from|after|since)\b[.:]?"
    r"(?: date| on| the| at| [\d:]+ ?[ap]\.?m\.?)*|^) ?$",
    re.I,
)
_NAME = rf"[A-Z][\w&'’-]*\.?(?:(?: (?:&|and))? (?!GL\b|WC\b)[A-Z][\w&'’-]*|,? (?i:{ENDING})\.?)*"
_WHOSE = (
    re.compile(
        r"(?i:polic(?:y|ies)|insurance|coverage|bond|licen[cs]e|liability|comp|auto|umbrella|GL|WC)"
        rf"(?: (?:No\.? |number |#)?\S*\d\S*)? (?:for|of|issued to|held by|covering) ({_NAME})"
    ),
    re.compile(rf"\b(?:insured|client|principal|licensee),? ({_NAME})"),
    re.compile(rf"\b({_NAME})(?:['’]s\b|(?<=s)['’] )"),
)
_NO_INSURED = re.compile(
    r"\b(?:insurance|mutual|casualty|surety|indemnity|agency|underwriters|board|department|liability|policy)\b",
    re.IGNORECASE,
)
_OPENING_WORD = re.compile(r"(?:(?:The|Please|Note|FYI|Unfortunately|Confirming|Hi|Hello|Dear|RE|FW) )*")


class CoverNotice(NamedTuple):
    kind: DocumentKind
    start: int  # of its sentence, in the page's prose
    end: int
    verb_end: int


class Thing(NamedTuple):
    """What is cancelled or reinstated."""

    item_class: str
    part: str | None


def statements(form: Form) -> list[CoverNotice]:
    """Those that are of the same kind as the last, since "cancelled, and now reinstated" is one story."""
    found = list(_statements(form)) if _CHANGE.search(form.prose) else []
    return [one for one in found if one.kind == found[-1].kind]


def is_only_a_clause(form: Form) -> bool:
    """As on an endorsement that promises 30 days' notice of cancellation."""
    has_a_day = form.says(wording().kinds["cancellation"].values["effective_on"].labels)
    return bool(_A_CLAUSE.search(form.prose)) and not has_a_day and not statements(form)


def changes(form: Form, kind: DocumentKind, labelled_day: FormValue | None) -> dict[Thing, FormValue | None]:
    """Each thing that is cancelled or reinstated, with the day from which it is."""
    prose, found = form.prose, dict[Thing, FormValue | None]()
    affected = " ".join(text for a, z in form.sentences if not _STILL_GOOD.search(text := prose[a:z]))
    in_general = _things(affected) or _things(prose) or [Thing("certificate_of_insurance", None)]
    for one in statements(form):
        if one.kind == kind:
            named = _things(prose[one.start : one.end])
            is_vague = not named or named == [Thing("certificate_of_insurance", None)]
            for thing in in_general if is_vague else named:
                found[thing] = labelled_day or found.get(thing) or _day(form, one)
    return found or dict.fromkeys(in_general, labelled_day)


def whose(form: Form) -> FormValue | None:
    """The firm that a letter is about: "the policy for Ace Tile", or else the first that it names."""
    prose = form.prose
    owners = (match.span(1) for pattern in _WHOSE for match in pattern.finditer(prose))
    firms = (match.span() for match in re.finditer(_NAME, prose) if TRADE.search(match[0]))
    for start, end in (*owners, *firms):
        start += len(opening[0]) if (opening := _OPENING_WORD.match(prose, start)) else 0
        name = re.sub(r"['’]s?(?: .*)?$|['’]s .*", "", prose[start:end])
        if values.party(name) and not _NO_INSURED.search(name) and not policies_in(name.split()[0]):
            return FormValue(name, form.in_prose(start, start + len(name)), form)
    return None


def _statements(form: Form) -> Iterator[CoverNotice]:
    if not _things(prose := form.prose):
        return
    for start, end in form.sentences:
        sentence = prose[start:end]
        if sentence.endswith("?") or (_A_CLAUSE.search(sentence) and not any(dates_on_a_form(sentence))):
            continue
        for verb in _CHANGE.finditer(prose, start, end):
            before = prose[max(start, verb.start() - 120) : verb.start()]
            is_doubtful = _SUPPOSED.search(before) or (verb["reinstatement"] and _PROMISED.search(before))
            if not is_doubtful and _is_about_cover(before, verb[0], prose[verb.end() : end]):
                yield CoverNotice(
                    "reinstatement" if verb["reinstatement"] else "cancellation", start, end, verb.end()
                )


def _is_about_cover(before: str, verb: str, after: str) -> bool:
    """Whether what is cancelled is a policy, licence or bond, and not a meeting or a crane."""
    other, its_object = _SOMETHING_ELSE.search(before), _ITS_OBJECT.match(after)
    if _REPLACED.match(after) or (other and not _things(before[: other.start()])):
        return False
    if its_object:
        return bool(_things(f"{before} {its_object[0]}"))
    return bool(_things(f"{before} {after}") or _IT.search(before) or re.search("ation|suspension", verb))


def _things(text: str) -> list[Thing]:
    """A licence that is suspended for want of insurance is only the licence."""
    text = _ITS_CAUSE.sub("", text)
    classes = [name for name, words in _THINGS.items() if words.search(text)]
    if parts := policies_in(text):
        return [Thing("certificate_of_insurance", part) for part in parts]
    if re.search(r"(?i)licen[cs]e bond|\bsurety\b", text) and "bond_rider" in classes:
        return [Thing("bond_rider", None)]
    return [Thing(name, None) for name in classes[:1]]


def _day(form: Form, statement: CoverNotice) -> FormValue | None:
    """The date after the verb or, failing that, one introduced by "effective" before it."""
    prose, after = form.prose, statement.verb_end
    for day in dates_on_a_form(prose[after : statement.end]):
        if _BEFORE_ITS_DAY.search(prose[after : after + day.start]):
            return FormValue(day.value, form.in_prose(after + day.start, after + day.end), form)
    start = statement.start
    for day in reversed(list(dates_on_a_form(prose[start:after]))):
        if re.search(r"(?i)\b(?:effective|as of) $", prose[start : start + day.start]):
            return FormValue(day.value, form.in_prose(start + day.start, start + day.end), form)
    return None
