import csv
import html
import io
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest

import kit
from kit.report import pack
from kit.report.exports import EXPORTS
from tests.holds import CONTACT_DETAILS, ODD_NAMES, SAMPLE, hold, item, load


def export(form, *texts):
    return EXPORTS[form].write(kit.review(load(*texts)))


def csv_rows(*texts):
    return list(csv.DictReader(io.StringIO(export("csv", *texts).decode("utf-8-sig"))))


def workbook(*texts):
    return openpyxl.load_workbook(io.BytesIO(export("xlsx", *texts)))


def test_the_csv_has_every_payment_and_counts_its_money_once():
    rows = csv_rows(SAMPLE, hold(cites=None, payee="Núñez Paving", amount="(1,200.00)"))
    assert [row["item_ref"] for row in rows] == [*(f"CI-8100{n}" for n in (1, 2, 3, 4, 9)), ""]
    assert sum(Decimal(row["amount_held"] or 0) for row in rows) == Decimal("47050.00")
    assert [rows[0][name] for name in ("policy", "judged_on", "days_ago")] == [
        "Illustrative policy",
        "2027-03-10",
        "5",
    ]
    assert rows[-1]["payee_name"] == "Núñez Paving"


def test_a_payment_that_cites_nothing_has_empty_item_cells():
    (row,) = csv_rows(hold(cites=None))
    assert {row[name] for name in ("item_ref", "last_verified", "days_ago", "notes", "reason")} == {""}


def test_the_workbook_has_real_dates_and_numbers_and_states_its_policy():
    book = workbook(SAMPLE, b"")
    assert book.sheetnames == ["Payments", "Cited items", "Problems", "Policy", "Totals", "Checklist"]
    first = dict(zip(*book["Payments"].values, strict=True))
    assert (first["Amount held"], first["Judged on"]) == (48250, datetime(2027, 3, 10))
    assert (book["Cited items"].max_row, book["Problems"].max_row) == (6, 2)
    assert ("Policy", "Illustrative policy") in [row[:2] for row in book["Policy"].values]


def test_the_pack_is_self_contained_and_has_a_timeline():
    page = export("html", SAMPLE).decode()
    assert page.count("<svg") == 1
    assert "Illustrative policy" in page
    assert "10 Mar 2027" in page
    assert not [sign for sign in ("<script", "src=", "http://", "https://") if sign in page]


def test_a_pack_that_leaves_payments_out_says_so(monkeypatch):
    monkeypatch.setattr(pack, "MAX_IN_FULL", 1)
    assert "1 more are in the totals only" in export("html", SAMPLE, hold(item())).decode()


@pytest.mark.slow
@pytest.mark.parametrize("name", [*ODD_NAMES, "@SUM(A1)", "<r>x</r>"])
def test_a_payees_name_stays_text(name, command):
    text = hold(item(), payee=name)
    assert csv_rows(text)[0]["payee_name"] == (f"'{name}" if name[0] in "=@" else name)
    cell = workbook(text)["Payments"]["B2"]
    assert (cell.value.strip(), cell.data_type) == (name, "s")
    page = export("html", text).decode()
    assert html.escape(name) in page
    assert "<b>x" not in page
    Path("a.txt").write_text(text)
    assert name in command("review", "a.txt").out


@pytest.mark.parametrize("form", ["table", "json", "csv", "html"])
def test_no_terminal_escape_or_contact_detail_gets_out(form, command):
    Path("a.txt").write_text(SAMPLE.replace("Orrell", "\x1b[2JOrrell").replace("deficient", "\x1b[31m"))
    ran = command("review", "a.txt", "--format", form)
    assert "Orrell" in ran.out
    assert not [text for text in ("\x1b", *CONTACT_DETAILS) if text in ran.out + ran.err]


@pytest.mark.parametrize("form", ["csv", "json"])
def test_an_export_written_in_parts_is_the_same_as_one_written_whole(form, monkeypatch):
    result = kit.review(kit.load())
    whole = EXPORTS[form].write(result)
    parts = kit.Review.parts
    monkeypatch.setattr(kit.Review, "parts", lambda self, _rows=None: parts(self, 20))
    assert EXPORTS[form].write(result) == whole
