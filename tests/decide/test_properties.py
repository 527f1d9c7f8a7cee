from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kit
from kit.decide.terms import STALE
from tests.holds import hold, item, load

POLICY = kit.Policy.load()
DAYS = st.dates(date(2026, 12, 1), date(2027, 3, 22)).map(str) | st.sampled_from(["none", "see e-mail"])
FLAGS = st.sampled_from(["satisfied", "expired", "deficient", "not_received", "awaiting_review", "?"])
VALUES = st.lists(st.tuples(st.sampled_from(list(POLICY.classes)), FLAGS, DAYS, DAYS), min_size=1, max_size=6)
BLOCKS = VALUES.map(lambda values: [item(f"CI-{n}", *value) for n, value in enumerate(values)])
# A review of several holds takes hardly longer than a review of one.
HOLDS = st.lists(BLOCKS, min_size=4, max_size=6)
CITES = ", ".join(f"CI-{n}" for n in range(6))
FEW = settings(max_examples=15)


def loaded(holds):
    return load(*(hold(*blocks, cites=CITES, ref=f"PA-{n}") for n, blocks in enumerate(holds)))


def currencies(portfolio, days):
    policy = POLICY
    for item_class in POLICY.classes:
        policy = policy.with_window(item_class, days)
    return kit.review(portfolio, policy).rows["currency"]


@pytest.mark.slow
@FEW
@given(HOLDS, st.integers(0, 100), st.integers(1, 100))
def test_a_longer_window_never_makes_a_row_stale(holds, days, more):
    portfolio = loaded(holds)
    short, long = currencies(portfolio, days), currencies(portfolio, days + more)
    assert not (long.isin(STALE) & ~short.isin(STALE)).any()


@pytest.mark.slow
@FEW
@given(HOLDS, st.integers(0, 36_500), st.integers(0, 100))
def test_superseded_does_not_depend_on_the_window(holds, one, other):
    portfolio = loaded(holds)
    first, second = (currencies(portfolio, days) == "superseded_by_evidence" for days in (one, other))
    assert first.equals(second)


@pytest.mark.slow
@FEW
@given(HOLDS, st.data())
def test_block_order_does_not_matter(holds, data):
    shuffled = [data.draw(st.permutations(blocks)) for blocks in holds]
    first, second = kit.review(loaded(holds)), kit.review(loaded(shuffled))
    assert first.rows.equals(second.rows)
    assert first.payments.equals(second.payments)
