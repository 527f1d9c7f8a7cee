"""The graders are trusted because they pass a known-good run and find each fault of a known-bad one."""

from datetime import timedelta

import pytest
from scipy.stats import binomtest

from evals.datasets.gold import Gold, GoldRow
from evals.grade import figures
from evals.grade.marking import mark_file, mark_run, misses
from evals.grade.marks import marks_of
from evals.grade.scores import Scores, scores_by_stratum
from evals.grade.tally import Tally
from evals.run.record import Row, Verdict
from evals.tasks import board_of
from evals.tasks.hold_file import HoldFileTask
from evals.tasks.hold_file.marks import CELLS
from tests.evals.made_up_runs import SAMPLE, right_answer, right_answers, write_run


def counts(tally):
    return tally.correct, tally.total


def with_item(record, **values):
    first, *rest = record.returned.items
    return with_cells(record, items=(first.model_copy(update=values), *rest))


def with_cells(record, **values):
    return record.model_copy(update={"returned": record.returned.model_copy(update=values)})


def with_row(record, was, **values):
    at = [row.currency for row in record.rows].index(was)
    rows = [*record.rows[:at], record.rows[at].model_copy(update=values), *record.rows[at + 1 :]]
    return record.model_copy(update={"rows": rows})


def with_verdict(record, **values):
    return record.model_copy(update={"verdict": record.verdict.model_copy(update=values)})


def swap_dates(record):
    item = record.returned.items[0]
    return with_item(record, last_verified=item.evidence_received, evidence_received=item.last_verified)


def invent_block(record):
    items = record.returned.items
    return with_cells(record, items=(*items, items[0].model_copy(update={"item_ref": "CI-1"})))


def a_day_late(record):
    due = next(row.refresh_due for row in record.rows if row.currency == "current")
    return with_row(record, "current", refresh_due=due + timedelta(1))


def has(*verdicts, state=None):
    def fits(payment):
        return sorted(row.currency for row in payment.rows) == sorted(verdicts) and state in (
            None,
            payment.payment_state,
        )

    return fits


SUPERSEDED, ELAPSED = "superseded_by_evidence", "stale_elapsed"

# Each fault: the kind of file to plant it in, how, and every count that it must move.
FAULTS = {
    "two dates swapped": (has(ELAPSED, ELAPSED), swap_dates, {"cells.correct": -2}),
    "unknown for stated absent": (
        has(),
        lambda r: with_cells(r, released_on="unknown"),
        {"cells.correct": -1},
    ),
    "citations out of order": (
        has("current", "current"),
        lambda r: with_cells(r, hold_cited_refs=r.returned.hold_cited_refs[::-1]),
        {"cells.correct": -1},
    ),
    "a dropped block": (
        has(),
        lambda r: with_cells(r, items=r.returned.items[1:]),
        {"cells.correct": -5, "cells.after_grounding.correct": -5},
    ),
    "an invented block": (has(), invent_block, {"cells.invented_blocks": 1}),
    "a wrong value that grounding let by": (
        has(),
        lambda r: r.model_copy(update={"grounded": r.grounded.model_copy(update={"payee_name": "Other"})}),
        {"cells.after_grounding.correct": -1, "cells.wrong_after_grounding": 1},
    ),
    "a false alarm": (
        has("current", state="released"),
        lambda r: with_row(r, "current", currency=ELAPSED),
        {
            "currency.correct": -1,
            "currency.false_alarms": 1,
            "currency.confident_errors": 1,
            "stale.precision.total": 1,
            "files.correct": -1,
        },
    ),
    "a missed action, marked provisional": (
        has(ELAPSED, state="released"),
        lambda r: with_row(r, ELAPSED, currency="current").model_copy(update={"provisional": True}),
        {
            "currency.correct": -1,
            "currency.missed_actions": 1,
            "currency.provisional_wrong": 1,
            "stale.correct": -1,
            "stale.precision.correct": -1,
            "stale.precision.total": -1,
            "files.correct": -1,
        },
    ),
    "stale for the wrong reason": (
        has(SUPERSEDED, state="held"),
        lambda r: with_row(r, SUPERSEDED, currency=ELAPSED),
        {
            "currency.correct": -1,
            "currency.confident_errors": 1,
            "superseded.correct": -1,
            "superseded.precision.correct": -1,
            "superseded.precision.total": -1,
            "files.correct": -1,
        },
    ),
    "an abstention": (
        has("current", "not_a_hold_reason"),
        lambda r: with_row(r, "not_a_hold_reason", currency=None),
        {"currency.correct": -1, "currency.abstentions": 1, "files.correct": -1},
    ),
    "a right answer, marked provisional": (
        has("current"),
        lambda r: r.model_copy(update={"provisional": True}),
        {"currency.provisional_right": 1},
    ),
    "an invented row": (
        has(state="not_held"),
        lambda r: r.model_copy(update={"rows": [Row(item_ref="CI-1", currency=ELAPSED)]}),
        {"currency.invented_rows": 1, "stale.precision.total": 1, "files.correct": -1},
    ),
    "a refresh date a day late": (has("current"), a_day_late, {"refresh_due.correct": -1}),
    "no payment verdict": (
        has("current"),
        lambda r: with_verdict(r, well_founded=None),
        {"holds.correct": -1, "files.correct": -1},
    ),
    "a missed escalation": (
        has(ELAPSED, state="held"),
        lambda r: with_verdict(r, escalate=False),
        {
            "holds.escalate.correct": -1,
            "holds.escalate.precision.correct": -1,
            "holds.escalate.precision.total": -1,
            "holds.follows_from_rows.correct": -1,
            "files.correct": -1,
        },
    ),
    "a false escalation": (
        has("current", SUPERSEDED, state="held"),
        lambda r: with_verdict(r, escalate=True),
        {"holds.escalate.precision.total": 1, "holds.follows_from_rows.correct": -1, "files.correct": -1},
    ),
}


def graded(folder, name, records, **more):
    return Scores.of(mark_run(write_run(folder, name, records, **more)))


def flat(part, prefix=""):
    for name, value in part.items():
        if isinstance(value, dict) and name not in ("by_field", "confusion"):
            yield from flat(value, f"{prefix}{name}.")
        elif isinstance(value, int):
            yield prefix + name, value


def moved_by(folder, faults):
    """Plant each fault in a file of its own, and say which counts moved."""
    records, unspoilt = {record.id: record for record in right_answers()}, dict(SAMPLE.gold)
    for fits, plant, _ in faults:
        name = next(name for name, gold in unspoilt.items() if fits(gold.payment) and gold.payment.items)
        records[name] = plant(records[unspoilt.pop(name).id])
    good = dict(flat(graded(folder, "good", right_answers()).model_dump()))
    bad = dict(flat(graded(folder, "bad", list(records.values())).model_dump()))
    return {name: bad[name] - good[name] for name in good if bad[name] != good[name]}


def test_the_known_good_run_passes(tmp_path):
    scores = graded(tmp_path, "good", right_answers())
    assert [counts(figure.of(scores)) for figure in board_of([HoldFileTask()])] == [
        (n, n) for n in (985, 70, 39, 12, 53, 40, 14, 50)
    ]
    assert all(figure.of(scores).rate == 1 for figure in HoldFileTask.figures)
    assert counts(scores.holds.escalate) == (14, 14)


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_moves_its_own_counts_and_no_other(tmp_path, fault):
    assert moved_by(tmp_path, [FAULTS[fault]]) == FAULTS[fault][2]


def test_the_known_bad_run_fails_every_grader(tmp_path):
    expected = {}
    for *_, moves in FAULTS.values():
        for name, change in moves.items():
            expected[name] = expected.get(name, 0) + change
    moved = moved_by(tmp_path, FAULTS.values())
    assert moved == {name: change for name, change in expected.items() if change}
    assert all(moved[f"{figure.path}.correct"] < 0 for figure in board_of([HoldFileTask()]))


@pytest.mark.parametrize(
    ("fault", "listed"),
    [
        ("a dropped block", {"cells": 5}),
        ("a false alarm", {"currency": 1, "stale": 1}),
        ("stale for the wrong reason", {"currency": 1, "stale": 1}),
        ("an abstention", {"currency": 1}),
        ("a refresh date a day late", {"refresh_due": 1}),
        ("no payment verdict", {"holds": 1}),
        ("a false escalation", {"holds": 1}),
    ],
)
def test_a_miss_is_listed_under_the_graders_that_it_costs(fault, listed):
    fits, plant, _ = FAULTS[fault]
    gold = next(gold for gold in SAMPLE.gold.values() if fits(gold.payment) and gold.payment.items)
    files = [mark_file(gold, plant(right_answer(gold)))]
    found = {grader.key: len(misses(grader, files)) for grader in HoldFileTask.graders}
    assert {grader: count for grader, count in found.items() if count} == listed


def test_files_that_were_never_answered_stay_in_every_denominator(tmp_path):
    scores = graded(tmp_path, "empty", [], ids=SAMPLE.gold)
    assert [counts(figure.of(scores)) for figure in board_of([HoldFileTask()])] == [
        (0, n) for n in (985, 70, 39, 12, 53, 40, 14, 50)
    ]
    assert scores.currency.confusion["current"] == {"no_answer": 21}
    assert scores.stale.precision.rate is None


def test_repeats_do_not_swell_a_denominator(tmp_path):
    assert graded(tmp_path, "twice", [*right_answers(), *right_answers(repeat=2)]).cells.total == 985


def test_cells_match_after_trimming_alone():
    gold = SAMPLE.gold["HOLD-0001"]
    name = gold.payment.payee_name
    marks = [
        mark_file(gold, with_cells(right_answer(gold), payee_name=text))
        for text in (f" {name} ", name.upper())
    ]
    assert [all(cell.right for cell in marks_of([file], CELLS)) for file in marks] == [True, False]


def test_references_match_in_any_case():
    gold = SAMPLE.gold["HOLD-0003"]
    record = right_answer(gold)
    cells = record.returned
    lower = with_cells(
        record,
        application_ref=cells.application_ref.lower(),
        hold_cited_refs=tuple(ref.lower() for ref in cells.hold_cited_refs),
        items=tuple(item.model_copy(update={"item_ref": item.item_ref.lower()}) for item in cells.items),
    )
    file = mark_file(gold, lower)
    assert [cell for cell in marks_of([file], CELLS) if not cell.right] == []


def test_undetermined_is_right_only_where_gold_is_and_a_row_was_given():
    gold = next(gold for gold in SAMPLE.gold.values() if has("current")(gold.payment))
    rows = (GoldRow(item_ref=gold.payment.rows[0].item_ref, currency=None),)
    unsure = gold.model_copy(update={"payment": gold.payment.model_copy(update={"rows": rows})})
    answers = right_answer(unsure), right_answer(unsure, rows=()), right_answer(gold)
    scores = [Scores.of([mark_file(unsure, answer)]).currency for answer in answers]
    assert [(score.correct, score.confident_errors) for score in scores] == [(1, 0), (0, 0), (0, 1)]


def test_a_document_that_is_no_hold_file_must_be_declined():
    menu = Gold(id="menu", file="menu.txt", stratum="other", payment=None)
    taken_for_one = right_answer(SAMPLE.gold["HOLD-0001"], verdict=Verdict(well_founded=False, escalate=True))
    failed = right_answer(menu, declined=False, error="The provider failed.")
    files = [mark_file(menu, record) for record in (right_answer(menu), taken_for_one, failed)]
    assert [file.right for file in files] == [True, False, False]
    assert counts(scores_by_stratum(files)["other"].holds.escalate.precision) == (0, 1)


@pytest.mark.parametrize(("correct", "total"), [(12, 12), (0, 12), (19, 39), (984, 985), (1, 1)])
def test_the_interval_is_wilsons(correct, total):
    expected = binomtest(correct, total).proportion_ci(method="wilson")
    assert Tally(correct=correct, total=total).interval == pytest.approx(expected, abs=1e-6)


def test_intervals_in_words():
    tallies = [
        Tally(correct=correct, total=total)
        for correct, total in [(12, 12), (0, 12), (19, 39), (985, 985), (0, 0)]
    ]
    words = ["at least 76%", "at most 24%", "34% to 64%", "at least 99.6%", "–"]
    assert list(map(figures.describe_interval, tallies)) == words
