from pathlib import Path

import pytest
from streamlit.delta_generator import DeltaGenerator

from kit.views.words import GREEN
from kit.workspace.workspace import Workspace
from tests.fake_provider import says
from tests.holds import CONTACT_DETAILS, FIXTURES, SAMPLE, hold, item
from tests.pages.driving import (
    WEEK_1,
    WORKLIST,
    days_ago,
    files,
    go,
    labelled,
    press,
    ran,
    recent_hold,
    said,
    table_with,
    tables,
    visit,
)

PAGES = [f"pages/{name}.py" for name in ("payment", "to_do", "look_ahead", "changes", "policy", "your_data")]
CONTRACTOR = {"paths": WEEK_1, "regime": "standard"}
DECEMBER_1 = {"on": "2026-12-01"}


@pytest.mark.slow
@pytest.mark.parametrize("data", ["sample", "damaged", "unread", "new workspace"])
def test_each_page_opens(data):
    damaged = hold(
        item(verified="?", kind="?"), ref="", payee="", held=None, amount=None, regime=None, state=None
    )
    launch = {
        "sample": {},
        "damaged": {"paths": files(damaged, "")},
        "unread": {"paths": [FIXTURES / "letter.txt"]},
    }
    app = visit(**launch.get(data, {"workspace": Path("new.sqlite")}))
    for page in PAGES:
        assert go(app, page).title
    assert not Path("new.sqlite").exists()


@pytest.mark.slow
def test_the_worklist_starts_with_what_can_be_released():
    app = visit()
    table, text = tables(app)[0], said(app)
    assert (len(table), table["Verdict"][0]) == (31, "✓ Nothing open: consider releasing")
    tiles = ["Nothing open", "A document awaits review", "Needs a new check", "Still waiting on the payee"]
    assert sorted(tiles, key=text.index) == tiles
    assert "finds payments that are held" in text
    assert set(tables(ran(labelled(app.selectbox, "Show").set_value("released")))[0]["Verdict"]) == {
        "– Released"
    }


def test_the_worklist_leads_with_the_money_held_with_no_current_reason():
    text = said(visit(paths=files(hold(item(flag="satisfied"), amount="$70.00"), hold(item(), ref="PA-2"))))
    assert "Held with no current reason</span><b>$70.00</b></div><p>1 payment of 2: the paperwork" in text
    assert text.index("Held with no current reason") < text.index("Nothing open")
    assert GREEN not in text


@pytest.mark.slow
def test_a_row_says_why_its_payment_is_held_and_what_it_lacks():
    rows = tables(visit(query=DECEMBER_1, **CONTRACTOR))[0].set_index("Payment")[["Held for", "Still open"]]
    assert rows.loc["4471"].tolist() == ["GL exp 11/15", "Owed: General liability."]
    assert rows.loc["20931", "Still open"] == ""
    many = hold(item(), item("CI-2", "W-9"), item("CI-3", "bond_rider"), cites="CI-1, CI-2, CI-3")
    assert (
        tables(visit(paths=files(many)))[0]["Held for"][0]
        == "Certificate of insurance, W-9 tax form and 1 more"
    )


@pytest.mark.slow
def test_a_payments_page_has_its_checklist_and_cited_items_before_any_form():
    app = visit("pages/payment.py")
    shown, titles = [one.type for one in app.main], [one.value for one in app.subheader]
    assert titles[:2] == ["What this invoice needs", "What the hold cites"]
    assert shown.index("vega_lite_chart") < shown.index("form")


def test_long_work_has_a_progress_bar(monkeypatch):
    bars = []
    monkeypatch.setattr(DeltaGenerator, "progress", lambda _, share, text: bars.append((share, text)))
    visit(paths=files(*(hold(item(), ref=f"PA-{n}") for n in range(4))))
    assert any(share == 0.5 and text.endswith("2 of 4") for share, text in bars)


def test_undetermined_payments_and_unread_files_are_in_plain_view():
    app = visit(paths=files(hold(item(verified="?")), ""))
    assert "1 file could not be read" in said(app)
    assert tables(app)[0]["Verdict"].tolist() == ["? Not enough information"]


def test_a_changed_file_is_read_again():
    app = visit(paths=files(hold(item(), amount="$1.00")))
    files(hold(item(), amount="$2.00"))
    assert tables(ran(app))[0]["Held"].tolist() == [2]


@pytest.mark.slow
def test_only_one_page_of_a_long_list_is_sent():
    paths = files("".join(hold(item(), ref=f"PA-{n}", payee=f"Firm {n}") for n in range(300)))
    app = visit(paths=paths)
    assert (len(tables(app)[0]), len(labelled(app.multiselect, "Payee").options)) == (50, 200)
    assert len(go(app, "pages/payment.py").selectbox("payment_picker").options) == 100
    labelled(app.text_input, "Find a payment").set_value("PA-299")
    assert "Firm 299" in ran(app).selectbox("payment_picker").options[-1]


def test_the_worked_example_on_the_payment_page():
    text = said(visit("pages/payment.py", {"on": "2027-03-10"}, paths=files(SAMPLE)))
    for words in (
        "$48,250.00 is held with no current reason",
        "Document arrived after the last check",
        "<dd>5 Mar 2027</dd>",
        "<dd>8 Mar 2027</dd>",
        "Never checked",
        "Already cleared",
        "No record on file",
        "look before releasing",
        "Notes on file (not verified)",
        "The payee says",
    ):
        assert words in text
    assert not [detail for detail in CONTACT_DETAILS if detail in text]


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        (
            "4471",
            ["GL exp 11/15", "General liability", "Still expired when checked on 16 Nov 2026", "Tom Ruiz"],
        ),
        ("DS-882", ["Unconditional waiver (Oct", "Confirm the reading on Your data"]),
        ("ER-19", ["Held for another reason", "backcharge dispute"]),
        ("20931", ["nothing is open on 1 Dec 2026: consider releasing it"]),
    ],
)
def test_a_contractors_payment_shows_its_reason_parts_and_problems(reference, expected):
    text = said(visit("pages/payment.py", {"payment": reference, **DECEMBER_1}, **CONTRACTOR))
    assert [words for words in expected if words not in text] == []
    assert "mapping" not in text


def test_look_ahead_keeps_expiring_cover_apart_from_checks():
    app = visit("pages/look_ahead.py", DECEMBER_1, **CONTRACTOR)
    assert "ER-19" in table_with(app, "Last covered day")["Payment"].tolist()
    assert "ER-19" not in table_with(app, "Out of date on")["Payment"].tolist()


def test_to_do_does_not_revisit_a_hold_that_something_else_holds():
    cleared = item(flag="satisfied")
    paths = files(hold(cleared, item("CI-2", "W-9")), hold(cleared, ref="PA-2", payee="Ashgill Roofing"))
    app = visit("pages/to_do.py", paths=paths)
    assert app.subheader[0].value == "Revisit the hold"
    assert [table["Payments"].tolist() for table in tables(app)] == [["PA-2"], ["PA-1"]]


@pytest.mark.parametrize(("reference", "words"), [("PA-9", "is unknown here"), ("PA-1", "Several payments")])
def test_a_link_that_fits_no_single_payment_shows_none(reference, words):
    paths = files(hold(item()), hold(item(), payee="Ashgill Roofing"))
    app = visit("pages/payment.py", {"payment": reference}, paths=paths)
    assert words in said(app)
    assert "is held" not in said(app)
    assert "<dd>Ashgill Roofing</dd>" in said(ran(app.selectbox("payment_picker").set_value(1)))


def record_a_check(app, reference, status="deficient", on=None):
    labelled(app.selectbox, "Requirement").set_value(reference)
    if on:
        labelled(app.date_input, "Date").set_value(on)
    labelled(app.selectbox, "Status found").set_value(status)
    labelled([box for box in app.text_input if box.form_id.startswith("record")], "Your name").set_value(
        "Site office"
    )
    return press(app, "Record")


@pytest.mark.slow
def test_trying_the_log_on_the_sample_touches_no_workspace_and_no_other_visitor(command, home):
    command("import", *files(SAMPLE))
    before = (home / "workspace.sqlite").read_bytes()
    link = {"payment": "PA-2027-1005", "data": "sample"}
    assert "held for a current reason" in said(record_a_check(visit("pages/payment.py", link), "CI-20050"))
    assert "held with no current reason" in said(visit("pages/payment.py", link))
    assert (home / "workspace.sqlite").read_bytes() == before


@pytest.mark.slow
def test_a_check_is_kept_and_a_withdrawal_names_its_payment_and_preselects_nothing(command, home):
    command("import", *files(recent_hold()))
    app = record_a_check(visit("pages/payment.py"), "CI-1")
    assert "review log, entry 1" in said(app)
    assert "from log" in str(app.get("vega_lite_chart")[0].proto)
    picker = labelled(app.selectbox, "Entry")
    assert (picker.value, picker.options[0].startswith("1 · PA-1 · Orrell Glazing")) == (None, True)
    assert "Choose the entry" in said(press(app, "Withdraw"))
    labelled(app.selectbox, "Entry").set_value(1)
    assert "review log, entry 1" not in said(press(app, "Withdraw"))
    assert [entry.kind for entry in Workspace(home / "workspace.sqlite").entries()] == [
        "review",
        "withdrawal",
    ]


@pytest.mark.slow
def test_a_check_can_give_lapsed_cover_its_new_expiry_date(command):
    command("import", *WEEK_1, "--regime", "standard")
    app = visit("pages/payment.py", {"payment": "4471"})
    labelled(app.date_input, "New expiry date").set_value(days_ago(-365))
    assert "Already cleared" in said(
        record_a_check(app, "certificate_of_insurance (general_liability)", "satisfied")
    )


@pytest.mark.slow
def test_a_second_check_replaces_the_first_where_the_source_has_no_check_date(command):
    command("import", *files(recent_hold(verified=None)))
    app = record_a_check(visit("pages/payment.py"), "CI-1", on=days_ago(1))
    assert "Already cleared" in said(record_a_check(app, "CI-1", "satisfied"))


@pytest.mark.slow
def test_changes_lists_what_the_last_import_changed(command, home):
    command("import", *files(hold(item(), ref="PA-1"), hold(item(), ref="PA-2")))
    command("import", *files(hold(item(), ref="PA-1", state="released")))
    app = visit("pages/changes.py", workspace=home / "workspace.sqlite")
    assert [table["Payment"].tolist() for table in tables(app)] == [["PA-1"], ["PA-2"]]


def test_a_damaged_workspace_is_named_and_the_sample_is_one_click_away():
    Path("w.sqlite").write_text(SAMPLE)
    app = visit(workspace=Path("w.sqlite").resolve())
    assert "damaged" in said(app)
    assert "31 payments" in said(ran(app.selectbox("data_picker").set_value("sample")))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "panel", "name"),
    [("pages/payment.py", "payment_model", "hold-file.txt"), (WORKLIST, "unread_model", "letter.txt")],
)
def test_a_file_is_sent_to_the_model_only_on_the_button_and_only_once(serve, page, panel, name):
    provider = serve(says('{"application_ref": "PA-1", "items": []}'))
    app = visit(page, paths=[FIXTURES / name])

    def with_the_panel_open():
        app.session_state[panel] = True
        return ran(app)

    assert any("CI-81" in code.value for code in with_the_panel_open().code)
    assert provider.requests == []
    labelled(app.button, "Read with the model").click()
    with_the_panel_open()
    for calls in app.session_state["model_calls"].values():
        calls[-1].result()
    with_the_panel_open()
    assert len(provider.requests) == 1
