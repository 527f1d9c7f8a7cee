from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from tests.desk import FILES, TRACKER

ON = "--as-of", "2026-12-15"


def imported(command, files=FILES):
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    assert command("import", *files, "--regime", "standard").code == 0


def rows_of(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()


@pytest.mark.slow
def test_screen_exits_with_1_unless_all_are_clear_and_imports_nothing(command, home):
    imported(command)
    before = (home / "workspace.sqlite").read_bytes()
    Path("run.csv").write_text("Vendor,Invoice,Amount\nAshgill Roofing,83,5.00\n")
    assert command("screen", "run.csv", *ON).code == 0
    Path("run.csv").write_text("Vendor,Invoice,Amount\nAshgill Roofing,83,5.00\n=1+1,9,7.00\n")
    ran = command("screen", "run.csv", *ON, "--format", "json")
    assert ran.code == 1
    assert [
        (one["application_ref"], one["amount_held"], one["screen"], bool(one["checklist"]))
        for one in ran.json["payments"]
    ] == [
        ("83", "5.00", "clear", True),
        ("9", "7.00", "unknown", False),
    ]
    command("screen", "run.csv", *ON, "--output", "run.xlsx")
    rows = rows_of("run.xlsx")
    assert (rows[1][:2], next(row[5] for row in rows if row[0] == "Total")) == (["Unknown", "=1+1"], 12)
    assert (home / "workspace.sqlite").read_bytes() == before


def test_a_tracker_alone_is_enough_to_list_the_payees(command):
    imported(command, {"tracker.csv": TRACKER})
    listed = {one["payee_name"]: one for one in command("payees", *ON, "--format", "json").json["payees"]}
    assert len(listed) == 7
    assert [line["state"] for line in listed["Orrell Glazing"]["checklist"]] == ["owed", "met"]
    soon = command("payees", *ON, "--within", "14", "--format", "json").json["payees"]
    assert [one["payee_name"] for one in soon] == ["Brindle Scaffold", "Orrell Glazing"]


@pytest.mark.slow
def test_an_update_is_listed_until_the_tracker_agrees(command):
    holds = FILES["holds.csv"] + "Elmhurst Signs,Depot,E-1,Nov progress,50.00,W-9\n"
    imported(command, FILES | {"holds.csv": holds})
    checked = "--by", "Pat", "--verified", "today", "--flag", "satisfied"
    assert command("record", "71", "GL", *checked, "--expires", "2098-11-30").code == 0
    assert command("record", "E-1", "W-9", *checked).code == 0
    found = command("updates", "--format", "json").json["updates"]
    assert [
        [one[key] for key in ("sheet", "cell", "payee_name", "old_value", "new_value")] for one in found
    ] == [
        ["tracker.csv", "B2", "Orrell Glazing", "2026-11-30", "2098-11-30"],
        ["tracker.csv", "C7", "Elmhurst Signs", "(blank)", "Y"],
    ]
    assert "Checked by Pat" in command("updates").out
    imported(command, FILES | {"tracker.csv": TRACKER.replace("2026-11-30", "2098-11-30")})  # E-1 was paid
    assert [one["cell"] for one in command("updates", "--format", "json").json["updates"]] == ["C7"]


def test_a_payee_with_no_invoice_owes_a_blank_month_only_if_a_later_one_is_in_hand(command):
    imported(command, {"log.csv": "Vendor,Sep 2026 Cond,Oct 2026 Cond,Nov 2026 Cond\nOrrell Glazing,,Y,\n"})
    (payee,) = command("payees", *ON, "--format", "json").json["payees"]
    assert {line["period"]: line["state"] for line in payee["checklist"]} == {
        "2026-09": "owed",
        "2026-10": "met",
        "2026-11": "not_due",
    }
