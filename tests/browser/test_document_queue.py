import pytest
from playwright.sync_api import expect

from evals.bench.browser import go_to, running_app, settle
from tests.link.documents.files import certificate_pdf, export, folder

pytestmark = pytest.mark.browser


def test_an_accepted_certificate_leaves_its_payment_with_nothing_open(page, command):
    certificate = certificate_pdf()
    command("import", folder("week", export() | {"cert.pdf": certificate}))
    with running_app() as url:
        page.goto(f"{url}/payment?payment=1181")
        page.get_by_role("button", name="Review the document").click()
        expect(page.get_by_role("img", name="with the values that were read marked")).to_be_visible()
        go_to(page, "To do")
        table = page.get_by_test_id("stDataFrame").first
        table.locator("canvas td").first.wait_for(state="attached")
        settle(page)
        table.click(position={"x": 60, "y": 50})
        expect(page.get_by_text("Covers: General liability")).to_be_visible()
        settle(page)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the original").click()
        assert download.value.path().read_bytes() == certificate

        page.get_by_label("Your name").first.fill("Dana")
        page.get_by_test_id("stBaseButton-primaryFormSubmit").click()
        expect(page.get_by_text("Nothing is open now for: 1181")).to_be_visible()
        page.goto(f"{url}/payment?payment=1181")
        expect(page.get_by_text("Nothing open: consider releasing")).to_be_visible()
