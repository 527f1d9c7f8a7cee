"""Sends tiny files through the real readers, and gives what the JSON report would."""

import csv
import io
import json
from functools import cache, cached_property
from pathlib import Path

import kit
from kit.app.files.loading import load_sources, read_options
from kit.read.mapping import Mapping
from kit.read.sources import Source
from kit.report.json_report import to_json

FIXTURES = Path(__file__).parents[2] / "fixtures"
HOLD_FILE = (FIXTURES / "hold-file.txt").read_text(encoding="utf-8")
REGISTER = (FIXTURES / "register.csv").read_text(encoding="utf-8")
LINKED = {path.name: path.read_text(encoding="utf-8") for path in sorted((FIXTURES / "linked").iterdir())}

_PLACES = ("evidence", "source", "line", "evidence_source")


class Read:
    def __init__(self, files, as_of="hold", mapping=None, **options):
        files = files if isinstance(files, dict) else {"register.csv": files}
        sources = [
            Source(name, data.encode() if isinstance(data, str) else data) for name, data in files.items()
        ]
        mapping = Mapping.empty().with_settings(**mapping or {})
        self.portfolio = load_sources(sources, read_options(mapping=mapping, **options))
        self.review = kit.review(self.portfolio, as_of=as_of)

    @cached_property
    def payments(self):
        return json.loads(to_json(self.review))["payments"]

    def __getitem__(self, reference):
        (payment,) = (payment for payment in self.payments if payment["application_ref"] == reference)
        return payment

    @property
    def only(self):
        (payment,) = self.payments
        return payment

    @property
    def verdicts(self):
        return {p["application_ref"]: [row["currency"] for row in p["rows"]] for p in self.payments}

    @property
    def content(self):
        """Everything but where it was read."""
        return [
            _placeless(p) | {name: list(map(_placeless, p[name])) for name in ("items", "checklist")}
            for p in self.payments
        ]

    @property
    def errors(self):
        return [problem for problem in self.portfolio.problems if problem.severity == "error"]

    def said(self, words):
        """The one problem with these words in it."""
        (problem,) = (problem for problem in self.portfolio.problems if words in problem.message)
        return problem

    def coded(self, code):
        """The one problem with this code."""
        (problem,) = (problem for problem in self.review.problems if problem.code == code)
        return problem

    @property
    def codes(self):
        return {problem.code for problem in self.review.problems}

    @property
    def notes(self):
        return [note for table in self.portfolio.source_tables for note in table.notes]


@cache
def register_content():
    return Read(REGISTER).content


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def as_csv(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return file.getvalue()


def one_row(**changes):
    """A register of one current hold. A cell set to None takes its column away."""
    return register(changes)


def register(*rows):
    plain = {
        "Pay_App": "PA-1",
        "Vendor": "Orrell Glazing",
        "Project": "Depot",
        "Regime": "Standard",
        "Payment_State": "Held",
        "Hold_Date": "2027-03-10",
        "Amount_Held": "2,500.00",
        "Item_Ref": "CI-1",
        "Requirement": "COI",
        "Status": "Expired",
        "Last_Verified": "2027-03-03",
        "Evidence_Received": "",
        "Holding_Payment": "Yes",
    }
    headers = [name for name, cell in (plain | rows[0]).items() if cell is not None]
    cells = ([(plain | row).get(name, "") for name in headers] for row in rows)
    return as_csv([[name.replace("_", " ") for name in headers], *cells])


def _placeless(record):
    return {name: value for name, value in record.items() if name not in _PLACES}
