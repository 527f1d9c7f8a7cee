"""Whole offices, from their files as they are to each payment's answer, with no mapping."""

import json
from decimal import Decimal

import pytest

from tests.holds import FIXTURES

STILL_OPEN = ("well_founded", "needs_rechecking", "held_for_no_reason")


def answers(payment):
    """The labels that fit a payment's verdict."""
    if payment["nothing_open"]:
        return {"nothing_open"}
    group = payment["group"]
    is_open, has_no_reason = group in STILL_OPEN, "held_without_reason" in payment["findings"]
    return {group, *["open"] * is_open, *["no_reason"] * has_no_reason}


@pytest.mark.usefixtures("shared_ocr_cache")
@pytest.mark.parametrize("office", sorted((FIXTURES / "offices").iterdir()), ids=lambda path: path.name)
def test_an_office_gets_its_accountants_answers(office, command):
    expected = json.loads((office / "expected.json").read_text(encoding="utf-8"))
    report = command("review", office / "files", *expected["args"], "--format", "json").json
    held = {Decimal(one["amount_held"]): one for one in report["payments"] if one["payment_state"] == "held"}
    labels = {Decimal(one["amount"]): one for one in expected["payments"]}
    assert held.keys() == labels.keys()
    wrong = {
        label["invoice"]: (label["expect"], answers(held[amount]))
        for amount, label in labels.items()
        if label["expect"] not in answers(held[amount])
    }
    assert wrong == {}
