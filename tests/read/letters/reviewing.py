"""Letters and reports through the whole product, with a scripted model."""

import json
from dataclasses import replace
from pathlib import Path

import kit
from kit.app.files.loading import read_options, read_sources
from kit.llm.calls import Answer
from kit.read.sources import Source

CONTRACTOR = Path(__file__).parents[2] / "fixtures" / "contractor"
HEADER = "Vendor,Job,Invoice,Amount Held,Hold Date,Hold Reason\n"
LETTER = """Marlow Ridge Builders
November 16, 2026
Osprey Paving
We are holding invoice 6120 ($900.00) on job 24-101 because your W-9 is missing. Your GL is fine.
"""
# The rules find neither the hold nor its reason.
ODD_LETTER = """Marlow Ridge Builders
November 16, 2026
Osprey Paving
About invoice 6120 ($900.00) and the paper for injured staff, see my last note. Your GL is fine.
"""


def letter_reply(*reasons, **changes):
    needs = [{"clause": clause, "kind": kind} for clause, kind in reasons]
    invoice = {"number": "6120", "amount": "$900.00", "status": "held", "reasons": needs}
    reply = {"subcontractor": "Osprey Paving", "job": "", "date": "November 16, 2026"}
    invoice |= {name: value for name, value in changes.items() if name in invoice}
    return reply | {name: value for name, value in changes.items() if name in reply} | {"invoices": [invoice]}


ODD_REPLY = letter_reply((4, "workers_comp"))


class Model:
    def __init__(self, reply):
        self.text, self.sent = reply if isinstance(reply, str) else json.dumps(reply), []

    def __call__(self, prompt):
        self.sent.append(prompt.document)
        return Answer(self.text)


def taken_in(files, model=None, reader="auto", **options):
    options = replace(
        read_options(regime="standard", reader=reader if model else "rules", **options), call=model
    )
    return read_sources([Source(name, text.encode()) for name, text in files.items()], options)


def reviewed(files, model=None, **options):
    return kit.review(taken_in(files, model, **options).portfolio, as_of="2026-11-20")


def cited(review):
    return review.rows["part"].astype("str").fillna(review.rows["item_class"].astype("str")).dropna().tolist()


def codes(review):
    return {problem.code for problem in review.problems}
