"""The date of a tracker that has none of its own, and comes with a hold report."""

from datetime import date

import pytest

from kit.app.actions.preview import preview
from tests.read.letters.reviewing import taken_in
from tests.rows import ORRELL, ORRELL_LAPSED, ORRELL_RENEWED, dated
from tests.workspace_fixtures import HEADER


@pytest.mark.parametrize(
    ("today", "last_tracker", "expected"),
    [(7, None, 4), (7, 1, 4), (7, 5, 7), (19, None, 19)],
    ids=["first import", "next week", "a later tracker is in force", "an old report"],
)
def test_it_takes_the_date_of_a_recent_report(clock, tracker, path, today, last_tracker, expected):
    clock(today)
    if last_tracker:
        tracker(ORRELL_LAPSED, flags=("--source", "tracker", *dated(last_tracker)))
    files = {
        "report.csv": f"Invoices on hold as of 2026-12-04\n{HEADER}\n{ORRELL}\n",
        "tracker.csv": f"Subcontractor,GL,WC,W-9\n{ORRELL_RENEWED}\n",
    }
    shown = preview(path, taken_in(files), {"report.csv": "main", "tracker.csv": "tracker"})
    assert {one.new.source: one.new.dated.day for one in shown.exports} == {"main": 4, "tracker": expected}
    assert shown.dated == date(2026, 12, today)  # documents are not dated back
