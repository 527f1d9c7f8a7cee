"""The invented contractor's four weeks, imported as they are."""

import html
import re
from email import message_from_bytes, policy
from hashlib import sha256
from pathlib import Path

import openpyxl
import pytest

from kit.workspace.history import History
from kit.workspace.workspace import Workspace
from tests.holds import FIXTURES
from tests.rows import BY, dated

WEEKS = FIXTURES / "contractor"
FIGURES = ("opening", "added", "changed", "released", "no_longer_listed", "closing")
BRIDGES = {
    2: (("406327.95", "12780.00", "0.00", "0.00", "213975.00", "205132.95"), 9),
    3: (("205132.95", "0.00", "-9000.00", "0.00", "39915.45", "156217.50"), 7),
    4: (("156217.50", "31950.00", "0.00", "0.00", "0.00", "188167.50"), 8),
}

pytestmark = pytest.mark.usefixtures("shared_ocr_cache")


def import_week(command, week):
    ran = command("import", WEEKS / f"week{week}", "--regime", "standard", *dated(7 * week - 6))
    assert ran.code == 0, ran.err


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", Path(page).read_text("utf-8"))).split())


@pytest.mark.slow
def test_the_money_adds_up_each_week_and_the_past_stays_as_it_was(command, path, clock):
    clock(26)
    import_week(command, 1)
    for week, (amounts, payments) in BRIDGES.items():
        import_week(command, week)
        changes = command("changes", "--format", "json").json
        assert changes["bridge"] == [{"amount_currency": None, **dict(zip(FIGURES, amounts, strict=True))}]
        assert len(changes["payments"]["closing"]) == payments

    then = command("review", "--workspace", path, "--known-on", "2026-12-08", "--format", "json").json
    groups = {payment["application_ref"]: payment["group"] for payment in then["payments"]}
    assert (then["as_of"], len(then["payments"])) == ("2026-12-08", 9)
    assert (groups["App 5"], groups["DS-883"]) == ("document_awaits_review", "well_founded")

    held = [str(sum(share.amount for share in day.by_age)) for day in History(Workspace(path)).trends()]
    assert held == ["406327.95", "205132.95", "156217.50", "188167.50"]

    month = command("changes", "--since", "2026-12-01", "--format", "json").json
    assert {line["application_ref"] for line in month["cover_lapsed"]} == {"ER-19"}
    assert command("changes", "--since", "2026-12-01", "--output", "month.xlsx").code == 0
    summary = list(openpyxl.load_workbook("month.xlsx")["Summary"].values)[1]
    assert summary[1:] == (406327.95, 44730, -9000, 0, 253890.45, 188167.5)


@pytest.mark.slow
def test_a_paid_invoice_tells_its_story(command, clock):
    certificate = WEEKS / "week1/received/Alder Creek COI 2026-27.pdf"
    digest = sha256(certificate.read_bytes()).hexdigest()
    import_week(command, 1)
    drafts = command("chase", "--output", "drafts")
    clock(2)
    assert command("accept", digest[:12], *BY, "--note", "Limits are right").code == 0
    clock(3)
    assert command("release", "4471", *BY).err == ""
    clock(8)
    import_week(command, 2)

    assert command("case", "4471", "--output", "case.html").code == 0
    story = [
        *("no longer listed on 8 Dec 2026", "1 Dec 2026 Hold report imported", "43,380.00", "GL exp 11/15"),
        *("A document awaits review", digest, "2 Dec 2026 Entry 1, by Site office", "Limits are right"),
        *("Nothing open", "3 Dec 2026", "Release recorded", "8 Dec 2026", "no longer lists this payment"),
    ]
    assert re.search(".*".join(map(re.escape, story)), text_of("case.html"))
    command("case", "4471", "--known-on", "2026-12-02", "--output", "then.html")
    assert "Release recorded" not in text_of("then.html")
    (bridge,) = command("changes", "--format", "json").json["bridge"]
    assert (bridge["released"], bridge["no_longer_listed"]) == ("43380.00", "170595.00")

    bodies = {
        file.stem.split()[1]: message_from_bytes(file.read_bytes(), policy=policy.default).get_content()
        for file in Path("drafts").iterdir()
    }
    # Alder Creek's and Castellan's documents are here, Halvern has nothing open, and Evergale is in dispute.
    assert (drafts.code, set(bodies)) == (
        0,
        {"BRIGHTWATER", "DUNMORE", "FENNICK", "GARROW", "IRONVALE", "JUNIPER"},
    )
    assert "Oct 2026 (Lakeview" not in bodies["DUNMORE"]  # that waiver is here
    assert "Conditional lien waiver, through 30 Nov 2026 (Lakeview" in bodies["DUNMORE"]
    assert "runs through 30 Sep 2026, and one through 31 Oct 2026 is needed" in bodies["DUNMORE"]
    assert "39,915.45" in bodies["BRIGHTWATER"]


@pytest.mark.slow
def test_a_waiver_rejected_for_a_month_that_is_on_file_is_told_with_the_month_that_is_owed(command):
    import_week(command, 1)
    command("reject", "Dunmore waiver Orchard.pdf", "--reason", "October is needed", *BY)
    (owed,) = (line for line in command("chase").out.splitlines() if "Unconditional lien waiver" in line)
    assert "through 31 Oct 2026" in owed
    assert owed.endswith("October is needed.")
