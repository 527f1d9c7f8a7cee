"""Whether a workspace stays as quick after two years of weekly imports as after ten weeks."""

import itertools
import shutil
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from pathlib import Path

import kit
from evals.bench.timing import Figure, side_by_side
from kit.app.actions.importing import keep
from kit.app.actions.preview import preview
from kit.app.files.loading import read_options, read_sources
from kit.app.session.past import stored_portfolio
from kit.domain.entries import Entry
from kit.read.sources import Source
from kit.workspace.workspace import Workspace

HOLDS, FEW, MANY = 2_000, 10, 100

_FIRST_WEEK = date(2024, 1, 2)
_NEW_EACH_WEEK = 200  # and as many are paid
_CHECKS_EACH_WEEK = 10
_PAYEES, _JOBS = 500, 20
_MEMOS = ["GL expired", "WC cert expired", "No W-9", "Backcharge dispute"]


def review(scratch: Path) -> Figure:
    return _compared(scratch, "A review", lambda path, imports: _review(path, _day(imports - 1), None))


def review_known_on(scratch: Path) -> Figure:
    def halfway(path: Path, imports: int) -> object:
        return _review(path, _day(imports // 2), _day(imports // 2))

    return _compared(scratch, "A review with --known-on", halfway)


def next_import(scratch: Path) -> Figure:
    coming = {imports: itertools.count(imports) for imports in (FEW, MANY)}

    def add_a_week(path: Path, imports: int) -> object:
        return _import(path, next(coming[imports]), says_changes=True)

    return _compared(scratch, "An import, with what changed", add_a_week, rounds=3)


def _compared(scratch: Path, name: str, work: Callable[[Path, int], object], rounds: int = 11) -> Figure:
    few, many = _workspaces(scratch)
    large, small = side_by_side(partial(work, many, MANY), partial(work, few, FEW), rounds=rounds)
    return Figure(f"{name}, after {MANY} imports of {HOLDS:,} holds", large, f"After {FEW}", small, 1.5)


@cache
def _workspaces(scratch: Path) -> tuple[Path, Path]:
    few, many = scratch / "few-weeks.sqlite", scratch / "many-weeks.sqlite"
    for week in range(MANY):
        _import(many, week)
        Workspace(many).extend([_check(week, number) for number in _invoices(week)[:_CHECKS_EACH_WEEK]])
        if week + 1 == FEW:
            shutil.copy(many, few)
    return few, many


def _import(path: Path, week: int, *, says_changes: bool = False) -> object:
    files = [Source("report.csv", _report(week)), Source("tracker.csv", _tracker(week))]
    previewed = preview(path, read_sources(files, read_options(regime="standard")), dated=_day(week))
    imported = keep(previewed, "bench")
    if imported.payments != HOLDS:
        raise RuntimeError("The report was not imported whole, so its time means nothing.")
    return (previewed.problems, previewed.cautions, imported.history.changes()) if says_changes else None


def _review(path: Path, day: date, known_on: date | None) -> object:
    result = kit.review(stored_portfolio(Workspace(path), day, known_on, None, None), as_of=day)
    if len(result.verdicts) != HOLDS:
        raise RuntimeError("The workspace was not read whole, so its time means nothing.")
    return result.payments, result.rows, result.problems


def _day(week: int) -> date:
    return _FIRST_WEEK + timedelta(weeks=week)


def _invoices(week: int) -> range:
    return range(week * _NEW_EACH_WEEK, week * _NEW_EACH_WEEK + HOLDS)


def _report(week: int) -> bytes:
    rows = (
        f"{number},Payee {number % _PAYEES},Job {number % _JOBS},{100 + number % 9_000}.00,"
        f"{_day((number - HOLDS) // _NEW_EACH_WEEK)},{_MEMOS[number % len(_MEMOS)]}"
        for number in _invoices(week)
    )
    return "\n".join(["Invoice,Vendor,Job,Amount Held,Hold Date,Hold Memo", *rows, ""]).encode()


def _tracker(week: int) -> bytes:
    rows = (
        f"Payee {payee},{_day(week + payee % 20 - 5)},{_day(week + payee % 30 - 5)},{'X' * bool(payee % 7)}"
        for payee in range(_PAYEES)
    )
    return "\n".join(["Subcontractor,GL,WC,W-9", *rows, ""]).encode()


def _check(week: int, number: int) -> Entry:
    return Entry(
        kind="review",
        recorded_at=datetime.combine(_day(week), time(12)).astimezone(),
        recorded_by="bench",
        payee_name=f"Payee {number % _PAYEES}",
        project=f"Job {number % _JOBS}",
        application_ref=str(number),
        item_ref="certificate_of_insurance (general_liability)",
        item_class="certificate_of_insurance",
        part="general_liability",
        scope="payee",
        flag_on_file="satisfied",
        verified=_day(week),
        flag="deficient",
    )
