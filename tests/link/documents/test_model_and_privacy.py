"""What a model may read of a document, and where tax numbers never go. The provider is a script."""

import io
import re
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pandas as pd
import pytest

import kit
from evals.bench.forms import Text
from kit.app.files.loading import read_options, read_sources
from kit.app.files.model_reading import ModelReading
from kit.app.session.data import Data
from kit.read.sources import find_sources
from kit.workspace.workspace import Workspace
from tests.cli.test_queue import NOTICE
from tests.fake_provider import fails, says
from tests.holds import SAMPLE
from tests.link.documents.cases import TARN, hold, lapsed, table
from tests.link.documents.files import certificate_pdf, email, folder
from tests.read.documents.drawing import pdf
from tests.read.documents.test_forms import payroll_2008, w9

LICENCE = """
CONTRACTORS STATE LICENSE BOARD
License Number @140 771204
Classification @140 C-17
Tax ID: 98-7654321
Tarn Glass
Good until 10/31/2028
"""
TAX_NUMBER = re.compile(rb"7654321|987654320|987-65-4322")
W9_AS_TEXT = (
    "W-9\nTaxpayer Identification Number\nName: Marta Castellan\n98-7654321\n"
    "Under penalties of perjury, I certify that I am a U.S. person."
)


def reply(party=TARN, expires="2028-10-31"):
    return says({"party": party, "project": None, "covers": [{"expires_on": expires}]})


def read(files, reader="auto"):
    portfolio = kit.load(folder("in", files), reader=reader)
    return [one.document for one in portfolio.documents], [problem.message for problem in portfolio.problems]


def test_a_model_fills_what_the_rules_left_unread(serve):
    provider = serve(reply())
    (by_rules,), _ = read({"licence.pdf": pdf(LICENCE)}, "rules")
    assert (by_rules.kind, by_rules.party, by_rules.covers[0].expires_on) == ("licence", None, None)
    (document,), problems = read({"copy.pdf": (folder("in", {}) / "licence.pdf").read_bytes()})
    assert (document.party, str(document.covers[0].expires_on), document.read_by) == (
        TARN,
        "2028-10-31",
        "model",
    )
    assert (document.boxes.keys(), problems) == ({"party", "covers.0.expires_on"}, [])
    (request,) = provider.requests
    assert not TAX_NUMBER.search(request.raw.encode())


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (reply("Orrell Roofing", "2029-10-31"), "not on the page"),
        (says("I cannot help with that."), "a second was no better"),
        (fails(401), "key"),
    ],
    ids=["invented values", "no JSON", "a refused call"],
)
def test_the_rules_reading_stands_where_the_model_fails(serve, step, said):
    serve(step)
    (document,), problems = read({"licence.pdf": pdf(LICENCE)})
    assert (document.party, document.covers[0].expires_on, document.read_by) == (None, None, "text")
    assert any(said in problem.lower() for problem in problems)


def test_a_name_is_kept_as_the_page_has_it(serve):
    serve(reply("Tarn-Glass."))
    (document,), _ = read({"licence.pdf": pdf(LICENCE)})
    assert document.party == TARN


def test_a_model_never_replaces_what_the_rules_read(serve):
    serve(reply(TARN))
    (document,), _ = read({"licence.pdf": pdf(LICENCE + "Business Name @140 Orrell Roofing")})
    assert (document.party, str(document.covers[0].expires_on)) == ("Orrell Roofing", "2028-10-31")


def test_a_dry_run_shows_the_request_and_a_whole_reading_is_not_sent(serve, command):
    provider = serve(reply())
    files = folder("in", {"licence.pdf": pdf(LICENCE), "cert.pdf": certificate_pdf()})
    shown = command("review", files, "--reader", "model", "--dry-run").out
    assert (re.findall("=== (.*)", shown), "Good until" in shown, provider.requests) == (
        ["licence.pdf"],
        True,
        [],
    )


def private_files():
    untitled = [text for text in w9() if text.size < 14]
    return {
        "nameless W-9.pdf": pdf(w9("")),
        "W-9 with no title.pdf": pdf(untitled),
        "W-9.txt": W9_AS_TEXT,
        "W-9.eml": email(W9_AS_TEXT),
        "payroll with no week.pdf": pdf(payroll_2008(""), size=(792, 612)),
        "notice and W-9.pdf": pdf(NOTICE, w9()),
        "letter and payroll.pdf": pdf(
            [Text(40, 50, "With our compliments")], payroll_2008(), size=(792, 612)
        ),
    }


@pytest.mark.parametrize("route", ["auto", "model", "dry run", "app"])
def test_a_w9_or_a_payroll_is_never_sent(serve, command, route):
    provider, files = serve(says({"application_ref": None, "items": []})), folder("in", private_files())
    if route == "app":
        sources, options = find_sources([files]), read_options()
        data = Data.of_files("uploads", sources, read_sources(sources, options))
        for text in filter(None, map(data.text_of, private_files())):
            ModelReading(text, options).start().result()
    shown = command("review", files, "--reader", "model", "--dry-run").out if route == "dry run" else ""
    if route in ("auto", "model"):
        command("review", files, "--reader", route)
    sent = shown + "".join(request.raw for request in provider.requests)
    assert ("PA-7" in sent) == (route != "auto")  # the notice itself may go
    assert not re.search("Castellan|perjury|Pat Doe|Juniper|7654321", sent)


def unpacked(data):
    """Bytes with whatever is compressed inside them."""
    if data.startswith(b"PK"):
        archive = ZipFile(io.BytesIO(data))
        return b"".join(map(archive.read, archive.namelist()))
    return pd.read_parquet(io.BytesIO(data)).to_csv().encode() if data.startswith(b"PAR1") else data


@pytest.mark.slow
def test_tax_numbers_are_kept_only_in_the_originals(command, home):
    tables = {
        "holds.csv": table([hold("Need W-9, EIN 98-7654321", **{"Tax ID": "98-7654321"})]),
        "items.csv": table([lapsed() | {"SSN": "987654320", "Comments": "owner is 987-65-4322"}]),
    }
    tables["tracker.csv"] = "Subcontractor,GL Exp,Auto Exp,W-9\nTarn Glass,2027-01-01,2027-01-01,98-7654321\n"
    others = {"hold.txt": SAMPLE + "\nFile Notes\n----------\nTheir EIN is 98-7654321.\n"}
    files = folder("in", tables | others | private_files())
    imported = command("import", files, "--regime", "standard")
    workspace = home / "workspace.sqlite"
    outputs = {
        "import": imported,
        "documents": command("documents", files, "--format", "json"),
        "queue": command("queue", "--format", "json"),
    }
    found = {name: (ran.out + ran.err).encode() for name, ran in outputs.items()}
    for ending in ("json", "csv", "xlsx", "html", "txt"):
        command("review", "--workspace", workspace, "--output", home / f"review.{ending}")
    found |= {
        path.name: unpacked(path.read_bytes())
        for path in home.rglob("*")
        if path.is_file() and path != workspace
    }
    with closing(sqlite3.connect(workspace)) as connection:
        for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            cells = (cell for row in connection.execute(f"SELECT * FROM {name}") for cell in row)
            found[name] = b" ".join(
                unpacked(cell) if isinstance(cell, bytes) else str(cell).encode() for cell in cells
            )
    assert b"Need W-9" in found["review.json"]
    assert [name for name, content in found.items() if TAX_NUMBER.search(content)] == ["originals"]


def test_a_models_reading_of_a_stored_document_is_kept_through_later_imports(serve, command, path):
    serve(reply())
    files = folder("in", {"licence.pdf": pdf(LICENCE)})
    for reader, party in (("rules", None), ("auto", TARN), ("rules", TARN)):
        command("import", files, "--reader", reader)
        assert [one.document.party for one in Workspace(path).portfolio().documents] == [party]
