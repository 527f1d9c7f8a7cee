from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal

import pytest

from evals.cost.projection import PUBLISHED, Profile, Scenario, project
from evals.cost.rates import (
    SUGGESTED,
    ListedRates,
    OwnRates,
    cost_at,
    dollars,
    listed_cost,
    rates_named,
    total_price,
)
from evals.cost.usage import RunUsage, tokens_by_part
from evals.figures.escalation import escalation_conditions
from evals.run.record import PromptParts
from kit.errors import OptionError
from kit.llm.calls import Usage
from tests.evals.made_up_runs import SAMPLE, SIX, half_counted, one_call, right_answers, write_run

DAY = datetime(2026, 12, 1, 12, tzinfo=UTC)
FLASH = ListedRates("google/gemini-3-flash-preview", DAY)
ONE_AND_TEN = OwnRates(input=Decimal(1), output=Decimal(10), cached=Decimal("0.1"))
PROFILE = Profile("test", 2, [Usage(input_tokens=1000, output_tokens=100)] * 2, prefix_tokens=600)


def test_the_outside_profile_costs_what_was_published():
    rates = ListedRates(PUBLISHED.model, PUBLISHED.priced_at)
    month = project(PUBLISHED.profile(), rates, Scenario(files_a_month=50)).per_month
    assert month.high == Decimal("0.2143155")
    assert str(month) == "$0.13 to $0.21"


def test_a_model_that_reported_no_reasoning_count_gets_an_allowance():
    assert project(PROFILE, ONE_AND_TEN, Scenario()).per_file == (Decimal("0.002"), Decimal("0.00793"))


@pytest.mark.parametrize(
    ("scenario", "low"),
    [
        (Scenario(1000), "2"),
        (Scenario(1000, percent_needing_a_model=10), "0.2"),
        (Scenario(1000, caching=True), "1.46"),
        (Scenario(0), "0"),
    ],
)
def test_the_controls(scenario, low):
    assert project(PROFILE, ONE_AND_TEN, scenario).per_month.low == Decimal(low)


def test_a_batch_discount_is_claimed_only_where_the_card_has_one():
    standard, batch = (project(PROFILE, FLASH, Scenario(batch=batch)) for batch in (False, True))
    assert batch.batch_discount
    assert batch.per_month.times(2) == standard.per_month
    assert not project(
        PROFILE, ListedRates("deepseek/deepseek-v4-flash", DAY), Scenario(batch=True)
    ).batch_discount


def test_each_call_is_priced_before_they_are_added():
    tiered, call = ListedRates("anthropic/claude-haiku-5-5", DAY), Usage(input_tokens=60_000, output_tokens=0)
    assert total_price([call, call], tiered) < tiered.price(Usage(input_tokens=120_000, output_tokens=0))


@pytest.mark.parametrize("name", ["google/no-such-model", "nobody/gpt-5", "deepseek-r1:8b", "/", ""])
def test_an_unknown_model_has_no_rate(name):
    assert project(PROFILE, ListedRates(name, DAY), Scenario()).per_month is None


@pytest.mark.parametrize("name", SUGGESTED)
def test_every_suggested_model_is_on_the_card(name):
    assert ListedRates(name, DAY).price(PROFILE.calls[0]) > 0


@pytest.mark.parametrize(
    ("host", "cost"),
    [("generativelanguage.googleapis.com", Decimal("0.0066")), ("127.0.0.1", None), ("models.example", None)],
)
def test_a_run_is_priced_only_at_its_own_providers_rates(tmp_path, host, cost):
    settings = {"host": host, "local": host == "127.0.0.1"}
    records = right_answers(SIX, **one_call())
    run = write_run(tmp_path, "run", records, "model", model="gemini-3-flash-preview", settings=settings)
    assert listed_cost(run, run.records) == cost


def test_not_measured_is_not_zero(tmp_path):
    run = write_run(tmp_path, "run", right_answers(SIX, **one_call(None, None)), "model")
    used = RunUsage.of(run.records)
    assert (used.calls, used.tokens, used.reasoning_tokens, Profile.of(run)) == (6, None, None, None)


def test_the_parts_of_the_bill_add_up(tmp_path):
    run = write_run(tmp_path, "run", right_answers(SIX, **one_call(reasoning_tokens=50)), "model")
    assert tokens_by_part(run) == {"Instructions and document": 6000, "Reply": 900, "Reasoning": 300}
    parts = tokens_by_part(replace(run, prompt_parts=PromptParts(empty=10, with_instructions=600)))
    assert list(parts.values()) == [60, 3540, 2400, 900, 300]


def test_a_small_amount_is_never_shown_as_nothing():
    amounts = [None, Decimal("0.0000042"), Decimal("0.21431"), Decimal("1234.5")]
    assert list(map(dollars, amounts)) == ["–", "under $0.01", "$0.21", "$1,234.50"]


def test_only_the_rule_raises_no_well_founded_hold():
    raised = escalation_conditions(SAMPLE.gold.values(), SAMPLE.policy)
    assert [(row.payments, row.well_founded) for row in raised[:2]] == [(20, 8), (9, 3)]
    assert (raised[3].payments, raised[3].well_founded) == (14, 0)


PEAK, OFF_PEAK = DAY.replace(hour=7), DAY.replace(hour=15)  # DeepSeek doubles its rates from 06 to 10 UTC


def test_each_call_is_priced_at_its_own_hour(tmp_path):
    def cost(*times):
        calls = one_call()
        attempts = tuple(calls["attempts"][0].model_copy(update={"started": time}) for time in times)
        records = right_answers(SIX[:1], **calls | {"attempts": attempts})
        guards = {"model": "deepseek-v4-flash", "settings": {"host": "api.deepseek.com"}}
        run = write_run(tmp_path, f"run-{len(list(tmp_path.iterdir()))}", records, "model", **guards)
        return listed_cost(run, run.records)

    assert cost(PEAK, OFF_PEAK) == 3 * cost(OFF_PEAK)
    assert cost(PEAK.astimezone(timezone(timedelta(hours=8)))) == 2 * cost(OFF_PEAK)
    assert cost(None) == cost(datetime(2027, 1, 1, tzinfo=UTC))  # when the run started


@pytest.mark.parametrize("now", [PEAK, OFF_PEAK])
def test_a_projection_spans_the_cheapest_and_the_dearest_hour(now):
    name, call = (
        "deepseek/deepseek-v4-flash",
        Usage(input_tokens=1000, output_tokens=100, reasoning_tokens=100),
    )
    cost = project(Profile("test", 1, [call]), ListedRates(name, now), Scenario()).per_file
    assert cost.low == ListedRates(name, OFF_PEAK).price(Usage(input_tokens=1000, output_tokens=0))
    assert cost.high == 2 * ListedRates(name, OFF_PEAK).price(call)


def fifty_calls(cached=0, no_reasoning=0):
    """31,728 tokens in and 16,275 out, with 200 tokens of reasoning in every other call."""
    calls = [
        Usage(
            input_tokens=(31_728 + at) // 50,
            cached_tokens=cached,
            output_tokens=(16_275 + at) // 50,
            reasoning_tokens=200 if at % 2 else no_reasoning,
        )
        for at in range(50)
    ]
    return Profile("test", 50, calls)


@pytest.mark.parametrize(
    ("profile", "measured_cache", "month"),
    [
        (fifty_calls(), True, "$12.65 to $16.15"),
        (fifty_calls(no_reasoning=None), True, "$12.65 to $16.15"),
        (fifty_calls(cached=256), True, "$10.92 to $14.42"),
        (fifty_calls(cached=256), False, "$12.65 to $16.15"),
        (Profile("test", 1, [Usage(input_tokens=1000, output_tokens=0, reasoning_tokens=0)]), True, "$7.50"),
    ],
)
def test_measured_reasoning_and_cache_hits_are_priced_as_measured(profile, measured_cache, month):
    rates = OwnRates(Decimal("1.5"), Decimal(7), Decimal("0.15"))
    assert str(project(profile, rates, Scenario(5000, measured_cache=measured_cache)).per_month) == month


def test_an_auto_run_has_its_measured_share(tmp_path):
    one_row = [name for name, gold in SAMPLE.gold.items() if len(gold.payment.rows) == 1]
    sent, kept = one_row[:9], [name for name in SAMPLE.gold if name not in one_row[:9]][:31]
    auto = write_run(tmp_path, "auto", right_answers(sent, **one_call()) + right_answers(kept), "auto")
    profile = Profile.of(auto)
    assert profile.percent_sent == 22.5
    assert project(profile, ONE_AND_TEN, Scenario(1000)).per_month.low == Decimal("0.675")


def test_half_a_bill_gives_no_cost(tmp_path):
    run = write_run(tmp_path, "run", half_counted(), "model")
    assert cost_at(ONE_AND_TEN, run, run.records) is None
    assert project(Profile.of(run), ONE_AND_TEN, Scenario(1000)).per_month.low == 3


@pytest.mark.parametrize(("status", "tokens"), [(429, 1200), (200, None), (None, None)])
def test_only_a_refused_call_may_lack_its_counts(status, tokens):
    (counted,) = one_call()["attempts"]
    attempts = (counted.model_copy(update={"status": status, "usage": Usage()}), counted)
    assert RunUsage.of(right_answers(SIX[:1], attempts=attempts)).tokens == tokens


@pytest.mark.parametrize("typed", ["gpt-5-mini", "GPT-5 mini", "opnai/gpt-5-mini", "openai/gpt5-mini"])
def test_a_name_with_no_rate_gets_the_near_names(typed):
    with pytest.raises(OptionError, match="The nearest names are openai/gpt-5-mini, "):
        rates_named(typed)
