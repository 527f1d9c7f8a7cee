"""The coverages on a certificate with no ACORD table: a carrier's own, a state fund's, or an exemption."""

from datetime import date
from itertools import pairwise

from kit.read.documents.coverages import CoverageRow
from kit.read.documents.fields import find_values
from kit.read.documents.form import Form, LinePart
from kit.read.documents.policies import policies_in
from kit.read.documents.values import FormValue, is_sentence
from kit.read.documents.wording import wording
from kit.text.dates import dates_on_a_form


def own_coverages(form: Form) -> list[CoverageRow]:
    """With several policies on the page, each runs from its name down to the next."""
    starts: dict[str, float] = {}
    for line in form.lines:
        if len(named := policies_in(line.text)) == 1 and not is_sentence(line.text):
            starts.setdefault(named[0], line.top - line.height / 4)
    if len(only := list(starts) or policies_in(form.prose)) == 1:
        sections = {only[0]: form}
    else:
        edges = pairwise([*starts.values(), form.page.height])
        sections = {
            part: Form(form.page._replace(words=form.words_between(*edge)))
            for part, edge in zip(starts, edges, strict=True)
        }
    return [row for part, section in sections.items() if (row := _row(part, section))]


def _row(part: str, section: Form) -> CoverageRow | None:
    found = find_values([section], wording().certificate.own_form)
    term = (found.get("effective_on"), found["expires_on"]) if "expires_on" in found else _only_term(section)
    return term and CoverageRow(part, *term, found.get("amount"))


def _only_term(form: Form) -> tuple[FormValue, FormValue] | None:
    """Two dates in order on one row, if there is just one such row."""
    days = [
        FormValue(day.value, form.part(LinePart(at, day.start, day.end)), form)
        for at, line in enumerate(form.lines)
        for day in dates_on_a_form(line.text)
    ]
    terms = [
        (start, end)
        for start, end in pairwise(days)
        if abs(start.place.middle - end.place.middle) < start.place.height / 2
        and isinstance(start.value, date)
        and isinstance(end.value, date)
        and start.value < end.value
    ]
    return terms[0] if len(terms) == 1 else None
