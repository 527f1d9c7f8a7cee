"""What a model saves or costs in a month. The runs are made up from gold."""

from decimal import Decimal

import pytest

from evals.compare.comparison import Comparison
from evals.compare.worth import Stakes, against_the_default, worth
from evals.cost.rates import OwnRates
from kit.llm.calls import Attempt
from tests.evals.made_up_runs import SAMPLE, one_call, right_answers, write_run

TEN = [name for name, gold in SAMPLE.gold.items() if gold.payment.rows][:10]
RATES = OwnRates(Decimal(1), Decimal(10))  # $0.003 a call
STAKES = Stakes(files_a_month=100, minutes=6, hourly=50, wrong_file=20)
DECLINED = {"declined": True, "rows": (), "verdict": None}


@pytest.fixture
def rules(tmp_path):
    return write_run(tmp_path, "rules", right_answers(TEN[:4], **DECLINED) + right_answers(TEN[4:]))


@pytest.fixture
def auto(tmp_path):
    """Of the four declined files, it corrects three and gets one wrong."""

    def write(calls=None, kept=TEN[4:], **more):
        calls = calls or one_call()
        sent = right_answers(TEN[:3], **calls) + right_answers(TEN[3:4], rows=(), **calls)
        return write_run(tmp_path, "auto", sent + right_answers(kept), "auto", ids=TEN, model="Small", **more)

    return write


def judged(run, rules, rates=RATES, stakes=STAKES):
    return worth(run, against_the_default(run, [rules]), rates, stakes)


def test_the_saving_counts_what_was_corrected_what_was_broken_and_the_tokens(rules, auto):
    run = auto()
    found = judged(run, rules)
    assert found.saving == 10 * (4 * 5 - 20 - 4 * Decimal("0.003"))
    assert found.headline == "Small does not pay: it costs $0.12 a month, on 100 files like these."
    assert "corrected 3 and broke 1" in found.detail
    slower = judged(run, rules, stakes=STAKES._replace(minutes=12))
    assert slower.headline.startswith("Small pays: it saves $199.88 a month")


def test_a_local_model_is_free_until_a_rate_is_picked(rules, auto):
    run = auto(settings={"local": True})
    assert (judged(run, rules, None).saving, judged(run, rules).saving) == (0, Decimal("-0.12"))


def test_a_change_in_a_file_that_was_not_sent_is_not_the_models(tmp_path, auto):
    worse = write_run(tmp_path, "rules", right_answers(TEN, **DECLINED))
    assert judged(auto(), worse).saving == Decimal("-0.12")


@pytest.mark.parametrize(
    ("changes", "rates", "said"),
    [
        ({"kept": TEN[4:6]}, RATES, "unfinished, at 6 of 10"),
        ({"code": "newer"}, RATES, "made by the same code"),
        ({"calls": one_call(None, None)}, RATES, "no token counts for 4 of 4 calls"),
        ({}, None, "no listed rate"),
        (
            {"calls": one_call() | {"error": "Down.", "attempts": (Attempt(seconds=1, status=500),)}},
            RATES,
            "the calls failed on 4 of 10 files",
        ),
        ({"calls": one_call() | {"error": "Timed out."}}, RATES, "No call in auto gave an answer"),
    ],
)
def test_there_is_no_saving_where_something_is_not_known(rules, auto, changes, rates, said):
    found = judged(auto(**changes), rules, rates)
    assert found.saving is None
    assert said in found.detail


def test_a_model_gets_no_credit_for_beating_the_floor(tmp_path, auto):
    floor, run = write_run(tmp_path, "floor", right_answers(TEN, rows=()), "floor"), auto()
    assert against_the_default(run, [floor]) is None
    summary = Comparison.of(floor, run).summary
    assert "corrected" not in summary
    assert "The floor gives no verdict on a payment" in summary
