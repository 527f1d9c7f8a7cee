"""Documents, and the replies that a faultless model would give for them."""

import copy
import json
from pathlib import Path

from kit import resources
from kit.formats.text import SourceText
from kit.read.model.reply import Reply

FIXTURES = Path(__file__).parents[2] / "fixtures"


def _document(path):
    return SourceText(path.name, path.read_text(encoding="utf-8"))


def _item(*values):
    names = ("item_ref", "item_class", "flag_status", "last_verified", "evidence_received")
    return dict(zip(names, values, strict=True))


HOLD_FILE = _document(FIXTURES / "hold-file.txt")
HOLD_FILE_REPLY = {
    "application_ref": "PA-2027-0412",
    "payee_name": "Orrell Glazing",
    "verification_regime": "public_works",
    "payment_state": "held",
    "hold_set_on": "2027-03-10",
    "released_on": None,
    "release_decided_by": None,
    "hold_cited_refs": ["CI-81001", "CI-81002", "CI-81003", "CI-81004", "CI-81009"],
    "items": [
        _item("CI-81002", "certified_payroll", "deficient", "2027-03-01", "2027-02-26"),
        _item("CI-81001", "lien_waiver_prior_cycle", "not_received", "2027-03-02", "2027-03-05"),
        _item("CI-81003", "bond_rider", "not_received", None, None),
        _item("CI-81004", "w9_tax_form", "satisfied", "2026-08-14", "2026-08-12"),
        _item("CI-81005", "certificate_of_insurance", "expired", "2027-03-08", "2026-02-20"),
    ],
}

LETTER = _document(FIXTURES / "letter.txt")
LETTER_REPLY = {
    "application_ref": "PA-2027-0433",
    "payee_name": "Ashgill Roofing",
    "verification_regime": "standard",
    "payment_state": "held",
    "hold_set_on": "2027-03-15",
    "released_on": None,
    "release_decided_by": None,
    "hold_cited_refs": ["CI-81120", "CI-81121"],
    "items": [
        _item("CI-81120", "certificate_of_insurance", "expired", "2027-03-01", "2027-03-09"),
        _item("CI-81121", "lien_waiver_prior_cycle", "not_received", "2027-01-12", None),
    ],
}

GOLD = [json.loads(line) for line in (resources.DATA / "gold.jsonl").read_text(encoding="utf-8").splitlines()]
CORPUS = [_document(resources.SAMPLE_CORPUS / entry["file"]) for entry in GOLD]


def truthful(entry):
    return copy.deepcopy({name: entry["payment"][name] for name in Reply.model_fields})


def changed(reply, item_ref=None, **values):
    """A copy of a reply with other values for the payment, or for one item."""
    reply = copy.deepcopy(reply)
    next((item for item in reply["items"] if item["item_ref"] == item_ref), reply).update(values)
    return reply
