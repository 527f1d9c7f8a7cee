"""The day on which each hold was first listed, and an invoice's two lines kept apart."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from kit.app.actions.preview import preview
from kit.app.files.loading import read_options, read_sources
from kit.domain import tables
from kit.domain.facts import HOLDS
from kit.domain.moments import PRESENT, Moment
from kit.read.sources import find_sources
from kit.views.story import Sought
from kit.workspace.history import History
from kit.workspace.tracing import Trace
from kit.workspace.workspace import Delivery, Workspace
from tests.rows import ASHGILL, BY, KELL, ORRELL, dated
from tests.workspace_fixtures import HEADER


@pytest.fixture(autouse=True)
def _late_december(clock):
    clock(22)


def first_listed(path, moment=PRESENT):
    holds = Workspace(path).state(moment).facts.holds
    return dict(zip(holds["application_ref"], holds["first_listed"].dt.day, strict=True))


def test_a_hold_dates_from_the_first_report_of_its_unbroken_run(report, path):
    report(ORRELL, ASHGILL, flags=dated(1))
    report(ORRELL.replace("1000.00", "900.00"), KELL, flags=dated(8))
    report(ORRELL.replace("Glazing", "Glazing Inc"), ASHGILL, KELL, flags=dated(15))
    assert first_listed(path) == {"101": 1, "202": 15, "303": 8}
    assert first_listed(path, Moment(date(2026, 12, 9))) == {"101": 1, "303": 8}


def test_an_undone_report_neither_starts_a_run_nor_breaks_one(report, command, path):
    report(ORRELL, flags=dated(1))
    report(KELL, flags=dated(8))
    report(ORRELL, KELL, flags=dated(15))
    command("undo", 2, *BY)
    assert first_listed(path) == {"101": 1, "303": 15}


def test_a_late_import_counts_by_its_date_and_another_source_breaks_no_run(report, path):
    report(ORRELL, flags=dated(15))
    report(KELL, flags=["--source", "north", *dated(8)])
    report(ORRELL, flags=dated(1))
    assert first_listed(path) == {"101": 1, "303": 8}


def test_a_bill_that_was_listed_before_it_was_held_dates_from_the_hold(report, path):
    header = "Invoice,Vendor,Amount,Payment Status,Hold Memo"
    report("101,Orrell Glazing,10.00,Not held,", header=header, flags=dated(1))
    report("101,Orrell Glazing,10.00,Held,GL", header=header, flags=dated(8))
    report("101,Orrell Glazing,10.00,Held,GL", header=header, flags=dated(15))
    assert first_listed(path) == {"101": 8}


def test_the_same_report_again_changes_nothing(report, path):
    report(ORRELL, flags=dated(1))
    report(ORRELL, KELL, flags=dated(8))
    assert "Nothing changed" in report(ORRELL, KELL, flags=dated(8)).out


def bring_lines(path, day, *amounts, retainage):
    """Imports invoice 101 as a payment for each amount."""
    Path("a.csv").write_text(f"{HEADER}\n{ORRELL}\n")
    intake = read_sources(find_sources(["a.csv"]), read_options(regime="standard"))
    ((new, facts, *_),) = preview(path, intake, dated=date(2026, 12, day)).exports
    lines = facts.holds.take([0] * len(amounts)).reset_index(drop=True)
    lines = lines.assign(amount_cents=amounts, is_retainage=[one == retainage for one in amounts])
    exports = [(new, replace(facts, holds=tables.conformed(HOLDS, lines)))]
    Workspace(path, create=True).add(
        Delivery(exports, (), {}, new.dated, None, intake.options.answers, "Ana")
    )


def test_an_invoices_retainage_line_has_its_own_run(path):
    bring_lines(path, 1, 100, retainage=100)
    bring_lines(path, 8, 900, 110, retainage=110)
    assert Workspace(path).facts().holds["first_listed"].dt.day.tolist() == [8, 1]
    bring_lines(path, 15, 110, retainage=None)  # the progress line was paid
    assert Workspace(path).facts().holds["first_listed"].dt.day.tolist() == [1]


def test_each_line_of_an_invoice_has_its_own_history(path):
    bring_lines(path, 1, 100, retainage=100)
    bring_lines(path, 8, 900, 100, retainage=100)
    history = History(Workspace(path))
    progress, retainage = (
        Trace(history, Sought("101", is_retainage=line), PRESENT) for line in (False, True)
    )
    assert [one.dated.day for one in progress.listed] == [8]
    assert [one.dated.day for one in retainage.listed] == [8, 1]
