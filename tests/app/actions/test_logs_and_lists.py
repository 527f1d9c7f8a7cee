"""Which source a waiver log, a payroll log or a list belongs to, from one week to the next."""

from datetime import date, datetime
from types import SimpleNamespace

import pytest

from kit.app.actions.sources import duplicate_tables, proposed_sources
from kit.domain import tables
from kit.domain.facts import JOBS, Facts
from kit.domain.imports import Import, TableShape
from kit.workspace.sources import age_warning, joined, of_files

TRACKER = TableShape("subs.xlsx", "tracker", ("Subcontractor", "GL", "WC", "W-9"))
JOB_LIST = TableShape("subs.xlsx", "jobs", ("Job", "Name", "PM"))
WAIVERS = TableShape("waivers.xlsx", "waiver_log", ("Sub", "Job", "Draw", "Amount", "Cond", "Uncond"))


def payrolls(kind, *weeks):
    return TableShape("cpr.xlsx", kind, ("Subcontractor", "Job", *weeks))


def imported(source, *shapes, day=1):
    is_report = any(shape.kind == "holds" for shape in shapes)
    made = datetime(2026, 12, day).astimezone()
    return Import(day, source, date(2026, 12, day), made, None, len(shapes), 0, is_report, shapes)


def proposed(shapes, *imports):
    return proposed_sources(SimpleNamespace(layouts=shapes, facts=Facts()), imports)


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("waiver_log", "waiver log"),
        ("payroll_log", "payroll log"),
        ("suppliers", "suppliers"),
        ("jobs", "jobs"),
    ],
)
def test_a_new_kind_of_table_starts_a_source_of_its_own(kind, name):
    table = TableShape("new.csv", kind, ("Subcontractor", "Job"))
    assert proposed([table], imported("tracker", TRACKER)) == {"new.csv": name}


@pytest.mark.parametrize("stored_as", ["payroll_log", "tracker"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["W/E 11/7"], ["W/E 11/7", "W/E 11/14", "W/E 11/21", "W/E 11/28"]),
        (["Oct", "Nov"], ["December 2026"]),
    ],
)
def test_a_log_with_further_weeks_or_months_is_the_same_log(stored_as, before, after):
    old, new = imported("cpr", payrolls(stored_as, *before)), payrolls("payroll_log", *after)
    assert proposed([new], imported("tracker", TRACKER), old) == {"cpr.xlsx": "cpr"}
    assert list(duplicate_tables([new], [old])) == [(new, old)]


def test_a_log_that_was_once_taken_for_holds_goes_to_its_old_source():
    old = imported("draws", WAIVERS._replace(kind="holds"))
    assert proposed([WAIVERS], old) == {"waivers.xlsx": "draws"}


def test_a_workbook_stays_with_its_source_when_a_further_tab_is_read():
    assert proposed([JOB_LIST, TRACKER], imported("subs", TRACKER)) == {"subs.xlsx": "subs"}


def test_a_list_of_jobs_does_not_go_out_of_date():
    report = imported("main", WAIVERS._replace(kind="holds"), day=30)
    assert age_warning(imported("jobs", JOB_LIST), [report]) is None
    assert age_warning(imported("subs", JOB_LIST, TRACKER), [report])


def test_a_list_of_jobs_goes_to_its_own_source_alone():
    facts = Facts(jobs=tables.table(JOBS, {"source": ["jobs.csv"], "project": ["Quay"]}))
    parts = {
        imported(name): of_files(facts, lambda file, name=name: file == name)
        for name in ("jobs.csv", "holds.csv")
    }
    assert joined(parts).jobs["project"].tolist() == ["Quay"]
