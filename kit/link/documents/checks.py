"""The checks that a reviewer would make of a document. One that cannot be made is never passed.

Whether a document is in force depends on the judging date, so `kit.decide` checks that.
"""

from collections.abc import Iterator
from decimal import Decimal

from kit.domain.document_checks import CheckName, DocumentCheck, failed, look, not_clear, passed, warned
from kit.domain.document_kinds import KINDS
from kit.domain.documents import Coverage, Document
from kit.domain.formatting import day
from kit.domain.requirement import SERVED_BY, Period
from kit.link.documents.company import Company
from kit.link.documents.needs import Need
from kit.reasons.trade_words import part_labels
from kit.text.money import money_in

Checks = Iterator[DocumentCheck]

_SIGNED_AS = {"lien_waiver": "waiver", "w9": "W-9", "certified_payroll": "payroll's statement of compliance"}
# Forms that give what the one named gives, to whoever a contract requires.
_ALSO_SERVES = {"CG 20 37": ("CG 20 39", "CG 20 40"), "CG 20 10": ("CG 20 33", "CG 20 38")}


# Of the document by itself


def own_checks(
    document: Document, company: Company | None, *, supplied: str | None, was_read: bool
) -> Checks:
    """`supplied` is the payee, on a supplier's waiver. Unless it `was_read`, a person gave it its kind."""
    if KINDS[document.kind].is_signed:
        yield _signature(document)
    if document.kind in ("w9", "licence") and document.exceptions:
        yield warned("exceptions", f"{document.exceptions}.", "exceptions")
    elif document.kind == "lien_waiver" or document.exceptions:
        yield _exceptions(document, was_read)
    if document.kind == "lien_waiver":
        if supplied:
            yield passed("customer", f"It is given to the payee, {_ended(supplied)}", "customer")
        else:
            yield _addressee("customer", "waiver", document.customer, company)
    elif document.kind == "certificate_of_insurance":
        yield _addressee("holder", "certificate", document.holder, company)
    elif document.kind == "endorsement" and not document.holder:
        yield look("holder", "No name was read in its schedule. See that it is a blanket endorsement.")
    elif document.kind == "endorsement":
        yield _addressee("holder", "endorsement", document.holder, company)


def _signature(document: Document) -> DocumentCheck:
    if document.signed is None:
        result = warned if "signed" in document.boxes else look  # its place was found
        return result(
            "signature", "No signature was found. A typed name or a date alone is not one.", "signed"
        )
    if document.signed:
        return passed("signature", "It is signed.", "signed")
    return failed("signature", f"This {_SIGNED_AS[document.kind]} is not signed.", "signed")


def _exceptions(document: Document, was_read: bool) -> DocumentCheck:
    if document.exceptions:
        return warned("exceptions", f"It holds something back: {document.exceptions}", "exceptions")
    if not was_read:
        return look("exceptions", "Its words were not read. See that it reserves no claim.")
    return passed("exceptions", "No added exception or reserved claim was found.")


def _addressee(name: CheckName, what: str, printed: str | None, company: Company | None) -> DocumentCheck:
    if not printed:
        return look(name, f"Its {name} was not read. See that it is your company.", name)
    made_out = f"It is made out to {_ended(printed)}"
    is_ours = company.is_named(printed) if company else None
    if company is None or company.known_from == "one_payee":
        return look(name, f"{made_out} Your company's name is not confirmed yet.", name)
    if is_ours:
        return passed(name, made_out, name)
    if is_ours is None or not company.is_confirmed:
        verb = "is" if company.is_confirmed else "seems to be"
        return warned(name, f"{made_out} Your company {verb} {_ended(company.name)}", name)
    return failed(
        name, f"This {what} is made out to {printed}, and it needs to name {_ended(company.name)}", name
    )


# Of a waiver or a payroll, against what a payment needs


def waiver_kind(cover: Coverage, wanted: str | None) -> Checks:
    if wanted is None:
        return
    if cover.part in (None, "final") and cover.part != wanted:
        yield not_clear("kind", "kind of waiver")
    elif cover.part in SERVED_BY[wanted]:
        yield passed("kind", f"It is {_spelt(cover.part)}.")
    else:
        yield failed("kind", f"This waiver is {_spelt(cover.part)}, and it needs to be {_spelt(wanted)}.")


def through_date(waiver: Document, cover: Coverage, need: Need) -> Checks:
    place = waiver.place_of(cover, "through")
    if need.through is None:
        return
    if cover.through and cover.through < need.through:
        asked = need.wanted.period.end if need.wanted.period else need.through
        said = f"This waiver runs through {day(cover.through)}, and one through {day(asked)} is needed."
        yield failed("period", said, place)
    elif cover.through:
        yield passed("period", f"It runs through {day(cover.through)}.", place)
    elif cover.part not in SERVED_BY["final"]:  # a final waiver has no through date
        yield not_clear("period", "through date")


def waiver_amount(waiver: Document, cover: Coverage, need: Need, wanted: str | None) -> Checks:
    """A conditional waiver is for what is about to be paid, and an unconditional one for what was paid."""
    amount, billed = waiver.amount or _known_on_page(waiver, need), need.billed
    if (wanted or cover.part or "").startswith("unconditional"):
        if need.drawn:
            yield _at_least(amount, need.drawn, "the amount paid")
        elif amount and need.amount and amount < need.amount:  # it may be for an earlier payment
            yield _at_least(amount, need.amount, "the invoice")._replace(state="look_at_this")
    elif need.amount is None and need.drawn:
        period = need.wanted.period
        if not (period and cover.through and cover.through > period.month.end):  # a later draw has its own
            yield _at_least(amount, need.drawn, "that period's draw")
    elif need.amount is None:
        yield look("amount", "No invoice for its period is on file to compare its amount with.", "amount")
    elif len(billed) == 1:
        yield _at_least(amount, need.amount, "the invoice")
    elif billed.count(amount) != 1:
        yield _at_least(amount, sum(billed, Decimal(0)), f"the total of the period's {len(billed)} invoices")
    elif amount == need.amount:  # each of a period's invoices may have a waiver of its own
        yield _at_least(amount, need.amount, "the invoice")
    else:
        said = f"This waiver has another invoice's amount, and one for ${need.amount:,.2f} is needed too."
        yield failed("invoice", said, "amount")


def _known_on_page(waiver: Document, need: Need) -> Decimal | None:
    """The invoice's or the draw's amount, if the page has no other and holds nothing back."""
    found = {one.value.amount for line in waiver.lines for one in money_in(line)}
    is_known = len(found) == 1 and found <= {need.amount, need.drawn} and not waiver.exceptions
    return found.pop() if is_known and waiver.amount is None else waiver.amount


def _at_least(amount: Decimal | None, due: Decimal, what: str) -> DocumentCheck:
    if amount is None:
        return look("amount", f"Its amount was not read, and {what} is ${due:,.2f}.", "amount")
    said = f"This waiver is for ${amount:,.2f}, and {what} is ${due:,.2f}."
    return (failed if amount < due else passed)("amount", said, "amount")


def payroll_week(payroll: Document, cover: Coverage, period: Period | None) -> Checks:
    place = payroll.place_of(cover, "through")
    if period is None:
        return
    if cover.through is None:
        yield not_clear("period", "week")
    elif period.overlaps(Period(cover.through, is_month=False)):
        yield passed("period", f"It is for the week ending {day(cover.through)}.", place)
    else:
        said = f"This payroll is for the week ending {day(cover.through)}, and {period.in_words} is needed."
        yield failed("period", said, place)


# Of insurance


def after_cancellation(document: Document, need: Need) -> Checks:
    written_on = document.dated or document.received_on
    if need.cancelled_on and not (written_on and written_on >= need.cancelled_on):
        said = f"This is from before the notice of cancellation of {day(need.cancelled_on)}."
        yield failed("dates", said, "dated")


def limit(document: Document, cover: Coverage, minimum: int | None, *, is_faulted: bool) -> Checks:
    """It `is_faulted` where the hold speaks of a limit."""
    place = document.place_of(cover, "limit")
    what = f"The {_label(cover.part)} limit" if cover.part else "The limit"
    if not minimum:
        if is_faulted:
            yield look("limit", "The hold speaks of a limit, and no minimum is on file to compare.", place)
    elif cover.limit is None:
        yield not_clear("limit", "limit")
    else:
        said = f"{what} is ${cover.limit:,.0f}, and at least ${minimum:,} is required."
        yield (failed if cover.limit < minimum else passed)("limit", said, place)


def endorsement_form(document: Document, form: str | None) -> Checks:
    """A certificate's mark or remark only says that there is an endorsement."""
    forms, is_certificate = document.forms or (), document.kind == "certificate_of_insurance"
    at = next((at for at, one in enumerate(forms) if one in (form, *_ALSO_SERVES.get(form or "", ()))), None)
    if form is None:
        if is_certificate:
            yield look("form", "The certificate says so, but it is not the endorsement itself.")
    elif at is not None and is_certificate:
        yield look(
            "form", f"The certificate cites {forms[at]}, but it is not that form itself.", f"forms.{at}"
        )
    elif at is not None:
        yield passed("form", f"It is form {forms[at]}.", f"forms.{at}")
    elif forms or is_certificate:
        what = "certificate" if is_certificate else "endorsement"
        shown = f"shows only {' and '.join(forms)}" if forms else "shows no endorsement form"
        yield failed("form", f"This {what} {shown}, and endorsement {form} is needed.", "forms.0")
    else:
        yield not_clear("form", "form number")


def endorsed_policy(document: Document, policy: str | None) -> Checks:
    if policy is None:
        return
    if document.amends is None and document.kind == "endorsement":
        yield not_clear("policy", "policy")
    elif (amends := document.amends or "general_liability") == policy:
        yield passed("policy", f"It is on the {_label(policy)} policy.", "amends")
    else:
        said = f"This is on the {_label(amends)} policy, and it is needed on the {_label(policy)} policy."
        yield failed("policy", said, "amends")


def _label(part: str) -> str:
    return part_labels().get(part, _spelt(part)).lower()


def _spelt(part: str | None) -> str:
    return (part or "").replace("_", " ")


def _ended(name: str) -> str:
    return f"{name.removesuffix('.')}."
