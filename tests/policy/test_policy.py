import json

import pytest

import kit
from kit.policy.changes import describe_changes
from tests.holds import hold, item, load

SMALL = '{"format": 1,\n "classes": {"drug_test": {"window_days": 3}},\n "regimes": {"standard": {}}}'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_smallest_policy_however_it_is_saved(encoding):
    policy = kit.Policy.from_bytes(SMALL.replace("\n", "\r\n").encode(encoding))
    assert policy.window("drug_test", "standard") == 3


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("3}", "-1}", "p.json:2: classes.drug_test.window_days must be a whole number"),
        ("3}", "36501}", "from 0 to 36500"),
        ("3}", "3.5}", "whole number"),
        ("3}", "true}", "whole number"),
        ("3}", "NaN}", "whole number"),
        ("window_days", "window", "is missing"),
        ("{}}}", '{"overides": {}}}}', "p.json:3: regimes.standard.overides is not a setting"),
        (
            "{}}}",
            '{"overrides": {"coi": 2}}}}',
            "p.json:3: regimes.standard.overrides.coi names no requirement",
        ),
        ("3}}", '3}, "drug_test": {"window_days": 4}}', "given twice"),
        ("3}}", '3}, "x": {"window_days": 4, "aliases": ["Drug test"]}}', "shares the name"),
        ("3}}", "3},}", "p.json:2: not valid JSON"),
        ('"format": 1', '"format": 2', "Upgrade hold-reason"),
        (SMALL, "", "empty"),
        (SMALL, "[]", "must be an object"),
        (SMALL, "[" * 100_000, "nested too deeply"),
        (SMALL, " " * 1_000_001, "1 MB"),
    ],
    ids=lambda text: text[:24],
)
def test_a_broken_policy_says_where_and_why(old, new, said):
    with pytest.raises(kit.PolicyError) as error:
        kit.Policy.from_bytes(SMALL.replace(old, new).encode(), "p.json")
    assert said in str(error.value)


@pytest.mark.parametrize("days", [0, 36_500])
def test_the_shortest_and_longest_windows(days):
    assert kit.Policy.load().with_window("COI", days).window("certificate_of_insurance") == days


def test_a_changed_window_is_a_copy_and_an_override_still_wins():
    saved = kit.Policy.load()
    trial = saved.with_window("certified_payroll", 10)
    assert (
        trial.window("certified_payroll", "standard"),
        trial.window("certified_payroll", "public_works"),
    ) == (10, 7)
    assert saved.window("certified_payroll") == 14
    assert describe_changes(saved, trial) == ["Certified payroll: 14 → 10 days"]
    assert kit.Policy.from_dict(json.loads(trial.to_json())) == trial


def test_a_portfolio_can_be_judged_under_a_policy_that_it_was_not_read_with():
    portfolio = load(hold(item(kind="Drug test")))
    assert "no requirement" in portfolio.problems[0].message
    result = kit.review(portfolio, kit.Policy.from_bytes(SMALL.encode()))
    assert (result.rows["currency"].tolist(), result.problems) == (["stale_elapsed"], [])


def test_a_window_is_found_by_any_of_its_names():
    assert kit.Policy.load().window("COI", "Public works") == 21
    with pytest.raises(kit.PolicyError, match="no requirement"):
        kit.Policy.load().window("drug test")
