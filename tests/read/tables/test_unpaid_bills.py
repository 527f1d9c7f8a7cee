"""Which rows of a report are held, and what each says of its invoice."""

from datetime import date

import pytest

from tests.read.tables.sheets import Read


def bills(header, *cells, title="", **options):
    rows = "".join(f"Firm {at},{at},5.00,{cell}\n" for at, cell in enumerate(cells, 1))
    return Read(f"{title}\nVendor,Invoice,Amount,{header}\n{rows}", **options)


def held(read):
    return [state == "held" for state in read.holds("payment_state")]


@pytest.mark.parametrize(
    ("header", "yes", "no"),
    [
        ("Hold Date,Memo", "12/15/26,", ",Nov progress"),
        ("Hold Code,Memo", "IN,", ",COI on file"),
        ("payment_block,status", "A,Open", ",Overdue"),
        ("Status,On Hold", "Approved,Yes", "Under Review,"),
        ("HOLD_FLG,Memo", "Y,", ",Nov progress"),
        ("Pay Stat", "H", "A"),
        ("Status", "Held for waiver", "Open"),
        ("Payment Status", "Hold - insurance", "Not held"),
        ("Memo", "HOLD", "COI on file - not held"),
        ("Status,Document Type", "Blocked,KR", "Partially Paid,KR"),
        ("Memo", "Nov progress - HOLD need COI", "toner"),
        ("Memo", "DNP per Al", "hold released 12/15"),
    ],
)
def test_held_are_the_rows_that_say_so(header, yes, no):
    read = bills(header, yes, no, title="Unpaid bills")
    assert (held(read), read.doubts) == ([True, False], [])


def test_a_title_that_speaks_of_holds_covers_every_row():
    assert held(bills("Status,Memo", "Open,GL", "Unpaid,", title="Open Invoice Register - On Hold")) == [
        True,
        True,
    ]
    assert held(bills("Hold Code", "INS", "", title="Open payables\nInclude invoices on hold")) == [
        True,
        False,
    ]


def test_where_nothing_says_so_the_user_is_asked():
    cells = ("Status,Comments", "Open,need COI", "Unpaid,", "Open,Nov progress")
    read = bills(*cells)
    (question,) = read.facts.questions
    assert (held(read), read.codes, question.proposed) == ([True, False, False], ["assumed_held"], "not_held")
    for answer, states in (("held", [True] * 3), ("not_held", [True, False, False])):
        read = bills(*cells, mapping={"states": {question.word: answer}})
        assert (held(read), read.codes) == (states, [])


def test_one_memo_that_says_hold_does_not_free_the_other_reasons():
    assert held(bills("Notes", "GL expired", "need W-9", "hold til retest")) == [True] * 3


def test_of_two_columns_of_text_one_is_the_reason_and_one_the_work():
    read = bills("Description,Notes,Hold Code", "Retention,final waiver,LW", "Nov progress,,INS")
    assert (read.holds("description"), read.memos) == (
        ["Retention", "Nov progress"],
        [["final waiver"], [None]],
    )
    read = bills("Memo,Whats wrong", "Pay app 3,no COI", title="Holds")
    assert (read.holds("description"), read.memos) == (["Pay app 3"], [["no COI"]])


@pytest.mark.parametrize(
    ("header", "cell", "period"),
    [
        ("Period To", "11/30/26", "2026-11-30"),
        ("Billing Period", "11/01/26 - 11/30/26", "2026-11-30"),
        ("Month", "November", "November"),
        ("Period", "12/26", None),
        ("Post Period", "12-2026", None),
    ],
)
def test_the_billing_period_is_not_the_month_of_posting(header, cell, period):
    assert bills(f"Invoice Date,{header}", f"11/25/26,{cell}", title="Holds").holds("period") == [period]


@pytest.mark.parametrize(
    ("second", "payments"),
    [
        ("100.00,3,RET", [(90000, False), (10000, True)]),
        ("100.00,Retainage,INS", [(90000, False), (10000, True)]),
        ("900.00,2,RET", [(90000, False)]),
    ],
)
def test_a_retainage_line_is_a_payment_of_its_own(second, payments):
    read = Read(f"Vendor,Invoice,Amount,Pay Type,Hold Code\nAsh,1,900.00,2,INS\nAsh,1,{second}\n")
    assert (read.holds("amount_cents", "is_retainage"), read.codes) == (payments, [])


@pytest.mark.parametrize(
    "name", ["Holds 12-14-26.csv", "holds_2026-12-14.csv", "Holds 12.14.26.csv", "holds20261214.csv"]
)
def test_a_report_with_no_hold_dates_is_dated_by_its_name(name):
    read = bills("Reason", "GL", name=name)
    assert (read.holds("no_hold_date"), read.codes) == ([True], [])
    assert read.facts.source_tables[0].dated == date(2026, 12, 14)
