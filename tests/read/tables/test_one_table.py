from decimal import Decimal

import pytest

from tests.read.intake.reading import REGISTER, Read, as_csv, one_row, register, register_content, rows_of

HEADER, *ROWS = rows_of(REGISTER)


def test_the_sample_register():
    read = Read(REGISTER)
    assert read.verdicts == {
        "PA-0501": ["superseded_by_evidence", "stale_elapsed"],
        "PA-0502": ["current"],
        "PA-0503": ["not_a_hold_reason"],
    }
    assert [payment["escalate"] for payment in read.payments] == [True, False, True]
    assert read["PA-0501"]["findings"] == ["uncited_open_item"]
    assert read["PA-0502"]["rows"][0]["refresh_due"] == read["PA-0502"]["judged_on"]
    assert sum(Decimal(payment["amount_held"]) for payment in read.payments) == Decimal("59850.50")
    assert read.review.problems == []


def grouped(rows):
    return [
        row if row[0] != above[0] else [""] * 7 + row[7:]
        for above, row in zip([[""], *rows], rows, strict=False)
    ]


ORDINARY = {
    "semicolons": as_csv([HEADER, *ROWS], delimiter=";"),
    "tabs": as_csv([HEADER, *ROWS], delimiter="\t"),
    "pipes": as_csv([HEADER, *ROWS], delimiter="|"),
    "declared separator": "sep=;\r\n" + as_csv([HEADER, *ROWS], delimiter=";"),
    "Windows line ends": REGISTER.replace("\n", "\r\n"),
    "old Mac line ends": REGISTER.replace("\n", "\r"),
    "no last line end": REGISTER.rstrip(),
    "byte order mark": REGISTER.encode("utf-8-sig"),
    "UTF-16": REGISTER.encode("utf-16"),
    "Windows-1252": REGISTER.encode("cp1252"),
    "decomposed accents": REGISTER.replace("ñ", "n\u0303"),
    "title rows": "Holds, March 2027\nPrinted by accounts\n\n" + REGISTER,
    "empty rows": as_csv([HEADER, [], ROWS[0], [""] * 13, *ROWS[1:], [], []]),
    "total row": REGISTER + 'Total,,,,,,"$59,850.50",,,,,,\n',
    "short total row": REGISTER + '\nGrand total:,,,,,,"$59,850.50"\n',
    "unlabelled total": REGISTER + ',,,,,,"$59,850.50",,,,,,\n',
    "total beside the amount": REGISTER + ',,,,,Total,"$59,850.50",5,,,,,\n',
    "subtotal": as_csv([HEADER, *ROWS[:3], ["", "Orrell Glazing Total", "", "", "", "", "48250"], *ROWS[3:]]),
    "header on each page": as_csv([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "columns reversed": as_csv(row[::-1] for row in [HEADER, *ROWS]),
    "extra columns": as_csv([["", *HEADER, "Address"], *(["", *row, "one, two\nthree"] for row in ROWS)]),
    "a column twice": as_csv([*row, row[1]] for row in [HEADER, *ROWS]),
    "a separator after each row": as_csv([HEADER, *([*row, ""] for row in ROWS)]),
    "payment cells on the first row": as_csv([HEADER, *grouped(ROWS)]),
    "a payment's rows apart": as_csv([HEADER, ROWS[0], ROWS[3], ROWS[1], ROWS[4], ROWS[2]]),
    "a row twice": as_csv([HEADER, ROWS[0], *ROWS]),
    "padded cells": as_csv([f"\u00a0{cell} \u200b" for cell in row] for row in [HEADER, *ROWS]),
    "cells padded with NULs": REGISTER.replace("Glazing", "Glazing\0\0"),
    "spaces after separators": "".join(", ".join(f'"{c}"' for c in row) + "\n" for row in [HEADER, *ROWS]),
    "cells guarded from Excel": as_csv([HEADER, *([f'="{cell}"' for cell in row] for row in ROWS)]),
    "headers in other styles": as_csv([[name.upper().replace(" ", "_") for name in HEADER], *ROWS]),
    "a hint in a header": REGISTER.replace("Hold Date", "Hold Date (MM/DD/YYYY)"),
    "true and false": REGISTER.replace(",Yes", ",TRUE").replace(",No\n", ",FALSE\n"),
    "ticks and blanks": REGISTER.replace(",Yes", ",✓").replace(",No\n", ",\n"),
}


@pytest.mark.slow
@pytest.mark.parametrize("variant", ORDINARY)
def test_an_ordinary_variant_reads_like_the_clean_file(variant):
    read = Read(ORDINARY[variant])
    assert read.content == register_content()
    assert read.portfolio.problems == []


def test_a_tab_separated_text_file_is_a_register():
    assert Read({"export.txt": ORDINARY["tabs"].encode("utf-16")}).content == register_content()


@pytest.mark.parametrize("last", ["", "Total,,,,,,5\n", 'PA-X,"Two\nlines",,Standard,Not held,,,,,,,,\n'])
def test_a_long_file_keeps_its_row_numbers(last):
    rows = register(*({"Pay_App": f"PA-{n}", "Status": "Odd" if n == 70 else "Expired"} for n in range(80)))
    read = Read("Title\n" + rows.replace("PA-60,", "\nPA-60,") + last)
    assert [problem.line for problem in read.errors] == [74]
    assert len(read.payments) == 80 + last.startswith("PA")


def test_a_footer_is_skipped():
    read = Read(REGISTER + "\nExported on 22 March\n")
    assert read.content == register_content()


def test_a_payee_called_total_is_no_total():
    assert Read(one_row(Vendor="Total Roofing")).only["payee_name"] == "Total Roofing"


def test_two_payees_may_use_one_number():
    read = Read(register({}, {"Vendor": "Ashgill Roofing"}, {"Vendor": "ORRELL GLAZING", "Pay_App": "pa–1"}))
    assert [payment["payee_name"] for payment in read.payments] == ["Orrell Glazing", "Ashgill Roofing"]


def test_the_amount_held_is_preferred_and_counted_once():
    read = Read(register({"Payment_Amount": "10,000"}, {"Item_Ref": "CI-2", "Payment_Amount": "10,000"}))
    assert read.only["amount_held"] == "2500.00"
    assert any('"Amount Held"' in note for note in read.notes)


def test_rows_that_disagree_about_a_payment_make_the_value_unknown():
    read = Read(register({}, {"Item_Ref": "CI-2", "Hold_Date": "2027-03-11"}))
    assert (read.only["hold_set_on"], read.only["unknown"]) == (None, ["hold_set_on"])
    assert read.said("gives another hold date").line == 3


def test_rows_that_disagree_about_an_item_make_all_of_it_unknown():
    read = Read(register({}, {"Status": "Compliant"}))
    assert read.verdicts == {"PA-1": [None]}
    assert len(read.only["items"][0]["unknown"]) == 4
    assert read.said("listed again").line == 2


def test_items_without_a_reference_are_named_by_class_and_numbered():
    read = Read(register({"Item_Ref": None}, {"Requirement": "W-9"}, {"Status": "Deficient"}))
    assert read.only["hold_cited_refs"] == [
        "certificate_of_insurance",
        "w9_tax_form",
        "certificate_of_insurance-2",
    ]


def test_an_item_that_stands_alike_under_several_payments_is_the_payees():
    rows = [{}, {"Pay_App": "PA-2"}, {"Pay_App": "PA-3", "Vendor": "Ashgill"}]
    rows += [{"Pay_App": f"PA-{n}", "Item_Ref": "CI-9", "Last_Verified": f"2027-03-0{n}"} for n in (4, 5)]
    assert list(Read(register(*rows)).portfolio.items["scope"]) == ["payee"] + ["payment"] * 3


def test_without_a_holding_column_every_open_item_is_cited():
    read = Read(register({"Holding_Payment": None}, {"Item_Ref": "CI-2", "Status": "Approved"}))
    assert read.only["hold_cited_refs"] == ["CI-1"]
    assert read.said("every open requirement").severity == "warning"


def test_an_unreadable_holding_cell_is_not_a_no():
    read = Read(one_row(Holding_Payment="maybe"))
    assert (read.only["well_founded"], read.only["findings"]) == (None, [])
    assert read.said("neither yes nor no").line == 2


def test_a_row_for_each_reason_needs_no_requirement_column():
    read = Read(one_row(Item_Ref=None, Requirement=None, Holding_Payment=None, Reason_for_Hold="COI"))
    assert read.verdicts == {"PA-1": ["current"]}


@pytest.mark.parametrize(
    ("cells", "state"),
    [
        ({}, "held"),
        ({"Date_Released": "2027-03-12"}, "released"),
        ({"Date_Released": "soon"}, None),
        ({"Date_Released": "2027-03-01"}, None),
        ({"Hold_Date": "", "Holding_Payment": "No"}, "not_held"),
        ({"Hold_Date": ""}, None),
        ({"on_hold": "0", "Hold_Date": None, "release_date": "2027-04-01"}, "not_held"),
        ({"on_hold": "1", "release_date": "2027-03-11"}, "held"),
        ({"on_hold": "N", "Date_Released": "2027-03-12"}, "released"),
        ({"on_hold": "Y", "Payment_Status": "Unpaid"}, "held"),
        ({"State": "TX"}, "held"),
        ({"Status": "Released", "Compliance_Status": "Expired"}, "released"),
        ({"Payment_State": "Held", "Date_Released": "2027-03-12"}, None),
        ({"Payment_State": ""}, None),
    ],
)
def test_the_state(cells, state):
    read = Read(one_row(**{"Payment_State": None} | cells))
    assert read.only["payment_state"] == state
    assert bool(read.errors) == (state is None)


def test_a_planned_release_is_not_taken_for_a_release():
    read = Read(one_row(Payment_State=None, release_date="2027-03-12"))
    assert read.only["payment_state"] == "held"
    assert read.said("planned end").severity == "warning"


@pytest.mark.slow
def test_a_hold_with_no_date_waits_for_one():
    text = one_row(Payment_State=None, Hold_Date=None, on_hold="1")
    assert (Read(text).only["payment_state"], Read(text).verdicts) == ("held", {"PA-1": [None]})
    assert Read(text, as_of="2027-03-10").verdicts == {"PA-1": ["current"]}
    assert Read(text, as_of="2027-03-10").review.complete


def test_a_compliant_item_that_still_holds_a_payment_escalates():
    read = Read(one_row(Status=None, Complied="Y"))
    assert (read.verdicts, read.only["escalate"]) == ({"PA-1": ["not_a_hold_reason"]}, True)


def test_an_upload_after_the_hold_is_ours_to_review():
    (row,) = Read(one_row(Hold_Date="2027-03-04", Evidence_Received="2027-03-08")).only["rows"]
    assert (row["currency"], row["action"]) == ("superseded_by_evidence", "review_document")
    assert row["notes"] == ["evidence_after_judging_date"]


@pytest.mark.parametrize("stamp", ["Modified", "updated_at", "Verify", "Date_Compl.", "Effective_Date"])
def test_no_other_column_stands_in_for_the_last_check(stamp):
    read = Read(one_row(Last_Verified=None, **{stamp: "2027-03-09"}))
    assert (read.verdicts, read.only["items"][0]["unknown"]) == ({"PA-1": [None]}, ["last_verified"])
    assert read.said("last checked").line == 1


def test_without_evidence_the_window_alone_decides_provisionally():
    read = Read(register({"Evidence_Received": None}, {"Pay_App": "PA-2"}))
    assert [(p["provisional"], p["rows"][0]["notes"]) for p in read.payments] == [
        (True, ["no_evidence_log"])
    ] * 2
    assert read.said("would be missed").severity == "warning"


def test_a_class_or_regime_that_the_policy_lacks_is_kept_as_written():
    read = Read(one_row(Requirement="Drug test", Regime="Tribal"))
    assert list(read.portfolio.items["item_class"]) == ["Drug test"]
    assert list(read.portfolio.payments["verification_regime"]) == ["Tribal"]
    assert read.verdicts == {"PA-1": [None]}


def test_only_the_columns_that_were_read_are_shown():
    lines = Read("Title\n" + one_row(Bank_Account="0012345678")).portfolio.texts["register.csv"]
    assert lines[:2] == ["", ""]
    assert "Last Verified: 2027-03-03" in lines[2]
    assert "0012345678" not in "".join(lines)


def test_an_unquoted_separator_makes_its_row_unknown():
    read = Read(REGISTER.replace('"$9,100.50"', "$9,100.50"))
    assert (read["PA-0502"]["amount_held"], read["PA-0502"]["well_founded"]) == (None, None)
    assert [(problem.line, "13 cells" in problem.message) for problem in read.errors] == [(5, True)]


def test_a_file_cut_short_does_not_read_as_never_verified():
    read = Read(REGISTER[: REGISTER.rindex(",01/20/2027")])
    assert read.said("cut short").line == 6


def test_a_quote_left_open_is_refused_at_its_row():
    read = Read(REGISTER.replace("Lien waiver", '"Lien waiver'))
    assert (read.payments, read.said("does not close").line) == ([], 2)


@pytest.mark.parametrize("row", [10, 100, 199])
def test_a_quote_left_open_swallows_no_rows_of_a_long_file(row):
    text = register(*({"Pay_App": f"PA-{n}", "Amount_Held": "5", "Note": f"n{n}."} for n in range(200)))
    read = Read(text.replace(f"n{row}.", '"open'))
    assert (read.payments, read.said("does not close").line) == ([], row + 2)


def test_two_columns_with_one_name_are_not_chosen_between():
    read = Read(as_csv([[*HEADER, "Last Verified"], *([*row, "03/09/2027"] for row in ROWS)]))
    assert read.verdicts["PA-0502"] == [None]
    assert '"Last Verified (2)"' in read.said("neither was read").message


def test_many_bad_cells_give_few_problems_that_count_them_all():
    read = Read(register(*({"Pay_App": f"PA-{n}", "Last_Verified": f"see note {n}"} for n in range(1000))))
    assert len(read.errors) == 26
    assert "975 more" in read.errors[-1].message
    assert "to row 1001" in read.errors[-1].message


@pytest.mark.parametrize("text", ["Name,Age\nAda,36\n", "just words", ",,,\n,,,\n", '""'])
def test_a_table_of_something_else_is_reported_and_the_rest_read(text):
    read = Read({"other.csv": text, "register.csv": REGISTER})
    assert (len(read.payments), read.portfolio.unread) == (3, ("other.csv",))
    assert [problem.source for problem in read.errors] == ["other.csv"]


def test_a_header_alone_is_an_empty_register():
    read = Read(as_csv([HEADER]))
    assert (read.payments, read.said("no rows").severity) == ([], "warning")
