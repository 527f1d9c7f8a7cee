"""Problems and notes as the app words them: a remedy names a control, not a flag or a mapping's key."""

from kit.domain.catalogue import remedy_of
from kit.domain.problems import Problem
from kit.policy import Policy
from kit.views.case import item_name


def on_screen(problem: Problem, policy: Policy) -> str:
    if problem.code != "undetermined":
        return problem.message_in_app
    reference, on, rest = problem.message_in_app.partition(" on ")
    return item_name(policy, reference) + on + rest


def note_on_screen(note: str) -> str:
    """A table's notes are published as plain text. The one about guessed columns ends with a remedy."""
    remedy = remedy_of("column_guessed")
    return note.removesuffix(remedy.command) + remedy.app if note.endswith(remedy.command) else note
