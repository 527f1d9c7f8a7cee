"""Past a limit comes a refusal that names it, in a process that has 2 GB."""

import subprocess
import sys
import zipfile

import pytest

from evals.datasets.invented.saved_as import as_word, pdf_of
from kit.formats import limits
from tests.read.intake.reading import LINKED, REGISTER, Read, rows_of
from tests.read.intake.writers import as_ods, as_xlsx, saved, unzipped, workbook

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
import kit
print(*kit.load(sys.argv[1]).problems, sep="\\n")
"""


def sparse(path, size, start=b""):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)


def swollen(path, data, part, megabytes):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in unzipped(data).items():
            with archive.open(name, "w") as file:
                file.write(content)
                for _ in range(megabytes if name == part else 0):
                    file.write(b" " * limits.MB)


def far_cell():
    book = workbook(Holds=rows_of(REGISTER))
    book["Holds"]["XFD1048576"] = "x"
    return saved(book)


@pytest.fixture(scope="module")
def said(tmp_path_factory):
    folder = tmp_path_factory.mktemp("too-large")
    header = REGISTER.split("\n")[0]
    sparse(folder / "big.pdf", 20 * limits.MB + 1, b"%PDF-1.4")
    sparse(folder / "big.csv", 5_000 * limits.MB)
    (folder / "big.txt").write_bytes(b"words\n" * 3_400_000)
    (folder / "pages.pdf").write_bytes(pdf_of([b""] * 2_001))
    (folder / "rows.csv").write_text(header + "\n" + "1\n" * 2_000_001)
    (folder / "columns.csv").write_text(header + "," * 100_000)
    (folder / "line.csv").write_text(header + "\n" + "," * 50_000_000)
    (folder / "cells.csv").write_text(header + "," * 1_000 + "\n1" * 1_000_000)
    (folder / "far.xlsx").write_bytes(far_cell())
    cell = (
        '<table:table-cell table:number-columns-repeated="1000" office:value-type="float" office:value="1"/>'
    )
    repeated = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
    (folder / "repeated.ods").write_bytes(as_ods([], repeated))
    swollen(folder / "swollen.xlsx", as_xlsx(Holds=[["a"]]), "xl/worksheets/sheet1.xml", 1_001)
    swollen(folder / "swollen.docx", as_word("a"), "word/document.xml", 51)
    run = subprocess.run([sys.executable, "-c", CAPPED, folder], capture_output=True, text=True, check=True)
    return {line.split(":")[0]: line for line in run.stdout.splitlines()}


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is set as Linux does it")
@pytest.mark.parametrize(
    ("name", "limit"),
    [
        ("big.pdf", "20 MB"),
        ("big.txt", "20 MB"),
        ("pages.pdf", "2,000 pages"),
        ("swollen.docx", "50 MB unpacked"),
        ("big.csv", "250 MB"),
        ("rows.csv", "2,000,000 rows"),
        ("columns.csv", "2,000 columns"),
        ("line.csv", "1 MB"),
        ("cells.csv", "125,000,000 cells"),
        ("far.xlsx", "20,000,000 cells"),
        ("repeated.ods", "20,000,000 cells"),
        ("swollen.xlsx", "1 GB unpacked"),
    ],
)
def test_a_file_past_a_limit_is_refused(said, name, limit):
    assert f"over the limit of {limit}" in said[name]


@pytest.mark.slow
def test_tables_whose_join_would_be_too_large_are_refused():
    holds = "Invoice,Vendor,Hold Date,Reasons\n" + "".join(
        f"{n},Orrell,2027-03-10,COI\n" for n in range(4_000)
    )
    items = LINKED["items.csv"] + "Orrell,,COI,expired,2027-03-01\n" * 4_000
    read = Read({"holds.csv": holds, "items.csv": items, "register.csv": REGISTER})
    assert (read.said("10,000,000 requirements").source, len(read.payments)) == ("holds.csv", 3)
    assert "holds.csv" in read.portfolio.unread
