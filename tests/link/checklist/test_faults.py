"""Evidence must answer the reason. Every name is invented."""

from datetime import date, timedelta

import pytest

from kit.domain.documents import Coverage
from kit.views.chase import chases
from kit.views.documents import queue
from kit.views.outstanding import outstanding
from tests.link.documents.cases import (
    SCHOOL,
    Office,
    certificate,
    coverage,
    document,
    facts_in,
    hold,
    item,
    lapsed,
    table,
    waiver,
)
from tests.link.tables import holds, judged, tracker

CHECKED_BEFORE, CHECKED_AFTER = {"Last Checked": "2026-11-18"}, {"Last Checked": "2026-11-25"}


def is_released(*tables):
    return judged(*tables).only["nothing_open"] is True


@pytest.mark.parametrize(
    "memo",
    [
        "GL cancelled 11/19 non-payment",
        "GL non-renewed",
        "GL limits too low",
        "GL cert has wrong holder",
        "need GL at $2M",
    ],
)
def test_a_grave_fault_takes_a_check_from_after_the_hold(memo):
    assert not is_released(holds(memo), tracker(CHECKED_BEFORE))
    assert not is_released(holds(memo), tracker({"Last Checked": None}))
    assert is_released(holds(memo), tracker(CHECKED_AFTER))


@pytest.mark.parametrize(
    "memo",
    [
        "GL exp, need signed sub",
        "GL expired - do not release without Tom OK",
        "GL expired, hold until Dana says",
        "GL expired, zoning thing",
    ],
)
def test_no_check_of_the_cover_answers_the_rest_of_the_memo(memo):
    assert not is_released(holds(memo), tracker(CHECKED_AFTER))


@pytest.mark.parametrize(
    "memo",
    ["GL", "GL ran out", "no GL cert - do not pay", "GL exp 11/15 JM", "draw 3 HOLD GL", "W-9 not signed"],
)
def test_a_good_date_or_a_tick_answers_missing_and_expired(memo):
    assert is_released(holds(memo), tracker(CHECKED_BEFORE))


@pytest.mark.parametrize(
    ("code", "memo", "cited"),
    [
        ("INS,LW", "GL", ["general_liability", "lien_waiver_prior_cycle"]),
        ("INS", "GL", ["general_liability"]),
        ("INS", "no W-9", ["general_liability", "w9_tax_form", "workers_comp"]),
    ],
)
def test_codes_and_memo_add_up(code, memo, cited):
    payment = judged(holds({"Hold Code": code, "Memo": memo}), tracker({"WC Exp": "2027-06-01"})).only
    assert sorted(one["part"] or one["item_class"] for one in payment["checklist"] if one["cited"]) == cited


def test_a_memos_period_narrows_its_code():
    months = {"Sep-26 Waiver": "X", "Oct-26 Waiver": "X"}
    payment = judged(holds({"Hold Code": "LW", "Memo": "missing Sep"}), tracker(months)).only
    assert [one["period"] for one in payment["checklist"] if one["cited"]] == ["2026-09"]


@pytest.mark.parametrize("memo", ["subcontract missing", "no contract", "subcontract"])
def test_a_missing_subcontract_is_the_signed_one(memo):
    assert is_released(holds(memo), tracker({"Signed Subcontract": "X"}))


def test_a_code_that_says_only_that_there_is_a_hold_is_no_reason():
    payment = judged(holds({"Hold Code": "H"}), tracker()).only
    assert (payment["group"], payment["nothing_open"]) == ("held_for_no_reason", None)


@pytest.mark.parametrize(("memo", "name"), [("need lien waiver", "lien waiver"), ("GL expired", "GL")])
def test_a_check_answers_no_hold_that_was_set_after_it(memo, name):
    office = Office(hold(memo)).record(name, "satisfied")
    assert office.nothing_open == ["1181"]
    assert office.export(hold(memo, "1190", held="2026-01-28"), as_of="2026-02-01").nothing_open == []


@pytest.mark.parametrize(("memo", "released"), [("GL expired", ["1190"]), ("GL cancelled", [])])
def test_an_accepted_expiry_date_answers_a_later_hold_only_for_expiry(memo, released):
    office = Office(hold("GL"), lapsed(), certificate()).accept()
    later = hold(memo, "1190", held="2026-01-28")
    assert office.export(later, lapsed(), as_of="2026-02-01").nothing_open == released


def test_a_status_that_turns_bad_after_an_acceptance_reopens_it():
    office = Office(hold("GL"), lapsed(), certificate()).accept()
    assert office.nothing_open == ["1181"]
    assert office.export(hold("GL"), item("GL", "Cancelled"), as_of="2025-12-08").nothing_open == []


def test_a_check_of_a_waiver_is_for_one_job():
    memo = "need Oct uncond waiver"
    office = Office(hold(memo), hold(memo, "1182", job=SCHOOL, number="24-102"), item("Unconditional waiver"))
    assert office.record("unconditional", "satisfied").nothing_open == ["1181"]


@pytest.mark.parametrize(
    ("covers", "released"),
    [
        ([coverage(), coverage("workers_comp")], ["1181"]),
        ([coverage("auto")], []),
        ([coverage(), coverage("workers_comp", "2024-11-25", "2025-11-25")], []),
    ],
)
def test_plain_insurance_takes_general_liability_and_no_ended_coverage(covers, released):
    assert (
        Office(hold("COI expired"), lapsed("Insurance"), certificate(*covers)).accept().nothing_open
        == released
    )


def notice(kind, on, dated):
    cover = Coverage(item_class="certificate_of_insurance", part="general_liability", effective_on=on)
    return document(kind, cover, dated=dated, received=dated)


RENEWED = hold("GL expired"), item("GL", "Compliant", "2026-11-15", checked="2025-11-21")


def test_a_cancellation_ends_cover_from_its_date_with_no_acceptance():
    office = Office(*RENEWED, notice("cancellation", "2025-12-05", "2025-11-25"))
    assert office.nothing_open == ["1181"]
    assert office.on("2025-12-05").nothing_open == []
    assert office.reject(reason="It is for another firm.").nothing_open == ["1181"]


def test_the_queue_and_the_chase_say_that_cover_was_cancelled():
    cancelled = notice("cancellation", "2025-11-24", "2025-11-22")
    review = Office(*RENEWED, cancelled).review
    (one,), (chase,) = queue(review), chases(outstanding(review), review.today)
    assert (one.summary, one.payments) == ("Cancels General liability", [0])
    assert (
        one.effects[0].sentence
        == "It is cancelled from 24 Nov 2025. This counts already, with no acceptance."
    )
    assert chase.needed[0].endswith("The one that we have on file was cancelled from 24 Nov 2025.")
    assert chase.payments[0].still_open == "Still open: General liability (cancelled from 24 Nov 2025)."
    both = Office(*RENEWED, cancelled, notice("reinstatement", "2025-11-24", "2025-11-28")).review
    assert {one.summary for one in queue(both)} == {
        "Cancels General liability",
        "Would reinstate General liability",
    }


def test_a_reinstatement_awaits_review():
    cancelled = notice("cancellation", "2025-11-24", "2025-11-22")
    office = Office(*RENEWED, cancelled, notice("reinstatement", "2025-11-24", "2025-11-28"))
    assert (office.payment["group"], office.nothing_open) == ("document_awaits_review", [])
    assert office.accept(1).nothing_open == ["1181"]


def test_a_reinstatement_awaits_review_though_its_cancellation_never_came():
    office = Office(*RENEWED, notice("reinstatement", "2025-11-24", "2025-11-28"))
    assert (office.payment["group"], office.nothing_open) == ("document_awaits_review", [])
    assert office.accept().nothing_open == ["1181"]


def test_a_certificate_from_before_a_cancellation_does_not_restore_the_cover():
    earlier = certificate(dated="2025-11-16", received="2025-11-16")
    office = Office(*RENEWED, notice("cancellation", "2025-11-24", "2025-11-22"), earlier)
    assert office.effects == ["This is from before the notice of cancellation of 22 Nov 2025."]


@pytest.mark.parametrize(
    ("paper", "released"),
    [
        (certificate(dated="2025-11-24"), ["1181"]),
        (certificate(coverage(), coverage("workers_comp", None, "2025-11-01"), dated="2025-11-24"), []),
        (certificate(coverage(starts=None, expires="2025-11-15"), dated="2024-11-20"), ["1181"]),
        (certificate(party="Tarn Property Holdings", hint="Tarn Glass COI.pdf"), []),
        (certificate(exceptions="Coverage does not apply at the depot"), []),
        (certificate(party="Vesk Framing", hint="Vesk COI.pdf"), ["1181"]),
    ],
)
def test_a_certificate_that_belies_the_tracker_must_be_read(paper, released):
    assert Office(*RENEWED, paper).nothing_open == released


@pytest.mark.parametrize(
    ("starts", "expires", "released"), [(-30, 335, ["1181"]), (-365, -3, []), (30, 335, [])]
)
def test_a_new_certificate_whose_cover_is_not_in_force_today(starts, expires, released):
    def in_days(days):
        return str(date.today() + timedelta(days))

    tracked = item("GL", "Compliant", in_days(335), checked=in_days(-5))
    paper = certificate(coverage(starts=in_days(starts), expires=in_days(expires)), dated=in_days(-10))
    assert Office(hold("GL expired"), tracked, paper, as_of=in_days(0)).nothing_open == released


@pytest.mark.parametrize(("checked", "released"), [("2026-11-28", False), ("2026-11-10", True)])
def test_a_second_row_that_was_checked_later_corrects_the_first(checked, released):
    second = {"GL Exp": "2026-11-26", "Last Checked": checked}
    assert is_released(holds("GL"), tracker({}, second)) == released


@pytest.mark.parametrize(
    ("papers", "released"),
    [
        ([waiver(signed=True)], ["1181"]),
        ([waiver(signed=False)], []),
        ([waiver(signed=False), waiver(signed=True)], ["1181"]),
        ([waiver(signed=True, exceptions="Invoice 1181")], []),
        ([waiver(through="2025-09-30", name="Sep waiver.pdf")], ["1181"]),
        ([waiver(through="2025-09-30", name="Oct waiver.pdf")], []),
        ([waiver(through="2025-09-30", name="Waiver.pdf", amount="1000")], []),
        ([waiver(through="2025-10-13")], []),
        ([waiver(through="2025-11-30", signed=False)], ["1181"]),
        ([waiver(job=SCHOOL, amount="640")], ["1181"]),
        ([waiver(job=SCHOOL, amount="1000")], []),
    ],
)
def test_a_waiver_that_belies_its_tick_must_be_read(papers, released):
    ticked = item("Unconditional waiver", "Compliant", period="Oct 2025")
    assert Office(hold("need Oct uncond waiver"), ticked, *papers).nothing_open == released


@pytest.mark.parametrize("memo", ["GL + union good standing letter", "GL + current bond pls"])
def test_a_good_word_in_a_papers_name_does_not_clear_it(memo):
    assert not is_released(holds(memo), tracker())


def test_a_waiver_is_not_held_to_an_earlier_draws_amount():
    log = (
        "Subcontractor,Job,Through Date,Amount,Date Paid,Cond Rcvd,Uncond Rcvd\n"
        "Tarn Glass,Tamsin Road Depot,2025-09-30,9000,2025-10-15,2025-10-02,2025-10-20\n"
        "Tarn Glass,Tamsin Road Depot,2025-10-31,1000,,2025-11-24,\n"
    )
    office = Office(hold("need Oct cond waiver"), waiver("conditional", signed=True, amount="1000"))
    office.facts = facts_in((("holds.csv", table([hold("need Oct cond waiver")])), ("log.csv", log)))
    assert office.nothing_open == ["1181"]
