"""What a model may add to a letter or a memo, and what it may not."""

from decimal import Decimal

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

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
MEMO = "the blue folder is stale"  # beyond the learned reader too
GUESSED = "no proof their crew is covered if hurt on the job"
UNREAD_LETTER = LETTER.replace("your W-9 is missing", MEMO)


def report(*memos):
    rows = (f'Osprey Paving,24-101,{at},900,2026-11-16,"{memo}"\n' for at, memo in enumerate(memos, 6120))
    return {"holds.csv": HEADER + "".join(rows)}


def memo_reply(*kinds):
    return {"kinds": kinds}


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
    reply = letter_reply((4, "workers_comp"), **change)
    review = reviewed({"a.txt": ODD_LETTER}, Model(reply))
    assert review.payments[column].isna().tolist() == [True]
    assert "model_unsupported" in codes(review)


HOSTILE = [
    "",
    "I cannot help with that.",
    "[]",
    '{"invoices": null, "kinds": null}',
    '{"invoices": [{}], "kinds": [{}]}',
    letter_reply(),
    letter_reply((5, "general_liability")),
    letter_reply((5, "w9_tax_form")),
    letter_reply((5, "other")),
    letter_reply((99, "umbrella")),
    letter_reply((3, "w9_tax_form")),
    letter_reply((4, "w9_tax_form")),
    letter_reply((4, "![x](y)"), number=" ", amount="-1e999", date="0"),
    letter_reply((4, "other"), status="released"),
]
KINDS = st.sampled_from(["workers_comp", "w9_tax_form", "general_liability", "other", "unsure", "compliance"])
JUNK = st.none() | st.integers(-1, 7) | st.text(max_size=5)
REASONS = st.lists(st.tuples(st.integers(1, 5) | JUNK, KINDS | JUNK), max_size=3)


def any_reply(reasons, kinds):
    return letter_reply(*reasons) | memo_reply(*kinds)


@pytest.mark.slow
@settings(max_examples=25, deadline=None)
@given(st.sampled_from(HOSTILE) | st.builds(any_reply, REASONS, st.lists(KINDS | JUNK, max_size=2)))
@example(any_reply([(4, "w9_tax_form")], ["w9_tax_form"]))
@example(any_reply([(5, "general_liability")], ["general_liability"]))
def test_no_reply_gives_a_firm_verdict_or_says_that_nothing_is_open(reply):
    files = {"a.txt": UNREAD_LETTER.replace("6120", "7000"), "b.txt": ODD_LETTER, "tracker.csv": ALL_IN_ORDER}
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
    reply = letter_reply((4, "w9_tax_form"), number="8812")
    assert reviewed({"a.txt": text}, Model(reply), reader="model").payments.empty


def test_private_numbers_are_not_sent():
    model = Model(ODD_REPLY)
    reviewed(
        {"a.txt": f"{ODD_LETTER}EIN 12-3456789, account 0012345678"} | report(f"{MEMO} 555-010-0142"), model
    )
    assert not any(number in "".join(model.sent) for number in ("3456789", "0012345678", "0142"))


def test_only_the_memos_that_the_rules_cannot_read_are_sent_and_each_once():
    model = Model(memo_reply("workers_comp"))
    review = reviewed(report(MEMO, MEMO, "W-9", "GL exp 11/15", GUESSED), model)
    assert model.sent == [f"1. {MEMO}"]
    assert cited(review) == [
        "workers_comp",
        "workers_comp",
        "w9_tax_form",
        "general_liability",
        "workers_comp",
    ]
    assert [one.lines for one in review.problems if one.code == "reason_by_model"] == [(2, 3)]
    assert ("workers_comp",) in [asked.proposed for asked in review.portfolio.questions]


@pytest.mark.parametrize("kind", ["unsure", "other"])
def test_a_clause_that_the_model_cannot_name_stays_undetermined(kind):
    review = reviewed(report(f"{MEMO}; the zorble is stale"), Model(memo_reply("workers_comp", kind)))
    assert cited(review) == ["workers_comp"]
    assert "reason_unplaced" in codes(review)
    assert not review.payments["other_reasons"].any()


def test_a_guess_is_not_sent_and_so_cannot_be_broken():
    model = Model(memo_reply("bond_rider"))
    files = report(GUESSED) | {
        "a.txt": LETTER.replace("your W-9 is missing", f"we have {GUESSED}").replace("6120", "7")
    }
    assert (cited(reviewed(files, model)), model.sent) == (["workers_comp"] * 2, [])


def test_only_the_unread_clause_of_a_letter_is_sent():
    model = Model(memo_reply("bond_rider"))
    assert cited(reviewed({"a.txt": UNREAD_LETTER}, model)) == ["bond_rider"]
    assert "Osprey" not in model.sent[0]


def test_a_model_cannot_make_a_hold_by_saying_other():
    assert reviewed({"a.txt": ODD_LETTER}, Model(letter_reply((4, "other")))).payments.empty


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
    reply = letter_reply((4, "workers_comp"), date="02/05/2027")
    text = ODD_LETTER.replace("November 16, 2026", "02/05/2027") + "Ask us about the cheque.\n"
    review = reviewed({"a.txt": text}, Model(reply))
    assert "model_unsupported" not in codes(review)
    assert any(
        'order of day and month in "02/05/2027" is not known' in one.message for one in review.problems
    )


def test_a_word_in_the_clause_does_not_override_the_kind():
    quote = "your claim against the property"
    text = ODD_LETTER.replace("the paper for injured staff", quote)
    review = reviewed({"a.txt": text}, Model(letter_reply((4, "lien_waiver_prior_cycle"))))
    assert cited(review) == ["lien_waiver_prior_cycle"]
