import pytest

from kit.domain.formatting import day
from kit.workspace.workspace import Workspace
from tests.holds import ODD_NAMES
from tests.link.documents.files import (
    certificate_pdf,
    days_on,
    email,
    export,
    folder,
    waiver_pdf,
    waivers_export,
)
from tests.pages.driving import labelled, ran, said, visit

PAGE = "pages/documents.py"


@pytest.fixture
def page_with(command):
    def imported(**files):
        command(
            "import",
            folder("week", export() | {name.replace("_", "."): data for name, data in files.items()}),
        )
        return visit(PAGE)

    return imported


def press(app, label):
    for box in app.text_input:
        if box.label == "Your name":
            box.set_value("Dana")
    labelled(app.button, label).click()
    return ran(app)


def log(home):
    return [entry.kind for entry in Workspace(home / "workspace.sqlite").entries()]


@pytest.mark.slow
def test_accepting_and_withdrawing(page_with, home):
    app = page_with(cert_pdf=certificate_pdf())
    key = app.session_state["visit"].data().portfolio.documents[0].document.key
    assert "Covers: General liability" in said(app)
    labelled(app.button, "Accept").click()
    assert ("Give your name" in said(ran(app)), log(home)) == (True, [])
    assert "Nothing is open now for: 1181" in said(press(app, "Accept"))
    app.query_params["document"] = key
    assert "waits for review again" in said(press(ran(app), "Withdraw the acceptance"))
    assert log(home) == ["acceptance", "withdrawal"]


@pytest.mark.slow
def test_one_that_falls_short_is_rejected_with_its_sentence(page_with, home):
    app = page_with(old_pdf=certificate_pdf(starts=-375, expires=-10))
    assert "Accepting it would clear nothing" in said(app)
    sentence = app.code[-1].value
    press(app, "Reject")
    assert Workspace(home / "workspace.sqlite").entries()[0].note == sentence
    assert sentence.startswith("This is the policy that expired on")


@pytest.mark.slow
def test_an_email_is_assigned_as_proposed_and_accepted_in_one_action(page_with, home):
    app = page_with(note_eml=email(" ".join(ODD_NAMES), "Tarn Glass GL renewed"))
    assert (labelled(app.selectbox, "Payee").value, app.multiselect[-1].value) == (
        "Tarn Glass",
        ["General liability"],
    )
    labelled(app.date_input, "Expires").set_value(days_on(90))
    assert "Nothing is open now for: 1181" in said(press(app, "Save and accept"))
    assert log(home) == ["correction", "acceptance"]


@pytest.mark.slow
def test_a_form_that_was_left_alone_corrects_nothing(page_with, home):
    app = page_with(cert_pdf=certificate_pdf())
    assert "nothing to correct" in said(press(app, "Save"))
    assert (press(app, "Save and accept").exception, log(home)) == ([], ["acceptance"])


def test_a_damaged_file_says_why(page_with):
    assert "This PDF is damaged" in said(page_with(cut_pdf=b"%PDF-1.4"))


def test_files_given_at_launch_are_shown_and_offered_for_import():
    app = visit(PAGE, paths=[folder("week", export() | {"cert.pdf": certificate_pdf()})])
    assert "Covers: General liability" in said(app)
    assert "Accept" not in [button.label for button in app.button]
    assert any("Import" in link.proto.label for link in app.get("page_link"))


def test_with_no_documents_it_says_what_to_add():
    assert "No documents have come in" in said(visit(PAGE, paths=[folder("week", export())]))


def test_a_payment_still_shows_when_its_accepted_document_came(page_with):
    app = page_with(cert_pdf=certificate_pdf())
    (received,) = app.session_state["visit"].data().portfolio.documents
    press(app, "Accept")
    shown = said(visit("pages/payment.py"))
    assert f"<dt>Document received</dt><dd>{day(received.document.received_on)}" in shown


@pytest.mark.slow
def test_a_tab_that_rejects_what_another_has_accepted_is_told(page_with, home):
    first, second = page_with(cert_pdf=certificate_pdf()), visit(PAGE)
    press(first, "Accept")
    labelled(second.text_input, "Note, or why it is rejected").set_value("Forged")
    (told,) = press(second, "Reject").toast
    assert ("Nothing was recorded" in told.value, "Accepted" in told.value) == (True, True)
    assert log(home) == ["acceptance"]


@pytest.mark.slow
def test_a_failed_check_is_overruled_with_a_note_and_then_accepted(command, home):
    short = {"short.pdf": waiver_pdf("Tarn Glass", amount="900.00")}
    command("import", folder("week", waivers_export("Tarn Glass") | short))
    app = visit(PAGE)
    assert "This waiver is for $900.00, and the invoice is $1,000.00." in said(app)
    assert "overruled with a note" in said(press(app, "Overrule"))
    labelled(app.text_input, "Why it will do").set_value("We agreed a credit of $100.")
    assert "Overruled by Dana: We agreed a credit of $100." in said(press(app, "Overrule"))
    assert "Nothing is open now for: 700" in said(press(app, "Accept"))
    assert log(home) == ["overruling", "acceptance"]


@pytest.mark.slow
def test_a_signature_that_was_missed_is_corrected(command, home):
    blank = {"blank.pdf": waiver_pdf("Tarn Glass", signature=None)}
    command("import", folder("week", waivers_export("Tarn Glass") | blank))
    app = visit(PAGE)
    labelled(app.selectbox, "Signed").set_value("Yes")
    assert "Nothing is open now for: 700" in said(press(app, "Save and accept"))
    assert Workspace(home / "workspace.sqlite").entries()[0].note == "Signed: no → yes."
