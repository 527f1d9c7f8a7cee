"""A problem has what was found, and takes its doubt and its remedies from the catalogue."""

from kit.domain.catalogue import CATALOGUE
from kit.domain.problems import Problem, capped_with_summary, on_rows


def test_the_command_and_the_app_each_add_their_own_remedy_before_the_other_rows():
    (problem,) = on_rows("a.csv", [4, 2], "warning", "no_hold_date.row", "It has no hold date.")
    assert problem.message == "It has no hold date. Add the date, or give --as-of. Also on row 4."
    assert problem.message_in_app == "It has no hold date. Add the date to the file. Also on row 4."


def test_a_case_is_published_under_its_code_and_has_its_doubt():
    problem = Problem("a.csv", 2, "warning", "It is not clear.", "unknown_cell.status")
    assert (problem.published["code"], problem.doubt) == ("unknown_cell", "unsure")
    assert [kind for kind, entry in CATALOGUE.items() if "." in kind and entry.doubt != "none"] == []


def test_a_users_text_that_reads_like_a_remedy_is_left_as_it_is():
    found = 'The cell says "Add the date, or give --as-of."'
    assert Problem("a.csv", 2, "warning", found, "not_a_date").message_in_app == found


def test_a_summary_of_many_problems_gives_the_remedy_once():
    many = [one for row in range(30) for one in on_rows("a.csv", [row], "warning", "date_order", "Unclear.")]
    *_, summary = capped_with_summary(many)
    assert summary.message_in_app == (
        "5 more of this kind, starting with: Unclear. Say how dates are written, on Your data. "
        "The rest go on to row 29."
    )
