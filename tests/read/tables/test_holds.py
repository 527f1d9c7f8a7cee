"""A hold's amount, state and reasons. Every name here is invented."""

import pytest

from tests.read.tables.sheets import Read, workbook

SEVERAL = "Vendor,Invoice,Hold Date,Date Released,Amount Held,Reason\n"


def one(**cells):
    headers = ",".join(name.replace("_", " ") for name in cells)
    return Read(f"Vendor,Invoice,Hold Reason,{headers}\nOrrell,1,COI,{','.join(cells.values())}\n")


@pytest.mark.parametrize(
    ("cells", "cents", "note"),
    [
        ({"Gross": "100", "Balance_Due": "70", "Amount_Held": "20"}, 2000, 'is "Amount Held".'),
        ({"Invoice_Amount": "200", "Paid": "150", "Balance_Due": "50"}, 5000, 'is "Balance Due".'),
        ({"Amount": "100", "Retention": "-10", "Paid": "25"}, 6500, '"Amount" less "Retention" and "Paid"'),
        ({"Amount": "(100)", "Retainage": "(10)"}, -9000, 'less "Retainage"'),
        ({"Amount": "100", "Retainage": "10%", "Paid": "No"}, 9000, 'less "Retainage"'),
        ({"Amount": "100", "Retainage": "see PM"}, None, 'less "Retainage"'),
    ],
)
def test_the_amount_is_what_is_unpaid(cells, cents, note):
    read = one(**cells)
    assert read.holds("amount_cents") == [cents]
    assert note in read.notes


def test_one_sign_in_a_column_speaks_for_its_bare_numbers():
    rows = "Vendor,Invoice,Amount Held,Reason\nA,1,$5,COI\nA,2,6,COI\n"
    assert Read(rows).holds("amount_currency") == ["USD", "USD"]
    assert Read(rows + "A,3,€7,COI\n").holds("amount_currency") == ["USD", None, "EUR"]


def test_one_number_on_two_subcontracts_is_two_payments():
    rows = "Vendor,Invoice,Subcontract,Amount Held,Reason\nA,3,SC-1,5,COI\nA,3,SC-2,5,W-9\nA,3,sc 02,5,COI\n"
    assert Read(rows).holds("subcontract", "amount_cents") == [("SC-1", 500), ("SC-2", 500)]


def test_an_invoice_is_held_while_any_of_its_holds_stands():
    rows = "A,1,2026-10-01,2026-10-09,5,W-9\nA,1,2026-11-05,,5,COI\nA,1,2026-11-02,,5,Waiver\n"
    read = Read(SEVERAL + rows)
    assert read.holds("payment_state", "hold_set_on", "released_on", "amount_cents") == [
        ("held", "2026-11-02", None, 500)
    ]
    assert (read.memos, read.codes) == ([["COI", "Waiver"]], [])


def test_an_invoice_is_released_with_its_last_hold():
    read = Read(SEVERAL + "A,1,2026-10-01,2026-10-20,5,W-9\nA,1,2026-10-05,2026-10-09,,COI\n")
    assert read.holds("payment_state", "hold_set_on", "released_on") == [
        ("released", "2026-10-01", "2026-10-20")
    ]
    assert read.memos == [["W-9", "COI"]]


@pytest.mark.parametrize(
    ("second", "total", "cents", "codes"),
    [
        (5, None, 500, []),
        (5, 5, 500, []),
        (5, 10, 1000, []),
        (3, 8, 800, []),
        (3, None, None, ["rows_disagree"]),
        (3, 9, None, ["rows_disagree", "totals_differ"]),
    ],
)
def test_the_amounts_of_one_invoice_add_up_only_where_a_total_shows_it(second, total, cents, codes):
    foot = f"Total,,,,{total},\n" if total else ""
    read = Read(f"{SEVERAL}A,1,2026-11-02,,5,COI\nA,1,2026-11-03,,{second},W-9\n{foot}")
    assert (read.holds("amount_cents"), read.codes) == ([cents], codes)


def test_a_total_that_differs_says_by_how_much_and_touches_its_own_group():
    rows = "A,1,5,COI\nJob 1 Total,,5,\nA,2,6,COI\nA,3,1,COI\nJob 2 Total,,9.50,\n"
    problem = Read("Vendor,Invoice,Amount Held,Reason\n" + rows).problem("totals_differ")
    assert (problem.line, problem.lines, problem.doubt) == (6, (4, 5), "provisional")
    assert "9.50, but the rows above it add up to 7.00, which is 2.50 less" in problem.message


def test_hidden_rows_are_counted_with_a_warning_that_gives_the_money():
    rows = [["Vendor", "Invoice", "Amount Held", "Reason"], ["A", "1", 4000, "COI"], ["B", "2", 90000, "COI"]]
    read = Read(
        workbook({"Holds": rows}, lambda _, sheet: sheet.set_row(2, options={"hidden": True})), "h.xlsx"
    )
    assert read.holds("amount_cents") == [400000, 9000000]
    assert (read.problem("hidden_rows").lines, "90,000.00" in read.problem("hidden_rows").message) == (
        (3,),
        True,
    )


@pytest.mark.parametrize(
    ("header", "cells", "states"),
    [
        ("Hold", ("Y", "N"), ["held", "not_held"]),
        ("On Hold?", ("X", ""), ["held", "not_held"]),
        ("Hold", ("HOLD", ""), ["held", "not_held"]),
        ("Status", ("Hold", "Open"), ["held", "not_held"]),
        ("Status", ("On Hold", "Paid"), ["held", "not_held"]),
        ("Hold Status", ("Open", "Released"), ["held", "released"]),
        ("Hold Status", ("Active", "Closed"), ["held", "released"]),
        ("Hold Status", ("Held", "Parked"), ["held", None]),
    ],
)
def test_the_state(header, cells, states):
    read = Read("Vendor,Invoice,Amount,Reason,{}\nA,1,5,COI,{}\nA,2,5,,{}\n".format(header, *cells))
    assert read.holds("payment_state") == states


def test_among_open_payables_only_those_with_a_hold_code_are_held():
    rows = "Vendor,Invoice,Balance,Hold Code,Memo\nA,1,5,INS,\nA,2,5,,\n"
    assert Read("Open Payables,,,,\n" + rows).holds("payment_state") == ["held", "not_held"]
    assert Read("Invoices on Hold,,,,\n" + rows).holds("payment_state") == ["held", "held"]


def test_a_list_that_never_says_hold_is_taken_for_one_provisionally():
    read = Read("Vendor,Invoice,Amount\nA,1,5\n")
    assert (read.holds("payment_state"), read.problem("assumed_held").doubt) == (["held"], "provisional")


def test_a_category_is_the_code_and_the_notes_are_the_memo():
    read = Read("Vendor,Invoice,Amount,Hold Reason,Notes\nA,1,5,Insurance,GL expired\nA,2,5,Dispute,\n")
    assert list(read.facts.reasons["code"]) == ["Insurance", "Dispute"]
    assert read.memos == [["GL expired"], [None]]


def test_notes_that_give_further_reasons_are_read_with_the_reason():
    read = Read("Vendor,Invoice,Amount,Hold Reason,Notes\nA,1,5,GL expired 11/1,also backcharge\n")
    assert read.memos == [["GL expired 11/1; also backcharge"]]


def test_a_column_that_may_give_the_reasons_is_asked_about():
    rows = "Vendor,Invoice,Hold Date,Amount Held,Blocker\nA,1,2026-11-02,5,ask Dana\n"
    assert Read(rows.replace("ask Dana", "COI expired")).memos == [["COI expired"]]
    read = Read(rows)
    assert read.holds("hold_cited_refs_unknown", "cites_open_items") == [(True, False)]
    assert 'map it to "reasons" under "columns"' in read.problem("unknown_column").message
    assert Read(rows, mapping={"columns": {"Blocker": "reasons"}}).memos == [["ask Dana"]]
    assert Read(rows, mapping={"columns": {"Blocker": None}}).holds("cites_open_items") == [True]


def test_a_bad_invoice_date_is_only_a_warning():
    read = one(Amount="5", Invoice_Date="31 Feb", Due_Date="2026-12-15")
    assert (read.holds("invoice_date", "due_on"), read.problem("not_a_date").doubt) == (
        [(None, "2026-12-15")],
        "none",
    )


def test_a_row_with_money_and_no_reference_is_a_payment_of_its_own():
    read = Read("Vendor,Invoice,Amount Held,Reason\nA,1,5,COI\nA,,6,COI\nB,,7,\nC,2,8,COI\n")
    assert (read.holds("amount_cents"), read.problem("no_reference").lines) == ([500, 600, 700, 800], (3, 4))


def test_a_missing_payee_is_not_borrowed_from_the_row_above():
    read = Read("Vendor,Invoice,Amount Held,Reason\nA,1,5,COI\nA,2,5,COI\n,3,5,COI\n")
    assert (read.holds("payee_name"), read.codes) == (["A", "A", None], ["no_payee"])


def test_every_row_with_the_same_bad_cell_has_the_problem():
    read = Read(SEVERAL + "".join(f"A,{n},soon,,5,COI\n" for n in range(40)))
    assert read.problem("not_a_date").lines == tuple(range(2, 42))


def test_a_file_cut_short_is_an_error_and_is_not_to_be_kept():
    read = Read(SEVERAL + "A,1,2026-11-02,,5,COI\nA,2,2026-11-02,,12")
    assert (read.holds("amount_cents"), read.problem("cut_short").severity) == ([500, None], "error")
    assert read.facts.unread == ("table.csv",)


@pytest.mark.parametrize(
    ("dates", "order", "meant"),
    [
        (("12/10/2026", "21/01/2026"), "mdy", [None, "2026-01-21"]),
        (("12/10/2026", "21/01/2026"), "dmy", ["2026-10-12", "2026-01-21"]),
        (("12.10.2026", "01.02.2026"), None, ["2026-10-12", "2026-02-01"]),
        (("12.10.2026", "01.02.2026"), "mdy", ["2026-12-10", "2026-01-02"]),
        (("12.10.2026", "12.31.2026"), None, ["2026-12-10", "2026-12-31"]),
        (("12.10.2026", "31.12.2026"), "mdy", [None, "2026-12-31"]),
    ],
)
def test_the_file_and_the_option_must_agree_on_the_order_of_dates(dates, order, meant):
    read = Read(SEVERAL + "A,1,{},,5,COI\nA,2,{},,5,COI\n".format(*dates), date_order=order)
    assert read.holds("hold_set_on") == meant
    assert read.codes == ["date_order"] * (None in meant)
    assert not read.registers.needs_date_order


@pytest.mark.parametrize("status", ["☐ Approved", "Approved?", "❌ Approved", "Approved (?)"])
def test_a_mark_that_negates_or_doubts_is_not_punctuation(status):
    read = Read(f"Vendor,Requirement,Status,Last Verified\nA,COI,{status},\nA,W-9,Approved.,\n")
    assert read.items("flag_status") == [None, "satisfied"]
    assert [(question.word, question.proposed) for question in read.facts.questions] == [(status, None)]


def test_a_column_may_say_yes_or_no_to_released():
    read = Read("Vendor,Invoice,Amount,Reason,Released?\nA,1,5,COI,Yes\nA,2,5,COI,No\nA,3,5,COI,\n")
    assert read.holds("payment_state") == ["released", "held", "held"]


def test_several_holds_on_lines_under_their_invoice():
    lines = ",Hold Date: 11/20/26  Reason: GL expired,\n,Hold Date: 11/13/26  Reason: need waiver,\n"
    read = Read("Vendor,Invoice,Amount Held\nA,1,5\n" + lines)
    assert (read.holds("hold_set_on"), read.memos) == (["2026-11-13"], [["GL expired; need waiver"]])


def test_money_in_an_unknown_column_is_pointed_out():
    assert '"Montant"' in one(Montant="5.00", Solde="4.00").problem("no_amount").message
    alone = one(Montant="5.00")
    assert (alone.holds("amount_cents"), '"Montant" for the balance due' in alone.notes) == ([500], True)
