from datetime import date
from decimal import Decimal

import kit
from kit.views.case import cases, source_lines
from kit.views.look_ahead import look_ahead
from kit.views.tasks import ToDo
from kit.views.what_if import changed_payments, window_curve
from kit.views.worklist import Filters, select, summarise
from tests.holds import FIXTURES, SAMPLE, hold, item, load

STALE = item(verified="2027-01-01")
FILES = [
    hold(item(), ref="founded", amount="$900"),
    hold(STALE, ref="small", amount="$10"),
    hold(STALE, ref="newer", amount="$50", payee="Núñez Paving"),
    hold(STALE, item("CI-2"), ref="older", amount="$50", held="2027-03-09"),
    hold(item(verified="?"), ref="unknown", amount="$7"),
    hold(cites=None, ref="bare", amount="€5"),
    hold(item(kind="bond_rider", evidence="2027-03-03"), ref="document", amount=None),
    hold(STALE, ref="released", state="released", amount="$99"),
]


def listed(**filters):
    result = kit.review(load(*FILES))
    return result.payments["application_ref"].take(select(result, Filters(**filters))).tolist()


def test_the_worklist_goes_by_group_then_amount_then_age():
    assert listed() == ["document", "bare", "older", "newer", "small", "unknown", "founded", "released"]


def test_filters():
    assert listed(search="NÚÑEZ pav") == listed(payees=["Núñez Paving"]) == ["newer"]
    assert listed(classes=["bond_rider"]) == ["document"]
    assert listed(actions=["revisit_hold"]) == ["bare"]
    assert listed(states=["released"]) == ["released"]
    assert listed(projects=["Elsewhere"]) == listed(search=".*") == []


def test_money_adds_up_and_currencies_stay_apart():
    summary = summarise(kit.review(load(*FILES)))
    assert summary.no_current_reason.totals == {"USD": Decimal(110), "EUR": Decimal(5)}
    assert summary.no_current_reason.money == "$110.00 + €5.00 + 1 not stated"
    assert summary.with_open_item.totals == {"USD": Decimal(50)}
    assert (
        sum(section.totals.get("USD", 0) for section in summary.sections.values())
        == summary.held.totals["USD"]
        == 1017
    )
    assert (summary.documents_waiting, summary.undetermined.payments) == (1, 1)


def test_one_certificate_that_holds_two_payments_is_one_task():
    result = kit.review(kit.load(FIXTURES / "linked", regime="standard"))
    (task,) = ToDo(result).tasks("review_document")
    assert (task.references, sum(task.held.totals.values())) == (["1181", "2207"], Decimal("54250.00"))
    assert (task.item, summarise(result).documents_waiting) == ("Certificate of insurance", 1)


def test_a_hold_that_cites_nothing_is_a_task_too():
    (task,) = ToDo(kit.review(load(*FILES))).tasks("revisit_hold")
    assert (task.references, task.item) == (["bare"], None)


def test_a_payment_loses_its_last_reason_when_its_last_flag_lapses():
    both = hold(item(kind="certified_payroll"), item("CI-2"), cites="CI-1 CI-2")  # due 15 and 31 March
    ahead = look_ahead(load(both), kit.Policy.load(), date(2027, 3, 9))
    assert [ahead.flags(days) for days in (6, 7, 22, 23)] == [0, 1, 1, 2]
    assert [ahead.losing_last_reason(days).payments for days in (22, 23)] == [0, 1]


def test_the_look_ahead_totals_payments_with_an_uncited_open_item_apart():
    files = hold(item()), hold(item(), item("CI-2"), ref="PA-2")
    ahead = look_ahead(load(*files), kit.Policy.load(), date(2027, 3, 9))
    assert [ahead.losing_last_reason(30, with_open_item=only).payments for only in (False, True)] == [2, 1]


def test_a_payment_with_an_undetermined_row_is_not_said_to_lose_its_last_reason():
    text = hold(item(), item("CI-2", verified="?"), cites="CI-1 CI-2")
    ahead = look_ahead(load(text), kit.Policy.load(), date(2027, 3, 9))
    assert (ahead.flags(30), ahead.losing_last_reason(30).payments) == (1, 0)


def test_the_curve_steps_where_the_window_reaches_the_check():
    saved = kit.review(load(hold(item())))
    curve = window_curve(saved, "certificate_of_insurance")
    assert [(p.window_days, p.no_current_reason.payments) for p in curve] == [
        (0, 1),
        (9, 0),
        (30, 0),
        (90, 0),
    ]
    changed = changed_payments(saved, kit.review(saved.portfolio, saved.policy.with_window("COI", 8)))
    assert changed.tolist() == [0]


def test_a_week_stays_visible_beside_two_years():
    text = hold(
        item(kind="CPR"), item("CI-2", "W-9", verified="2026-01-05"), cites="CI-1 CI-2", regime="public_works"
    )
    (case,) = cases(kit.review(load(text)))
    week, years = case.timeline.lanes
    scale = case.timeline.scale
    assert (week.window_days, years.window_days) == (7, 730)
    assert scale[week.due] - scale[week.checked] > 0.1
    assert [scale[day] for day in case.timeline.dates] == sorted(scale[day] for day in case.timeline.dates)


def test_the_deciding_lines_are_those_of_cited_items():
    deciding = [line.text for line in source_lines(kit.review(load(SAMPLE))) if line.deciding]
    assert "Evidence received: 2027-03-05" in deciding
    assert "Hold set on: 2027-03-10" in deciding
    assert "Last verified: 2027-03-08" not in deciding
