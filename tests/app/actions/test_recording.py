"""Notes, and the names by which a requirement is recorded."""

from pathlib import Path

import pytest

import kit
from kit.app.actions.finding import find_item
from kit.domain.plain_values import python_rows
from kit.views.for_payee import name_for_payee
from kit.views.names import item_name
from kit.views.outstanding import outstanding
from kit.workspace.workspace import Workspace
from tests.rows import BY, ORRELL, ORRELL_LAPSED

TALLIS = Path(__file__).parents[2] / "fixtures/offices/tallis-week1/files"


@pytest.mark.slow
def test_one_invoices_history_has_no_note_of_another(report, tracker, command, clock, path):
    clock(1)
    tracker(ORRELL_LAPSED)
    report(ORRELL, ORRELL.replace("101", "102"))
    command("record", "101", "--note", "quince", *BY)
    command("record", "101", "GL", "--note", "medlar", *BY)
    command("record", "101", "GL", "--verified", "today", "--flag", "expired", "--note", "damson", *BY)
    command("withdraw", 2, "--note", "sloe", *BY)
    assert Workspace(path).entries()[0].item_ref is None
    for invoice, is_shown in (("101", True), ("102", False)):
        command("case", invoice, "--output", "case.html")
        page = Path("case.html").read_text("utf-8")
        assert {word in page for word in ("quince", "medlar", "damson", "sloe")} == {is_shown}
        assert "Checked on 1 Dec 2026: expired." in page


@pytest.mark.slow
def test_every_displayed_name_finds_its_requirement():
    result = kit.review(kit.load(sorted(TALLIS.glob("*.xlsx")), regime="standard"), as_of="2026-12-14")
    for payment in outstanding(result)[::3]:
        one = result.take([payment.position])
        names = [(str(item), item.reference) for item in payment.open_items]
        for line in python_rows(one.checklist.dropna(subset="item")):
            shown = item_name(result.policy, line)
            asked = name_for_payee(result.policy, line, is_waiver="waiver" in line["item_class"])
            spellings = (shown, shown.replace(" 2026", ""), f"{shown}, not due", f"{shown}, not cited", asked)
            names += [(name, line["item_ref"]) for name in spellings]
        assert [(name, find_item(one.portfolio, name)["item_ref"]) for name, _ in names] == names
