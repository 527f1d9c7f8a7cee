"""Every payee's standing, for the command and the app."""

from datetime import date

from kit.app.session.view import View
from kit.app.session.week import cached_for
from kit.decide.review import Review, review
from kit.domain.facts import Facts
from kit.link.linker import link
from kit.policy import Policy
from kit.read.mapping import Mapping
from kit.views.payees import Payee, payees
from kit.workspace.workspace import Workspace


def every_payee(facts: Facts, policy: Policy, mapping: Mapping, day: date) -> Review:
    """A review of the held payments, and of a stand-in for each payee that has none."""
    today = day if day == date.today() else None
    return review(link(facts, policy, mapping.fitted_to(policy), today, stand_ins_on=day), policy, day)


def stored_payees(workspace: Workspace, day: date) -> list[Payee]:
    state = workspace.state()
    return payees(every_payee(state.facts, state.policy, state.mapping, day))


def payees_of(view: View) -> list[Payee]:
    """All of them, whatever the filter."""
    data = view.data
    return cached_for(
        data,
        ("payees", view.as_of, view.policy.to_json()),
        lambda: payees(every_payee(data.facts, view.policy, data.options.answers, view.as_of)),
    )
