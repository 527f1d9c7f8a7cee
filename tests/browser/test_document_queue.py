import pytest
from playwright.sync_api import expect

from evals.bench.browser import go_to, running_app, settle
from tests.browser.clicking import at_rest, column
from tests.link.documents.files import certificate_pdf, export, folder, waiver_pdf, waivers_export

pytestmark = pytest.mark.browser


def test_an_accepted_certificate_leaves_its_payment_with_nothing_open(page, command):
    certificate = certificate_pdf()
    command("import", folder("week", export() | {"cert.pdf": certificate}))
    with running_app() as url:
        page.goto(f"{url}/payment?payment=1181")
        page.get_by_role("button", name="Review the document").click()
        expect(page.get_by_role("img", name="with the values that were read marked")).to_be_visible()
        go_to(page, "To do")
        at_rest(page)
        column(page, "Requirement").first.click()
        expect(page.get_by_text("Covers: General liability")).to_be_visible()
        expect(column(page, "What it does")).to_have_text("Covers General liability")
        settle(page)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the original").click()
        assert download.value.path().read_bytes() == certificate

        page.get_by_label("Your name").first.fill("Dana")
        page.get_by_test_id("stBaseButton-primaryFormSubmit").click()
        expect(page.get_by_text("Nothing is open now for: 1181")).to_be_visible()
        page.goto(f"{url}/payment?payment=1181")
        expect(page.get_by_text("Nothing open: consider releasing")).to_be_visible()


def test_an_unsigned_waiver_is_rejected_and_the_good_ones_are_accepted_together(page, command):
    good = ["Orrell Roofing", "Pellam Tile", "Quarry Electric"]
    waivers = {f"{name}.pdf": waiver_pdf(name) for name in good}
    unsigned = {"A blank.pdf": waiver_pdf("Tarn Glass", signature=None)}
    command("import", folder("week", waivers_export("Tarn Glass", *good) | waivers | unsigned))
    (key,) = (
        one["key"] for one in command("queue", "--format", "json").json["documents"] if not one["signed"]
    )
    with running_app() as url:
        page.goto(f"{url}/documents?document={key}")
        expect(page.get_by_role("list", name="Checks")).to_contain_text(
            "Signature: failed. This waiver is not"
        )
        settle(page)
        page.get_by_role("button", name="Confirm the name").click()
        expect(page.get_by_role("button", name="Your company")).to_be_visible()
        settle(page)
        page.get_by_label("Your name").first.fill("Dana")
        main_button = page.get_by_test_id("stBaseButton-primaryFormSubmit")
        expect(main_button).to_contain_text("Reject")
        main_button.click()
        expect(page.get_by_text("Rejected A blank.pdf")).to_be_visible()
        settle(page)

        page.get_by_role("button", name="Review together the 3").click()
        expect(page.get_by_role("button", name="Accept 3 documents")).to_be_visible()
        settle(page)
        expect(page.get_by_role("img", name="with the values that were read marked")).to_have_count(3)
        page.get_by_text("Include this from Quarry Electric").click()
        page.get_by_role("button", name="Accept 2 documents").click()
        expect(page.get_by_text("Nothing is open now for: 701, 702.")).to_be_visible()
    listed = command("queue", "--all", "--format", "json").json["documents"]
    assert {one["party"]: one["status"] for one in listed} == {
        "Tarn Glass": "rejected",
        "Orrell Roofing": "accepted",
        "Pellam Tile": "accepted",
        "Quarry Electric": "waiting",
    }
