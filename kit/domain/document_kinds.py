"""The kinds of document that come in. A new kind needs a row here, and its wording in data/documents.json."""

from typing import Literal, NamedTuple

DocumentKind = Literal[
    "certificate_of_insurance",
    "lien_waiver",
    "w9",
    "certified_payroll",
    "licence",
    "bond",
    "endorsement",
    "cancellation",
    "reinstatement",
    "pay_application",
    "other",
]
CoverageValue = Literal["effective_on", "expires_on", "through", "limit"]

_TERM: tuple[CoverageValue, ...] = ("effective_on", "expires_on")


class KindRules(NamedTuple):
    label: str
    item_class: str | None  # the requirement that it is evidence for
    values: tuple[CoverageValue, ...] = ()  # those that each of its coverages may have
    must_show: CoverageValue | None = None  # the date without which it cannot be judged
    what_expires: str = "one"  # as in "This is the policy that expired"
    is_for_a_job: bool = False
    is_signed: bool = False
    is_private: bool = False  # it is never sent to a model


KINDS: dict[DocumentKind, KindRules] = {
    "certificate_of_insurance": KindRules(
        "Insurance certificate",
        "certificate_of_insurance",
        (*_TERM, "limit"),
        must_show="expires_on",
        what_expires="policy",
    ),
    "lien_waiver": KindRules(
        "Lien waiver",
        "lien_waiver_prior_cycle",
        ("through",),
        must_show="through",
        is_for_a_job=True,
        is_signed=True,
    ),
    "w9": KindRules("W-9", "w9_tax_form", is_signed=True, is_private=True),
    "certified_payroll": KindRules(
        "Certified payroll",
        "certified_payroll",
        ("through",),
        must_show="through",
        is_for_a_job=True,
        is_signed=True,
        is_private=True,
    ),
    "licence": KindRules(
        "Licence", "subcontractor_licence", _TERM, must_show="expires_on", what_expires="licence"
    ),
    "bond": KindRules("Bond", "bond_rider", _TERM, what_expires="bond"),
    "endorsement": KindRules("Endorsement", "certificate_of_insurance", _TERM, what_expires="endorsement"),
    # Each of their coverages names its own requirement, and `effective_on` is the day of the change.
    "cancellation": KindRules("Cancellation", None, ("effective_on",)),
    "reinstatement": KindRules("Reinstatement", None, _TERM),
    "pay_application": KindRules("Pay application", None),
    "other": KindRules("Not recognised", None, _TERM),
}
NOTICE_KINDS: tuple[DocumentKind, ...] = ("cancellation", "reinstatement")
PRIVATE_KINDS = tuple(kind for kind, rules in KINDS.items() if rules.is_private)
