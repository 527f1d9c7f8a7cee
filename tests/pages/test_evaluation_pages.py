"""The analyst's pages. Runs that these tests write are made up from gold, in a temporary data folder."""

import html
import json
import re

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from evals.build_corpus.sample import invent_corpus, write_dataset
from evals.datasets.dataset import Dataset
from kit import resources
from tests.evals.made_up_runs import (
    SAMPLE,
    SIX,
    half_counted,
    one_call,
    right_answers,
    with_states_misread,
    write_run,
)
from tests.pages.driving import go, visit

PAGES = ("graders", "compare", "history", "cost")
MARKUP = "![x](https://example.invalid/x.png) <b>$1$</b>"


def page(name):
    return sound(AppTest.from_file(str(resources.ROOT / "pages" / f"{name}.py"), default_timeout=120))


def sound(changed):
    app = changed.run()
    assert not app.exception
    return app


def widget(widgets, label):
    return next(found for found in widgets if found.label == label)


def table(app, column):
    frames = [frame.value for frame in app.dataframe]
    for block in app.get("html"):
        rows = [
            [html.unescape(cell) for cell in re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row)]
            for row in re.findall(r"<tr>(.*?)</tr>", block.proto.body)
        ]
        frames += [pd.DataFrame(rows[1:], columns=rows[0])] if rows else []
    return next(frame for frame in frames if column in frame)


def plain_text(app):
    return "\n".join(
        [*(element.proto.body for element in app.get("html")), *(text.value for text in app.text)]
    )


@pytest.fixture
def results(home, monkeypatch):
    """The user's folder of runs, with none shipped beside it."""
    monkeypatch.setattr(resources, "RESULTS", home / "nothing")
    return home / "results"


@pytest.mark.slow
def test_the_board_starts_with_the_floor():
    board = table(page("graders"), "Reader")
    assert list(board["Reader"][:4]) == ["floor", "stub", "rules", "model"]
    assert list(board["Superseded found"][:2]) == ["0 of 12", "12 of 12"]


@pytest.mark.slow
@pytest.mark.parametrize("grader", ["cells", "currency", "stale", "refresh_due", "holds"])
def test_a_miss_opens_to_the_raw_reply_and_the_source_without_contact_details(grader):
    app = page("graders")
    widget(app.selectbox, "Run").set_value("sample-smollm2")
    app = sound(app.segmented_control[0].set_value(grader))
    gold = SAMPLE.gold[table(app, "File")["File"][0]]
    source, reply = (block.value for block in app.code)
    assert "application_ref" in json.loads(reply)
    assert gold.payment.application_ref in source
    assert not any(secret in source for secret in gold.private)


def test_compare_and_cost_open_on_the_latest_model(results):
    write_run(results, "stub", right_answers(SIX), "stub")
    for day, name in enumerate(("small", "larger"), 1):
        write_run(results, name, right_answers(SIX, **one_call()), "model", day, model=name)
    app = page("compare")
    assert [box.value for box in app.selectbox[:2]] == ["stub", "larger"]
    assert "tokens corrected nothing" in plain_text(app)
    assert widget(page("cost").selectbox, "Tokens from").value == "larger"


def test_compare_refuses_runs_under_other_windows(results):
    write_run(results, "a", right_answers(SIX))
    write_run(results, "b", right_answers(SIX), policy="other")
    assert "the policy guard differs" in plain_text(page("compare"))


@pytest.mark.slow
def test_history_names_a_value_outside_its_range_and_gives_stability(results):
    for day, seconds in enumerate((10, 11, 30)):
        write_run(results, f"run-{day}", right_answers(SIX, seconds=seconds), day=day)
    app = page("history")
    assert (
        "Outside the expected range. Median time a file: run-2 has 30.0 s, against 11.0 s in run-1"
        in plain_text(app)
    )
    assert [metric.value for metric in app.metric] == ["3", "1", "6 of 6"]


def test_history_says_how_to_update_a_run(results):
    write_run(results, "older-graders", right_answers(SIX), graders="older")
    write_run(results, "older-policy", right_answers(SIX), day=1, policy="older")
    app = page("history")
    assert list(table(app, "State")["State"]) == ["Needs regrading", "Needs a new run"]
    assert "One run shows no trend" in app.info[0].value


def test_cost_follows_its_controls(results):
    write_run(results, "paid", right_answers(SIX, **one_call(1000, 200)), "model", model="unlisted")
    app = page("cost")
    widget(app.multiselect, "Models").set_value([])
    for label, value in {"Input": 1.0, "Output": 10.0, "Files a month": 2000}.items():
        widget(app.number_input, label).set_value(value)
    app = sound(widget(app.slider, "Share that need a model").set_value(50.0))
    assert list(table(app, "A month")["A month"]) == ["$3.00 to $8.93"]
    assert table(app, "Outcome")["Cost for 1,000"][0] == "$1.64"


@pytest.mark.slow
def test_the_outside_profile_is_labelled_and_kept_out_of_history():
    app = page("cost")
    picker = widget(app.selectbox, "Tokens from")
    text = plain_text(sound(picker.set_value(picker.options[-1])))
    assert "Published elsewhere" in text
    assert "$0.21." in text
    assert not table(page("history"), "State")["Run"].str.contains("Outside").any()


@pytest.mark.parametrize("name", ["graders", "compare"])
def test_results_by_stratum_appear_where_gold_has_strata(results, tmp_path, name):
    files = [
        (gold.model_copy(update={"stratum": f"kind {at % 2}"}), text)
        for at, (gold, text) in enumerate(invent_corpus(6))
    ]
    write_dataset(tmp_path, files)
    for run_id in ("a", "b"):
        write_run(results, run_id, right_answers(SIX), on=Dataset.open(tmp_path))
    assert list(table(page(name), "Stratum")["Stratum"]) == ["kind 0", "kind 1"]


@pytest.mark.parametrize("name", PAGES)
def test_with_no_runs_a_page_says_how_to_record_one(results, name):
    assert "python -m evals.run" in page(name).info[0].value


@pytest.mark.parametrize("name", PAGES)
def test_damaged_and_unfinished_runs_stop_no_page(results, name):
    write_run(results, "a-empty", [], "model", ids=SIX)
    write_run(results, "b-part", right_answers(SIX[:2], **one_call()), "model", ids=SIX)
    (write_run(results, "broken", right_answers(SIX)).folder / "run.json").write_text("{")
    text = plain_text(page(name))
    assert "broken was skipped" in text
    assert "is unfinished" in text


@pytest.mark.parametrize("name", PAGES)
def test_text_from_a_run_is_never_markup(results, name):
    records = right_answers(SIX, rows=(), error=MARKUP, raw_reply=MARKUP, problems=(MARKUP,), **one_call())
    write_run(results, "a", records, "model", model=MARKUP)
    write_run(results, "b", right_answers(SIX), "model", day=1, model=MARKUP)
    app = page(name)
    markdown = [*app.markdown, *app.caption, *app.info, *app.warning, *app.error, *app.subheader]
    assert not any("example.invalid" in element.value for element in markdown)
    assert "&lt;b&gt;$1$" in plain_text(app)


@pytest.mark.slow
def test_cost_keeps_its_run_and_inputs_through_a_new_run_and_another_page(results):
    for day, name in enumerate(("older", "newer")):
        write_run(results, name, right_answers(SIX, **one_call()), "model", day)
    app = visit("pages/cost.py")
    app = sound(widget(app.selectbox, "Tokens from").set_value("older"))
    widget(app.multiselect, "Models").set_value([])
    for label, value in {"Input": 1.0, "Output": 10.0, "Files a month": 2000}.items():
        widget(app.number_input, label).set_value(value)
    widget(app.toggle, "Batch rates").set_value(True)
    app = sound(widget(app.slider, "Share that need a model").set_value(50.0))
    write_run(results, "newest", right_answers(**one_call(5000)), "model", 3)
    app = go(go(sound(app), "pages/gate.py"), "pages/cost.py")
    assert widget(app.selectbox, "Tokens from").value == "older"
    assert list(table(app, "Batch rate")["A month"]) == ["$3.00 to $8.93"]


@pytest.mark.slow
def test_lost_escalations_show_on_every_page(results):
    records, misread = with_states_misread()
    for day, answers in enumerate((right_answers(), right_answers(), records)):
        write_run(results, f"run-{day}", answers, day=day)
    graders = sound(widget(page("graders").selectbox, "Run").set_value("run-2"))
    assert list(table(graders, "Reader")["Escalations found"]) == ["14 of 14", "14 of 14", "10 of 14"]
    assert not graders.success
    assert "Cells (12), Holds (4)" in graders.warning[0].value
    assert sorted(set(table(page("compare"), "On")["File"])) == misread
    history = page("history")
    assert "Escalations found: run-2 has 71.4%" in plain_text(history)
    known = table(history, "How it is known")["How it is known"]
    assert {words.partition(":")[0] for words in known} == {"Measured", "Reasoned"}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_says_how_many_token_counts_are_missing(results, name):
    write_run(results, "half", half_counted(), "model")
    write_run(results, "six", right_answers(SIX, **one_call()), "model")
    assert "half has no token counts for 25 of 50 calls" in plain_text(page(name))


def test_a_missed_refresh_date_is_shown_and_marked_in_the_source(results):
    (record,) = right_answers(["HOLD-0003"])
    rows = [row.model_copy(update={"refresh_due": None}) for row in record.rows]
    write_run(results, "a", [record.model_copy(update={"rows": rows})])
    text = plain_text(sound(page("graders").segmented_control[0].set_value("refresh_due")))
    assert f"the run has “none”, and the right answer is “{record.rows[0].refresh_due}”" in text
    assert re.findall(r'class="deciding [^>]*><i>\d+</i>(.*?)</div>', text) == [
        "Compliance Item CI-20030",
        "Class: preliminary_notice_ack",
        "Last verified: 2027-02-24",
    ]
