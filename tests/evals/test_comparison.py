import pytest

from evals.compare import tables
from evals.compare.comparison import Comparison
from evals.errors import RunError
from evals.tasks.hold_file.marks import VERDICTS
from evals.views.compare import default_pair
from tests.evals.made_up_runs import (
    SAMPLE,
    SIX,
    half_counted,
    one_call,
    right_answers,
    with_states_misread,
    write_run,
)

ONE_ROW = [name for name, gold in SAMPLE.gold.items() if len(gold.payment.rows) == 1]


def missing(ids, **changes):
    """All fifty files, with no rows given for these."""
    return [
        record.model_copy(update={"rows": ()}) if record.id in ids else record
        for record in right_answers(**changes)
    ]


def test_only_the_files_that_both_were_given_count(tmp_path):
    every, six = (
        write_run(tmp_path, "all", right_answers(**one_call())),
        write_run(tmp_path, "six", right_answers(SIX)),
    )
    comparison = Comparison.of(every, six)
    assert comparison.first.scores == comparison.second.scores
    assert comparison.first.used.input_tokens == 6000


@pytest.mark.parametrize("guard", ["dataset", "policy", "gold"])
def test_a_refusal_names_the_guard(tmp_path, guard):
    runs = (
        write_run(tmp_path, "a", right_answers()),
        write_run(tmp_path, "b", right_answers(), **{guard: "other"}),
    )
    with pytest.raises(RunError, match=f"the {guard} guard differs"):
        Comparison.of(*runs)


def test_runs_with_no_file_in_common_are_refused(tmp_path):
    with pytest.raises(RunError, match="share no file"):
        Comparison.of(
            write_run(tmp_path, "a", right_answers(SIX[:3])), write_run(tmp_path, "b", right_answers(SIX[3:]))
        )


def test_the_paired_test_is_exact_and_by_payment(tmp_path):
    first, second = (
        write_run(tmp_path, "a", missing(ONE_ROW[:7])),
        write_run(tmp_path, "b", missing(ONE_ROW[6:8])),
    )
    comparison = Comparison.of(first, second)
    assert comparison.paired_test[:4] == (50, 1, 6, pytest.approx(2 * (1 + 7) / 2**7))
    assert (*comparison.gained_and_lost(VERDICTS), len(comparison.disagreements)) == (6, 1, 7)


def test_it_says_when_tokens_corrected_nothing_whichever_run_is_first(tmp_path):
    stub = write_run(tmp_path, "stub", right_answers(), "stub")
    model = write_run(tmp_path, "paid", missing(ONE_ROW[:2], **one_call()), "model", model="Small")
    for runs in ((stub, model), (model, stub)):
        assert Comparison.of(*runs).summary.startswith(
            "Small in paid was sent 50 of 50 files, corrected 0 and broke 2, for 60,000 tokens."
        )


def test_tokens_per_correct_answer_and_dashes_for_the_run_with_none(tmp_path):
    rules = write_run(tmp_path, "rules", missing(ONE_ROW[:4]))
    model = write_run(tmp_path, "model", right_answers(**one_call()), "model")
    table = {
        row["Figure"]: (row["First"], row["Second"])
        for row in tables.usage_side_by_side(Comparison.of(rules, model))
    }
    assert table["Tokens per correct answer"] == ("–", "857")
    assert table["Input tokens"] == ("–", "50,000")
    assert table["Cost per 1,000 correct answers"] == ("–", "–")


def test_it_opens_on_the_stub_and_the_latest_full_model_run(tmp_path):
    runs = [
        write_run(tmp_path, "floor", right_answers(), "floor"),
        write_run(tmp_path, "rules", right_answers()),
        write_run(tmp_path, "stub", right_answers(), "stub"),
        write_run(tmp_path, "old", right_answers(**one_call()), "model", day=1),
        write_run(tmp_path, "new", right_answers(**one_call()), "model", day=2),
        write_run(tmp_path, "six", right_answers(SIX, **one_call()), "model", day=3),
        write_run(tmp_path, "cut", right_answers(SIX, **one_call()), "model", day=4, ids=SAMPLE.gold),
    ]
    assert [run.id for run in default_pair(runs)] == ["stub", "new"]
    assert [run.id for run in default_pair(runs[:3])] == ["floor", "rules"]
    assert default_pair(runs[:1]) is None


def test_lost_escalations_are_counted_and_their_files_listed(tmp_path):
    records, misread = with_states_misread()
    comparison = Comparison.of(write_run(tmp_path, "a", right_answers()), write_run(tmp_path, "b", records))
    assert "Escalations found: 10 of 14, against 14 of 14 (0 gained, 4 lost)." in comparison.summary
    rows = [row.first for row in comparison.disagreements]
    assert [row.file_id for row in rows if row.field == "payment_state"] == misread
    assert sum(row.field == "escalate" for row in rows) == 4


def test_missing_token_counts_are_never_summed_as_a_whole(tmp_path):
    hosted = {"model": "gemini-3-flash-preview", "settings": {"host": "generativelanguage.googleapis.com"}}
    whole = write_run(tmp_path, "whole", right_answers(**one_call()), "model", **hosted)
    comparison = Comparison.of(whole, write_run(tmp_path, "half", half_counted(), "model", **hosted))
    assert "50 calls (no token counts for 25 of 50 calls), against 60,000 tokens" in comparison.summary
    table = {row["Figure"]: (row["First"], row["Second"]) for row in tables.usage_side_by_side(comparison)}
    assert table["Calls with no token counts"] == ("0", "25")
    assert table["Input tokens"] == ("50,000", "at least 25,000")
    assert table["Cost at listed rates"] == ("$0.06", "–")
    assert table["Tokens per correct answer"] == ("857", "–")


def test_runs_of_different_code_are_not_repeats(tmp_path):
    a, b, c = (write_run(tmp_path, name, right_answers(SIX), code=code) for name, code in ("a1", "b1", "c2"))
    assert tables.differences(a, b) == []
    assert tables.differences(a, c) == [{"What": "Readers' code", "First": "1", "Second": "2"}]


def test_a_stopped_run_is_compared_on_the_files_that_both_reached(tmp_path):
    whole = write_run(tmp_path, "whole", right_answers())
    stopped = write_run(tmp_path, "stopped", right_answers()[:15], ids=SAMPLE.gold)
    comparison = Comparison.of(whole, stopped)
    assert comparison.summary.startswith("Compared on the 15 of 50 files that both reached.")
    assert (comparison.disagreements, comparison.paired_test[:4]) == ([], (15, 0, 0, 1))
    assert tables.differences(whole, stopped) == [
        {"What": "Files read", "First": "50 of 50", "Second": "15 of 50"}
    ]
    with pytest.raises(RunError, match="no file that both have reached"):
        Comparison.of(whole, write_run(tmp_path, "killed", [], ids=SAMPLE.gold))
