"""Putting a reading right on Your data."""

import pytest

from kit.workspace.workspace import Workspace
from tests.pages.driving import press, ran, said, table_with, visit
from tests.pages.test_your_data import HOLDS, TRACKER, drop, heading, mapping, pick

pytestmark = pytest.mark.slow

STRANGER = {"holds.csv": HOLDS + "Big Sky Windows,1,10.00,2026-03-02,standard,COI\n", "tracker.csv": TRACKER}
BILLS = """Vendor,Invoice,Amount,Status,Hold Reason,Acct
Orrell Glazing,1,10.00,On hold,COI,55512
Ashgill Roofing,2,900.00,Approved,,55513
"""


@pytest.fixture
def app():
    return visit("pages/your_data.py")


def saved(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in files]


def in_answers(app, act=lambda _app: None):
    app.session_state["open_answers"] = True
    act(ran(app))
    app.session_state["open_answers"] = True
    return ran(app)


def take_back(app, key):
    return in_answers(app, lambda app: app.button(f"undo_given_{key}").click())


def held(app):
    payments = app.session_state["visit"].own_data().portfolio.payments
    return payments.loc[payments["payment_state"] == "held", "application_ref"].tolist()


def test_a_payee_with_no_row_is_listed_and_its_answer_can_be_changed_and_taken_back(app):
    drop(app, STRANGER)
    assert heading(app) == "1 answer still needed"
    assert "1 held payee has no row in any tracker" in said(app)
    pick(app, "payees_bigskywindows", "Orrell Glazing")
    assert (heading(app), mapping(app).payees) == (
        "No answer is needed",
        {"Big Sky Windows": "Orrell Glazing"},
    )
    in_answers(app, lambda app: app.selectbox("given_payees_bigskywindows").select("Ashgill Roofing"))
    assert mapping(app).payees == {"Big Sky Windows": "Ashgill Roofing"}
    assert heading(take_back(app, "payees_bigskywindows")) == "1 answer still needed"
    assert heading(press(app, "It has no row")) == "No answer is needed"


def test_nothing_is_asked_about_a_payee_who_is_held_for_another_reason_alone(app):
    rows = "Orrel Glazing,1,10.00,2026-03-02,standard,backcharge\n"
    rows += "Big Sky,2,5.00,2026-03-02,standard,backcharge\n"
    drop(app, {"holds.csv": HOLDS + rows, "tracker.csv": TRACKER})
    assert heading(press(app, "Confirm 1 reading")) == "No answer is needed"


def test_a_guess_among_the_readings_says_so(app):
    rows = "Ash,1,10.00,2026-03-02,standard,GL expired\n"
    rows += "Yew,2,5.00,2026-03-02,standard,nothing shows their crew is covered if hurt\n"
    drop(app, {"holds.csv": HOLDS + rows})
    readings = table_with(app, "As typed")["Read as"].tolist()
    assert [one.startswith("A guess, so check it: Workers") for one in readings] == [False, True]


def test_every_kind_of_answer_is_listed_and_can_be_taken_back(app):
    answers = """{"format": 1, "columns": {"Chk": "last_verified"}, "statuses": {"Chasing": "not_received"},
    "tables": [{"headers": ["A", "B"], "kind": "holds", "held": "all", "columns": {"A": null}}],
    "states": {"Blocked": "held"}, "requirements": {"Paper": "auto"}, "regimes": {"PW": "public_works"},
    "projects": {"Depot": "standard"}, "payees": {"Tarn": null}, "jobs": {"24-101": "Lakeview"},
    "reasons": {"wvr": ["unconditional Oct"], "See Bob": "other", "ZX": []},
    "periods": {"Draw 3": "Nov 2026"}, "checked_at_hold": false,
    "company": "Marlow", "regime": "standard", "date_order": "mdy", "timezone": "UTC"}"""
    drop(app, STRANGER | {"mapping.json": answers})
    for left in range(20, 0, -1):
        assert len(mapping(app).given()) == left
        in_answers(app, lambda app: next(one for one in app.button if one.label == "Take back").click())
    assert mapping(app).given() == {}


def test_what_is_taken_back_beside_new_files_does_not_return_from_the_workspace(command, home, tmp_path):
    (answers,) = saved(tmp_path, {"m.json": '{"format": 1, "payees": {"Big Sky Windows": "Orrell Glazing"}}'})
    command("import", *saved(tmp_path, STRANGER), "--mapping", answers)
    app = visit("pages/your_data.py")
    drop(app, STRANGER)
    press(take_back(app, "payees_bigskywindows"), "Import into my workspace")
    assert Workspace(home / "workspace.sqlite").mapping().payees == {}


@pytest.mark.parametrize("at_launch", [False, True])
def test_which_rows_are_held_is_shown_and_can_be_changed(tmp_path, at_launch):
    app = visit("pages/your_data.py", paths=saved(tmp_path, {"bills.csv": BILLS}) if at_launch else [])
    if not at_launch:
        drop(app, {"bills.csv": BILLS})
    assert all(f">{cell}<" in said(app) for cell in ("Ashgill Roofing", "900.00", "Held", "Not held"))
    assert "55512" not in said(app)
    assert held(app) == ["1"]
    pick(app, "table_held", "Every row")
    assert held(app) == ["1", "2"]
    pick(app, "table_held", "Rows with a reason or hold code")
    assert held(app) == ["1"]
    pick(app, "table_held", "As the table says")
    pick(app, "table_states_approved", "Held")
    assert held(app) == ["1", "2"]


@pytest.mark.parametrize(
    ("header", "before", "after"),
    [("Liab Exp", "General liability", "Umbrella"), ("Nov Waiver", "Lien waiver", "Unconditional waiver")],
)
def test_a_trackers_column_can_be_given_another_requirement(app, header, before, after):
    drop(app, STRANGER | {"tracker.csv": TRACKER.replace("GL Exp", header)})
    pick(app, "table", "tracker.csv")
    key = f"column_{header.replace(' ', '').lower()}"
    assert app.selectbox(key).value.startswith(before)
    pick(app, key, next(one for one in app.selectbox(key).options if one.startswith(f"Tracks: {after}")))
    assert app.selectbox(key).value.startswith(after)
    assert ("Nov" in app.selectbox(key).value) == ("Nov" in header)


def test_an_imported_table_is_shown_with_how_to_change_it(command, tmp_path):
    files = {"holds.csv": HOLDS + "Orrell Glazing,1,10.00,2026-03-02,standard,COI\n"}
    command("import", *saved(tmp_path, files | {"tracker.csv": TRACKER.replace(",Yes,No", ",Qzx,No")}))
    app = visit("pages/your_data.py")
    pick(app, "table", "holds.csv")
    assert all(
        words in said(app) for words in (">Orrell Glazing<", ">Amount held<", "drop the file in again")
    )
    pick(app, "statuses_qzx", "Not received")
    assert heading(app) == "1 table to import again"


def test_no_answer_is_needed_never_stands_above_an_unread_file(app):
    drop(app, {"holds.csv": HOLDS + "Orrell Glazing,1,10.00,2026-03-02,standard,COI\n", "empty.pdf": ""})
    assert heading(app) == "1 file was not read"


def test_a_columns_dates_can_be_said_to_be_expiries_or_dates_received(app):
    def dates():
        items = app.session_state["visit"].own_data().facts.items
        return [items[name].notna().tolist() for name in ("expires_on", "evidence_received")]

    drop(app, {"tracker.csv": "Vendor,GL,W-9\nOrrell Glazing,2026-01-05,2026-02-05\n"})
    assert dates() == [[True, False], [False, True]]
    pick(app, "column_gl", "Has dates received")
    pick(app, "column_w9", "Has expiry dates")
    assert dates() == [[False, True], [True, False]]
    assert app.selectbox("column_gl").value == "General liability: received"
    take_back(app, "dates_gl")
    assert mapping(app).dates == {"W-9": "expiry"}
