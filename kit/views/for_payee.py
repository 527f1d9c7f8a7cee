"""What a requirement is called in a message to the payee: in full, with no column's heading or reference."""

import re
from collections.abc import Mapping
from typing import Any

from kit.domain.formatting import day
from kit.domain.requirement import SERVED_BY, SUPPLIERS_WAIVER
from kit.policy import Policy
from kit.reasons.trade_words import full_names, part_labels
from kit.views.names import period_of

_SPELT_OUT = {
    "subk": "subcontract",
    "ltr": "letter",
    "aff": "affidavit",
    "stmt": "statement",
    **dict.fromkeys(("agmt", "agrmt", "agr"), "agreement"),
    "cert": "certificate",
    "certs": "certificates",
    "docs": "documents",
    "ins": "insurance",
    "reg": "registration",
    "lic": "licence",
    "ack": "acknowledgement",
    "endt": "endorsement",
}
# A heading's words about the column itself, and those that come first in a paper's name.
_OF_COLUMN = re.compile(r"(?i)^have |\?|\b(?:rcvd|recd|rec'd|received|on file|exp|date|y/n)\b\.?")
_SIGNED = re.compile(r"(?i)(.+) (signed|executed|approved)$")
_LONGEST_INITIALS = 4


def name_for_payee(policy: Policy, item: Mapping[str, Any], *, is_waiver: bool) -> str:
    """As in "Lien waiver from Keel Lumber, through 31 Oct 2026"."""
    name, period = _name(policy, item), period_of(item["period"])
    if item["part"] in SERVED_BY["final"]:  # it has no through date
        return name
    if period and is_waiver:
        return f"{name}, through {day(period.end)}"
    return f"{name} for {period.in_words if period else item['period']}" if item["period"] else name


def _name(policy: Policy, item: Mapping[str, Any]) -> str:
    item_class, part, supplier = item["item_class"], item["part"], item["supplier"]
    if not item_class:
        return str(item["item_ref"])
    if supplier and part == SUPPLIERS_WAIVER:
        return f"Lien waiver from {supplier}"
    if part:
        name = full_names().get(part) or part_labels().get(part, part)
    else:
        label = policy.class_label(item_class)
        name = full_names().get(label) or (label if item_class in policy.classes else _from_heading(label))
    return f"{name} for {supplier}" if supplier else str(name)


def _from_heading(heading: str) -> str:
    """The office's own paperwork: "IW GOOD STANDING LTR" is "IW good standing letter"."""
    text = _SIGNED.sub(r"\2 \1", " ".join(_OF_COLUMN.sub(" ", heading).split()) or heading)

    def plain(word: str) -> str:
        is_shouted = word.isupper() and (len(word) > _LONGEST_INITIALS or (text.isupper() and len(word) > 3))
        return _SPELT_OUT.get(word.lower().rstrip("."), word.lower() if is_shouted else word)

    name = " ".join(map(plain, text.split()))
    return name[:1].upper() + name[1:]
