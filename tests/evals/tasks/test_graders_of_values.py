"""Each grader of documents, memos, letters and weeks fails a run with one planted error, and only it does."""

from decimal import Decimal

import pytest

from evals.grade.marking import mark_file
from evals.grade.scores import Scores
from evals.run.record import FileRecord
from evals.tasks import TASKS, figures_of
from tests.evals.sealed.small_tasks import GL, WAIVER, WC, cases, gold_of, right_answer

FIGURES = figures_of(TASKS[name] for name in ("document", "memo", "letter", "week"))


def document(**values):
    return lambda record: record["documents"][0].update(values)


def cover(**values):
    return lambda record: record["documents"][0]["covers"][0].update(values)


def hold(at=0, **values):
    return lambda record: record["holds"][at].update(values)


def another_hold(**values):
    return lambda record: record["holds"].append(values)


def marked(case, spoil=lambda _: None):
    record = right_answer(gold_of(case))
    spoil(record)
    return mark_file(gold_of(case), FileRecord.model_validate(record))


def errors(file):
    scores = Scores.of([file])
    return {
        f"{figure.path} {kind}": times
        for figure in FIGURES
        for kind in ("missing", "wrong", "invented")
        if (times := getattr(figure.of(scores), kind))
    }


KNOWN_BAD = [
    ("w9", document(kind="licence"), "document_kinds wrong", "wrong"),
    ("w9", document(kind="other"), ("document_kinds missing", "document_parties missing"), "declined"),
    ("certificate", document(party="Tarn Insurance Agency"), "document_parties wrong", "wrong"),
    ("certificate", document(party=None), "document_parties missing", "declined"),
    ("certificate", cover(expires_on="2028-11-15"), "document_dates wrong", "wrong"),
    ("certificate", cover(expires_on=None), "document_dates missing", "declined"),
    ("waiver", document(dated="2026-10-31"), "document_dates invented", "wrong"),
    ("waiver", cover(part="unconditional"), "waiver_types wrong", "wrong"),
    ("memo", hold(cited=[WC, WAIVER, GL]), "memo_citations invented", "wrong"),
    ("memo", hold(other_reason=True), "memo_citations invented", "wrong"),
    ("memo", hold(cited=[WC]), "memo_citations missing", "wrong"),
    ("memo", hold(cited=[WC], unplaced=["Oct cond waiver"]), "memo_citations missing", "declined"),
    (
        "memo",
        hold(cited=[WC, WAIVER | {"period": "2026-09"}]),
        ("memo_citations missing", "memo_citations invented"),
        "wrong",
    ),
    ("letter", hold(cited=[GL, WC]), "letter_citations invented", "wrong"),
    ("letter", hold(cited=[], group="undetermined"), "letter_citations missing", "declined"),
    ("letter", hold(cited=[], group="held_for_no_reason"), "letter_citations missing", "wrong"),
    ("letter", hold(amount="4820.00"), "letter_values wrong", "wrong"),
    ("letter", hold(job="Quarry School"), "letter_values wrong", "wrong"),
    ("letter", hold(invoice=None), "letter_values missing", "declined"),
    ("letter", another_hold(invoice="2026"), "letter_values invented", "wrong"),
    ("thanks", another_hold(invoice="1"), "letter_values wrong", "wrong"),
    ("thanks", lambda record: record.update(error="No reply."), "letter_values missing", "declined"),
    ("week", hold(group="needs_rechecking"), "week_groups wrong", "wrong"),
    ("week", hold(group="undetermined"), "week_groups missing", "declined"),
    ("week", hold(amount="900.00"), "week_amounts wrong", "wrong"),
    ("week", hold(2, nothing_open=True), "no_false_release wrong", "wrong"),
    ("week", hold(1, nothing_open=False), "nothing_open_found wrong", "declined"),
    (
        "week",
        another_hold(invoice="999", group="held_for_no_reason", nothing_open=True),
        ("week_groups invented", "no_false_release invented"),
        "wrong",
    ),
]


@pytest.mark.parametrize("case", cases("Quarry"))
def test_a_right_answer_has_no_error(case):
    file = marked(case)
    assert (file.outcome, errors(file), bool(file.marks)) == ("right", {}, True)


@pytest.mark.parametrize(("case", "spoil", "counted", "outcome"), KNOWN_BAD)
def test_a_planted_error_is_counted_by_its_own_grader_alone(case, spoil, counted, outcome):
    file = marked(case, spoil)
    expected = dict.fromkeys([counted] if isinstance(counted, str) else counted, 1)
    assert (errors(file), file.outcome, file.right) == (expected, outcome, False)


def test_every_grader_has_a_known_bad_run():
    failed = {name.split()[0] for case, spoil, *_ in KNOWN_BAD for name in errors(marked(case, spoil))}
    assert failed == {figure.path for figure in FIGURES}


@pytest.mark.parametrize(
    ("case", "respell"),
    [
        ("certificate", document(party="QUARRY ELECTRIC INC")),
        ("letter", hold(invoice="Invoice #4471", amount="48200")),
        ("memo", hold(cited=[WAIVER | {"period": "2026-10-31"}, WC])),
        ("week", lambda record: record["holds"].reverse()),
    ],
)
def test_another_spelling_or_order_is_right(case, respell):
    assert marked(case, respell).outcome == "right"


def test_money_in_the_wrong_group_is_counted_apart_from_money_in_none():
    def spoil(record):
        record["holds"][0]["group"] = "held_for_no_reason"
        del record["holds"][1]

    money = Scores.of([marked("week", spoil)]).week_money
    assert dict(money) == {
        "held": Decimal(1230),
        "in_the_wrong_group": Decimal(1000),
        "in_no_group": Decimal(200),
    }


def test_payments_with_one_invoice_number_are_told_apart_by_payee():
    gold = gold_of("week")
    payments = [held.model_copy(update={"invoice": "App 5"}) for held in gold.week.payments]
    gold = gold.model_copy(update={"week": gold.week.model_copy(update={"payments": payments})})
    record = right_answer(gold)
    record["holds"].reverse()
    assert mark_file(gold, FileRecord.model_validate(record)).outcome == "right"


@pytest.mark.parametrize("case", cases("Quarry"))
def test_a_file_that_was_not_reached_has_nothing_right(case):
    file = mark_file(gold_of(case), None)
    assert (file.outcome, {mark.result for mark in file.marks}) == (None, {"missing"})


@pytest.mark.parametrize("provisional", [True, False])
def test_a_wrong_answer_is_confident_unless_a_person_is_asked_to_confirm_it(provisional):
    file = marked("week", hold(group="needs_rechecking", provisional=provisional))
    assert file.confidently_wrong is not provisional
