"""The table shows a screenful, and says how to get the rest."""

import re
from pathlib import Path

import pytest

from kit.decide import review
from kit.report import terminal
from tests.holds import FIXTURES


def shared_items(holds, items):
    """Arguments that review one payee's holds, each of which cites all its certificates."""
    rows = (f"PA-{n},Orrell Glazing,2026-12-10,${9000 - n},COI\n" for n in range(holds))
    Path("holds.csv").write_text("Pay App,Vendor,Hold Date,Amount Held,Hold Reason\n" + "".join(rows))
    rows = (f"Orrell Glazing,CI-{n},COI,Expired,2026-01-01,\n" for n in range(items))
    header = "Vendor,Item Ref,Requirement,Status,Last Verified,Evidence Received\n"
    Path("items.csv").write_text(header + "".join(rows))
    return "review", "holds.csv", "items.csv", "--regime", "standard"


def listed(table):
    return re.findall(r"^ (PA-\d+)", table, re.MULTILINE)


def explained(table):
    return re.findall(r"^ (CI-\d+)", table, re.MULTILINE)


def test_a_long_review_is_cut_to_a_screenful_but_its_totals_are_whole(command):
    table = command(*shared_items(100, 50)).out
    assert len(table.splitlines()) < 60
    assert listed(table) == [f"PA-{n}" for n in range(20)]
    for words in (
        "100 payments, $895,050.00",
        "not listed: 80 more payments",
        "44 more cited items",
        "--all",
    ):
        assert words in table


def test_sentences_are_made_only_for_the_payments_that_are_listed(command, monkeypatch):
    worded, row_details = [], review.row_details

    def counted(*tables):
        worded.append(len(rows := row_details(*tables)))
        return rows

    monkeypatch.setattr(review, "row_details", counted)
    command(*shared_items(100, 50))
    assert 0 < sum(worded) <= terminal.PAYMENTS_LISTED * 50


def test_a_short_review_is_shown_whole(command):
    assert "--all" not in command("review", FIXTURES / "hold-file.txt").out


@pytest.mark.parametrize(("holds", "items"), [(1, 7), (2, 4), (7, 1)])
def test_reasons_are_never_left_out_in_silence(command, holds, items):
    table = command(*shared_items(holds, items)).out
    assert len(explained(table)) < holds * items
    assert "Only the first reasons are shown." in table


def test_all_lists_every_payment_and_reason(command, monkeypatch):
    monkeypatch.setattr(terminal, "_PAYMENTS_IN_A_TABLE", 10)
    table = command(*shared_items(25, 7), "--all").out
    assert (len(listed(table)), len(explained(table))) == (25, 25 * 7)
    assert "--all" not in table


def test_a_limit_lists_that_many_payments_with_all_their_reasons(command):
    table = command(*shared_items(25, 7), "--limit", 3).out
    assert (listed(table), len(explained(table))) == (["PA-0", "PA-1", "PA-2"], 3 * 7)
    assert "22 more payments" in table
