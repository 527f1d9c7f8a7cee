"""The benchmark's SQL is written apart from the rule, so it is a second opinion too."""

import kit
from evals.bench.sql_rule import SqlRule
from tests.decide.test_checks import CASES as ROWS
from tests.decide.test_verdicts import CASES as PAYMENTS
from tests.holds import hold, load


def test_the_sql_agrees_on_every_named_case_and_notices_another_policy():
    texts = [*(hold(block) for block, *_ in ROWS.values()), *(text for text, *_ in PAYMENTS.values())]
    portfolio = load(*(text.replace("PA-1", f"PA-{number}") for number, text in enumerate(texts)))
    sql = SqlRule(portfolio)
    sql.decide(portfolio.policy)
    assert sql.differences(kit.review(portfolio)) == []
    assert "freshness" in sql.differences(kit.review(portfolio, portfolio.policy.with_window("COI", 1)))
