"""The sample corpus, written out in other formats, gives gold's verdicts."""

import json

import pytest

from evals.datasets.invented.saved_as import as_pdf, as_word
from kit import resources
from tests.read.intake.reading import Read, as_csv
from tests.read.intake.writers import as_xlsx

GOLD = [json.loads(line)["payment"] for line in (resources.DATA / "gold.jsonl").read_text().splitlines()]
PAYMENT = ["application_ref", "payee_name", "project", "verification_regime", "payment_state", "hold_set_on"]
PAYMENT += ["released_on", "release_decided_by", "amount_held"]
ITEM = ["item_ref", "item_class", "flag_status", "last_verified", "evidence_received"]


def documents(suffix, write):
    return {
        path.stem + suffix: write(path.read_text()) for path in sorted(resources.SAMPLE_CORPUS.glob("*.txt"))
    }


def hold(payment):
    return [*(payment.get(name) for name in PAYMENT), ", ".join(payment["hold_cited_refs"])]


def one_table():
    rows = [[*hold(p), *(item.get(name) for name in ITEM)] for p in GOLD for item in p["items"] or [{}]]
    return [[*PAYMENT, "Reason for Hold", *ITEM], *rows]


def linked():
    owned = [([p["payee_name"], p["application_ref"]], item) for p in GOLD for item in p["items"]]
    return {
        "holds": [[*PAYMENT, "Reason for Hold"], *map(hold, GOLD)],
        "items": [
            ["Vendor", "Invoice", *ITEM[:-1]],
            *([*owner, *(item[name] for name in ITEM[:-1])] for owner, item in owned),
        ],
        "log": [
            ["Vendor", "Invoice", "Item Ref", "Received Date"],
            *([*owner, item["item_ref"], day] for owner, item in owned if (day := item["evidence_received"])),
        ],
    }


FORMATS = {
    "PDF": lambda: documents(".pdf", lambda text: as_pdf(text, lines_a_page=17)),
    "Word": lambda: documents(".docx", as_word),
    "one table": lambda: {"register.csv": as_csv(one_table())},
    "linked files": lambda: {f"{name}.csv": as_csv(rows) for name, rows in linked().items()},
    "linked sheets": lambda: {"register.xlsx": as_xlsx(**linked())},
}


def graded(payment):
    return (
        [payment.get(name) for name in (*PAYMENT, "well_founded", "escalate")],
        [[item[name] for name in ITEM] for item in payment["items"]],
        [[row["item_ref"], row["currency"], row.get("refresh_due")] for row in payment["rows"]],
    )


@pytest.mark.parametrize("name", FORMATS)
def test_the_corpus_gives_gold(name):
    read = Read(FORMATS[name]())
    assert list(map(graded, read.payments)) == list(map(graded, GOLD))
    assert read.review.problems == []
