"""A screened check run, as JSON and as a workbook."""

from collections.abc import Sequence

from kit.domain.formatting import day
from kit.report.lists import workbook
from kit.report.published import checklist_lines, money_list, published
from kit.views import words
from kit.views.check_run import LOOKS, CheckRun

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
            "checklist": checklist_lines(one.checklist),
        }
        for one in run.payments
    ]
    totals = {screen: money_list(run.total(screen)) for screen in LOOKS}
    problems = [problem.published for problem in run.problems]
    return published(as_of=run.judged_on, payments=payments, totals=totals, problems=problems)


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
