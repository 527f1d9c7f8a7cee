import pytest

import kit
from kit.reasons.conditions import conditions_in
from kit.reasons.reader import ReasonReader
from kit.reasons.requirements import Requirements

READER = ReasonReader(Requirements(kit.Policy.load()))
GL, M = "general_liability", 1_000_000


@pytest.mark.parametrize(
    ("reason", "minimums"),
    [
        ("need $5M umbrella", {"umbrella": 5 * M}),
        ("umb only $1M, need $5M", {"umbrella": 5 * M}),
        ("Umbrella is 1M needs 5M", {"umbrella": 5 * M}),
        ("umb 1M - contract requires 2 million", {"umbrella": 2 * M}),
        ("GL limits too low, s/b $2,000,000", {GL: 2 * M}),
        ("need GL 1M/2M", {GL: M}),
        ("need GL 2M umb 5M", {GL: 2 * M, "umbrella": 5 * M}),
        ("need 2M GL and 5M umbrella", {GL: 2 * M, "umbrella": 5 * M}),
        ("auto must be 500k", {"auto": 500_000}),
        ("COI needs $2M", {GL: 2 * M}),
        ("GL needs $4M aggregate", {}),
        ("umb is only $1M", {}),
        ("GL $500k too low", {}),
        ("GL expired, holding $250,000", {}),
        ("GL expired 11/15, inv 148,250.00", {}),
    ],
)
def test_minimum_limits(reason, minimums):
    assert conditions_in(reason, READER).minimums == minimums


@pytest.mark.parametrize(
    ("reason", "forms"),
    [
        ("AI endt missing CG2037", ["CG 20 37"]),
        ("need completed ops", ["CG 20 37"]),
        ("need CG 20 10 and CG 20 37", ["CG 20 10", "CG 20 37"]),
        ("AI needs 2010 & 2037", ["CG 20 10", "CG 20 37"]),
        ("have CG 20 10, need CG 20 37", ["CG 20 37"]),
        ("2010 only - no completed operations", ["CG 20 37"]),
        ("AI endt missing on inv 2037", None),
        ("AI endt missing since 11/20/2010", None),
    ],
)
def test_forms(reason, forms):
    assert conditions_in(reason, READER).forms.get("additional_insured") == forms


@pytest.mark.parametrize(
    ("reason", "policies"),
    [
        ("WOS missing on WC", ["workers_comp"]),
        ("need WC waiver of subrogation", ["workers_comp"]),
        ("need waiver of subro for GL & auto", [GL, "auto"]),
        ("need WOS and auto", None),
        ("WC expired, need WOS", None),
    ],
)
def test_the_policy_to_be_endorsed(reason, policies):
    assert conditions_in(reason, READER).policies.get("waiver_of_subrogation") == policies
