import pytest

import kit
from kit.read.mapping import Mapping
from kit.read.tables.fields import KIND_LABELS
from tests.read.intake.reading import LINKED, Read, one_row
from tests.read.tables import sheets

FULL = {
    "columns": {"Chk": "last_verified", "Status": None},
    "tables": [{"headers": ["Who", "Date"], "columns": {"Date": "hold_set_on"}}],
    "statuses": {"Received": "awaiting_review"},
    "states": {"Blocked": "held"},
    "requirements": {"GL": "COI"},
    "regimes": {"Prevailing wage": "public_works"},
    "projects": {"Depot": "Public works"},
    "regime": "standard",
    "date_order": "dmy",
    "timezone": "America/Chicago",
}


def test_a_mapping_round_trips():
    mapping = Mapping.empty().with_settings(**FULL)
    assert Mapping.from_bytes(mapping.to_json().encode()) == mapping
    assert Mapping.empty().to_json() == '{\n  "format": 1\n}\n'


def test_a_mapping_file_is_used(tmp_path):
    (tmp_path / "register.csv").write_text(one_row(Last_Verified=None, Modified="2027-03-03"))
    (tmp_path / "mapping.json").write_text('{"format": 1, "columns": {"modified": "last_verified"}}')
    portfolio = kit.load(tmp_path / "register.csv", mapping=tmp_path / "mapping.json")
    assert (list(kit.review(portfolio).rows["currency"]), portfolio.problems) == (["current"], [])


def test_a_mapped_column_outranks_a_known_one_and_null_leaves_one_unread():
    text = one_row(Chk="2027-01-01")
    assert Read(text, mapping={"columns": {"Chk": "last_verified"}}).verdicts == {"PA-1": ["stale_elapsed"]}
    assert Read(text, mapping={"columns": {"Last Verified": None}}).verdicts == {"PA-1": [None]}


def test_words_take_their_mapped_meanings():
    text = one_row(Status="received", Payment_State="BLOCKED", Requirement="G.L.", Regime="Prevailing Wage")
    read = Read(text, mapping=FULL | {"columns": {}})
    assert (read.only["payment_state"], read.only["verification_regime"]) == ("held", "public_works")
    assert read.only["items"][0]["item_class"] == "certificate_of_insurance"
    assert (read.verdicts, read.errors) == ({"PA-1": ["superseded_by_evidence"]}, [])


def test_a_projects_regime_comes_before_the_one_for_all():
    read = Read(LINKED, mapping={"projects": {"tamsin road depot": "Public works"}, "regime": "standard"})
    assert [p["verification_regime"] for p in read.payments] == ["public_works", "standard", "standard"]


def test_an_option_outranks_the_mapping():
    text, mapping = (
        one_row(Regime=None, Last_Verified="03/04/2027"),
        {"regime": "standard", "date_order": "dmy"},
    )
    payment = Read(text, mapping=mapping, regime="public_works", date_order="mdy").only
    assert (payment["verification_regime"], payment["items"][0]["last_verified"]) == (
        "public_works",
        "2027-03-04",
    )
    assert Read(text, mapping=mapping).only["items"][0]["last_verified"] == "2027-04-03"


def test_one_header_may_mean_different_things_in_different_tables():
    files = {
        "holds.csv": "Invoice,Vendor,Date,Reasons\n7,Orrell,2027-03-10,COI\n",
        "items.csv": "Vendor,Requirement,Status,Date\nOrrell,COI,Expired,2027-01-01\n",
    }
    mapping = Mapping.empty().with_columns({"Date": "last_verified"})
    mapping = mapping.with_columns({"Date": "hold_set_on"}, only_for=["Invoice", "Vendor", "Date", "Reasons"])
    assert Read(files, mapping=mapping.model_dump(), regime="standard").verdicts == {"7": ["stale_elapsed"]}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"columns": {}}', "format is missing"),
        ('{"format": 2}', "this version cannot read"),
        ('{"format": 1,\n"colums": {}}', "m.json:2: colums is not a setting"),
        ('{"format": 1, "columns": {"Chk": "checked"}}', "last_verified"),
        ('{"format": 1, "statuses": {"OK": "satisfied", "ok": "open"}}', "another meaning"),
        ('{"format": 1, "timezone": "Chicago"}', "America/Chicago"),
        ('{"format": 1, "projects": {"Depot": "federal"}}', 'no project type "federal"'),
        ('{"format": 1}' + " " * 1_000_000, "limit of 1 MB"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_mapping_is_refused_with_its_cause(tmp_path, content, words):
    (tmp_path / "m.json").write_text(content)
    with pytest.raises(kit.OptionError, match=words):
        kit.load(mapping=tmp_path / "m.json")


def test_answers_that_a_new_policy_cannot_honour_are_dropped():
    policy = kit.Policy.from_dict(
        {"format": 1, "classes": {"coi": {"window_days": 9}}, "regimes": {"all": {}}}
    )
    fitted = Mapping.empty().with_settings(**FULL).fitted_to(policy)
    assert (fitted.requirements, fitted.projects, fitted.regime) == ({"GL": "coi"}, {}, None)


def test_a_user_adds_column_names_without_code(home):
    (home / "fields.json").write_text('{"format": 1, "columns": {"last_verified": ["Looked At"]}}')
    assert Read(one_row(Last_Verified=None, Looked_At="2027-03-03")).verdicts == {"PA-1": ["current"]}


@pytest.mark.parametrize(
    ("text", "nearest", "needs"),
    [
        ("Outfit,GL Exp,W-9\nZed,04/01/27,yes", "tracker", ["payee"]),
        ("Outfit,Amount,Hold Reason\nZed,5.00,COI", "holds", ["payee"]),
        ("Vendor,Requirement,Upshot\nZed,GL,so-so\nYew,WC,meh", "items", ["status"]),
        ("Holiday,Office\nNew Year,shut", "other", []),
    ],
)
def test_an_unread_table_has_a_nearest_kind(text, nearest, needs):
    layout = sheets.Read(text, beside=sheets.HOLDS).registers.layouts[0]
    assert (layout.kind, layout.nearest, list(layout.needs)) == (None, nearest, needs)


def said_to_be(kind, text, **columns):
    table = {"headers": text.split("\n")[0].split(","), "kind": kind, "columns": columns}
    return sheets.Read(text, mapping={"tables": [table]}, beside=sheets.HOLDS)


def test_a_table_is_read_as_the_kind_given_once_it_has_the_columns():
    text = "Outfit,Blue card\nZed,yes\nYew,no"
    assert "no column gives the payee" in said_to_be("tracker", text).problem("table_unread").message
    assert said_to_be("tracker", text, Outfit="payee_name").items("payee_name") == ["Zed", "Yew"]


def test_a_table_that_is_left_out_raises_no_doubt():
    read = said_to_be("other", "Vendor,GL Exp,Notes\nAsh Grading LLC,04/01/25,see Dana")
    assert (read.kinds, read.doubts, read.facts.unread) == ([None, "holds"], [], ())
    assert read.facts.notes.empty


@pytest.mark.parametrize("kind", KIND_LABELS)
@pytest.mark.parametrize(
    "text",
    [
        "Foo,Bar\na,b",
        "Vendor,Job,Month,Supplier,GL Exp,Amount,Email\nZed,2611,Nov,Yew Supply,04/01/27,5.00,a@b.example",
        "Vendor,Invoice,Requirement,Status,Date Received\nZed,7,W-9,Missing,11/03/26",
    ],
)
def test_any_table_may_be_said_to_be_of_any_kind(kind, text):
    read = said_to_be(kind, text)
    assert read.kinds[0] == kind or "table_unread" in read.doubts


def test_a_tables_kind_outlasts_later_answers_about_its_columns():
    first = Mapping.empty().with_kind(["A", "B"], "tracker")
    later = first.updated_by(Mapping.empty().with_columns({"A": "payee_name"}, ["A", "B"]))
    assert Mapping.from_bytes(later.to_json().encode()).kind_of(["b", "a"]) == "tracker"


SIGNED = "Vendor #,Vendor,Invoice,Amount,Hold Reason\nV1,Ash Grading,7,5.00,GL\n"
SWAPPED = [("Ash Grading", "V1")]


@pytest.mark.parametrize(
    ("mapping", "read"),
    [
        ({}, [("V1", "Ash Grading")]),
        ({"columns": {"Vendor #": "payee_name", "Vendor": "payee_number"}}, SWAPPED),
        ({"columns": {"Vendor #": "payee_name", "Vendor (2)": "payee_number"}}, SWAPPED),
        (
            {
                "tables": [
                    {
                        "headers": ["Vendor #", "Vendor (2)", "Invoice", "Amount", "Hold Reason"],
                        "columns": {"Vendor #": "payee_name", "Vendor (2)": "payee_number"},
                    }
                ]
            },
            SWAPPED,
        ),
    ],
)
def test_headers_that_differ_by_a_sign_keep_their_own_names(mapping, read):
    table = sheets.Read(SIGNED, mapping=mapping)
    assert table.registers.layouts[0].headers[:2] == ["Vendor #", "Vendor"]
    assert table.holds("payee_number", "payee_name") == read
