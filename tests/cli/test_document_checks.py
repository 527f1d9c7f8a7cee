import pytest

from tests.link.documents.cases import TARN, hold, table
from tests.link.documents.files import certificate_pdf, days_on, export, folder, waiver_pdf, waivers_export


def only_document(command):
    (document,) = command("queue", "--format", "json").json["documents"]
    return document


def states(command):
    return {check["name"]: check["state"] for check in only_document(command)["checks"]}


@pytest.fixture
def unsigned(command, once):
    files = waivers_export(TARN) | {"w.pdf": waiver_pdf(TARN, signature=None)}
    once(lambda: command("import", folder("week", files)))


@pytest.mark.usefixtures("unsigned")
def test_the_queue_gives_each_check_with_its_box(command):
    document = only_document(command)
    assert document["checks"][0] == {
        "name": "signature",
        "state": "failed",
        "sentence": "This waiver is not signed.",
        "box": "signed",
        "overruled": None,
    }
    assert document.items() >= {"signed": False, "holder": None, "forms": None, "exceptions": None}.items()
    assert "It cleared nothing. This waiver is not signed." in command("accept", "w.pdf", "--by", "Dana").err


@pytest.mark.usefixtures("unsigned")
def test_overruling_is_logged_and_can_be_withdrawn(command):
    overrule = ("overrule", "w.pdf", "--by", "Dana", "--note", "The original is signed.", "--check")
    assert "Name one that it has: signature" in " ".join(command(*overrule, "amount").err.split())
    said = command(*overrule, "Signature").out
    assert "Overruled a check of w.pdf. This waiver is not signed. The original is signed." in said
    assert only_document(command)["items"][0]["effect"] == "covers"
    command("withdraw", "1", "--by", "Dana")
    assert only_document(command)["items"][0]["effect"] == "falls_short"


@pytest.mark.usefixtures("unsigned")
def test_the_checked_values_are_corrected(command):
    correct = ("correct", "w.pdf", "--by", "Dana")
    assert command(*correct, "--signed", "perhaps").code == 2
    command(*correct, "--signed", "yes", "--exceptions", "Change order 4")
    assert states(command).items() >= {"signature": "passed", "exceptions": "look_at_this"}.items()


@pytest.mark.slow
def test_the_company_is_proposed_and_then_kept(command):
    command("import", folder("week", export() | {"cert.pdf": certificate_pdf()}))
    assert 'hold-reason company "Marlow Ridge Builders"' in command("queue").err
    assert states(command)["holder"] == "look_at_this"
    command("company", "Kestrel Construction")
    command("import", folder("week", export()))
    assert states(command)["holder"] == "failed"
    command(
        "correct", "cert.pdf", "--by", "Dana", "--holder", "Kestrel Construction Co", "--forms", "cg2037 0413"
    )
    assert (states(command)["holder"], only_document(command)["forms"]) == ("passed", ["CG 20 37"])


@pytest.mark.parametrize(
    ("header", "state"),
    [
        ("GL ($2M)", "failed"),
        ("GL 1M/2M", "passed"),
        ("GL Exp ($2,000,000)", "failed"),
        ("GL min $2M", "failed"),
        ("GL", None),
    ],
)
def test_a_trackers_header_sets_a_minimum_and_a_title_names_the_company(command, header, state):
    holds = table([hold("GL", held=str(days_on(-9)), Regime="Standard")])
    tracker = table([{"Subcontractor": TARN, header: str(days_on(-10)), "WC": str(days_on(90)), "W-9": "X"}])
    files = {"holds.csv": f"Marlow Ridge Builders\n\n{holds}", "tracker.csv": tracker}
    command("import", folder("week", files | {"cert.pdf": certificate_pdf()}))
    found = states(command)
    assert (found.get("limit"), found["holder"]) == (state, "passed")
