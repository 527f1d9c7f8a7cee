import pytest

from tests.holds import hold, item, payment, report

STALE, CURRENT, UNKNOWN = item(verified="2027-01-01"), item("CI-2"), item("CI-3", verified="?")
DOCUMENT = item(evidence="2027-03-05")

CASES = {
    "one current among stale": (hold(STALE, CURRENT, cites="CI-1, CI-2"), True, False, "well_founded"),
    "only stale": (hold(STALE), False, True, "needs_rechecking"),
    "only cleared and missing": (
        hold(item(flag="waived"), cites="CI-1, CI-9"),
        False,
        True,
        "held_for_no_reason",
    ),
    "nothing cited": (hold(cites=None), False, False, "held_for_no_reason"),
    "stale and undetermined": (hold(STALE, UNKNOWN, cites="CI-1, CI-3"), None, None, "undetermined"),
    "current and undetermined": (hold(CURRENT, UNKNOWN, cites="CI-2, CI-3"), True, False, "well_founded"),
    "unreadable notice": (hold(STALE, cites="See clause 14.2"), None, None, "undetermined"),
    "a document comes first": (
        hold(DOCUMENT, CURRENT, cites="CI-1, CI-2"),
        True,
        False,
        "document_awaits_review",
    ),
    "released": (hold(STALE, state="released"), False, False, None),
    "never held": (hold(cites=None, state="not_held", held="no hold was set"), None, False, None),
    "state unknown, stale": (hold(STALE, state="pending"), False, None, "undetermined"),
    "state unknown, current": (hold(CURRENT, cites="CI-2", state=None), True, False, "undetermined"),
}


@pytest.mark.parametrize(("text", "well_founded", "escalate", "group"), CASES.values(), ids=CASES)
def test_a_payments_verdict(text, well_founded, escalate, group):
    found = payment(text)
    assert (found["well_founded"], found["escalate"], found["group"]) == (well_founded, escalate, group)


FINDINGS = {
    "nothing cited": (hold(cites=None), ["held_without_reason"]),
    "nothing cited, an item open": (hold(CURRENT, cites=None), ["held_without_reason", "uncited_open_item"]),
    "uncited and open": (hold(STALE, CURRENT), ["uncited_open_item"]),
    "uncited and cleared": (hold(STALE, item("CI-2", flag="satisfied")), []),
    "released": (hold(STALE, CURRENT, state="released"), []),
    "unreadable notice": (hold(CURRENT, cites="Ask accounts"), []),
}


@pytest.mark.parametrize(("text", "findings"), FINDINGS.values(), ids=FINDINGS)
def test_findings(text, findings):
    assert payment(text)["findings"] == findings


@pytest.mark.parametrize(
    ("rows", "rest"), [(21, "1 more cited requirement from"), (22, "2 more cited requirements from")]
)
def test_undetermined_rows_past_the_first_twenty_are_counted(rows, rest):
    references = [f"CI-{number}" for number in range(rows)]
    text = hold(*(item(ref, verified="?") for ref in references), cites=", ".join(references))
    messages = [one["message"] for one in report(text)["problems"] if one["code"] == "undetermined"]
    assert len(messages) == 21
    assert messages[-1].startswith(rest)
