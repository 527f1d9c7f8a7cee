"""What a model may add to a letter or a memo, and what it may not."""

from decimal import Decimal

import pytest

from kit.app.files.loading import read_options, requests_for_model
from kit.read.mapping import Mapping
from kit.read.sources import Source
from tests.read.letters.cases import CASES
from tests.read.letters.reviewing import (
    HEADER,
    LETTER,
    ODD_LETTER,
    ODD_REPLY,
    Model,
    cited,
    codes,
    letter_reply,
    reviewed,
)

ALL_IN_ORDER = "Subcontractor,GL Exp,WC Exp,W-9\nOsprey Paving,2027-05-01,2027-05-01,Received\n"
MEMO = "paper for injured staff is stale"


def report(*memos):
    rows = (f'Osprey Paving,24-101,{at},900,2026-11-16,"{memo}"\n' for at, memo in enumerate(memos, 6120))
    return {"holds.csv": HEADER + "".join(rows)}


def memo_reply(quote, kind):
    return {"reasons": [{"quote": quote, "kind": kind}]}


def test_a_letter_that_the_rules_read_is_not_sent():
    model = Model(ODD_REPLY)
    assert (cited(reviewed({"a.txt": LETTER}, model)), model.sent) == (["w9_tax_form"], [])


def test_a_model_reads_what_the_rules_cannot_and_a_copy_costs_nothing():
    model = Model(ODD_REPLY)
    assert reviewed({"a.txt": ODD_LETTER}).payments.empty
    review = reviewed({"a.txt": ODD_LETTER, "b.txt": ODD_LETTER}, model)
    columns = ["payee_name", "application_ref", "amount_held", "group", "provisional"]
    assert review.payments[columns].to_numpy().tolist() == [
        ["Osprey Paving", "6120", Decimal(900), "well_founded", True]
    ]
    assert (cited(review), len(model.sent)) == (["workers_comp"], 1)


@pytest.mark.parametrize(
    ("change", "column"),
    [
        ({"subcontractor": "Oxbow Tile"}, "payee_name"),
        ({"subcontractor": "Marlow Ridge Builders"}, "payee_name"),
        ({"amount": "$9,000.00"}, "amount_held"),
        ({"date": "May 4, 2025"}, "hold_set_on"),
        ({"number": "2026"}, "application_ref"),
        ({"job": "Mill Street Clinic"}, "project"),
    ],
)
def test_a_value_that_the_letter_does_not_bear_out_is_left_out(change, column):
    reply = letter_reply(("paper for injured staff", "workers_comp"), **change)
    review = reviewed({"a.txt": ODD_LETTER}, Model(reply))
    assert review.payments[column].isna().tolist() == [True]
    assert "model_unsupported" in codes(review)


HOSTILE = [
    "",
    "I cannot help with that.",
    "[]",
    '{"invoices": null, "reasons": null}',
    '{"invoices": [{}], "reasons": [{}]}',
    letter_reply(),
    letter_reply(("GL", "general_liability")),
    letter_reply(("Your GL is fine", "w9_tax_form")),
    letter_reply(("is fine", "other")),
    letter_reply(("expired umbrella", "umbrella")),
    letter_reply(("Osprey Paving", "w9_tax_form")),
    letter_reply(("paper for injured staff", "w9_tax_form")),
    letter_reply(("paper for injured staff", "![x](y)"), number=" ", amount="-1e999", date="0"),
    letter_reply(("W-9", "other"), status="released"),
]


@pytest.mark.slow
@pytest.mark.parametrize("reply", HOSTILE, ids=range(len(HOSTILE)))
def test_no_reply_gives_a_firm_verdict_or_says_that_nothing_is_open(reply):
    if isinstance(reply, dict):
        reply = reply | {"reasons": reply["invoices"][0]["reasons"]}
    files = {"a.txt": ODD_LETTER.replace("6120", "7000"), "b.txt": ODD_LETTER, "tracker.csv": ALL_IN_ORDER}
    memo = {"holds.csv": report(f"GL ok; {MEMO}")["holds.csv"].replace("6120", "15")}
    review = reviewed(files | memo, Model(reply))
    payments = review.payments
    assert (payments["provisional"] | payments["well_founded"].isna()).all()
    assert not payments["nothing_open"].any()
    assert "general_liability" not in cited(review)


@pytest.mark.parametrize("reply", HOSTILE, ids=range(len(HOSTILE)))
def test_no_reply_undoes_what_the_rules_read(reply):
    review = reviewed({"a.txt": LETTER}, Model(reply), reader="model")
    assert cited(review) == ["w9_tax_form"]
    assert review.payments[["amount_held", "provisional"]].to_numpy().tolist() == [[Decimal(900), True]]


def test_a_model_cannot_make_a_hold_of_a_warning():
    text = CASES["a hold on its way"][0].text
    reply = letter_reply(("W-9", "w9_tax_form"), number="8812")
    assert reviewed({"a.txt": text}, Model(reply), reader="model").payments.empty


def test_private_numbers_are_not_sent():
    model = Model(ODD_REPLY)
    reviewed(
        {"a.txt": f"{ODD_LETTER}EIN 12-3456789, account 0012345678"} | report(f"{MEMO} 555-010-0142"), model
    )
    assert not any(number in "".join(model.sent) for number in ("3456789", "0012345678", "0142"))


def test_only_the_memos_that_the_rules_cannot_read_are_sent_and_each_once():
    model = Model(memo_reply("paper for injured staff", "workers_comp"))
    review = reviewed(report(MEMO, MEMO, "W-9", "GL exp 11/15"), model)
    assert model.sent == [f"Note: {MEMO}"]
    assert cited(review) == ["workers_comp", "workers_comp", "w9_tax_form", "general_liability"]
    assert [one.lines for one in review.problems if one.code == "reason_by_model"] == [(2, 3)]
    assert ("workers_comp",) in [asked.proposed for asked in review.portfolio.questions]


def test_a_clause_that_the_model_passes_over_stays_undetermined():
    review = reviewed(report(f"{MEMO}; blue folder"), Model(memo_reply("injured staff", "workers_comp")))
    assert cited(review) == ["workers_comp"]
    assert "reason_unplaced" in codes(review)


def test_an_answered_memo_is_not_sent():
    model, mapping = Model("{}"), Mapping.empty().with_answer("reasons", MEMO, "auto")
    assert (cited(reviewed(report(MEMO), model, mapping=mapping)), model.sent) == (["auto"], [])


def test_a_dry_run_lists_letters_and_memos():
    files = {"a.txt": ODD_LETTER, "b.txt": LETTER} | report(MEMO)
    sources = [Source(name, text.encode()) for name, text in files.items()]
    assert [name for name, _ in requests_for_model(sources, read_options(reader="auto"))] == [
        "a.txt",
        "holds.csv:2",
    ]


def test_a_date_that_is_either_of_two_days_is_not_blamed_on_the_model():
    reply = letter_reply(("paper for injured staff", "workers_comp"), date="02/05/2027")
    text = ODD_LETTER.replace("November 16, 2026", "02/05/2027") + "Ask us about the cheque.\n"
    review = reviewed({"a.txt": text}, Model(reply))
    assert "model_unsupported" not in codes(review)
    assert any(
        'order of day and month in "02/05/2027" is not known' in one.message for one in review.problems
    )


def test_a_word_in_the_quote_does_not_override_the_kind():
    quote = "your claim against the property"
    text = ODD_LETTER.replace("the paper for injured staff", quote)
    review = reviewed({"a.txt": text}, Model(letter_reply((quote, "lien_waiver_prior_cycle"))))
    assert cited(review) == ["lien_waiver_prior_cycle"]
