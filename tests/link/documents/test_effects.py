"""What a waiting document does for an open item. Each case is judged on 1 December 2025."""

import pytest

from kit.app.actions.policy_editing import as_table, with_cells
from kit.domain.documents import Coverage
from kit.errors import PolicyError
from kit.policy.changes import describe_changes
from tests import holds
from tests.link.documents.cases import (
    DEPOT,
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
    with_minimums,
)

GL = [hold("GL"), lapsed("GL")]
OCTOBER = [hold("Need Oct uncond waiver")]
WEEK = [hold("Certified payroll w/e 11/8")]
ENDORSEMENT = document("endorsement", coverage("additional_insured", None, None, None))


def licence(expires):
    return document("licence", Coverage(item_class="subcontractor_licence", expires_on=expires))


@cases(
    a_renewal=[*GL, certificate()],
    cover_on_its_first_day=[*GL, certificate(coverage(starts="2025-12-01"))],
    cover_on_its_last_day=[*GL, certificate(coverage(expires="2025-12-01"))],
    a_renewal_that_came_before_the_last_check=[*GL, certificate(received="2025-11-10")],
    the_old_policy_and_the_new_together=[*GL, certificate(coverage(expires="2025-11-15")), certificate()],
    plain_insurance_by_general_liability=[hold("COI"), lapsed("COI"), certificate()],
    plain_insurance_by_the_coverage_that_the_memo_names=[
        hold("Need WC"),
        lapsed("COI"),
        certificate(coverage("workers_comp")),
    ],
    an_item_that_only_a_memo_stands_for=[hold("GL expired"), certificate()],
    an_item_of_a_hold_file=[
        holds.hold(holds.item(verified="2025-11-20"), held="2025-11-21", drawn=None, payee=TARN),
        certificate(),
    ],
    an_endorsement=[hold("AI endt missing"), ENDORSEMENT],
    a_licence=[hold("License lapsed"), licence("2027-10-31")],
    a_w9=[hold("No W-9"), w9()],
    a_waiver_through_the_periods_end=[*OCTOBER, waiver()],
    a_waiver_through_a_later_day=[*OCTOBER, waiver(through="2025-11-30")],
    an_unconditional_waiver_for_a_conditional=[hold("Need Oct cond waiver"), waiver()],
    a_final_waiver_with_no_through_date=[*OCTOBER, waiver("unconditional_final", None)],
    a_payroll_for_the_week=[*WEEK, payroll()],
    a_deficient_item_by_a_later_document=[
        hold("GL"),
        item("GL", "Deficient"),
        certificate(received="2025-11-21"),
    ],
    a_deficient_item_by_the_documents_own_date=[
        hold("GL"),
        item("GL", "Deficient"),
        certificate(received=None, dated="2025-11-21"),
    ],
)
def test_covers(case):
    office = Office(*case)
    assert (office.effects, office.rows[0]["currency"]) == (["covers"], "superseded_by_evidence")
    assert office.payment.items() >= {"group": "document_awaits_review", "provisional": True}.items()
    assert office.payment["nothing_open"] is False  # a document clears nothing by itself


NEWER = "A copy that is newer than our check of 20 Nov 2025 is needed."
SEPTEMBER = "This waiver runs through 30 Sep 2025, and one through 31 Oct 2025 is needed."


@cases(
    the_expired_policy_again=[
        *GL,
        certificate(coverage(starts="2024-11-15", expires="2025-11-15")),
        "This is the policy that expired on 15 Nov 2025.",
    ],
    the_expired_licence_again=[
        hold("License"),
        licence("2025-10-31"),
        "This is the licence that expired on 31 Oct 2025.",
    ],
    cover_that_has_not_started=[
        *GL,
        certificate(coverage(starts="2025-12-02")),
        "This cover does not start until 2 Dec 2025.",
    ],
    plain_insurance_with_general_liability_expired=[
        hold("COI"),
        lapsed("COI"),
        certificate(coverage("auto"), coverage(expires="2025-11-15")),
        "This is the policy that expired on 15 Nov 2025.",
    ],
    a_waiver_for_the_month_before=[*OCTOBER, waiver(through="2025-09-30"), SEPTEMBER],
    a_month_that_only_the_memo_names=[*OCTOBER, item("Lien waiver"), waiver(through="2025-09-30"), SEPTEMBER],
    conditional_where_unconditional_is_wanted=[
        *OCTOBER,
        waiver("conditional"),
        "This waiver is conditional, and it needs to be unconditional.",
    ],
    a_progress_waiver_where_the_final_is_wanted=[
        hold("Need final waiver"),
        waiver(),
        "This waiver is unconditional, and it needs to be final.",
    ],
    a_payroll_for_another_week=[
        *WEEK,
        payroll("2025-11-01"),
        "This payroll is for the week ending 1 Nov 2025, and the week ending 8 Nov 2025 is needed.",
    ],
    a_deficient_item_by_a_document_from_the_day_of_the_check=[
        hold("GL"),
        item("GL", "Deficient"),
        certificate(received="2025-11-20"),
        NEWER,
    ],
    a_deficient_item_by_a_document_with_no_date=[
        hold("GL"),
        item("GL", "Deficient"),
        certificate(received=None),
        NEWER,
    ],
    an_old_waiver_where_no_period_is_named=[hold("Lien waiver"), waiver(received="2025-10-05"), NEWER],
)
def test_falls_short(case):
    *things, sentence = case
    office = Office(*things)
    assert (office.effects, office.payment["group"]) == ([sentence], "well_founded")
    assert ("document_falls_short" in office.rows[0]["notes"], sentence in office.rows[0]["reason"]) == (
        True,
        True,
    )
    assert office.queue[0].for_the_payee == sentence


@cases(
    another_coverage=[*GL, certificate(coverage("auto"))],
    another_payee=[*GL, certificate(party="Orrell Roofing")],
    another_job=[*OCTOBER, waiver(job=SCHOOL)],
    another_jobs_number=[*OCTOBER, waiver(job="24-102")],
    another_job_by_number_and_name=[*OCTOBER, waiver(job=f"24-102 {SCHOOL}")],
    a_payroll_for_another_job=[*WEEK, payroll(job=SCHOOL)],
    another_kind=[*GL, w9()],
    the_payees_own_waiver_for_its_suppliers=[hold("Need supplier waivers"), waiver()],
    an_endorsement_for_the_cover_itself=[hold("COI"), lapsed("COI"), ENDORSEMENT],
    a_certificate_for_an_endorsement=[hold("AI endt missing"), certificate()],
    a_nameless_certificate_that_has_expired=[*GL, certificate(coverage(expires="2025-11-15"), party=None)],
    a_nameless_certificate_where_all_is_in_order=[
        hold("GL"),
        lapsed("GL", "2026-06-01"),
        certificate(party=None),
    ],
    a_file_that_was_not_recognised=[*GL, document("other", party=None, hint="Tarn Glass GL")],
)
def test_changes_nothing(case):
    office = Office(*case)
    assert (office.effects, office.asked) == ([None], [])


@cases(
    no_name=[*GL, certificate(party=None), "payee"],
    no_expiry=[*GL, certificate(coverage(expires=None)), "expiry date"],
    no_table_of_coverages=[*GL, document("certificate_of_insurance"), "expiry date"],
    a_licence_with_no_expiry=[hold("License"), item("License"), licence(None), "expiry date"],
    no_job=[*OCTOBER, waiver(job=None), "job"],
    a_job_with_a_longer_name=[*OCTOBER, waiver(job=f"{DEPOT} Phase 2"), "job"],
    an_address_for_a_job=[*OCTOBER, waiver(job="1200 Quarry Lane"), "job"],
    a_number_where_the_job_has_only_a_name=[
        hold("Need Oct uncond waiver", number=""),
        waiver(job="24-101"),
        "job",
    ],
    no_through_date=[*OCTOBER, waiver(through=None), "through date"],
    no_kind_of_waiver=[*OCTOBER, waiver(None), "kind of waiver"],
    no_week=[*WEEK, payroll(None), "week"],
)
def test_might_cover_and_is_asked_about(case):
    *things, unread = case
    office = Office(*things)
    (problem,) = office.asked
    assert (f"its {unread} is not clear" in problem.message, problem.payments) == (True, (0,))
    assert (office.effects, office.payment["group"], office.payment["provisional"]) == (
        [None],
        "well_founded",
        True,
    )
    assert office.accept().nothing_open == []


def test_a_released_payment_is_history():
    office = Office(hold("GL", **{"Payment State": "Released"}), lapsed(), certificate())
    assert (office.effects, office.queue[0].payments) == ([None], [])


def test_an_open_item_that_the_hold_does_not_cite_stays_open_until_its_document_is_accepted():
    office = Office(hold("W-9"), item("W-9", "Compliant"), lapsed("GL"), certificate())
    assert (office.payment["findings"], office.nothing_open) == (["uncited_open_item"], [])
    assert "does not cite this requirement" in office.queue[0].effects[0].sentence
    assert (office.accept().payment["findings"], office.nothing_open) == ([], ["1181"])


@pytest.mark.parametrize(
    ("limit", "effect"),
    [
        (1_000_000, "covers"),
        (500_000, "The general liability limit is $500,000, and at least $1,000,000 is required."),
        (None, None),
    ],
)
def test_a_minimum_limit(limit, effect):
    things = [*GL, certificate(coverage(limit=limit))]
    office = Office(*things, policy=with_minimums(GL=1_000_000, auto=2_000_000))
    assert (office.effects, len(office.asked)) == ([effect], limit is None)
    assert Office(*things).effects == ["covers"]  # the shipped policy sets none


def test_a_minimum_for_a_misspelt_part_is_an_error():
    office = Office(*GL, certificate(), policy=with_minimums(general_liabilty=1))
    assert [problem.code for problem in office.review.problems if problem.severity == "error"] == [
        "unknown_minimum"
    ]


def test_minimum_limits_survive_the_policy_editor_and_are_described():
    policy = with_minimums(general_liability=1_000_000, auto=500_000)

    def edited(text=None):
        row = list(policy.classes).index("certificate_of_insurance")
        shown = as_table(policy, "classes")["minimum_limits"][row]
        return with_cells(policy, "classes", {row: {"minimum_limits": text or shown}})

    assert edited() == policy
    assert describe_changes(policy, edited("general_liability = $2,000,000")) == [
        "Certificate of insurance, minimum limit for general_liability: $1,000,000 → $2,000,000",
        "Certificate of insurance, minimum limit for auto: $500,000 → none",
    ]
    with pytest.raises(PolicyError, match='"a million" cannot be read'):
        edited("a million")
