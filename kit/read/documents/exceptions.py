"""What a document holds back: a waiver's added exceptions or reserved claim, or a certificate's exclusion."""

import re
from collections.abc import Iterator, Sequence

from kit.read.documents.form import Form
from kit.read.documents.values import FormValue
from kit.read.documents.wording import wording

_HEADING = re.compile(r"\b(?:Exceptions|EXCEPTIONS|Exclusions|EXCLUSIONS)\b:? ?")
_END = re.compile(
    r"\b(?:(?:Claimant['’]s |Authorized )?Signature|SIGNATURE|By:"
    r"|Dated?:|DATED?\b|Signed\b|Company(?: Name)?:)|$"
)
_NUMBERING = re.compile(r"\(\w\)|(?<!\S)\d[.)](?!\d)")
_ITEM = re.compile(r"[^.\s](?:[^.]|\.(?! ))+")
_NONE = re.compile(r"\W*(?:none|n/a)\b", re.IGNORECASE)
_DISPUTED = re.compile(
    r"(?i)(?:amount of )?disputed (?:claim|amount|extra|work)[^.$]{0,60}\$ ?0*[1-9][\d,]*(?:\.\d\d)?"
)
_FIGURE = re.compile(r"\$ ?0*[1-9]|(?i:change orders?|\bCOs?|invoices?|claims?) (?:No\.? |#)?\d")
_RETAINAGE = re.compile(r"retainage|retention", re.IGNORECASE)
_A_CLAIM = re.compile(r"change order|\bclaims?\b|\bextras?\b|delay|disput|back.?charge", re.IGNORECASE)
_EXCLUSION = re.compile(
    r"(?i)\b(?:(?:coverage|polic(?:y|ies)|liability) do(?:es)? not (?:apply|cover|extend)|excludes"
    r"|no coverage (?:for|at|in)|(?:\w+ )?(?:(?:work|operations) (?:is |are )?excluded|exclusion applies))"
    r"\b[^.]{0,200}"
)
_DESCRIPTION = re.compile(
    r"(?s)(?:(?i:.*description of operations)|.*ADDITIONAL REMARKS)"
    r"(?i: ?/ ?(?:locations|vehicles|exclusions added by endorsement|special \w+))*"
    r":? ?(?:\([^()]*\))?"
    r"(?P<typed>.*?)(?:CERTIFICATE HOLDER|Certificate Holder:|CANCELLATION|SHOULD ANY|AUTHORIZED|$)"
)
_SENTENCE = re.compile(r"[^.\s](?:[^.]|\.(?! [A-Z]|\s*$))+")
_RESTRICTS = re.compile(
    r"(?i)\b(?:only|not|no(?![.:]| \d)|exclu\w+|except|limited to"
    r"|sub-?limit\w*|exhausted|eroded|lapsed|pending|will be bound)\b"
)
# These are in most descriptions, and take nothing away.
_USUAL = re.compile(
    r"(?i)additional(?:ly)? insured|subrogation|contribut|\bnotice\b"
    r"|officer|\bmembers?\b|proprietor|\bpartners?\b"
    r"|(?:evidence|proof) of|information(?:al)?\b|not limited to|\b(?:no|not|without)\b.*\bexclu"
)
_NARROWS_THE_USUAL = re.compile(
    r"(?i)\b(?:auto\w*|umbrella|ongoing operations)(?: \w+){0,2} only\b|\bnot (?:\w+ ){0,3}additional"
)
_LONGEST = 400  # characters


def exceptions(forms: Sequence[Form]) -> FormValue | None:
    """The printed exceptions, such as retainage and unpaid extras in general, are none."""
    for form in forms:
        spans: list[tuple[int, int]] = []
        for start, end in sorted([*_added(form.prose), *_reserved(form)]):
            if spans and start < spans[-1][1]:
                start, before = spans.pop()
                end = max(end, before)
            spans.append((start, end))
        if spans:
            words = " ".join(form.prose[start:end].strip() for start, end in spans)
            return FormValue(words[:_LONGEST], form.in_prose(spans[0][0], spans[-1][1]), form)
    return None


def exclusion(forms: Sequence[Form]) -> FormValue | None:
    """One that an agent typed. A certificate's printed words speak only of exclusions in general."""
    for form in forms:
        if found := _EXCLUSION.search(form.prose) or _restriction(form.prose):
            return FormValue(found[0][:_LONGEST], form.in_prose(*found.span()), form)
    return None


def _restriction(prose: str) -> re.Match[str] | None:
    """In the description of operations or the remarks, anything unusual that narrows the cover."""
    box = _DESCRIPTION.match(prose)
    typed = _SENTENCE.finditer(prose, *box.span("typed")) if box else ()
    return next((one for one in typed if _narrows_cover(one[0])), None)


def _narrows_cover(sentence: str) -> bool:
    return bool((_NARROWS_THE_USUAL if _USUAL.search(sentence) else _RESTRICTS).search(sentence))


def _added(prose: str) -> Iterator[tuple[int, int]]:
    if not (heading := _HEADING.search(prose)) or not (end := _END.search(prose, heading.end())):
        return
    items = _NUMBERING.sub(lambda found: ".".ljust(len(found[0])), prose)
    for item in _ITEM.finditer(items, heading.end(), end.start()):
        text = item[0].rstrip(". ")
        if _NONE.match(text):
            return
        typed = text.rpartition(":")[2]  # what stands before a colon is a label
        unknown = set(re.findall(r"[a-z]{3,}", typed.lower())) - wording().waiver.printed_exceptions
        if re.search("[1-9]", text) or (len(unknown) > 1 and not _NONE.match(typed)):
            yield item.start(), item.start() + len(text)


def _reserved(form: Form) -> Iterator[tuple[int, int]]:
    words = wording().waiver
    yield from (found.span() for found in _DISPUTED.finditer(form.prose))
    for start, end in form.sentences:
        text = form.prose[start:end]
        if re.search(words.reserves, text, re.IGNORECASE):
            is_claim = _A_CLAIM.search(text) or not _RETAINAGE.search(text)
            if is_claim and not ("$" in text and not _FIGURE.search(text) and not _A_CLAIM.search(text)):
                yield start, end
        elif (found := re.search(words.excepts, text, re.IGNORECASE)) and _FIGURE.search(text, found.end()):
            rest = text[found.start() :]
            if (_A_CLAIM.search(rest) or not _RETAINAGE.search(rest)) and not _DISPUTED.search(rest):
                yield start + found.start(), end
