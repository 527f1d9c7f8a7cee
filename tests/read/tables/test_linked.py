import pytest

import kit
from tests.read.intake.reading import LINKED, Read, one_row, rows_of
from tests.read.intake.writers import as_xlsx

ANSWERS = {
    "1181": ["superseded_by_evidence", "current"],
    "2207": ["superseded_by_evidence"],
    "3340": ["no_record_on_file"],
}
ITEMS = "Vendor,Subcontract,Requirement,Status,Last Verified\n"
LOG = "Vendor,Subcontract,Requirement,Received Date\n"
OPEN_COI = "Orrell,,COI,Expired,2027-03-01\n"


def linked(reasons="COI", items=ITEMS + OPEN_COI, log=LOG, payee="Orrell", subcontract="SC-1"):
    holds = "Invoice,Vendor,Subcontract,Hold Date,Reason for Hold\n"
    holds += f'7,{payee},{subcontract},2027-03-10,"{reasons}"\n'
    return Read({"holds.csv": holds, "items.csv": items, "log.csv": log}, regime="standard")


def test_the_sample_tables():
    read = Read(LINKED, regime="standard")
    assert read.verdicts == ANSWERS
    assert [(p["well_founded"], p["escalate"]) for p in read.payments] == [
        (True, False),
        *[(False, True)] * 2,
    ]
    assert read.review.complete


def test_tables_are_known_by_their_columns_in_any_order_or_as_sheets():
    sheets = {f"Sheet{at}": rows_of(text) for at, text in enumerate(LINKED.values())}
    read = Read({"book.xlsx": as_xlsx(Cover=[["Holds for March"]], **sheets)}, regime="standard")
    assert read.content == Read(LINKED, regime="standard").content
    assert (read.errors, read.said("was not read").source) == ([], "book.xlsx [Cover]")


def test_columns_that_are_only_likely_are_named():
    assert any('"Payment Amount"' in note for note in Read(LINKED).notes)


def test_without_a_regime_the_window_is_unknown():
    assert Read(LINKED).verdicts["1181"] == ["superseded_by_evidence", None]


def test_a_payees_item_is_one_item_under_each_payment_and_knows_its_document():
    portfolio = Read(LINKED).portfolio
    first, second, _ = portfolio.needed.groupby("payment")["item"].agg(list)
    assert first[0] == second[0]
    items = portfolio.items.take(first)
    assert list(items["scope"]) == ["payee", "subcontract"]
    assert list(items.iloc[0][["evidence_source", "evidence_received_line"]]) == ["documents.csv", 3]


@pytest.mark.parametrize(
    "reasons",
    [
        "COI; Lien Waiver",
        "COI, Lien waiver (prior cycle)",
        "insurance and lien waiver.",
        "COI, and lien waiver",
        "- COI\n- Lien waiver",
        "1. COI\r\n2. Lien waiver",
        "COI / Lien waiver; Certificate of Insurance;",
    ],
)
def test_reasons_in_words(reasons):
    assert linked(reasons).only["hold_cited_refs"] == ["certificate_of_insurance", "lien_waiver_prior_cycle"]


def test_a_reason_that_names_nothing_is_undetermined_and_not_no_record():
    read = linked("See letter; Bond rider")
    assert read.verdicts == {"7": ["no_record_on_file", None]}
    assert '"See letter"' in read.said("names no requirement").message


def test_reasons_may_be_references():
    items = "Vendor,Item Ref,Requirement,Status,Last Verified\nOrrell,CI-1,COI,Expired,2027-03-01\n"
    assert linked("ci–1, CI-22; RFI-4", items).verdicts == {"7": ["current", "no_record_on_file", None]}


def test_a_hold_with_no_reason_is_held_without_one():
    assert linked("").only["findings"] == ["held_without_reason", "uncited_open_item"]


def test_a_near_name_is_offered_and_not_taken():
    read = linked(payee="Orrel Glazing", items=ITEMS + "Orrell Glazing,,COI,Approved,2027-03-01\n")
    assert (read.verdicts, read.only["provisional"]) == ({"7": ["current"]}, True)
    assert '"Orrell Glazing"' in read.coded("near_name").message


def test_no_record_is_not_claimed_beside_an_item_that_might_be_the_one():
    read = linked(items=ITEMS + "Orrell,,Cover note,Expired,2027-03-01\n")
    assert (read.verdicts, read.said("may be the one").line) == ({"7": [None]}, 2)


def test_two_items_that_fit_one_reason_are_both_rows_and_the_first_keeps_its_name():
    read = linked(items=ITEMS + "Orrell,SC-1,COI,Expired,2027-01-01\n" + OPEN_COI)
    assert {row["item_ref"]: row["currency"] for row in read.only["rows"]} == {
        "certificate_of_insurance": "current",
        "certificate_of_insurance-2": "stale_elapsed",
    }


@pytest.mark.parametrize(("listed", "verdict"), [("sc 001", "current"), ("SC-2", "no_record_on_file")])
def test_an_item_covers_only_its_own_subcontract(listed, verdict):
    assert linked(items=f"{ITEMS}Orrell,{listed},COI,Expired,2027-03-01\n").verdicts == {"7": [verdict]}


def test_a_hold_that_names_no_subcontract():
    one = ITEMS + "Orrell,SC-1,COI,Expired,2027-03-01\n"
    read = linked(items=one, subcontract="")
    assert (read.verdicts, read.only["provisional"]) == ({"7": ["current"]}, True)
    assert linked(items=one + "Orrell,SC-2,W-9,Expired,2027-03-01\n", subcontract="").verdicts == {
        "7": [None]
    }


def test_an_item_listed_under_an_invoice_covers_that_payment_alone():
    items = "Vendor,Invoice,Requirement,Status,Last Verified\nOrrell,6,COI,Approved,\nOrrell,7,COI,Expired,\n"
    assert linked(items=items).verdicts == {"7": ["never_verified"]}


def test_a_payee_named_only_on_its_first_row():
    read = linked("W-9", ITEMS + OPEN_COI + ",,W-9,Expired,2027-03-01\n")
    assert (read.verdicts, read.said("go on from the row above").line) == ({"7": ["current"]}, 3)


def test_one_weeks_payroll_does_not_supersede_anothers_flag():
    items = "Vendor,Requirement,Period,Status,Last Verified\n"
    items += "Orrell,CPR,Week 8,Deficient,2027-03-01\nOrrell,CPR,Week 9,Deficient,2027-03-01\n"
    read = linked("CPR", items, "Vendor,Requirement,Period,Received Date\nOrrell,CPR,week 09,2027-03-05\n")
    assert {row["item_ref"]: row["currency"] for row in read.only["rows"]} == {
        "certified_payroll (Week 8)": "current",
        "certified_payroll (Week 9)": "superseded_by_evidence",
    }


def test_a_document_that_fits_no_item_is_reported():
    read = linked(log=LOG + "Orrell,,COI,2027-02-01\nOrrell,,W-9,2027-03-05\n")
    assert (read.verdicts, read.said("fits no requirement").line) == ({"7": ["current"]}, 3)


def test_a_document_with_an_unreadable_date_might_be_the_latest():
    read = linked(log=LOG + "Orrell,,COI,last week\nOrrell,,COI,2027-02-01\n")
    assert (read.verdicts, read.said("not a date").place) == ({"7": [None]}, "log.csv:2")


def test_a_log_may_have_a_status_column_of_its_own():
    log = "Vendor,Requirement,Status,uploaded_at\nOrrell,COI,Submitted,2027-03-05\n"
    assert linked(log=log).verdicts == {"7": ["superseded_by_evidence"]}


def test_an_invoices_own_status_and_type_do_not_make_it_a_register():
    holds = (
        "Invoice,Vendor,Hold Date,Reasons,Status,Document Type\n7,Orrell,2027-03-10,COI,Approved,Invoice\n"
    )
    assert Read({"holds.csv": holds, "items.csv": ITEMS + OPEN_COI}, regime="standard").verdicts == {
        "7": ["current"]
    }


def test_a_log_serves_a_one_table_register_too():
    files = {
        "register.csv": one_row(Evidence_Received=None),
        "log.csv": LOG + "Orrell Glazing,,COI,2027-03-05\n",
    }
    assert (Read(files).verdicts, Read(files).only["provisional"]) == (
        {"PA-1": ["superseded_by_evidence"]},
        False,
    )


def test_holds_alone_give_a_worklist_from_their_reasons():
    read = Read({"holds.csv": LINKED["holds.csv"]}, regime="standard")
    assert {verdict for verdicts in read.verdicts.values() for verdict in verdicts} == {"current"}
    assert {tuple(row["notes"]) for payment in read.payments for row in payment["rows"]} == {
        ("checked_at_hold",)
    }
    assert all(payment["provisional"] for payment in read.payments)


def test_items_alone_are_unread():
    read = Read({"items.csv": LINKED["items.csv"]})
    assert (read.portfolio.unread, read.said("no table of holds").severity) == (("items.csv",), "error")


def test_an_unreadable_log_leaves_the_verdicts_provisional():
    read = Read(LINKED | {"documents.csv": b"\0\1\2"}, regime="standard")
    assert [payment["provisional"] for payment in read.payments] == [True] * 3


def test_a_list_of_contacts_gives_the_address(tmp_path):
    (tmp_path / "holds.csv").write_text("Vendor,Invoice,Amount,Hold Reason\nAsh Grading LLC,7,5.00,W-9")
    (tmp_path / "contacts.csv").write_text("Sub,Contact,Phone,Email\nAsh Grading,Al,555-0100,al@ash.example")
    assert kit.load(tmp_path).payments["contact"].tolist() == ["al@ash.example"]
