"""Tiny invented hold files, sent through the real reader."""

import json
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import kit
from kit.app.files.loading import load_sources, read_options
from kit.cli import main
from kit.read.sources import Source
from kit.report.json_report import to_json

FIXTURES = Path(__file__).parent / "fixtures"
SAMPLE = (FIXTURES / "hold-file.txt").read_text(encoding="utf-8")
CONTACT_DETAILS = ("Accounts desk", "4417", "RM-990231", "Treasury", "555-0142")
ODD_NAMES = ["=1+1", "<b>x</b>", "![a](b)", "[red]x[/red] $a$ :smile:"]


def section(heading, *lines):
    return "\n".join([heading, "-" * len(heading), *filter(None, lines), "", ""])


def labelled(label, value):
    return None if value is None else f"{label}: {value}"


def item(ref="CI-1", kind="certificate_of_insurance", flag="expired", verified="2027-03-01", evidence="none"):
    return section(
        f"Compliance Item {ref}",
        labelled("Class", kind),
        labelled("Flag", flag),
        labelled("Last verified", verified),
        labelled("Evidence received", evidence),
    )


def hold(
    *items,
    cites="CI-1",
    state="held",
    held="2027-03-10",
    regime="standard",
    drawn="2027-03-22",
    amount="$1,000.00",
    ref="PA-1",
    payee="Orrell Glazing",
    project="Tamsin Road Depot",
):
    return "".join(
        [
            section("Pay Application", ref),
            section("Payee", payee),
            section("Project", project, labelled("Verification regime", regime)),
            section("Cycle", f"Cycle 2027-03, file drawn {drawn}") if drawn else "",
            section(
                "Payment Status",
                labelled("State", state),
                labelled("Hold set on", held),
                labelled("Amount held", amount),
                "Released on: not released",
                "Release decided by: nothing has been released",
            ),
            section("Hold Notice", cites) if cites else "",
            *items,
        ]
    )


def load(*texts, **options):
    contents = [text if isinstance(text, bytes) else text.encode() for text in texts]
    sources = [Source(f"{number}.txt", content) for number, content in enumerate(contents, 1)]
    return load_sources(sources, read_options(**options))


def report(*texts, as_of="hold", **options):
    return json.loads(to_json(kit.review(load(*texts, **options), as_of=as_of)))


def payment(text, **options):
    (only,) = report(text, **options)["payments"]
    return only


def row(text, **options):
    (only,) = payment(text, **options)["rows"]
    return only


def line_of(text, words):
    return next(number for number, line in enumerate(text.split("\n"), 1) if words in line)


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run_command(arguments, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["hold-reason", *map(str, arguments)])
    with pytest.raises(SystemExit) as stop:
        main()
    return Ran(stop.value.code or 0, *capsys.readouterr())
