"""What an endorsement gives, to whom, and on which policy."""

import re
from collections.abc import Iterator, Sequence

from kit.read.documents import values
from kit.read.documents.fields import is_label
from kit.read.documents.form import Form, LinePart, search_key
from kit.read.documents.kinds import titles
from kit.read.documents.policies import FORM_NUMBER, policies_in
from kit.read.documents.values import FormValue
from kit.read.documents.wording import wording

_POLICY_OF_FORM = {
    "CG": "general_liability",
    "CA": "auto",
    "WC": "workers_comp",
    "CU": "umbrella",
    "CX": "umbrella",
}
_NOBODY_IN_PARTICULAR = re.compile(r"(?:any|all|as|blanket|where|when|per)\b|.*\bwritten\b", re.IGNORECASE)
_SCHEDULE_LINES = 7  # how far under its heading a name may stand, in the heading's heights


def amended_policy(form: Form) -> FormValue | None:
    """By its form number or, failing that, the policy that it names. General liability outranks the rest."""
    if number := FORM_NUMBER.search(form.prose):
        return FormValue(_POLICY_OF_FORM[number[0][:2]], form.in_prose(*number.span()), form)
    named = [(part, line) for line in form.lines for part in policies_in(line.text)]
    named.sort(key=lambda one: one[0] != "general_liability")
    return FormValue(*named[0], form) if named else None


def parts_given(form: Form, policy: FormValue | None) -> list[str]:
    """By its titles. Only an additional insured on general liability counts, and not a lessor or a vendor."""
    words = wording().endorsement
    lines = [form.lines[match.line] for match in titles(form, wording().kinds["endorsement"])]
    title = search_key(" ".join(line.text for line in lines))
    parts = [part for part, names in words.gives.items() if any(search_key(name) in title for name in names)]
    wrapped = (
        form.lines[at].text for line in lines for at in form.between(line.top, line.bottom + line.height)
    )
    is_for_others = (
        re.search(words.for_others, " ".join(wrapped), re.IGNORECASE) and "contractors" not in title
    )
    is_withheld = re.search(words.withheld, form.prose, re.IGNORECASE)
    if is_for_others or is_withheld or (policy and policy.value != "general_liability"):
        return [part for part in parts if part != "additional_insured"]
    return parts


def scheduled_party(forms: Sequence[Form]) -> FormValue | None:
    """None for a blanket endorsement, which is for whoever a contract requires."""
    for form in forms:
        for place in _scheduled(form):
            text = re.split(r" [-–—] ", form.lines[place.line].text[place.start : place.end])[0]
            if _NOBODY_IN_PARTICULAR.match(text):
                return None
            if not is_label(text) and (found := values.customer(text)):
                return FormValue(found.value, form.part(place._replace(end=place.start + found.end)), form)
    return None


def _scheduled(form: Form) -> Iterator[LinePart]:
    for match in form.find(wording().endorsement.schedule, whole_words=False):
        line = form.lines[match.line]
        if match.start or values.is_sentence(line.text.partition(":")[0]):
            continue
        if (colon := re.search(r": ?(?=\w)", line.text)) and colon.start() >= match.end:
            yield LinePart(match.line, colon.end(), len(line.text))
        elif line.text.endswith(":"):
            yield from map(form.whole, form.right_of(line)[:1])
        if not search_key(line.text).startswith(search_key("additional insured")):
            under = form.between(line.bottom, line.bottom + _SCHEDULE_LINES * line.height)
            yield from (form.whole(at) for at in under if form.lines[at].left < line.right)
