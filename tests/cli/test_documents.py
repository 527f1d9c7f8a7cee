import json

from tests.read.documents.drawing import pdf
from tests.read.documents.test_waivers import CALIFORNIA
from tests.read.intake.reading import FIXTURES

CERTIFICATE, WAIVER = "certificate_of_insurance", "lien_waiver"
DUNMORE, LAKEVIEW, ORCHARD = (
    "Dunmore Steel Erectors",
    "24-101 Lakeview Medical Office",
    "24-102 Orchard Elementary",
)
RECEIVED = {
    "Alder Creek COI 2026-27.pdf": (
        CERTIFICATE,
        "Alder Creek Electric, Inc.",
        None,
        {"general_liability": "2027-11-15"},
    ),
    "Dunmore uncond Oct Lakeview.pdf": (WAIVER, DUNMORE, LAKEVIEW, {"unconditional": "2026-10-31"}),
    "Dunmore waiver Orchard.pdf": (WAIVER, DUNMORE, ORCHARD, {"unconditional": "2026-09-30"}),
    "RE Brightwater cert.eml > Cert.pdf": (
        CERTIFICATE,
        "Brightwater Plumbing LLC",
        None,
        {"general_liability": "2027-06-01", "auto": "2027-06-01"},
    ),
    "SKM_C36826111914.pdf": ("w9", "Castellan Drywall & Acoustics", None, {None: None}),
    "Brightwater WC.pdf": (CERTIFICATE, "Brightwater Plumbing LLC", None, {"workers_comp": "2027-10-31"}),
    "Juniper CPR 11-7.pdf": ("certified_payroll", "Juniper Ridge Sitework", ORCHARD, {None: "2026-11-07"}),
    "Fennick license.eml": ("other", None, None, {}),
    "Ironvale COI.pdf": (CERTIFICATE, "Ironvale Glass", None, {"general_liability": "2026-11-01"}),
    "Dunmore uncond Oct Orchard.pdf": (WAIVER, DUNMORE, ORCHARD, {"unconditional": "2026-10-31"}),
}


def test_four_weeks_of_a_contractors_documents(command, shared_ocr_cache):
    status, out, err = command(
        "documents", *sorted(FIXTURES.glob("contractor/*/received")), "--format", "json"
    )
    report = json.loads(out)
    found = {document["source"]: document for document in report["documents"]}
    assert (status, err, report["format"], report["problems"]) == (0, "", 1, [])
    assert {
        name: (
            d["kind"],
            d["party"],
            d["project"],
            {c["part"]: c["expires_on"] or c["through"] for c in d["covers"]},
        )
        for name, d in found.items()
    } == RECEIVED
    assert found["SKM_C36826111914.pdf"].items() >= {"dated": "2026-11-19", "read_by": "ocr"}.items()
    assert found["RE Brightwater cert.eml > Cert.pdf"]["received_on"] == "2026-11-27"
    assert found["Alder Creek COI 2026-27.pdf"]["covers"][0]["limit"] == "1000000.00"


def test_the_table_names_what_could_not_be_read(command, tmp_path):
    (tmp_path / "[red]cut.pdf").write_bytes(b"%PDF-1.4")
    (tmp_path / "waiver.pdf").write_bytes(pdf(CALIFORNIA))
    status, out, err = command("documents", tmp_path)
    assert (status, "[red]cut.pdf: error: This PDF is damaged" in err) == (1, True)
    assert all(words in out for words in ("[red]cut.pdf", "unreadable", "unconditional through 2026-10-31"))
