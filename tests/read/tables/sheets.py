"""Sends made-up tables through the formats and the table reader, and gives the facts in a few words."""

import io
from functools import partial
from pathlib import Path

import xlsxwriter

from kit.domain.plain_values import python_rows
from kit.formats.opening import open_file
from kit.read.mapping import Mapping
from kit.read.options import ReadOptions
from kit.read.tables.reader import is_header, read_registers

FIXTURES = Path(__file__).parents[2] / "fixtures"
HOLDS = {
    "holds.csv": """
Vendor,Job,Job Name,Invoice,Invoice Date,Amount,Hold Reason
Ash Grading LLC,2611,Stonewall Crossing,1042,11/25/26,900.00,lien waiver
Birch Electric Inc,2604,Mill Street School,B-77,11/25/26,500.00,CPR
"""
}


class Read:
    def __init__(self, content, name="table.csv", mapping=None, beside=None, **options):
        """`beside` has the other files of the import, by name."""
        self.options = ReadOptions(mapping=Mapping.empty().with_settings(**mapping or {}), **options)
        sheets = []
        for file, text in {name: content, **(beside or {})}.items():
            data = text.lstrip("\n").encode() if isinstance(text, str) else text
            sheets += open_file(file, data, partial(is_header, words=self.options.words)).sheets
        self.registers = read_registers(sheets, self.options)
        self.facts = self.registers.facts
        self.kinds = [layout.kind for layout in self.registers.layouts]
        self.codes = [problem.code for problem in self.facts.problems]
        self.notes = " ".join(note for table in self.facts.source_tables for note in table.notes)

    def holds(self, *columns):
        return _values(self.facts.holds, columns)

    def items(self, *columns):
        return _values(self.facts.items, columns)

    def jobs(self, *columns):
        return _values(self.facts.jobs, columns)

    @property
    def doubts(self):
        """The codes of the problems that put a payment in doubt."""
        return [problem.code for problem in self.facts.problems if problem.doubt != "none"]

    @property
    def memos(self):
        """Each hold's memos."""
        reasons = _values(self.facts.reasons, ("hold", "memo"))
        return [[memo for of, memo in reasons if of == hold] for hold in range(len(self.facts.holds))]

    @property
    def tracked(self):
        """By payee: each item as its class or part, period, status and expiry date."""
        found = {}
        for payee, name, *rest in self.items(
            "payee_name", "requirement", "period", "flag_status", "expires_on"
        ):
            requirement = self.options.requirements.find(name)
            period, flag, expiry = rest
            words = (requirement.key if requirement else name, period, flag or "unknown", expiry)
            found.setdefault(payee, []).append(" ".join(filter(None, words)))
        return found

    def problem(self, code):
        (problem,) = (problem for problem in self.facts.problems if problem.code == code)
        return problem


def workbook(tabs, dress=None):
    """From each tab's name to its rows. `dress` is given the workbook and each sheet."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "mmm-yy"}) as book:
        for name, rows in tabs.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
            if dress:
                dress(book, sheet)
    return file.getvalue()


def tab(text):
    """A tab's rows, from lines with commas between their cells."""
    return [line.split(",") for line in text.strip("\n").split("\n")]


def _values(frame, columns):
    rows = [
        tuple(value.isoformat() if hasattr(value, "isoformat") else value for value in row.values())
        for row in python_rows(frame[list(columns)])
    ]
    return [row[0] for row in rows] if len(columns) == 1 else rows
