import io
from datetime import date, datetime
from pathlib import Path
from struct import unpack_from

import openpyxl
import pytest

import kit
from kit.read.tables.template import register_template
from tests.formats.opened import FILES
from tests.read.intake.reading import REGISTER, Read, one_row, register_content, rows_of
from tests.read.intake.writers import as_ods, as_xlsx, saved, unzipped, workbook, zipped

HERE = Path(__file__).parent
ROWS = rows_of(REGISTER)


def typed(cell):
    if "/" in cell:
        return datetime.strptime(cell, "%m/%d/%Y")
    return {"Yes": True, "No": False}.get(cell, cell)


def merged():
    book = workbook(Holds=ROWS)
    for column in "ABCDEFG":
        book["Holds"].merge_cells(f"{column}2:{column}4")
    return saved(book)


def formatted_to_the_edge():
    book = workbook(Holds=ROWS)
    book["Holds"]["XFD1048576"].number_format = "0.00"
    return saved(book)


@pytest.mark.parametrize(
    "make",
    [
        lambda: as_xlsx(Holds=ROWS),
        lambda: as_xlsx(Holds=[list(map(typed, row)) for row in ROWS]),
        lambda: as_xlsx(Empty=[], Holds=[[], ["", "March holds"], *(["", "", *row] for row in ROWS)]),
        merged,
        formatted_to_the_edge,
        lambda: as_ods(ROWS, '<table:table-row table:number-rows-repeated="1048000"/>'),
        (HERE / "register.xls").read_bytes,
        lambda: REGISTER,
    ],
    ids=["text", "typed", "offset", "merged", "formatted", "ods", "xls", "CSV by another name"],
)
def test_a_workbook_reads_like_the_csv(make):
    read = Read({"register.xlsx": make()})
    assert (read.content, read.portfolio.problems) == (register_content(), [])


@pytest.mark.parametrize(
    ("number", "amount"), [(48250, "48250.00"), (123.456, "123.46"), (0.1 + 0.2, "0.30")]
)
def test_a_number_is_never_taken_for_thousands(number, amount):
    header, row = rows_of(one_row())
    payment = Read({"a.xlsx": as_xlsx(Holds=[header, [1181, *row[1:6], number, *row[7:]]])}).only
    assert (payment["application_ref"], payment["amount_held"]) == ("1181", amount)


@pytest.mark.parametrize("cell", ["#N/A", "#REF!", "=VLOOKUP(A1,B:C,2)"])
def test_a_failed_formula_is_unknown_and_not_never_verified(cell):
    rows = [[], *(["", *row] for row in rows_of(one_row(Last_Verified=cell)))]
    read = Read({"a.xlsx": as_xlsx(Empty=[], Holds=rows)})
    assert (read.verdicts, read.said("is not a date").place) == ({"PA-1": [None]}, "a.xlsx:3")


def test_damage_that_would_take_all_memory_is_refused():
    xls = (HERE / "register.xls").read_bytes()
    far_cell = xls.replace(b"\xfd\0\x0a\0\5\0\0\0", b"\xfd\0\x0a\0\xff\xff\xff\xff")
    assert Read({"a.xls": far_cell}).said("damaged").severity == "error"
    parts = unzipped(as_xlsx(Holds=ROWS))
    parts["xl/worksheets/sheet1.xml"] = parts["xl/worksheets/sheet1.xml"].replace(b'"A2"', b'"A999999992"')
    assert Read({"a.xlsx": zipped(parts)}).said("over the limit").severity == "error"


def test_an_xls_whose_sectors_run_in_a_circle_is_refused():
    xls = bytearray((FILES / "tracker.xls").read_bytes())
    (table,) = unpack_from("<I", xls, 60)  # the sector that lists, for each small sector, the next one
    xls[512 * (table + 1) : 512 * (table + 1) + 4] = bytes(4)
    assert Read({"a.xls": bytes(xls)}).said("damaged").severity == "error"


def test_an_encrypted_xls_is_called_that():
    xls = (HERE / "register.xls").read_bytes()
    code_page, password = b"\x42\0\2\0\xb0\x04", b"\x2f\0\2\0\0\0"
    assert Read({"a.xls": xls.replace(code_page, password)}).said("encrypted").severity == "error"


def test_a_hidden_sheet_is_named_and_left():
    book = workbook(Holds=ROWS, Old=rows_of(one_row()))
    book["Old"].sheet_state = "hidden"
    read = Read({"a.xlsx": saved(book)})
    assert (len(read.payments), read.said('hidden sheet "Old"').severity) == (3, "warning")


def test_the_template_reads_without_a_word_once_filled_in():
    book = openpyxl.load_workbook(io.BytesIO(register_template(kit.Policy.load())))
    payment = ["PA-1", "Orrell", "Depot", "SC-1", "Public works", "Held", date(2027, 3, 10), None, 2500]
    book.active.append([*payment, None, "W-9 tax form", "Awaiting review", date(2027, 3, 1), None, "Yes"])
    read = Read({"template.xlsx": saved(book)})
    assert (read.verdicts, read.review.problems) == ({"PA-1": ["superseded_by_evidence"]}, [])


def test_a_policys_label_is_never_offered_as_a_formula():
    policy = {"format": 1, "classes": {"a": {"window_days": 1, "label": "=1+1"}}, "regimes": {"b": {}}}
    book = openpyxl.load_workbook(io.BytesIO(register_template(kit.Policy.from_dict(policy))))
    lists = [rule.formula1 for rule in book.active.data_validations.dataValidation if rule.type == "list"]
    assert '"B"' in lists
    assert not any("=" in choices for choices in lists)
