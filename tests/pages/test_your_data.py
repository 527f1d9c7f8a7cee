import pytest

import kit
from kit.workspace.workspace import Workspace
from tests.pages.driving import WEEK_1, WORKLIST, go, press, ran, said, table_with, tables, visit
from tests.read.intake.reading import HOLD_FILE, LINKED, REGISTER, one_row

OWN_POLICY = (
    '{"format": 1, "name": "Ours", "classes": {"coi": {"window_days": 2}}, "regimes": {"standard": {}}}'
)


@pytest.fixture
def app():
    return visit("pages/your_data.py")


def drop(app, files):
    (zone,) = (uploader for uploader in app.file_uploader if uploader.key.startswith("drop"))
    for name, text in files.items():
        zone.upload(name, text if isinstance(text, bytes) else text.encode())
    assert not app.run().exception


def pick(app, key, choice):
    assert not app.selectbox(key=key).select(choice).run().exception


def taken(app):
    (table,) = (table for table in tables(app) if "Taken for" in table)
    return {
        row["File"]: (row["Taken for"], row["Payments"])
        for _, row in table.fillna({"Payments": 0}).iterrows()
    }


def verdicts(app):
    press(app, "Go on to the worklist")
    checks = kit.review(app.session_state["visit"].data().portfolio).checks
    return checks["freshness"].astype(object).fillna("undetermined").tolist()


def heading(app):
    return app.subheader[1].value


def mapping(app):
    return app.session_state["visit"].draft.mapping


def test_each_file_is_listed_with_what_it_was_taken_for(app):
    drop(app, LINKED | {"hold.txt": HOLD_FILE, "note.txt": "Hello", "empty.pdf": ""})
    assert taken(app) == {
        "note.txt": ("Not a hold file (text)", 0),
        "empty.pdf": ("Could not be opened", 0),
        "documents.csv": ("Document log (CSV)", 0),
        "holds.csv": ("Table of holds (CSV)", 3),
        "items.csv": ("Table of requirements (CSV)", 0),
        "hold.txt": ("Hold file (text)", 1),
    }


def test_choosing_a_regime_settles_the_linked_sample(app):
    drop(app, LINKED)
    assert heading(app) == "1 answer still needed"
    pick(app, "regime", "Standard")
    assert heading(app) == "No answer is needed"
    assert verdicts(app) == [
        "superseded_by_evidence",
        "current",
        "superseded_by_evidence",
        "no_record_on_file",
    ]


@pytest.mark.slow
def test_answers_settle_a_register_and_serve_again_as_a_mapping(app):
    odd = one_row(Last_Verified=None, Chk="03/04/2027", Status="Chasing", Requirement="Paper", Regime=None)
    drop(app, {"march.csv": odd})
    assert "No column gives the last check date." in [warning.value for warning in app.warning]
    pick(app, "column_chk", "Last check date")
    assert heading(app) == "4 answers still needed"
    pick(app, "date_order", "Month first: 4 March")
    pick(app, "statuses_chasing", "Not received")
    pick(app, "requirements_paper", "Certificate of insurance")
    app.session_state["open_projects"] = True
    ran(app).selectbox("projects_depot").select("Public works")
    app.session_state["open_projects"] = True
    assert heading(ran(app)) == "No answer is needed"
    assert verdicts(app) == ["current"]

    saved = app.session_state["visit"].data().options.mapping.to_json()
    later = visit("pages/your_data.py")
    assert not later.session_state["visit"].draft.sources
    drop(later, {"april.csv": odd, "mapping.json": saved})
    assert verdicts(later) == ["current"]


def test_a_table_with_unknown_headers_can_be_mapped(app):
    drop(app, {"odd.csv": "Title\nNr,Wer,Seit\n7,Orrell,2027-03-10\n"})
    assert "not recognised" in taken(app)["odd.csv"][0]
    for key, field in (("nr", "Payment reference"), ("wer", "Payee"), ("seit", "Hold date")):
        pick(app, f"column_{key}", field)
    assert taken(app) == {"odd.csv": ("Table of holds (CSV)", 1)}


def test_giving_a_field_to_another_column_takes_it_from_the_first(app):
    drop(app, {"a.csv": one_row(Chk="2027-01-01")})
    pick(app, "column_chk", "Last check date")
    assert app.selectbox(key="column_lastverified").value == "Not read"
    assert verdicts(app) == ["stale_elapsed"]


def test_a_choice_in_one_table_leaves_its_namesake_in_another(app):
    drop(app, LINKED)
    pick(app, "table", "items.csv")
    pick(app, "column_contractnumber", "Not read")
    pick(app, "table", "holds.csv")
    assert app.selectbox(key="column_contractnumber").value == "Subcontract"


def test_a_second_file_of_one_name_is_kept_and_either_can_be_removed(app):
    drop(app, {"a.csv": one_row(), "b.txt": HOLD_FILE})
    drop(app, {"a.csv": REGISTER})
    assert set(taken(app)) == {"a.csv", "a (2).csv", "b.txt"}
    pick(app, "removed", "a.csv")
    press(app, "Remove it")
    assert (set(taken(app)), taken(app)["a (2).csv"][1]) == ({"a (2).csv", "b.txt"}, 3)
    press(app, "Remove all")
    assert [button.label for button in app.button] == []


def test_an_uploaded_policy_is_used(app):
    drop(app, {"a.csv": one_row(), "policy.json": OWN_POLICY})
    assert verdicts(app) == ["stale_elapsed"]


def test_a_bad_policy_or_mapping_is_explained_and_changes_nothing(app):
    unfit = '{"format": 1, "regime": "federal"}'
    drop(app, {"a.csv": one_row(), "p.json": OWN_POLICY.replace("2}", "-2}"), "m.json": "{", "n.json": unfit})
    for words in ("p.json:1: classes.coi.window_days must be", "m.json:1: not valid JSON", "federal"):
        assert words in said(app)
    assert verdicts(app) == ["current"]


@pytest.mark.slow
def test_a_contractors_two_workbooks_need_two_answers_which_every_page_then_follows(app):
    drop(app, {path.name: path.read_bytes() for path in WEEK_1})
    for words in (
        "12 payments, 406,327.95",
        'The amount held is "Net Due"',
        "agree with all 4 printed totals",
    ):
        assert words in said(app)
    readings = table_with(app, "As typed")
    assert readings.loc[0, "As typed":"Read as"].tolist() == [
        "Need Oct uncond waiver",
        "Unconditional waiver (Oct)",
    ]
    assert heading(app) == "2 answers still needed"
    assert "? Not enough information" in set(tables(go(app, WORKLIST))[0]["Verdict"])
    press(go(app, "pages/your_data.py"), "Use Standard for all")
    assert heading(press(app, "Confirm all 10 readings")) == "No answer is needed"
    assert "? Not enough information" not in set(tables(go(app, WORKLIST))[0]["Verdict"])
    assert not app.code  # no link, since the files are not kept


HOLDS = "Vendor,Invoice,Amount Held,Hold Date,Regime,Reason for Hold\n"
TRACKER = """Vendor,GL Exp,WC Exp,W-9,Drug Test
Orrell Glazing,2099-01-01,2099-01-01,Yes,No
Ashgill Roofing,2099-01-01,2099-01-01,Yes,Yes
"""


def test_questions_come_with_their_place_and_the_most_money_first(app):
    rows = "Orrel Glazing,1,10.00,2026-03-02,standard,COI\n"
    rows += "Ashgill Roofing,2,900.00,2026-03-02,standard,zzz qqq\n"
    drop(app, {"holds.csv": HOLDS + rows, "tracker.csv": TRACKER})
    text = said(app)
    assert text.index('"zzz qqq" ask for?') < text.index('"Orrel Glazing" the same payee as "Orrell Glazing"')
    assert "holds.csv, row 3. It affects 1 payment, 900.00." in text
    ran(app.button("propose_payees_orrelglazing").click())
    app.multiselect("reasons_zzzqqq_").set_value(["workers_comp", "other"])
    ran(app.button("use_reasons_zzzqqq").click())
    assert mapping(app).payees == {"Orrel Glazing": "Orrell Glazing"}
    assert mapping(app).reasons == {"zzz qqq": ("workers_comp", "other")}


def test_a_reading_can_be_corrected(app):
    drop(app, {"holds.csv": HOLDS + "Orrell Glazing,1,10.00,2026-03-02,standard,GL expired\n"})
    app.multiselect("reasons_glexpired_general_liability").set_value(["auto"])
    assert heading(press(app, "Use this reading")) == "No answer is needed"
    assert app.session_state["visit"].data().portfolio.items["part"].tolist() == ["auto"]


def with_paperwork(app, column="Drug Test"):
    tracker = TRACKER.replace("Drug Test", column)
    drop(
        app, {"holds.csv": HOLDS + "Orrell Glazing,1,10.00,2026-03-02,standard,COI\n", "tracker.csv": tracker}
    )
    assert heading(app) == "No answer is needed"
    assert f'"{column}"' not in said(app)
    app.session_state["open_paperwork"] = True
    return ran(app)


def owed(app):
    lines = kit.review(app.session_state["visit"].data().portfolio).checklist
    return lines.loc[lines["state"] == "owed", "item_class"].tolist()


@pytest.mark.parametrize(("column", "name"), [("Drug Test", "Drug testing"), ("Gate Pass", "Gate Pass")])
def test_an_unknown_column_is_other_paperwork_until_it_is_said_to_be_a_known_requirement(app, column, name):
    assert owed(with_paperwork(app, column)) == [name]
    app.session_state["open_paperwork"] = True
    pick(app, f"requirements_{column.replace(' ', '').lower()}", "Safety orientation record")
    assert owed(app) == ["safety_orientation_record"]


def test_other_paperwork_can_become_a_requirement_of_the_policy(app):
    press(with_paperwork(app), "Add as a new requirement")
    assert owed(app) == ["drug_test"]


def test_an_ignored_column_can_be_read_again(app):
    pick(press(with_paperwork(app), "Ignore the column"), "table", "tracker.csv")
    assert owed(app) == []
    pick(app, "column_drugtest", "A requirement")
    assert app.selectbox("column_drugtest").value.endswith(": date or status")
    assert owed(app) == ["Drug testing"]


def test_a_period_that_is_no_month_is_asked_about(app):
    holds = "Vendor,Invoice,Amount Held,Hold Date,Regime,Billing Period,Reason for Hold\n"
    drop(app, {"holds.csv": holds + "Orrell Glazing,1,10.00,2026-03-02,standard,Draw 4,COI\n"})
    assert 'Which month is "Draw 4"?' in said(app)
    pick(app, "periods_draw4", "January 2026")
    assert heading(app) == "No answer is needed"
    assert app.session_state["visit"].data().portfolio.payments["billing_period"].tolist() == ["2026-01"]


def test_the_hold_date_is_offered_where_a_table_of_items_has_no_check_date(app):
    drop(app, {"a.csv": one_row(Last_Verified=None)})
    assert ran(app.toggle("checked_at_hold").set_value(True)).toggle("checked_at_hold").value
    assert verdicts(app) == ["current"]


def test_an_answer_about_a_workspace_is_kept_there(command, home):
    command("import", *WEEK_1)
    press(visit("pages/your_data.py"), "Use Standard for all")
    assert Workspace(home / "workspace.sqlite").mapping().regime == "standard"
