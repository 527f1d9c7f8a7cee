"""A screened check run, every payee's standing, and the tracker's updates: as JSON, and as workbooks."""

from collections.abc import Sequence
from datetime import date

import pydantic_core

from kit.decide.checklist import LINE_KEYS
from kit.domain.formatting import day
from kit.report.lists import workbook
from kit.views import words
from kit.views.check_run import LOOKS, CheckRun
from kit.views.payees import Payee, PayeeLine
from kit.views.tally import Held
from kit.views.updates import HEADINGS, Update

_LINE_KEYS = [*LINE_KEYS, "name", "project", "expires_on"]
_CHECK_RUN = {
    "Answer": 14,
    "Payee": 26,
    "Payee number": 10,
    "Payment": 12,
    "Project": 24,
    "Amount to pay": 13,
    "Currency": 8,
    "Why": 60,
    "Row in the list": 7,
}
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


def check_run_json(run: CheckRun) -> bytes:
    payments = [
        {
            "application_ref": one.application_ref,
            "is_retainage": one.is_retainage,
            "payee_name": one.payee_name,
            "payee_number": one.payee_number,
            "project": one.project,
            "amount_held": one.amount,
            "amount_currency": one.amount_currency,
            "screen": one.screen,
            "reasons": one.reasons,
            "is_on_hold": one.hold is not None,
            "source": one.source,
            "line": one.line,
            "checklist": _published(one.checklist),
        }
        for one in run.payments
    ]
    totals = {screen: _money(run.total(screen)) for screen in LOOKS}
    problems = [problem.published for problem in run.problems]
    return _json(as_of=run.judged_on, payments=payments, totals=totals, problems=problems)


def check_run_workbook(run: CheckRun) -> bytes:
    rows: list[Sequence[object]] = [
        [
            *(LOOKS[one.screen].words, one.payee_name, one.payee_number, one.name, one.project),
            *(one.amount, one.amount_currency, " ".join(one.reasons), one.line),
        ]
        for one in run.worst_first
    ]
    sums = {"Total": run.total()} | {look.words: run.total(screen) for screen, look in LOOKS.items()}
    rows += [[]]
    for name, held in reversed(sums.items()):
        label = name if name == "Total" else f"Total: {name.lower()}"
        rows += ([label, *[None] * 4, amount, currency] for currency, amount in held.totals.items())
    rows += (["Problem", *[None] * 6, str(problem)] for problem in run.problems)
    return workbook("Check run", _CHECK_RUN, rows, f"Screened on {day(run.judged_on)}. {words.REVIEW_AID}")


def payees_json(payees: Sequence[Payee], today: date, days: int) -> bytes:
    listed = [
        {
            "payee_name": one.name,
            "payee_number": one.number,
            "projects": one.projects,
            "held": _money(one.held),
            "holds": [hold.name for hold in one.holds],
            "checklist": _published(one.checklist),
            "expiring": _published(one.expiring(days)),
            "notes": [note._asdict() for note in one.notes],
        }
        for one in payees
    ]
    return _json(as_of=today, within=days, payees=listed)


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
    return _json(as_of=date.today(), updates=[one._asdict() for one in updates])


def updates_workbook(updates: Sequence[Update]) -> bytes:
    return workbook("Tracker updates", _UPDATES, updates)


def _published(lines: Sequence[PayeeLine]) -> list[dict[str, object]]:
    return [{key: getattr(line, key) for key in _LINE_KEYS} for line in lines]


def _money(held: Held) -> list[dict[str, object]]:
    return [{"amount_currency": currency, "amount": amount} for currency, amount in held.totals.items()]


def _json(**content: object) -> bytes:
    return pydantic_core.to_json({"format": 1, **content}, indent=2, ensure_ascii=True) + b"\n"
