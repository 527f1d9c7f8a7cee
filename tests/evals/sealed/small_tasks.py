"""A sealed set of a few documents, memos, letters and a week in each split. All invented, and no scans."""

from evals.datasets.gold import Gold
from evals.datasets.invented.saved_as import as_pdf
from evals.run.record import FileRecord, ReadDocument, ReadHold
from evals.seal.manifest import write_seal
from tests.fake_provider import says

GL = {"requirement": "certificate_of_insurance", "part": "general_liability"}
WC = {"requirement": "certificate_of_insurance", "part": "workers_comp"}
WAIVER = {"requirement": "lien_waiver_prior_cycle", "part": "conditional", "period": "2026-10"}
TAX_NUMBER = "12-3456789"
USAGE = {"prompt_tokens": 1000, "completion_tokens": 200, "input_tokens": 1000, "output_tokens": 200}
FAMILIES = {"pilot": "Quarry", "confirmation": "Thistle"}  # no name may be in two splits

CERTIFICATE = """CERTIFICATE OF LIABILITY INSURANCE   DATE 11/24/2026

PRODUCER
Tarn Insurance Agency

INSURED
{name} Electric, Inc.

TYPE OF INSURANCE                             POLICY NUMBER      POLICY EFF      POLICY EXP
COMMERCIAL GENERAL LIABILITY      GL-5582                     11/15/2026         11/15/2027

CERTIFICATE HOLDER
Marlow Ridge Builders
"""
# The rules find no label before the name, so the model is asked for it.
UNLABELLED_WAIVER = """CONDITIONAL WAIVER AND RELEASE ON PROGRESS PAYMENT

{name} Roofing

Job Location: {name} School
Through Date: 10/31/2026
This document waives and releases lien rights once payment is received.
"""
W9 = """Form W-9   Request for Taxpayer Identification Number and Certification

Name: {name} Paving LLC
Employer identification number: 12-3456789
"""
LETTER = """November 16, 2026

To: {name} Glazing
Job: {name} Library

We are holding invoice 4471 for $48,200.00 because your general liability has expired.
"""
REPORT = """Vendor,Invoice,Amount Held,Hold Date,Hold Reason
{name} Masonry,101,1000.00,11/16/2026,GL expired
{name} Drywall,102,200.00,11/16/2026,GL expired
{name} Tile,103,30.00,11/16/2026,GL expired
"""
TRACKER = """Subcontractor,GL,WC,Last Checked
{name} Masonry,11/15/2026,06/01/2027,11/16/2026
{name} Drywall,11/15/2027,06/01/2027,11/18/2026
{name} Tile,11/15/2027,11/01/2026,11/18/2026
"""


def cases(name):
    """By id: the stratum, the files, and the answer under its task's name."""
    cover = {"part": "general_liability", "effective_on": "2026-11-15", "expires_on": "2027-11-15"}
    certificate = {"kind": "certificate_of_insurance", "party": f"{name} Electric, Inc."}
    certificate |= {"dated": "2026-11-24", "covers": [cover]}
    waiver = {"kind": "lien_waiver", "party": f"{name} Roofing"}
    waiver |= {"covers": [{"part": "conditional", "through": "2026-10-31"}]}
    letter = {"payee": f"{name} Glazing", "job": f"{name} Library", "invoice": "4471"}
    letter |= {"dated": "2026-11-16", "amount": "48200.00", "cited": [GL]}
    payments = [
        {"invoice": invoice, "payee": f"{name} {trade}", "amount": amount, "group": group}
        | {"something_open": trade != "Drywall"}
        for invoice, trade, amount, group in (
            ("101", "Masonry", "1000.00", "well_founded"),
            ("102", "Drywall", "200.00", "held_for_no_reason"),
            ("103", "Tile", "30.00", "held_for_no_reason"),  # its workers' compensation has lapsed
        )
    ]
    memo = {"held_on": "2026-11-16", "cited": [WC, WAIVER]}
    memos = {"Quarry": "GL ok; need WC cert and Oct cond waiver", "Thistle": "WC expired, Oct cond waiver"}
    return {
        "certificate": ("text", {"a.pdf": CERTIFICATE}, {"document": certificate}),
        "waiver": ("unlabelled", {"b.pdf": UNLABELLED_WAIVER}, {"document": waiver}),
        "w9": ("text", {"c.pdf": W9}, {"document": {"kind": "w9", "party": f"{name} Paving LLC"}}),
        "memo": ("short", {"d.txt": memos[name]}, {"memo": memo}),
        "letter": ("plain", {"e.txt": LETTER}, {"letter": letter}),
        "thanks": ("plain", {"f.txt": "Thank you for lunch at {name}."}, {"letter": {"is_hold": False}}),
        "week": (
            "csv",
            {"week/on-hold.csv": REPORT, "week/tracker.csv": TRACKER},
            {"week": {"as_of": "2026-11-20", "payments": payments}},
        ),
    }


def gold_of(case, split="pilot"):
    stratum, files, answer = cases(FAMILIES[split])[case]
    return Gold(
        id=case if split == "pilot" else f"held-out-{case}",
        file=f"{split}/{next(iter(files)).partition('/')[0]}",
        task=next(iter(answer)),
        split=split,
        stratum=stratum,
        private=(TAX_NUMBER,) if case == "w9" else (),
        **answer,
    )


def write_small_tasks(folder):
    lines = []
    for split, name in FAMILIES.items():
        for case, (_, files, _) in cases(name).items():
            lines.append(gold_of(case, split).to_line())
            for file, template in files.items():
                path, text = folder / "corpus" / split / file, template.format(name=name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(as_pdf(text) if path.suffix == ".pdf" else text.encode())
    (folder / "gold.jsonl").write_text("".join(lines))
    write_seal(folder)
    return folder


def right_answer(gold):
    """The record of a reader that read everything, as JSON that a test can spoil."""
    documents = [ReadDocument(**gold.document.model_dump())] if gold.document else []
    holds = [ReadHold(**gold.memo.model_dump())] if gold.memo else []
    if gold.letter and gold.letter.is_hold:
        holds = [ReadHold(**gold.letter.model_dump())]
    if gold.week:
        holds = [
            ReadHold(**held.model_dump(), nothing_open=not held.something_open) for held in gold.week.payments
        ]
    return FileRecord(id=gold.id, seconds=0, documents=documents, holds=holds).model_dump(mode="json")


def names_the_roofer(usage=USAGE):
    """A step for the scripted provider. It gives the waiver's party, and finds nothing in any other file."""
    nothing = {"application_ref": "unknown", "items": [], "invoices": [], "kinds": []}
    return says({"party": "Quarry Roofing", **nothing}, usage=usage)
