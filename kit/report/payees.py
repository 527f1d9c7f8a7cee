"""How each payee stands, and what the tracker does not yet say of them: as JSON, and as workbooks."""

from collections.abc import Sequence
from datetime import date

from kit.domain.formatting import day
from kit.report.lists import workbook
from kit.report.published import checklist_lines, money_list, published
from kit.views import words
from kit.views.payees import Payee
from kit.views.updates import HEADINGS, Update

_PAYEES = {
    "Payee": 28,
    "Payee number": 10,
    "Held from this payee": 16,
    "Requirement": 28,
    "Project": 22,
    "State": 16,
    "Last covered day": 12,
    "Evidence": 60,
}
_UPDATES = dict(zip(HEADINGS, (34, 10, 26, 28, 14, 14, 44), strict=True))


def payees_json(payees: Sequence[Payee], today: date, days: int) -> bytes:
    listed = [
        {
            "payee_name": one.name,
            "payee_number": one.number,
            "projects": one.projects,
            "held": money_list(one.held),
            "holds": [hold.name for hold in one.holds],
            "checklist": checklist_lines(one.checklist),
            "expiring": checklist_lines(one.expiring(days)),
            "notes": [note._asdict() for note in one.notes],
        }
        for one in payees
    ]
    return published(as_of=today, within=days, payees=listed)


def payees_workbook(payees: Sequence[Payee], today: date) -> bytes:
    rows: list[Sequence[object]] = []
    for one in payees:
        lines = [
            [line.name, line.project, words.LINE[line.state].words, line.expires_on, line.evidence]
            for line in one.checklist
        ]
        held = one.held.money if one.holds else None
        rows += ([one.name, one.number, held, *line] for line in lines or [["None is on file"]])
    return workbook("Payees", _PAYEES, rows, f"Judged on {day(today)}. {words.REVIEW_AID}")


def updates_json(updates: Sequence[Update]) -> bytes:
    return published(as_of=date.today(), updates=[one._asdict() for one in updates])


def updates_workbook(updates: Sequence[Update]) -> bytes:
    return workbook("Tracker updates", _UPDATES, updates)
