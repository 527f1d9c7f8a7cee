"""Whole pairs of a hold report and a tracker, from the files to the verdicts."""

import json

import pytest

import kit
from kit.report.json_report import to_json
from tests.read.tables.sheets import FIXTURES

ANSWERED = ("application_ref", "amount_held", "group", "nothing_open")


def answers(payments):
    return sorted(([payment[key] for key in ANSWERED] for payment in payments), key=lambda answer: answer[:2])


@pytest.mark.parametrize("pair", sorted((FIXTURES / "shapes").iterdir()), ids=lambda pair: pair.name)
def test_a_pair_gives_its_expected_answers_with_no_mapping(pair):
    expected = json.loads((pair / "expected.json").read_text(encoding="utf-8"))
    review = kit.review(kit.load(pair / "files", regime="standard"), as_of=expected["as_of"])
    assert answers(json.loads(to_json(review))["payments"]) == answers(expected["payments"])
    assert {problem.code for problem in review.problems} <= {
        "reason_unconfirmed",
        "reason_guessed",
        "overall_status",
        *["unread_remark"] * (pair.name == "oracle-html-xls"),  # a levy holds another invoice of one payee
    }
