"""How much an office is asked."""

import pytest

from kit.app.files.draft import DraftImport
from kit.app.files.questions import questions, with_setting
from kit.decide.review import review
from kit.policy import Policy
from kit.read.mapping import Mapping
from kit.read.options import silent
from kit.read.sources import find_sources
from kit.views.doubts import to_confirm
from tests.holds import FIXTURES

pytestmark = pytest.mark.slow


def read(office, mapping):
    draft = DraftImport(mapping)
    for source in find_sources([FIXTURES / "offices" / office / "files"]):
        draft.add(source)
    return draft.read(Policy.load(), silent)


def answered(asked):
    mapping = with_setting("regime", "standard", Mapping.empty())
    for one in asked.pressing:
        mapping = one.answered(one.proposed or next(iter(one.choices)), mapping)
    return asked.with_none_found(asked.with_readings_confirmed(mapping))


def words(asked):
    return {one.key for one in (*asked.pressing, *asked.readings, *asked.to_find)}


@pytest.mark.parametrize(("first", "second"), [("brazos", "brazos"), ("tallis-week1", "tallis-week2")])
def test_a_first_import_needs_at_most_five_answers_and_the_next_none_for_what_was_seen(first, second):
    asked = questions(read(first, Mapping.empty()))
    assert 0 < asked.needed <= 5
    mapping = answered(asked)
    assert questions(read(first, mapping)).needed == 0
    later = questions(read(second, mapping))
    assert (words(asked) & words(later), later.without_project_type.payments) == (set(), 0)


def test_few_rows_are_marked_and_each_has_a_question_or_a_note_or_a_document():
    data = read("tallis-week1", with_setting("regime", "standard", Mapping.empty()))
    judged, asked = review(data.portfolio, as_of="2026-12-14"), questions(data)
    marked = to_confirm(judged).nonzero()[0].tolist()
    assert 0 < len(marked) < judged.verdicts["provisional"].sum() / 2
    portfolio = data.portfolio
    assert all(asked.about(at) or portfolio.notes.get(at) or portfolio.documents_on.get(at) for at in marked)
