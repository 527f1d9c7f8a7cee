"""An amount that can be read two ways is settled by the table's own arithmetic, or asked about."""

from datetime import date, timedelta

import pytest

from kit.text.money import parse_money
from tests.read.tables.sheets import Read, tab, workbook


def _as_typed(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


@pytest.fixture(params=["csv", "xlsx"])
def report(request):
    """Reads a report of Birch's holds, given its other columns with ";" between the rows."""

    def read(header, rows, mapping=None):
        lines = [f"Birch Electric,12/21/2026,W-9,{row}" for row in rows.split(";")]
        text = "\n".join([f"Vendor,Hold Date,Hold Reason,Invoice,{header}", *lines])
        if request.param == "csv":
            return Read(text, mapping=mapping)
        cells = [[*map(_as_typed, row)] for row in tab(text)]
        return Read(workbook({"Sheet1": cells}), "report.xlsx", mapping=mapping)

    return read


def dollars(read):
    return [cents and cents / 100 for cents in read.holds("amount_cents")]


@pytest.mark.parametrize(
    ("header", "rows", "held"),
    [
        ("Amount,Balance", "201,1000.00,1000.00;202,2000.00,3000.00;203,500.00,3500.00", [1000, 2000, 500]),
        ("Amount,Balance", "201,1000,3500;202,2000,2500;203,500,500", [1000, 2000, 500]),
        ("Amount,Balance", "201,1000,8000;202,2000,10000;203,500,10500", [1000, 2000, 500]),
        ("Amount,Balance", "201,1000,1000;202,-200,800;203,500,1300", [1000, -200, 500]),
        ("Amount,Balance", "201,100,100;202,200,300;203,50,50;204,70,120", [100, 200, 50, 70]),
        ("Amount,Retainage,Balance", "201,1000,100,900;202,2000,200,2700", [900, 1800]),
        ("Amount,Paid,Total Due", "201,1000,400,600;202,2000,0,2600", [600, 2000]),
        ("Amount,Open Balance,Balance", "201,1000,400,400;202,2000,2000,2400", [400, 2000]),
        ("Charges,Balance", "201,1000.50,1000.50;202,2000,3000.50", [1000.5, 2000]),
        ("Amount,Running Total", "201,1000.00,1000.00;202,2000.00,3000.00", [1000, 2000]),
        # These balances are each invoice's own.
        ("Amount,Balance", "201,1000,400;202,2000,2000;203,500,500", [400, 2000, 500]),
        ("Amount,Balance", "201,1000,1000;202,2000,1000;203,500,500", [1000, 1000, 500]),
        ("Amount,Tax,Balance", "201,1000,80,1080;202,2000,160,2160", [1080, 2160]),
        ("Amount,Retainage,Net Due", "201,1000,100,900;202,1000,100,900;203,2000,200,1800", [900, 900, 1800]),
        ("Balance,Freight", "201,500,0;202,500,0;203,500,0", [500, 500, 500]),
        ("Amount,Labor", "201,500,500;202,1200,700", [500, 1200]),
        ("Balance", "201,1000;202,3000;203,3500", [1000, 3000, 3500]),
    ],
)
def test_a_running_balance_is_not_added_up(report, header, rows, held):
    read = report(header, rows)
    assert (dollars(read), read.doubts) == (held, [])


def test_a_balance_above_its_invoice_is_asked_about(report):
    table = "Amount,Balance", "201,1000,7300;202,2000,7300"
    read = report(*table)
    assert (dollars(read), read.doubts) == ([1000, 2000], ["unread_amount"])
    assert [question.word for question in read.facts.questions] == ["Balance"]
    assert dollars(report(*table, {"columns": {"Balance": "amount_due"}})) == [7300, 7300]


@pytest.mark.parametrize(
    ("header", "rows", "held"),
    [
        ("Line,Cost Code,Amount Held", "202,1,16-100,500.00;202,2,16-200,500.00", [1000]),
        ("Cost Code,Amount", "202,16-100,500;202,16-200,300;203,16-100,70", [800, 70]),
        ("Ln #,Amount", "202,1,500;202,2,500;202,2,500;203,1,70", [1000, 70]),
        ("Due Date,Outstanding Amount", "34,12/31/2026,9200;34,01/31/2027,9200", [18400]),
        ("Line,Amount Held,Invoice Total", "202,1,500,1000;202,2,500,1000", [1000]),
        ("Line,Pay Type,Amount", "202,1,Progress,500;202,2,Retainage,500", [500, 500]),
        ("Phase,Amount,Retainage", "202,100,500,50;202,200,500,50", [900]),
        # These repeat one amount.
        ("Line,Hold Code,Amount Held", "202,1,INS,500;202,1,LW,500", [500]),
        ("Due Date,Hold Code,Amount Held", "202,12/31/2026,INS,500;202,12/31/2026,LW,500", [500]),
        ("Line,Hold Code,Amount Held", "202,1,INS,500;202,2,LW,500;203,3,LW,70", [500, 70]),
        ("Line,Invoice Amount", "202,1,1000;202,2,1000", [1000]),
        ("Line,Line Amount,Amount Held", "202,1,700,1000;202,2,300,1000", [1000]),
    ],
)
def test_lines_add_up_and_holds_on_one_line_do_not(report, header, rows, held):
    read = report(header, rows)
    assert (dollars(read), read.doubts) == (held, [])


@pytest.mark.parametrize(("total", "held"), [(500, [500]), (1000, [1000])])
@pytest.mark.parametrize("codes", [("16-100", "16-200"), ("16-100", "16-100")])
def test_a_printed_total_settles_equal_rows(total, held, codes):
    rows = "Birch,202,{},W-9,500\nBirch,202,{},W-9,500".format(*codes)
    read = Read(f"Vendor,Invoice,Cost Code,Hold Reason,Amount\n{rows}\nTotal,,,,{total}")
    assert (dollars(read), read.doubts) == (held, [])


def test_a_row_that_repeats_both_amount_and_hold_is_pointed_out(report):
    read = report("Description,Amount", "202,Labor,500;202,Materials,500")
    assert (dollars(read), read.doubts) == ([500], ["repeated_amount"])


@pytest.mark.parametrize(
    ("cells", "held", "doubts"),
    [
        ("112.125|700.50", [112.13, 700.5], []),
        ("112.125|1,700.505", [112.13, 1700.51], []),
        ("$112.125|$700", [112.13, 700], []),
        ("(112.125)|700.5", [-112.13, 700.5], []),
        ("112,125|700,50", [112.13, 700.5], []),
        ("112.125|700,50", [112125, 700.5], []),
        ("112.125|1.700.000", [112125, 1700000], []),
        ("112,125|700.50", [112125, 700.5], []),
        ("112,125|700", [112125, 700], []),
        ("112,125|3,400|700,50", [112125, 3400, 700.5], ["decimal_mark"]),
        ("112.125|700", [112.13, 700], ["decimal_mark"]),
    ],
)
def test_a_column_shows_its_decimal_mark(cells, held, doubts):
    rows = [f"Birch;{at};12/21/2026;W-9;{cell}" for at, cell in enumerate(cells.split("|"), 201)]
    read = Read("\n".join(["Vendor;Invoice;Hold Date;Hold Reason;Amount Held", *rows]))
    assert (dollars(read), read.doubts) == (held, doubts)


@pytest.mark.parametrize(
    ("header", "rows", "held"),
    [
        *((f"Amount,{net}", "201,1000.00,400.00", [400]) for net in ("Remaining", "Owed", "Still Due")),
        ("Amount,Left to Pay", "201,1000.00,400.00", [400]),
        ("Amount,Retainage", "201,1000,10%;202,2000,7.5%;203,500,25.00", [900, 1850, 475]),
        ("Amount,Retainage %", "201,1000,10;202,2000,5;203,500,", [900, 1900, 500]),
        ("Amount,Ret Rate", "201,1000,0.1;202,2000,0.075", [900, 1850]),
        ("Amount,Retainage", "201,1000,10;202,2000,5", [900, 1900]),
        ("Amount,Retainage", "201,1000,0.1;202,2000,0.1", [900, 1800]),
        # Neither a net amount nor a rate.
        ("Amount,Retainage", "201,100,10;202,2000,200", [90, 1800]),
        ("Amount,Retainage", "201,-450,45", [-405]),
        ("Amount,Retainage 10%", "201,100,10;202,900,90", [90, 810]),
        ("Amount,Retainage %,Retainage", "201,1000,10,50", [950]),
        ("Amount,Days Remaining", "201,1000,40", [1000]),
        ("Amount,Contract Total", "201,1000.00,90000.50", [1000]),
        ("Amount,Current,1-30", "201,1000.50,1000.50,;202,70.25,,70.25", [1000.5, 70.25]),
        ("Labor,Material,Amount", "201,600.50,399.50,1000;202,20.25,49.75,70", [1000, 70]),
    ],
)
def test_the_net_is_found_under_any_name(report, header, rows, held):
    read = report(header, rows)
    assert (dollars(read), read.doubts) == (held, [])


@pytest.mark.parametrize("header", ["Approved Amt", "Certified", "Offset"])
def test_an_amount_column_that_is_not_understood_is_a_question(report, header):
    read = report(f"Amount,{header}", "201,1000,400.25;202,700,700")
    assert (read.doubts, [question.word for question in read.facts.questions]) == (
        ["unread_amount"],
        [header],
    )


@pytest.mark.parametrize(
    ("rows", "held"),
    [
        ("8841,10000,1000,10000;8860,5000,500,0", [0, 4500]),
        ("8841,10000,1000,9500;8860,-5000,-500,0", [0, -4500]),
        ("8841,10000,1000,64000;8860,5000,500,0", [None, 4500]),
    ],
)
def test_deductions_never_make_an_amount_negative(report, rows, held):
    assert dollars(report("Amount,Retainage,Amount Paid", rows)) == held


@pytest.mark.parametrize("header", ["Released", "Date Released", "Hold End Date"])
@pytest.mark.parametrize(("days", "state"), [(13, "held"), (0, "released"), (-1, "released")])
def test_a_planned_release_is_none(header, days, state):
    held_on, released_on = (date.today() + timedelta(n) for n in (-12, days))
    read = Read(f"Vendor,Invoice,Amount Held,Hold Date,{header}\nBirch,202,500,{held_on},{released_on}")
    assert read.holds("payment_state") == [state]


def test_a_planned_payment_is_none():
    paid, planned = (date.today() + timedelta(days) for days in (-3, 13))
    text = f"Vendor,Invoice,Amount,Pay Date\nAsh,1,5,{paid}\nBirch,2,6,{planned}\nCole,3,7,"
    assert Read(text, "holds.csv").holds("payment_state") == ["not_held", "held", "held"]


HELD = tab("Vendor,Invoice,Amount Held,Hold Date,Hold Reason\nAlder,99,9000,10/21/2026,GL")


@pytest.mark.parametrize(
    ("name", "state"),
    [
        *((name, "not_held") for name in ("Paid", "PAID 2026", "Paid in Nov", "Closed", "Paid invoices")),
        *((name, "released") for name in ("Released", "Released holds", "Off hold", "Cleared")),
        *((name, "held") for name in ("Not paid", "Unpaid", "To be released", "Held and released")),
        *((name, "held") for name in ("Paid when paid", "Partly paid", "Hold & released", "Clearwater")),
    ],
)
def test_a_list_of_paid_invoices_holds_nothing(name, state):
    text = "\n".join(map(",".join, HELD))
    for read in (
        Read(workbook({name: HELD}), "holds.xlsx"),
        Read(text, f"AP Holds - {name}.csv"),
        Read(f"{name},,,,\n{text}", "holds.csv"),
    ):
        assert read.holds("payment_state") == [state]


@pytest.mark.parametrize("again", ["", "Vendor,Invoice,Amount Held,Hold Date,Hold Reason\n"])
def test_rows_under_a_paid_heading_are_not_held(again):
    read = Read(f"""
Vendor,Invoice,Amount Held,Hold Date,Hold Reason
Birch,202,500,12/21/2026,W-9
,,,,
PAID,,,,
{again}Alder,99,9000,10/21/2026,GL
,,,,
ON HOLD,,,,
Cole,7,70,12/21/2026,GL
""")
    assert read.holds("payment_state", "project") == [("held", None), ("not_held", None), ("held", None)]


KEY = [("A", "Approved for Payment"), ("H", "Held/Pending Approval"), ("1", "Held - Insurance")]


@pytest.mark.parametrize(
    "row", ["{0},{1},,,", "{1},{0},,,", ",{1},{0},,", ",,{0},,{1}", "{1},,{0},,", "{1},no,{0},,"]
)
def test_a_status_key_makes_no_payment_wherever_its_columns_are(row):
    key = "\n".join(row.format(*pair) for pair in KEY)
    read = Read(f"Vendor,Invoice,Open Amount,P S,Remark\nAsh,11,5.00,A,FUEL\nBirch,12,6.00,1,NOV\n\n{key}")
    assert read.holds("application_ref", "payment_state") == [("11", "not_held"), ("12", "held")]


@pytest.mark.parametrize(
    "key", ["Status,Meaning\nA,Approved\nH,On hold", "Meaning,Pay?,Code\nApproved,Y,A\nOn hold,N,H"]
)
def test_a_key_with_a_header_makes_no_payment(key):
    read = Read(f"Vendor,Invoice,Open Amount,Status\nAsh,11,5.00,A\nBirch,12,6.00,H\n\n{key}")
    assert read.holds("application_ref", "payment_state") == [("11", "not_held"), ("12", "held")]


def test_a_tab_of_hold_codes_makes_no_payment():
    key = tab("Hold Reason,Ref,Status\nInsurance,1,Held\nWaiver,2,Held")
    read = Read(workbook({"Holds": HELD, "Hold codes": key}), "a.xlsx")
    assert (read.holds("application_ref"), read.doubts) == (["99"], [])


@pytest.mark.parametrize("cell", ["$1,234.5", "1,234", "$12,345,678.90", "$7", "0.07", "$1,23,456"])
def test_an_amount_in_a_column_is_read_as_it_is_anywhere_else(cell):
    read = Read(f'Vendor,Invoice,Hold Date,Hold Reason,Amount\nBirch Electric,201,12/21/2026,W-9,"{cell}"')
    amount, currency = parse_money(cell)
    assert read.holds("amount_cents", "amount_currency") == [(amount * 100, currency)]
