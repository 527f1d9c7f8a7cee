"""Each check of a document. Only a failed one stops it covering."""

from datetime import date

import pytest

from kit.errors import HoldReasonError
from kit.views.chase import chases
from kit.views.outstanding import outstanding
from tests.link.documents.cases import (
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

US = "Marlow Ridge Builders"
GL = [hold("GL"), lapsed("GL")]
IN_NOVEMBER = {"Invoice Date": "2025-11-18"}


def invoice(amount="48000", number="1181", reason="Need Nov cond waiver"):
    return hold(reason, number, amount=amount, **IN_NOVEMBER)


def november(**values):
    return waiver("conditional", "2025-11-30", **{"signed": True, "amount": 48000, "customer": US} | values)


def endorsement(part="additional_insured", **values):
    return document("endorsement", coverage(part, None, None, None), **{"holder": US} | values)


def check(office, name):
    (found,) = (one for one in office.queued().checks if one.name == name)
    return found


@cases(
    a_waiver=[invoice(), november()],
    a_waiver_for_more=[invoice(), november(amount=50000)],
    a_waiver_for_both_invoices=[invoice(), invoice("2000", "1182"), november(amount=50000)],
    an_unconditional_waiver_with_no_payment_on_file=[
        hold("Need Oct uncond waiver"),
        waiver(signed=True, customer=US, amount=1),
    ],
    a_suppliers_waiver=[
        invoice(reason="Need supplier waiver from Keel Lumber"),
        november(party="Keel Lumber", customer=TARN, amount=5),
    ],
    a_w9=[hold("No W-9"), w9(signed=True)],
    a_certificate=[*GL, certificate(holder="MARLOW RIDGE BUILDERS, INC. and its affiliates")],
    the_form_that_is_named=[hold("AI endt missing CG2037"), endorsement(forms=["CG 20 37"])],
    primary_wording=[hold("Need primary and noncontributory"), endorsement("primary_noncontributory")],
    the_policy_that_is_named=[
        hold("WOS missing on WC"),
        endorsement("waiver_of_subrogation", amends="workers_comp"),
    ],
)
def test_passes_everything(case):
    office = Office(*case, company=US)
    assert (office.queued().passed_everything, {*office.effects} - {None}) == (True, {"covers"})


@cases(
    an_unsigned_waiver=[invoice(), november(signed=False), "This waiver is not signed."],
    an_unsigned_w9=[hold("No W-9"), w9(signed=False), "This W-9 is not signed."],
    an_unsigned_payroll=[
        hold("Certified payroll w/e 11/8"),
        payroll(signed=False),
        "This payroll's statement of compliance is not signed.",
    ],
    a_short_waiver=[
        invoice(),
        november(amount=38000),
        "This waiver is for $38,000.00, and the invoice is $48,000.00.",
    ],
    a_short_waiver_where_the_billing_period_is_unknown=[
        hold("Need Nov cond waiver"),
        november(amount=900),
        "This waiver is for $900.00, and the invoice is $1,000.00.",
    ],
    one_waiver_for_two_equal_invoices=[
        invoice(),
        invoice(number="1182"),
        november(),
        "This waiver is for $48,000.00, and the total of the period's 2 invoices is $96,000.00.",
    ],
    less_than_was_paid=[
        hold("Need Oct uncond waiver", **IN_NOVEMBER, **{"Payment State": "Held"}),
        hold("", "1170", amount="9000", **{"Invoice Date": "2025-10-25", "Payment State": "Released"}),
        waiver(amount=8000),
        "This waiver is for $8,000.00, and the amount paid is $9,000.00.",
    ],
    another_customer=[
        invoice(),
        november(customer="Kestrel Construction"),
        f"This waiver is made out to Kestrel Construction, and it needs to name {US}.",
    ],
    another_holder=[
        *GL,
        certificate(holder="Kestrel Construction"),
        f"This certificate is made out to Kestrel Construction, and it needs to name {US}.",
    ],
    an_endorsement_for_another=[
        hold("AI endt missing"),
        endorsement(holder="Ashby Leasing"),
        f"This endorsement is made out to Ashby Leasing, and it needs to name {US}.",
    ],
    under_the_holds_limit=[
        hold("GL too low, need $2M"),
        certificate(),
        "The general liability limit is $1,000,000, and at least $2,000,000 is required.",
    ],
    a_certificates_mark_for_a_form=[
        hold("Need completed operations"),
        certificate(coverage("additional_insured")),
        "This certificate shows no endorsement form, and endorsement CG 20 37 is needed.",
    ],
    another_form=[
        hold("AI endt missing CG2037"),
        endorsement(forms=["CG 20 10"]),
        "This endorsement shows only CG 20 10, and endorsement CG 20 37 is needed.",
    ],
    another_policy=[
        hold("WOS missing on WC"),
        endorsement("waiver_of_subrogation", amends="general_liability"),
        "This is on the general liability policy, and it is needed on the workers' comp policy.",
    ],
)
def test_fails(case):
    *things, sentence = case
    office = Office(*things, company=US)
    queued = office.queued()
    assert ({*office.effects} - {None}, queued.for_the_payee, queued.clears) == ({sentence}, sentence, [])
    assert (queued.passed_everything, office.accept().nothing_open) == (False, [])


@cases(
    a_typed_name=[invoice(), november(signed=None), "signature"],
    no_amount=[invoice(), november(amount=None), "amount"],
    no_invoice_for_its_period=[invoice(reason="Need Oct cond waiver"), november(), "amount"],
    a_reserved_claim=[invoice(), november(exceptions="Delay claim of $31,000"), "exceptions"],
    no_customer=[invoice(), november(customer=None), "customer"],
    no_holder=[*GL, certificate(), "holder"],
    a_misread_holder=[*GL, certificate(holder="Marlow Ridqe Bullders"), "holder"],
    a_sister_firm=[*GL, certificate(holder="Marlow Ridge Builders Supply"), "holder"],
    a_blanket_endorsement=[hold("AI endt missing"), endorsement(holder=None), "holder"],
    a_form_that_is_only_cited=[
        hold("Need CG 20 37"),
        certificate(coverage("additional_insured"), holder=US, forms=["CG 20 37"]),
        "form",
    ],
    a_limit_with_no_minimum=[hold("GL limits too low"), certificate(holder=US), "limit"],
)
def test_is_to_be_looked_at_and_still_covers(case):
    *things, name = case
    office = Office(*things, company=US)
    queued = office.queued()
    assert [(one.name, one.state) for one in queued.checks if one.state != "passed"] == [
        (name, "look_at_this")
    ]
    assert (office.effects, queued.passed_everything) == (["covers"], False)


def test_an_endorsement_whose_form_was_not_read_only_may_cover():
    office = Office(hold("Need CG 20 37"), endorsement(), company=US)
    assert (office.effects, len(office.asked)) == ([None], 1)


def test_each_invoice_may_have_its_own_waiver_and_both_are_needed():
    office = Office(invoice(), invoice("2000", "1182"), november(), november(amount=2000), company=US)
    assert office.effects == ["covers", "covers"]
    assert (office.queued().failures, "invoice 1182" in office.queued().effects[0].sentence) == ([], True)
    assert "1182" not in office.accept(0).nothing_open
    assert office.accept(1).review.checklist["state"].tolist() == ["met", "met"]


def test_two_forms_take_two_endorsements():
    both = (endorsement(forms=[form]) for form in ("CG 20 10", "CG 20 37"))
    office = Office(hold("Need CG 20 10 and CG 20 37"), item("AI endt"), *both, company=US)
    assert office.queued().effects[0].sentence == "Clearing it also takes CG 20 37."
    assert (office.accept(0).nothing_open, office.accept(1).nothing_open) == ([], ["1181"])


def test_plain_insurance_needs_every_coverage_to_meet_its_minimum():
    low_auto = certificate(coverage(), coverage("auto", limit=300_000))
    office = Office(hold("COI"), lapsed("COI"), low_auto, policy=with_minimums(auto=500_000))
    assert office.effects == ["The auto liability limit is $300,000, and at least $500,000 is required."]
    assert check(office, "limit").place == "covers.1.limit"


def test_the_chase_says_why_though_the_document_covers_something_else():
    both = certificate(coverage(), coverage("umbrella"))
    things = [hold("GL, umbrella"), lapsed("GL"), lapsed("Umbrella"), both]
    office = Office(*things, policy=with_minimums(umbrella=5_000_000))
    (chase,) = chases(outstanding(office.review), date(2025, 12, 1))
    assert "The umbrella limit is $1,000,000, and at least $5,000,000 is required." in chase.needed[0]


def test_until_the_company_is_confirmed_another_holder_is_only_looked_at():
    others = [certificate(party=party, holder=US) for party in ("Orrell Roofing", "Pellam Tile")]
    office = Office(*GL, certificate(holder="Kestrel Construction"), *others)
    assert (office.portfolio.company.name, check(office, "holder").state) == (US, "look_at_this")
    assert [one.state for one in office.queued(1).checks] == ["passed"]


def test_one_payees_documents_do_not_vouch_for_themselves():
    office = Office(
        *GL, certificate(holder="Kestrel Construction"), november(customer="Kestrel Construction")
    )
    assert check(office, "holder").state == "look_at_this"


def test_a_document_that_a_person_assigned_was_not_searched_for_exceptions():
    office = Office(invoice(), document("other"), company=US).correct(item="conditional", signed=True)
    assert check(office, "exceptions").state == "look_at_this"


def test_an_overruled_check_lets_it_cover_but_never_pass():
    office = Office(
        invoice(), item("Conditional waiver", period="2025-11"), november(amount=38000), company=US
    )
    with pytest.raises(HoldReasonError, match="with a note"):
        office.overrule("amount", note=" ")
    assert (office.overrule("amount").effects, office.queued().passed_everything) == (["covers"], False)
    assert check(office, "amount").overruled == "Dana: Agreed with Ivo."
    assert office.accept().nothing_open == ["1181"]


def test_an_overruling_does_not_excuse_the_next_months_shortfall():
    office = Office(hold("Need Oct uncond waiver"), waiver(through="2025-10-25")).overrule("period").accept()
    office.export(hold("Need Nov uncond waiver", "1190"))
    assert office.review.checklist["state"].tolist() == ["owed"]


def test_an_expired_policy_cannot_be_overruled():
    office = Office(*GL, certificate(coverage(starts="2024-11-15", expires="2025-11-15")))
    with pytest.raises(HoldReasonError, match="correct the reading"):
        office.overrule("in_force")
