"""What accepting, rejecting and correcting do, now and after later exports."""

from datetime import date

import pytest

from kit.domain.documents import Box
from kit.errors import HoldReasonError
from tests import holds
from tests.link.documents.cases import (
    SCHOOL,
    TARN,
    Office,
    cases,
    certificate,
    coverage,
    document,
    hold,
    item,
    lapsed,
    payroll,
    w9,
    waiver,
)
from tests.link.documents.test_effects import GL, OCTOBER


@pytest.mark.slow
def test_accepting_records_the_check_clears_the_item_and_takes_its_expiry():
    office = Office(*GL, hold("GL", "1182"), certificate()).accept()
    found = {
        "currency": "not_a_hold_reason",
        "last_verified": date(2025, 12, 1),
        "expires_on": date(2026, 11, 15),
    }
    assert all(row.items() >= found.items() for row in office.rows)
    assert (office.nothing_open, office.payments[0]["provisional"]) == (["1181", "1182"], False)
    assert [entry.what for entry in office.portfolio.entries[1]] == ["Accepted certificate_of_insurance.pdf."]
    assert office.on("2026-11-16").nothing_open == []


@cases(
    a_memo_alone=[hold("GL expired"), certificate()],
    a_hold_file=[
        holds.hold(holds.item(verified="2025-11-20"), held="2025-11-21", drawn=None, payee=TARN),
        certificate(),
    ],
    a_waiver=[*OCTOBER, waiver()],
    a_waiver_for_no_period=[hold("Lien waiver"), item("Lien waiver"), waiver()],
    a_w9=[hold("W-9"), item("W-9"), w9()],
    a_deficient_item=[hold("GL"), item("GL", "Deficient"), certificate()],
    a_deficient_item_on_a_second_look=[
        hold("GL"),
        item("GL", "Deficient"),
        certificate(received="2025-11-01"),
    ],
    two_coverages=[
        hold("COI"),
        lapsed("GL"),
        lapsed("WC"),
        certificate(coverage(), coverage("workers_comp")),
    ],
)
def test_accepting_clears(case):
    office = Office(*case)
    assert office.queue[0].clears
    assert len(office.accept().nothing_open) == 1


def test_an_acceptance_can_be_withdrawn():
    office = Office(*GL, certificate())
    before = office.rows
    assert (office.accept().withdraw().rows, office.queue[0].is_waiting) == (before, True)


@cases(
    the_expired_policy=[*GL, certificate(coverage(expires="2025-11-15"))],
    another_coverage=[*GL, certificate(coverage("auto"))],
    a_conditional_waiver=[*OCTOBER, waiver("conditional")],
    a_near_name=[*GL, certificate(party="Tam Glass")],
    one_week_of_a_months_payroll=[hold("November certified payroll"), payroll()],
    one_of_two_coverages_behind_one_item=[hold("Need GL and WC"), lapsed("COI"), certificate()],
)
def test_accepting_clears_nothing(case):
    office = Office(*case)
    assert (office.queue[0].clears, office.accept().nothing_open) == ([], [])


def test_one_jobs_waiver_clears_a_shared_item_for_that_job_alone():
    other_job = hold("Lien waiver", "1182", job=SCHOOL, number="24-102")
    office = Office(hold("Lien waiver"), other_job, item("Lien waiver"), waiver(), waiver(job=SCHOOL))
    assert office.accept(0).nothing_open == ["1181"]
    assert office.accept(1).nothing_open == ["1181", "1182"]


def test_an_item_that_takes_two_certificates_expires_with_the_first():
    workers_comp = certificate(coverage("workers_comp", expires="2026-03-01"))
    office = Office(hold("Need GL and WC"), lapsed("COI"), certificate(), workers_comp).accept(0).accept(1)
    assert (office.nothing_open, office.rows[0]["expires_on"]) == (["1181"], date(2026, 3, 1))


def test_a_renewal_accepted_early_follows_on_from_the_old_cover():
    office = Office(hold("GL"), lapsed(on="2025-12-10"), certificate(coverage(starts="2025-12-10")))
    assert office.queue[0].summary == "Renews General liability"
    assert (office.accept().nothing_open, office.on("2025-12-20").nothing_open) == (["1181"], ["1181"])


@pytest.mark.slow
def test_accepted_cover_that_has_not_started_does_not_end_a_lapse():
    office = Office(*GL, certificate(coverage(starts="2025-12-10"))).accept()
    assert (office.nothing_open, office.on("2025-12-10").nothing_open) == ([], ["1181"])


@cases(
    the_same_tracker=GL,
    the_old_date_with_a_later_check=[hold("GL"), lapsed(checked="2025-12-05")],
    the_old_date_marked_expired=[hold("GL"), item("GL", "Expired", "2025-11-15", "2025-12-05")],
    a_new_hold_and_another_spelling=[hold("GL", "1190", "TARN GLASS INC", held="2025-12-04"), lapsed()],
)
def test_an_accepted_certificate_outlives_a_stale_export(case):
    office = Office(*GL, certificate()).accept().export(*case, as_of="2025-12-08")
    assert (len(office.nothing_open), office.rows[0]["expires_on"]) == (1, date(2026, 11, 15))


@cases(
    a_fault_found_since=[[*GL, certificate()], [hold("GL"), item("GL", "Deficient", checked="2025-12-05")]],
    a_fault_found_on_an_unknown_day=[[*GL, certificate()], [hold("GL"), item("GL", "Deficient")]],
    the_next_months_waiver=[
        [*OCTOBER, waiver()],
        [hold("Need Nov uncond waiver", "1190", held="2025-12-04")],
    ],
    a_later_hold_for_the_waiver=[
        [hold("Lien waiver"), waiver()],
        [hold("Lien waiver", "1190", held="2025-12-04")],
    ],
    a_later_check_of_the_waiver=[
        [hold("Lien waiver"), item("Lien waiver"), waiver()],
        [hold("Lien waiver"), item("Lien waiver", checked="2025-12-05")],
    ],
)
def test_an_acceptance_does_not_answer_what_came_up_later(case):
    then, later = case
    office = Office(*then).accept()
    assert (office.nothing_open, office.export(*later, as_of="2025-12-08").nothing_open) == (["1181"], [])


def test_a_rejected_document_stops_superseding_until_that_is_withdrawn():
    office = Office(*GL, certificate()).reject(reason="It names another holder.")
    assert (office.effects, office.queue[0].for_the_payee) == ([None], "It names another holder.")
    assert office.withdraw().effects == ["covers"]


@pytest.mark.slow
def test_a_check_after_the_import_stops_it_superseding_and_a_note_does_not():
    office = Office(*GL, certificate())
    assert office.record("GL", note="Called the agent").effects == ["covers"]
    assert (office.record("GL", "expired").effects, office.payment["group"]) == ([None], "well_founded")
    assert office.accept().nothing_open == ["1181"]
    assert office.withdraw(3).withdraw(2).effects == ["covers"]


def test_a_later_check_outranks_an_acceptance():
    assert Office(*GL, certificate()).accept().record("GL", "deficient").nothing_open == []


def test_one_document_under_two_names_is_one():
    office = Office(*GL, certificate(name="a.pdf"), certificate(name="b.pdf"))
    assert [one.document.source for one in office.queue] == ["a.pdf"]
    assert office.reject(1).effects == [None]


@cases(
    the_payee=[*GL, certificate(party="Tam Glass"), {"party": TARN}],
    the_job=[*OCTOBER, waiver(job=None), {"project": "24-101"}],
    an_expiry=[*GL, certificate(coverage(expires=None)), {"cover": {"expires_on": date(2026, 11, 15)}}],
    a_coverage_that_was_missed=[
        *GL,
        certificate(coverage("auto")),
        {"item": "GL", "cover": {"expires_on": date(2026, 11, 15)}},
    ],
    the_kind_of_waiver=[*OCTOBER, waiver("conditional"), {"item": "unconditional"}],
    an_unrecognised_licence=[
        hold("License"),
        document("other", party=None),
        {"party": TARN, "item": "license", "cover": {"expires_on": date(2027, 1, 1)}},
    ],
    a_kind_that_is_never_recognised=[
        hold("Safety orientation"),
        document("other", party=None),
        {"party": TARN, "item": "safety orientation"},
    ],
)
def test_a_correction_makes_it_cover(case):
    *things, changes = case
    office = Office(*things)
    assert (office.correct(**changes).effects, office.asked) == (["covers"], [])
    assert office.accept().nothing_open == ["1181"]


def test_a_correction_can_be_withdrawn():
    assert Office(*GL, certificate()).correct(party="Orrell Roofing").withdraw().effects == ["covers"]


def test_an_acceptance_keeps_the_reading_that_was_accepted():
    office = Office(*GL, certificate()).correct(cover={"expires_on": date(2026, 2, 1)}).accept().withdraw(1)
    assert office.rows[0]["expires_on"] == date(2026, 2, 1)


def test_a_corrected_value_loses_its_mark_and_the_log_says_what_changed():
    box = Box(page=1, left=0, top=0, right=1, bottom=1)
    boxes = dict.fromkeys(["party", "covers.0.expires_on", "covers.0.effective_on"], box)
    office = Office(*GL, certificate(boxes=boxes)).correct(cover={"expires_on": date(2026, 2, 1)})
    assert office.queue[0].document.boxes.keys() == {"party", "covers.0.effective_on"}
    assert office.log.entries()[0].note == "General liability, expires 15 Nov 2026 → 1 Feb 2026."


@pytest.mark.parametrize(
    ("act", "refusal"),
    [
        (lambda office: office.reject(reason=" "), "with a reason"),
        (lambda office: office.accept().reject(), "already accepted, by entry 1"),
        (lambda office: office.reject().correct(party="x"), "already rejected"),
        (lambda office: office.correct(party=TARN), "nothing to correct"),
        (lambda office: office.correct(item="parking permit"), "no requirement of the policy"),
        (lambda office: office.correct(cover={"expires_on": date(2020, 1, 1)}), "expire before it starts"),
    ],
)
def test_refusals(act, refusal):
    with pytest.raises(HoldReasonError, match=refusal):
        act(Office(*GL, certificate()))


def test_the_queue_has_the_most_held_money_first_and_decided_documents_last():
    large = hold("No W-9", "7", "Orrell Roofing", amount="5000")
    note = document("other", party=None, name="note.eml", hint="Tarn license reinstated")
    office = Office(*GL, hold("GL", "1182"), large, note, certificate(), w9(party="Orrell Roofing"))
    assert [(one.title, one.payee, one.held.money) for one in office.queue] == [
        ("W-9", "Orrell Roofing", "5,000.00"),
        ("Insurance certificate", TARN, "2,000.00"),
        ("Not recognised", f"{TARN}?", "2,000.00"),
    ]
    assert [one.received.status for one in office.accept(2).queue] == ["waiting", "waiting", "accepted"]
