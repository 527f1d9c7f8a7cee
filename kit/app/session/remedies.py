"""Problems and notes as the app words them: a remedy names a control, not a flag or a mapping's key."""

from kit.domain.catalogue import remedy_of
from kit.domain.plain_values import python_rows
from kit.domain.problems import Problem
from kit.link.portfolio import Portfolio
from kit.views.names import NAMED_BY, item_name


def on_screen(problem: Problem, portfolio: Portfolio) -> str:
    """A problem about a cited item begins with its reference, which is replaced by its name."""
    said = problem.message_in_app
    if problem.code != "undetermined" or len(problem.payments) != 1:
        return said
    one = portfolio.take(problem.payments)
    for item in (*python_rows(one.items[NAMED_BY]), *python_rows(one.citations[NAMED_BY])):
        if said.startswith(f"{item['item_ref']} on "):
            return item_name(portfolio.policy, item) + said.removeprefix(item["item_ref"])
    return said


def note_on_screen(note: str) -> str:
    """A table's notes are published as plain text. The one about guessed columns ends with a remedy."""
    remedy = remedy_of("column_guessed")
    return note.removesuffix(remedy.command) + remedy.app if note.endswith(remedy.command) else note
