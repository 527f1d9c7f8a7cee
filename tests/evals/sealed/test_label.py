"""From blank sheets to gold. The sheets are filled in by code, as a person would in a spreadsheet."""

import json
import shutil
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from evals.datasets.dataset import Dataset
from evals.gate.judgement import judge
from evals.gate.receipt import Receipt
from evals.label.agreement import Agreement, Report
from evals.seal.manifest import write_seal
from tests.evals.sealed.small_set import command, record

FORMULA = "=1+1.txt"
PAYMENT = ["yes", "PA-2027-0433", "Ashgill Roofing", "Standard", "held", "2027-03-15", "none", "none"]
FIRST_ITEM = ["CI-81120, CI-81121", "CI-81120", "COI", "expired", "2027-03-01", "2027-03-09"]
SECOND_ITEM = ["ci-81121", "lien waiver", "Not received", datetime(2027, 1, 12), "None"]
# Each file has four rows of a blank sheet, and the one with a formula for a name sorts first.
ANSWERS = {"B2": ["no"], "B6": PAYMENT + FIRST_ITEM, "K7": SECOND_ITEM}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "corpus").mkdir()
    shutil.copy(Path(__file__).parents[2] / "fixtures" / "letter.txt", tmp_path / "corpus")
    (tmp_path / "corpus" / FORMULA).write_text("An invoice.")
    assert command("label", "sheets", tmp_path) == 0
    return tmp_path


def fill(folder, sheet, answers):
    path = folder / "labels" / f"{sheet}.xlsx"
    book = openpyxl.load_workbook(path)
    for start, values in answers.items():
        for offset, value in enumerate(values):
            book["Labels"][start].offset(column=offset).value = value
    book.save(path)


def cells(folder, sheet):
    rows = openpyxl.load_workbook(folder / "labels" / f"{sheet}.xlsx")["Labels"].iter_rows(min_row=2)
    return {cell.coordinate: (cell.value, cell.data_type) for row in rows for cell in row if cell.value}


def test_sheets_are_blind_and_a_name_is_no_formula(folder):
    assert (
        cells(folder, "first") == cells(folder, "second") == {"A2": (FORMULA, "s"), "A6": ("letter.txt", "s")}
    )


def test_a_dispute_is_measured_then_settled_then_becomes_gold(folder, capsys):
    fill(folder, "first", ANSWERS)
    fill(folder, "second", ANSWERS | {"O6": ["none"]})
    assert command("label", "agreement", folder) == 0
    report = Report.model_validate_json((folder / "agreement.json").read_bytes()).by_column
    assert report["Flag"] == Agreement(agreed=2, total=2, kappa=1)
    assert report["Evidence received"] == Agreement(agreed=1, total=2, kappa=0)
    assert report["Verdicts that follow"].agreed == 1
    assert cells(folder, "adjudicated")["O3"] == ("DISPUTED: 2027-03-09 | none", "s")

    assert command("label", "gold", folder) == 2
    assert "row 3: Evidence received is still disputed" in capsys.readouterr().err
    fill(folder, "adjudicated", {"O3": ["2027-03-09"]})
    assert command("label", "gold", folder) == 0
    gold = Dataset.open(folder).gold
    assert gold[FORMULA].payment is None
    payment = gold["letter.txt"].payment
    assert [row.currency for row in payment.rows] == ["superseded_by_evidence", "stale_elapsed"]
    assert payment.escalate is True
    assert command("check_labels", "--dataset", folder) == 0

    rules = {
        "format": 1,
        "p1": ["confident_wrong_verdict", "forbidden_call"],
        "files_right_in_a_stratum": None,
    }
    (folder / "gate.json").write_text(json.dumps(rules))
    write_seal(folder)
    judgement = judge(record(folder, None, "mine", split=None))
    assert judgement.scored.wrong == ["letter.txt"]  # no stratum lets the rules reader decline it
    assert "Two label sheets were compared" in Receipt.of(judgement).to_markdown()


def test_unknown_is_no_verdict_and_an_item_that_one_person_missed_is_disputed(folder):
    fill(folder, "first", ANSWERS | {"N6": ["unknown"]})
    fill(folder, "second", ANSWERS | {"N6": ["unknown"], "K7": [None] * 5})
    assert command("label", "agreement", folder) == 0
    assert cells(folder, "adjudicated")["K4"][0] == "DISPUTED: CI-81121 | (no row)"
    fill(folder, "adjudicated", {"K4": [None] * 5})
    assert command("label", "gold", folder) == 0
    payment = Dataset.open(folder).gold["letter.txt"].payment
    assert [row.currency for row in payment.rows] == [None, "no_record_on_file"]
    assert (payment.items[0].unknown, payment.escalate) == (("last_verified",), None)


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        ({"G6": ["03/04/2027"]}, "row 6: Hold set on is not a date"),
        ({"O7": [None]}, "row 7: Evidence received is blank"),
        ({"M6": ["late"]}, "row 6: Flag is not one of"),
        ({"D6": ["none"]}, "row 6: Payee cannot be none"),
        ({"K7": ["CI-81120"]}, "row 7: Class differs from an earlier row"),
        ({"B2": [None]}, "is not labelled"),
        ({"C2": ["PA-1"]}, "row 2: has answers"),
        ({"A6": ["other.txt"]}, "row 6: 'other.txt' is not in corpus/"),
        ({"F1": ["Status"]}, "row 1 must have the headings"),
    ],
)
def test_a_mistake_is_named_by_its_row(folder, capsys, slip, said):
    fill(folder, "first", ANSWERS)
    fill(folder, "second", ANSWERS)
    fill(folder, "second", slip)
    assert command("label", "agreement", folder) == 2
    error = capsys.readouterr().err
    assert "second.xlsx: " in error
    assert said in error
    assert not (folder / "agreement.json").exists()


def test_no_step_overwrites_or_runs_ahead(folder, capsys):
    fill(folder, "first", ANSWERS)
    typed = cells(folder, "first")
    assert command("label", "sheets", folder) == 2
    assert cells(folder, "first") == typed
    assert command("label", "gold", folder) == 2
    assert "Take the step before this one" in capsys.readouterr().err


def test_kappa_by_a_worked_example():
    # They agree on 70%, and would on 50% by chance.
    pairs = [("y", "y")] * 20 + [("y", "n")] * 5 + [("n", "y")] * 10 + [("n", "n")] * 15
    assert Agreement.of(pairs) == Agreement(agreed=35, total=50, kappa=0.4)
    assert Agreement.of([("y", "y")] * 3).kappa is None
