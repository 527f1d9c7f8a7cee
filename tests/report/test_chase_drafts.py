"""What a subcontractor is sent: chase drafts, reminders and the statement."""

import shutil
from email import message_from_bytes, policy
from pathlib import Path

import pytest

import kit
from evals.bench import forms
from kit.reasons.requirements import Requirements
from kit.report.chase_drafts import Sender, Wording, draft
from kit.text.addresses import addresses_in
from kit.views.chase import chases
from kit.views.for_payee import name_for_payee
from kit.views.outstanding import outstanding
from kit.workspace.workspace import Workspace
from tests.holds import FIXTURES
from tests.link.documents.files import waiver_pdf
from tests.read.documents.drawing import pdf
from tests.rows import ASHGILL, ASHGILL_NO_W9, BY, ORRELL, ORRELL_LAPSED, ORRELL_RENEWED

TALLIS = FIXTURES / "offices/tallis-week1/files"


@pytest.fixture(autouse=True)
def _first_week(clock):
    clock(1)


@pytest.fixture
def written(command):
    def written(*arguments):
        shutil.rmtree("drafts", ignore_errors=True)
        assert command(*arguments, "--output", "drafts").code == 0
        files = sorted(Path("drafts").glob("*"))
        return [message_from_bytes(file.read_bytes(), policy=policy.default) for file in files]

    return written


@pytest.fixture
def certificate(command):
    def certificate(expires, agent, dated="11/24/2026"):
        cover = {"general_liability": forms.Policy("11/20/2025", expires)}
        texts = [*forms.certificate(["Orrell Glazing"], cover, dated), forms.Text(380, 152, agent)]
        Path(name := f"{agent}.pdf").write_bytes(pdf(texts))
        command("import", name)
        return name

    return certificate


def text(message):
    return message.get_content().replace("\r\n", "\n")


@pytest.mark.slow
def test_each_thing_is_asked_for_with_its_period_supplier_limit_and_form(clock):
    clock(14)
    files = [*TALLIS.glob("*.xlsx"), *TALLIS.glob("received/[GWZ]*.pdf")]
    result = kit.review(kit.load(files, regime="standard"), as_of="today")
    found = {one.payee.split()[0]: one for one in chases(outstanding(result), result.today)}
    expected = {
        "Quillan": "Signed subcontract.",
        "Meridian": "Conditional lien waiver, through 30 Nov 2026.",
        "Thornbury": "Lien waiver from Keel Lumber, through 31 Oct 2026.",
        "Arroyo": "Certified payroll for the week ending 28 Nov 2026.",
        "Penhallow": "Signed joint-check agreement with Westmere Supply.",
        "Wexley": "Conditional lien waiver, through 30 Nov 2026. We could not accept what we received. "
        "This waiver is not signed.",
    }
    assert {name: " ".join(found[name].needed) for name in expected} == expected
    assert found["Galloway"].needed[0].startswith("Additional insured endorsement, form CG 20 37.")
    assert "certificate, with a limit of at least $5,000,000." in found["Zellner"].needed[0]

    sender = Sender("", result.portfolio.our_name)
    zellner, thornbury = (draft(found[name], Wording.load(), sender) for name in ("Zellner", "Thornbury"))
    assert (zellner["To"], zellner["Cc"]) == ("ar@zellner.example", "certs@pellamstroud.example")
    assert zellner["Subject"].endswith("needed for invoice ZW-512, Harbor Point Cold Storage")
    assert "on this invoice:\n\n- Invoice ZW-512, Harbor Point Cold Storage: 44,690.85" in text(zellner)
    assert text(zellner).endswith("Thank you,\nTallis Ridge Builders, Inc.\n")
    assert (thornbury["Cc"], "stop notice" in text(thornbury)) == (None, False)


@pytest.mark.slow
@pytest.mark.parametrize("is_rejected", [False, True])
def test_one_waiver_is_spoken_of_once_beside_the_period_nearest_its_own(command, written, is_rejected):
    week = FIXTURES / "contractor/week1"
    waiver = week / "received/Dunmore waiver Orchard.pdf"
    command("import", *week.glob("*.xlsx"), waiver, "--regime", "standard")
    if is_rejected:
        assert command("reject", waiver.name, "--reason", "It is for September", *BY).code == 0
    drafts = {one["Subject"].split()[0]: text(one) for one in written("chase")}
    (said,) = [line for line in drafts["DUNMORE"].splitlines() if "could not accept" in line]
    assert said.startswith("- Unconditional lien waiver, through 31 Oct 2026 (Orchard")
    assert "Subcontractor licence. The one that we have on file has expired." in drafts["FENNICK"]


@pytest.mark.slow
def test_with_several_invoices_a_thing_says_which_it_is_for(report, tracker, written):
    tracker(ORRELL_LAPSED)
    report(ORRELL, "App 2,Orrell Glazing,Depot,Ana,50.00,2026-11-25,need bill of sale")
    (message,) = written("chase")
    assert "these 2 invoices, 1,050.00 in all:" in text(message)
    assert "- App 2, Depot: 50.00\n" in text(message)
    assert "- Bill of sale (Depot, App 2).\n" in text(message)
    assert text(message).count("- General liability insurance certificate. The one") == 1


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("IW GOOD STANDING LTR", "IW good standing letter"),
        ("Lease agmt signed", "Signed Lease agreement"),
        ("OCIP aff. rcvd?", "OCIP affidavit"),
        ("bond_rider", "Bond or bond rider, as your subcontract requires"),
        ("lien_waiver_prior_cycle", "Lien waiver"),
    ],
)
def test_a_name_is_spelt_out_and_has_no_reference(heading, name):
    item = {"item_ref": "CI-4", "item_class": heading, "part": None, "period": None, "supplier": None}
    assert name_for_payee(kit.Policy.load(), item, is_waiver=False) == name


@pytest.mark.parametrize(
    ("column", "is_ours"),
    [
        *((column, True) for column in ("Do Not Pay", "PM Approval", "PM OK", "Punch list")),
        *((column, False) for column in ("Gate Pass", "Change order signed", "Hold harmless agreement")),
    ],
)
def test_a_column_for_our_own_step_is_no_paper(column, is_ours):
    assert Requirements(kit.Policy.load()).is_our_own_step(column) == is_ours


@pytest.mark.slow
def test_our_own_step_is_neither_asked_for_nor_named(report, tracker, command):
    tracker(f"{ORRELL_LAPSED},", f"{ASHGILL_NO_W9},X", header="Subcontractor,GL,WC,W-9,PM Approval")
    report(ORRELL)
    assert "Approval" not in command("chase").out + command("statement", "Orrell Glazing").out
    assert "PM Approval" in command("release", "101", *BY).err


@pytest.mark.slow
def test_a_rejection_is_given_word_for_word_until_a_later_document_comes(report, command, written, clock):
    def arrives(name, **values):
        Path(name).write_bytes(waiver_pdf("Orrell Glazing", **values))
        command("import", name)

    report("101,Orrell Glazing,Quay,Ana,1000.00,2026-11-25,need conditional waiver")  # another job's
    arrives("scan 7.pdf")
    command("reject", "scan 7.pdf", "--reason", "it names the wrong job; $needed <b>", *BY)
    said = "We could not accept the lien waiver that we received on 1 Dec 2026: it names the wrong job;"
    (message,) = written("chase")
    assert (f"{said} $needed <b>." in text(message), "scan 7" in text(message)) == (True, False)
    assert f"{said} $needed &lt;b&gt;." in command("statement", "Orrell Glazing").out
    command("withdraw", 1, *BY)
    assert "wrong job" not in command("chase").out


@pytest.mark.slow
def test_a_reason_from_before_reasons_were_sent_stays_private(report, tracker, certificate, command, path):
    tracker(ORRELL_LAPSED)
    report(ORRELL)
    command("reject", certificate("11/20/2027", "a@holt.example"), "--reason", "Looks forged", *BY)
    assert "Looks forged" in command("chase").out
    command("withdraw", 1, *BY)
    Workspace(path).append(Workspace(path).entries()[0].model_copy(update={"is_for_payee": False}))
    assert "Looks forged" not in command("chase").out


@pytest.mark.slow
def test_an_address_is_typed_once_and_gives_way_to_the_tracker(report, tracker, command, written):
    header = "Subcontractor,GL,WC,W-9,Email"
    tracker(f"{ORRELL_LAPSED},call Pat", f"{ASHGILL_NO_W9},ar@ashgill.example", header=header)
    report(ORRELL)
    assert "No e-mail address is on file" in command("chase").out
    for typed in ("pat", "pat@orrell", "pat@orrell.example, jo@"):
        assert "is not an e-mail address" in command("address", "Orrell Glazing", typed, *BY).err
    command("address", "orrell glazing", "Pat <pat@orrell.example>", *BY)
    report(ORRELL.replace("101", "102"))
    assert written("chase")[0]["To"] == "pat@orrell.example"
    tracker(f"{ORRELL_LAPSED},ar@orrell.example", header=header)
    assert written("chase")[0]["To"] == "ar@orrell.example"
    assert "Change it there" in command("address", "Orrell Glazing", "jo@orrell.example", *BY).err


@pytest.mark.parametrize(
    ("cell", "found"),
    [
        ("o'neil@a.example; 'b@a.example'.", ["o'neil@a.example", "b@a.example"]),
        ("mailto:ar@a.example\r\nBcc", ["ar@a.example"]),
        ("josé.ruiz@a.example, ar@a.exämple, a@b@c.example", []),
    ],
)
def test_only_whole_addresses_are_taken(cell, found):
    assert addresses_in(cell) == found


@pytest.mark.slow
def test_a_reminder_needs_no_hold_and_stops_when_the_renewal_is_here(report, tracker, certificate, written):
    tracker("Orrell Glazing,2026-12-20,2027-06-30,", "Kell Paving,2026-11-28,2024-01-31,X", ASHGILL_NO_W9)
    report(ASHGILL)
    certificate("12/20/2026", "new@holt.example")
    certificate("12/20/2026", "old@holt.example", dated="01/05/2026")
    kell, orrell = written("remind")
    assert "on file expired on 28 Nov 2026." in text(kell)
    assert (
        "- General liability insurance certificate. The one that we have on file expires on 20 Dec"
        in text(orrell)
    )
    assert not any(word in text(orrell) + text(kell) for word in ("W-9", "Workers", "hold"))
    assert (orrell["Cc"], kell["Cc"]) == ("new@holt.example", None)
    assert written("remind", "Orrell Glazing", "--within", "7") == []
    certificate("12/20/2027", "next@holt.example")
    assert written("remind", "Orrell Glazing") == []


@pytest.mark.slow
def test_a_reminder_states_the_limit(tracker, written):
    tracker("Orrell Glazing,2026-12-20,2027-06-30", header="Subcontractor,GL 2M Exp,WC Exp")
    (reminder,) = written("remind")
    assert "certificate, with a limit of at least $2,000,000. The one that" in text(reminder)


@pytest.mark.slow
def test_a_statement_has_what_is_held_and_nothing_internal(report, tracker, command):
    tracker(ORRELL_RENEWED, ASHGILL_NO_W9)
    report(
        "101,Orrell Glazing,<Quay>,Ana,1000.00,2026-11-25,need bill of sale; Ana says they are going bust",
        "102,Orrell Glazing,Depot,Ana,200.00,2026-10-02,backcharge dispute",
        "103,Orrell Glazing,Depot,Ana,30.00,2026-11-02,GL",
        ASHGILL,
    )
    command("record", "101", "--note", "Do not trust them", *BY)
    command("release", "101", "--amount", "400", "--note", "As a favour", *BY)
    page = command("statement", "Orrell Glazing").out.partition("<body>")[2]
    shown = (
        "&lt;Quay&gt;",
        "600.00",
        "25 Nov 2026",
        "Bill of sale.",
        "2 Oct 2026",
        "830.00",
        "further 400.00",
    )
    assert [words for words in shown if words not in page] == []
    internal = ("bust", "trust", "favour", "dispute", "Ana", "Ashgill", "reason", ".csv", "Site office")
    assert [words for words in internal if words in page] == []
    assert page.count("We need no paperwork from you at present.") == 2
    assert "Name one of" in command("statement", "Kell Paving").err
