"""What the pages show and offer of every payee, and of the tracker's updates."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from kit.app.actions.exporting import Download
from kit.app.session.cache import cached_for
from kit.app.session.office import Office
from kit.app.session.view import View
from kit.domain.names import name_key
from kit.report.exports import EXPORTS
from kit.report.payees import payees_workbook, updates_workbook
from kit.views.payees import Payee, payees
from kit.views.updates import Update, tracker_updates

_XLSX = EXPORTS["xlsx"].media_type


def payees_of(view: View) -> list[Payee]:
    """All of them, whatever the filter."""
    key = ("payees", view.as_of, view.policy.to_json())
    return cached_for(view.data, key, lambda: payees(office_of(view).every_payee()))


def payees_shown(view: View) -> list[Payee]:
    """Those with a held payment that passes the filter, and those whose own name and jobs pass it."""
    if not view.filtered_by:
        return payees_of(view)
    chosen, shown = view.filters, set(view.shown.portfolio.payments["id"].tolist())

    def fits(payee: Payee) -> bool:
        names = [payee.name, payee.number or "", *payee.projects, *(line.kind for line in payee.checklist)]
        return (
            not (chosen.managers or chosen.classes or chosen.states or chosen.actions)
            and (not chosen.payees or payee.name in chosen.payees)
            and (not chosen.projects or any(project in chosen.projects for project in payee.projects))
            and all(name_key(word) in name_key(" ".join(names)) for word in chosen.search.split())
        )

    return [one for one in payees_of(view) if fits(one) or any(hold.position in shown for hold in one.holds)]


def updates_of(view: View) -> list[Update]:
    return cached_for(
        view.data, "updates", lambda: tracker_updates(office_of(view.as_saved()).every_payee().portfolio)
    )


def payees_download(listed: Sequence[Payee], today: date) -> Download:
    return Download("Workbook", partial(payees_workbook, listed, today), f"payees-{today}.xlsx", _XLSX)


def updates_download(updates: Sequence[Update], today: date) -> Download:
    content = partial(updates_workbook, updates)
    return Download("Download the list", content, f"tracker-updates-{today}.xlsx", _XLSX)


def office_of(view: View) -> Office:
    return Office(view.data.facts, view.policy, view.data.options.answers.fitted_to(view.policy), view.as_of)
