"""A letter in the app: a model's reading, correcting it, and keeping it."""

from pathlib import Path

import pytest

from kit.app.actions.importing import import_files
from kit.app.files.model_call import CANCELLED
from kit.workspace.workspace import Workspace
from tests.fake_provider import HANG, fails, says
from tests.pages.driving import files, labelled, ran, said, visit
from tests.read.letters.reviewing import HEADER, LETTER, ODD_LETTER, ODD_REPLY, taken_in
from tests.read.model import samples


class Page:
    """Your data, with the letters open."""

    def __init__(self, **launch):
        self.app = visit("pages/your_data.py", regime="standard", **launch)
        self.run()

    def run(self):
        self.app.session_state["letters"] = True
        return said(ran(self.app))

    def press(self, label):
        labelled(self.app.button, label).click()
        self.run()
        return self.run()

    def ask_the_model(self, label="Read with the model"):
        self.press(label)
        for calls in self.app.session_state["model_calls"].values():
            calls[-1].result()
        return self.run()

    @property
    def portfolio(self):
        return self.app.session_state["visit"].data().portfolio


@pytest.fixture
def workspace():
    path = Path("w.sqlite").resolve()
    report = f"{HEADER}Kestrel Masonry,24-101,77,500,2026-11-13,W-9\n"
    import_files(path, taken_in({"holds.csv": report, "odd.txt": ODD_LETTER}), "Pat")
    return path


@pytest.mark.slow
def test_a_models_reading_has_a_verdict_and_joins_the_workspace_for_one_call(serve, workspace):
    provider = serve(says(ODD_REPLY))
    page = Page(workspace=workspace)
    assert "is stopped after 180 seconds" in page.run()
    shown = page.ask_the_model()
    assert "6120 · Osprey Paving\nOn " in shown
    assert "(provisional)" in shown
    assert "paper for injured staff, see my last note.</mark>" in shown
    assert labelled(page.app.button, "Try again")
    page.press("Keep it unconfirmed")
    kept = Workspace(workspace).portfolio()
    assert (kept.payments["application_ref"].tolist(), kept.documents) == (["77", "6120"], ())
    assert "Read with a model" in Page(workspace=workspace).run()
    assert len(provider.requests) == 1


@pytest.mark.slow
def test_a_correction_replaces_the_reading_and_a_wrong_one_is_refused():
    page = Page(paths=files(LETTER))
    labelled(page.app.text_input, "Amount held (line 4)").set_value("nine")
    assert '"nine" is not an amount' in (
        labelled(page.app.button, "Confirm these values").click() and page.run()
    )
    labelled(page.app.text_input, "Amount held (line 4)").set_value("$950")
    labelled(page.app.multiselect, "What it asks for").set_value(["umbrella"])
    assert "Confirmed by a person" in page.press("Confirm these values")
    portfolio = page.portfolio
    assert (portfolio.payments["amount_cents"].tolist(), portfolio.items["part"].tolist()) == (
        [95000],
        ["umbrella"],
    )
    assert "letter_unconfirmed" not in {problem.code for problem in portfolio.problems}


@pytest.mark.slow
def test_a_letter_that_holds_nothing_can_be_taken_off_the_worklist(workspace):
    import_files(workspace, taken_in({"a.txt": LETTER}), "Pat")
    page = Page(workspace=workspace)
    labelled(page.app.checkbox, "The letter holds this payment").uncheck()
    page.press("Confirm these values")
    assert page.portfolio.payments["application_ref"].tolist() == ["77"]


@pytest.mark.slow
def test_a_letter_with_item_references_is_corrected_and_kept_too(serve):
    serve(says(samples.LETTER_REPLY))
    page = Page(paths=files(samples.LETTER.text))
    assert "PA-2027-0433 · Ashgill Roofing" in page.ask_the_model()
    labelled(page.app.selectbox, "Status").set_value("satisfied")
    page.press("Confirm these values")
    assert page.portfolio.items["flag_status"].tolist() == ["satisfied", "not_received"]


@pytest.mark.slow
def test_a_call_can_be_cancelled_and_tried_again(serve):
    provider = serve(HANG, says(ODD_REPLY))
    page = Page(paths=files(ODD_LETTER))
    page.press("Read with the model")
    assert CANCELLED in page.press("Cancel")
    assert "6120 · Osprey Paving" in page.ask_the_model("Try again")
    assert len(provider.requests) == 2


@pytest.mark.slow
def test_a_call_that_hangs_ends_at_its_limit(serve, monkeypatch):
    serve(HANG)
    monkeypatch.setenv("MODEL_TIMEOUT", "0.3")
    page = Page(paths=files(ODD_LETTER))
    assert "did not answer within 0.3 s" in page.ask_the_model()
    assert labelled(page.app.button, "Try again")


@pytest.mark.slow
def test_a_failed_retry_leaves_the_reading_that_was_paid_for(serve):
    serve(says(ODD_REPLY), fails(402))
    page = Page(paths=files(ODD_LETTER))
    page.ask_the_model()
    shown = page.ask_the_model("Try again")
    assert ("credit" in shown, "6120 · Osprey Paving" in shown) == (True, True)


@pytest.mark.slow
def test_an_import_keeps_the_reading_that_was_paid_for(serve, path):
    serve(says(ODD_REPLY))
    page = Page()
    report = f"{HEADER}Kestrel Masonry,24-101,77,500,2026-11-13,W-9\n"
    page.app.session_state["visit"].add_uploads(
        [("holds.csv", report.encode()), ("odd.txt", ODD_LETTER.encode())]
    )
    page.run()
    assert "An import also keeps the model's reading" in page.ask_the_model()
    ran(labelled(page.app.button, "Import into my workspace").click())
    assert Workspace(path).portfolio().payments["application_ref"].tolist() == ["77", "6120"]


@pytest.mark.slow
def test_a_second_reading_replaces_confirmed_values_only_when_asked(serve, workspace):
    serve(*[says(ODD_REPLY)] * 3)
    page = Page(workspace=workspace)
    page.ask_the_model()
    next(box for box in page.app.text_input if box.value == "900.00").set_value("950.00")
    page.press("Confirm these values")
    assert "they stay in force" in page.ask_the_model()
    page.press("Confirm these values")
    assert Workspace(workspace).portfolio().payments["amount_cents"].tolist()[1] == 95_000
    page.ask_the_model()
    labelled(page.app.checkbox, "Show the model's reading, which replaces them if I keep it").check()
    page.run()
    page.press("Keep it unconfirmed")
    assert Workspace(workspace).portfolio().payments["amount_cents"].tolist()[1] == 90_000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply", "headline"), [(fails(402), "credit"), (says({"invoices": []}), "found no hold")]
)
def test_a_failure_is_the_headline_and_finding_nothing_is_no_failure(serve, reply, headline):
    serve(reply)
    shown = Page(paths=files(ODD_LETTER)).ask_the_model()
    assert [words for words in ("credit", "found no hold") if words in shown] == [headline]


@pytest.mark.slow
def test_the_picker_stays_on_a_letter_that_was_confirmed(workspace):
    import_files(
        workspace, taken_in({f"{at}.txt": LETTER.replace("6120", f"70{at}") for at in (1, 2, 3)}), "Pat"
    )
    page = Page(workspace=workspace)
    labelled(page.app.selectbox, "Letter").set_value("2.txt")
    page.run()
    assert "Confirmed by a person" in page.press("Confirm these values")
    assert labelled(page.app.selectbox, "Letter").value == "2.txt"
