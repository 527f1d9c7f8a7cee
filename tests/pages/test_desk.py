from datetime import date
from pathlib import Path

import pytest

import kit
from kit.views.look_ahead import look_ahead
from pages.parts.shell import safe
from tests.desk import FILES, HOLDS, TRACKER
from tests.holds import FIXTURES, hold, item
from tests.pages.driving import files, labelled, ran, said, table_with, visit

AHEAD, ON = "pages/look_ahead.py", {"on": "2026-12-15"}


def written(texts):
    for name, text in texts.items():
        Path(name).write_text(text, encoding="utf-8")
    return {"paths": [Path(name).resolve() for name in texts], "regime": "standard"}


def test_a_hold_loses_its_reason_on_the_day_that_the_worklist_says_so():
    portfolio = kit.load(FIXTURES / "look-ahead", regime="standard")
    ahead = look_ahead(portfolio, portfolio.policy, date(2026, 12, 22))
    losing = ahead.last_reasons(7)
    first = losing[losing["lapses_on"] == "2026-12-24"]
    assert set(portfolio.payments["application_ref"][first["payment"]]) == {"88012", "88040"}
    assert ahead.held(first).money.endswith("29,835.00")
    before, after = (
        kit.review(portfolio, as_of=f"2026-12-{day}").verdicts["no_current_reason"] for day in (22, 29)
    )
    assert set(losing["payment"]) == set(after.index[after & ~before])


@pytest.mark.slow
def test_a_payment_whose_two_checks_lapse_on_one_day_is_listed_once():
    paths = files(hold(item(), item("CI-2"), cites="CI-1 CI-2"))
    for listed in ("checks", "reasons"):
        table = table_with(visit(AHEAD, {"on": "2027-03-25", "list": listed}, paths=paths), "Out of date on")
        assert table["Held"].tolist() == [1000]


@pytest.mark.slow
def test_a_tracker_alone_gives_the_expiries_the_grid_and_a_payee():
    launch = written({"tracker.csv": TRACKER})
    assert table_with(visit(AHEAD, ON, **launch), "Last covered day")["Payee"].tolist() == [
        "Brindle Scaffold"
    ]
    grid = table_with(visit(AHEAD, ON | {"part": "Every payee"}, **launch), "General liability")
    assert grid["General liability"].tolist()[:3] == ["✓ 1 Jan 2099", "● 30 Nov 2026", "▼ 24 Dec 2026"]
    assert "IRS levy" in said(visit(AHEAD, ON | {"payee": "Corwin Paving"}, **launch))
    for part in ("Tasks", "Chase", "Check run", "Tracker updates"):
        visit("pages/to_do.py", {"part": part}, **launch)


@pytest.mark.slow
def test_to_do_screens_a_check_run():
    app = visit("pages/to_do.py", {"part": "Check run"}, **written(FILES))
    app.file_uploader[0].upload(
        "run.csv", b"Vendor,Invoice,Amount\nOrrell Glazing,71,900.00\nNobody,1,5.00\n"
    )
    assert [title.value for title in ran(app).subheader] == [
        "Something open",
        "Unknown",
        "Questions about this list",
    ]


@pytest.mark.slow
def test_a_question_that_only_a_check_run_raises_is_answered_beside_it():
    app = visit("pages/to_do.py", {"part": "Check run"}, **written({"tracker.csv": TRACKER, "h.csv": HOLDS}))
    run = b"Vendor,Invoice,Amount\nARC Inc,90,50.00\n"
    ran(app.file_uploader[0].upload("run.csv", run))
    assert table_with(app, "Why")["Why"].tolist() == ["The payee is not on file."]
    ran(
        labelled(app.selectbox, safe.label('Which payee in your files is "ARC Inc"?')).set_value(
            "Ashgill Roofing"
        )
    )
    assert table_with(app, "Why")["Why"].tolist() == ["Nothing is open."]
    assert "Questions about this list" not in said(app)
