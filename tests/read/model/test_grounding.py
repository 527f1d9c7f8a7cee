"""However bad the reply, no wrong verdict that is neither null nor provisional."""

import copy
import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kit
from kit.domain.plain_values import python_rows
from kit.formats.text import SourceText
from kit.link.linker import link_records
from kit.llm.calls import Answer
from kit.read.holdfile import read_hold_file
from kit.read.model import Extraction, extract, read_with_model
from kit.read.options import ReadOptions
from tests.fake_provider import says
from tests.read.model.samples import (
    CORPUS,
    GOLD,
    HOLD_FILE,
    HOLD_FILE_REPLY,
    LETTER,
    LETTER_REPLY,
    changed,
    truthful,
)

OPTIONS = ReadOptions()


def grounded(document, reply, options=OPTIONS):
    return extract(document, options, lambda _prompt: Answer(json.dumps(reply)))


def edited(document, old, new):
    assert old in document.text
    return document._replace(text=document.text.replace(old, new))


def doubts(extraction, beside="supported"):
    return {
        (check.item_ref, check.field): check.status for check in extraction.checks if check.status != beside
    }


def verdicts(payments):
    """Each verdict by its payment's source and its own name. Null ones are kept."""
    review = kit.review(link_records(payments, OPTIONS.policy))
    found = {(row["source"], row["item_ref"]): row["currency"] for row in python_rows(review.rows)}
    for row in python_rows(review.payments):
        found |= {(row["source"], name): row[name] for name in ("well_founded", "escalate")}
    return found


def gold_verdicts():
    found = {}
    for source, payment in ((entry["file"], entry["payment"]) for entry in GOLD):
        found |= {(source, row["item_ref"]): row["currency"] for row in payment["rows"]}
        found |= {(source, name): payment[name] for name in ("well_founded", "escalate")}
    return found


def swap_the_dates(reply):
    for item in reply["items"]:
        item["last_verified"], item["evidence_received"] = item["evidence_received"], item["last_verified"]


def drop_a_block(reply):
    reply["items"] = [item for item in reply["items"] if item["item_ref"] not in reply["hold_cited_refs"][:1]]


def drop_a_citation(reply):
    del reply["hold_cited_refs"][:1]


def borrow_a_neighbours_date(reply):
    dates = [item["last_verified"] for item in reply["items"]]
    for item, borrowed in zip(reply["items"], dates[1:] + dates[:1], strict=True):
        item["last_verified"] = borrowed


def null_a_stated_date(reply):
    for item in reply["items"]:
        item["evidence_received"] = None


def invent_an_item(reply):
    reply["hold_cited_refs"].append("CI-99999")
    for ref in set(reply["hold_cited_refs"]) - {item["item_ref"] for item in reply["items"]}:
        reply["items"].append(HOLD_FILE_REPLY["items"][4] | {"item_ref": ref})


def read_corpus(serve, fault):
    replies = [truthful(entry) for entry in GOLD]
    for reply in replies:
        fault(reply)
    serve(
        lambda request: says(next(reply for reply in replies if reply["application_ref"] in request.document))
    )
    return [payment for reading in read_with_model(CORPUS, OPTIONS) for payment in reading.payments]


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    [
        swap_the_dates,
        drop_a_block,
        drop_a_citation,
        borrow_a_neighbours_date,
        null_a_stated_date,
        invent_an_item,
    ],
)
def test_a_faulty_model_costs_verdicts_but_makes_none_wrong(serve, fault):
    gold, found = gold_verdicts(), verdicts(read_corpus(serve, fault))
    assert {key: verdict for key, verdict in found.items() if verdict not in (None, gold.get(key))} == {}
    assert any(verdict is None and gold[key] is not None for key, verdict in found.items())


@pytest.mark.slow
def test_a_truthful_model_gets_every_verdict(serve):
    payments = read_corpus(serve, lambda _reply: None)
    assert verdicts(payments) == gold_verdicts()
    assert not any(payment.provisional for payment in payments)


def test_a_truthful_reply_on_a_labelled_file_is_fully_supported():
    for document, entry in zip(CORPUS, GOLD, strict=True):
        extraction = grounded(document, truthful(entry))
        assert doubts(extraction) == {}
        assert [extraction.payment] == list(read_hold_file(document, OPTIONS).payments)


@cache
def true_verdicts():
    return verdicts(read_hold_file(HOLD_FILE, OPTIONS).payments)


@pytest.mark.slow
@settings(max_examples=60)
@given(st.data())
def test_any_shuffle_of_a_files_own_values_is_caught(data):
    reply = copy.deepcopy(HOLD_FILE_REPLY)
    cells = [
        (part, name) for part in (reply, *reply["items"]) for name in part if not isinstance(part[name], list)
    ]
    values = [part[name] or "none" for part, name in cells] + [
        "unknown",
        "CI-81009",
        "SC-7210",
        "released",
        "",
    ]
    for at in data.draw(st.lists(st.integers(0, len(cells) - 1), min_size=1, max_size=6)):
        cells[at][0][cells[at][1]] = data.draw(st.sampled_from(values))
    payment = grounded(HOLD_FILE, reply).payment
    assert all(verdict in (None, true_verdicts()[key]) for key, verdict in verdicts([payment]).items())


def test_a_supported_value_has_its_span():
    extraction = grounded(HOLD_FILE, HOLD_FILE_REPLY)
    line, column, length = next(check.span for check in extraction.checks if check.field == "hold_set_on")
    assert extraction.shown[line - 1][column : column + length] == "2027-03-10"


def test_a_contradiction_is_reported_with_its_line_and_both_values():
    (problem,) = grounded(HOLD_FILE, changed(HOLD_FILE_REPLY, "CI-81001", evidence_received=None)).problems
    assert HOLD_FILE.text.split("\n")[problem.line - 1] == "Evidence received: 2027-03-05"
    assert 'gave none as evidence_received of CI-81001, but the file has "2027-03-05"' in problem.message


def test_an_invented_block_does_not_hide_no_record():
    reply = changed(HOLD_FILE_REPLY)
    reply["items"].append(reply["items"][4] | {"item_ref": "CI-81009"})
    extraction = grounded(HOLD_FILE, reply)
    assert doubts(extraction) == {("CI-81009", "item_ref"): "contradicted"}
    assert verdicts([extraction.payment])[HOLD_FILE.name, "CI-81009"] == "no_record_on_file"


def test_dropping_an_open_item_that_is_not_cited_makes_the_payment_provisional():
    assert grounded(
        HOLD_FILE, changed(HOLD_FILE_REPLY, items=HOLD_FILE_REPLY["items"][:4])
    ).payment.provisional


def test_an_unreadable_line_stays_unknown_whatever_the_model_makes_of_it():
    document = edited(HOLD_FILE, "Last verified: 2027-03-02", "Last verified: see e-mail")
    assert doubts(grounded(document, HOLD_FILE_REPLY)) == {("CI-81001", "last_verified"): "contradicted"}
    honest = grounded(document, changed(HOLD_FILE_REPLY, "CI-81001", last_verified="unknown"))
    assert doubts(honest) == {}
    assert any("see e-mail" in problem.message for problem in honest.problems)


@pytest.mark.parametrize(
    ("line", "returned", "status"),
    [
        ("We looked on 2 March 2027.", "2027-03-02", "needs_review"),
        ("We looked on 2 March 2027.", "2027-03-01", "contradicted"),  # a neighbour's
        ("We looked on 2 March 2027.", "2027-03-05", "contradicted"),  # its own evidence's
        ("We looked on 2 March 2027.", "2027-03-03", "unmatched"),  # the payee's, in File Notes
        ("", None, "unmatched"),  # a missing line does not say "never"
    ],
)
def test_a_block_with_no_labelled_line_is_searched_alone(line, returned, status):
    document = edited(HOLD_FILE, "Last verified: 2027-03-02", line)
    extraction = grounded(document, changed(HOLD_FILE_REPLY, "CI-81001", last_verified=returned))
    assert doubts(extraction) == {("CI-81001", "last_verified"): status}
    assert extraction.payment.provisional is (status == "needs_review")


def test_a_class_that_the_policy_lacks_is_kept_as_written():
    document = edited(HOLD_FILE, "bond_rider", "crane permit")
    extraction = grounded(document, changed(HOLD_FILE_REPLY, "CI-81003", item_class="unknown"))
    assert (doubts(extraction), extraction.payment.items[2].item_class) == ({}, "crane permit")


@pytest.mark.parametrize("name", ["Orrell (2019)", "Orrell (2019) (PAY-5108)"])
def test_a_payees_bracketed_reference_is_no_disagreement(name):
    document = edited(HOLD_FILE, "Orrell Glazing", "Orrell (2019)")
    assert grounded(document, changed(HOLD_FILE_REPLY, payee_name=name)).payment.payee_name == "Orrell (2019)"


def test_a_second_payment_in_the_file_is_reported():
    extraction = grounded(SourceText("two.txt", CORPUS[0].text + "\n" + HOLD_FILE.text), HOLD_FILE_REPLY)
    assert doubts(extraction) == {}
    assert ["one payment a file" in problem.message for problem in extraction.problems] == [True]


def test_a_letter_is_read_and_provisional():
    extraction = grounded(LETTER, LETTER_REPLY)
    assert doubts(extraction, beside="needs_review") == {}
    assert extraction.payment.provisional
    assert [problem.severity for problem in extraction.problems] == ["warning"]
    assert {name: verdict for (_, name), verdict in verdicts([extraction.payment]).items()} == {
        "CI-81120": "superseded_by_evidence",
        "CI-81121": "stale_elapsed",
        "well_founded": False,
        "escalate": True,
    }


@pytest.mark.parametrize(
    ("written", "order", "status"),
    [
        ("March 9th, 2027", None, "needs_review"),
        ("the 9th of\nMarch 2027", None, "needs_review"),
        ("2027-03-09T10:15:00Z", None, "needs_review"),
        ("9 March", None, "needs_review"),
        ("03/09/2027", "mdy", "needs_review"),
        ("03/09/2027", None, "unmatched"),
        ("19 March 2027", None, "unmatched"),
        ("9 March 2026", None, "unmatched"),
    ],
)
def test_dates_in_prose_match_by_value_and_are_never_guessed(written, order, status):
    extraction = grounded(
        edited(LETTER, "9 March 2027", written), LETTER_REPLY, ReadOptions(date_order=order)
    )
    assert doubts(extraction)["CI-81120", "evidence_received"] == status


@pytest.mark.parametrize(
    "values",
    [
        {"hold_cited_refs": ["CI-81120"], "items": LETTER_REPLY["items"][:1]},
        {"hold_cited_refs": [], "items": []},
        {"hold_cited_refs": ["CI-81120", "CI-81121", "CI-8112"]},
        {"items": LETTER_REPLY["items"][:1]},
    ],
    ids=["an item left out altogether", "all left out", "part of a reference", "a dropped block"],
)
def test_an_omission_or_invention_in_prose_leaves_the_hold_undetermined(values):
    found = verdicts([grounded(LETTER, LETTER_REPLY | values).payment])
    assert found[LETTER.name, "escalate"] is None
    assert "no_record_on_file" not in found.values()


def test_the_users_regime_fills_in_for_a_letter_that_names_none():
    document, reply = (
        edited(LETTER, " (standard regime)", ""),
        changed(LETTER_REPLY, verification_regime="unknown"),
    )
    assert "verification_regime" in grounded(document, reply).payment.unknown
    assert (
        grounded(document, reply, ReadOptions(regime="public_works")).payment.verification_regime
        == "public_works"
    )


def test_a_reply_about_another_document_gives_no_payment():
    extraction = grounded(SourceText("menu.txt", "Soup of the day, 15 March 2027: leek."), LETTER_REPLY)
    assert extraction.payment is None
    assert "no pay application" in extraction.problems[0].message


@pytest.mark.parametrize("reference", ["2027", "15 March 2027", "the day, 15 March 2027", "Soup"])
def test_a_date_or_a_word_is_no_reference(reference):
    reply = changed(LETTER_REPLY, application_ref=reference, hold_cited_refs=[reference], items=[])
    assert grounded(SourceText("menu.txt", "Soup of the day, 15 March 2027: leek."), reply).payment is None


def test_references_that_touch_other_words_are_found():
    document = edited(edited(LETTER, "(CI-81120) had", "CI-81120—it had"), "(CI-81121)", "CI-81121/W2")
    assert doubts(grounded(document, LETTER_REPLY), beside="needs_review") == {}


def test_a_letter_kept_back_under_a_contact_heading_is_reported():
    extraction = grounded(edited(LETTER, "We put", "Contact\nWe put"), LETTER_REPLY)
    assert (extraction.problems[0].line, "not sent" in extraction.problems[0].message) == (3, True)


@settings(max_examples=60)
@given(st.data())
def test_any_text_in_any_field_gives_a_valid_record(data):
    document, reply = data.draw(st.sampled_from([(LETTER, LETTER_REPLY), (HOLD_FILE, HOLD_FILE_REPLY)]))
    text = st.text(max_size=12) | st.sampled_from(document.text.split())
    reply = changed(reply, **data.draw(st.dictionaries(st.sampled_from(list(reply)[:-1]), text | st.none())))
    reply["items"][0] |= data.draw(st.dictionaries(st.sampled_from(list(reply["items"][0])), text))
    extraction = grounded(document, reply)
    assert Extraction.model_validate_json(extraction.model_dump_json()).payment == extraction.payment


def test_an_extraction_survives_json():
    extraction = grounded(LETTER, LETTER_REPLY)
    assert Extraction.model_validate_json(extraction.model_dump_json()) == extraction.model_copy(
        update={"shown": ()}
    )
