"""The analyst's pages. Runs that these tests write are made up from gold, in a temporary data folder."""

import html
import json
import re

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from evals.build_corpus.sample import invent_corpus, write_dataset
from evals.datasets.dataset import Dataset
from evals.run.guards import reader_code_digest
from kit import resources
from kit.llm.calls import Attempt
from tests.evals.made_up_runs import (
    SAMPLE,
    SIX,
    half_counted,
    one_call,
    right_answers,
    with_states_misread,
    write_run,
)
from tests.evals.test_shipped_runs import known_bad_run
from tests.pages.driving import go, labelled, visit

PAGES = ("graders", "compare", "history", "cost")
MARKUP = "![x](https://example.invalid/x.png) <b>$1$</b>"


def page(name):
    return sound(AppTest.from_file(str(resources.ROOT / "pages" / f"{name}.py"), default_timeout=120))


def sound(changed):
    app = changed.run()
    assert not app.exception
    return app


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


def first_said(app):
    return next(one.proto.body for one in app.main.get("html") if one.proto.body.startswith(("<p", "<h2")))


@pytest.fixture
def results(home, monkeypatch):
    """The user's folder of runs, with none shipped beside it."""
    monkeypatch.setattr(resources, "RESULTS", home / "nothing")
    return home / "results"


@pytest.mark.slow
def test_the_board_starts_with_the_floor():
    board = table(page("graders"), "Cells")
    assert list(board["Reader"][:4]) == ["floor", "stub", "rules", "model"]
    assert list(board["Superseded found"][:2]) == ["0 of 12", "12 of 12"]


@pytest.mark.slow
@pytest.mark.parametrize("grader", ["cells", "currency", "stale", "refresh_due", "holds"])
def test_a_miss_opens_to_the_raw_reply_and_the_source_without_contact_details(grader):
    app = page("graders")
    app = sound(labelled(app.selectbox, "Run").set_value(known_bad_run().id))
    app = sound(app.segmented_control[0].set_value(grader))
    (tab,) = (tab for tab in app.tabs if tab.label == "By grader")
    gold = SAMPLE.gold[table(tab, "File")["File"][0]]
    source, reply = (block.value for block in tab.code)
    assert "application_ref" in json.loads(reply)
    assert gold.payment.application_ref in source
    assert not any(secret in source for secret in gold.private)


def test_compare_and_cost_open_on_the_latest_model(results):
    write_run(results, "stub", right_answers(SIX), "stub")
    for day, name in enumerate(("small", "larger"), 1):
        write_run(results, name, right_answers(SIX, **one_call()), "model", day, model=name)
    app = page("compare")
    assert [labelled(app.selectbox, f"{side} run").value for side in ("First", "Second")] == [
        "stub",
        "larger",
    ]
    assert "larger in larger was sent 6 of 6 files, corrected 0 and broke 0" in plain_text(app)
    assert labelled(page("cost").selectbox, "Tokens from").value == "larger"


def test_against_the_floor_a_model_has_one_count_and_it_is_against_the_rules(results):
    write_run(results, "floor", right_answers(SIX, rows=()), "floor")
    write_run(results, "rules", right_answers(SIX))
    write_run(results, "paid", right_answers(SIX, **one_call()), "model", model="Small")
    app = sound(labelled(page("compare").selectbox, "First run").set_value("floor"))
    assert re.findall(r"corrected \d+ and broke \d+", plain_text(app)) == ["corrected 0 and broke 0"]
    assert list(table(app, "Corrected")["Corrected"]) == ["0"]


def test_two_models_are_each_named_and_the_stub_is_one_click_away(results):
    write_run(results, "stub", right_answers(SIX), "stub")
    for day, name in enumerate(("Small", "Large")):
        write_run(results, f"run-{day}", right_answers(SIX, **one_call()), "model", day, model=name)
    app = sound(labelled(page("compare").selectbox, "First run").set_value("run-0"))
    assert "Large in run-1 used 7,200 tokens, against 7,200 tokens for Small in run-0" in plain_text(app)
    assert re.findall(r"Before its tokens, (\w+)", plain_text(app)) == ["Large", "Small"]
    app = sound(labelled(app.button, "The stub against a model").click())
    assert [labelled(app.selectbox, f"{side} run").value for side in ("First", "Second")] == ["stub", "run-1"]


def test_history_tells_of_older_readers_and_failed_calls_and_puts_its_charts_first(results):
    failed = {"model_called": True, "error": "Down.", "attempts": (Attempt(seconds=1, status=500),)}
    codes = ("older", reader_code_digest(), reader_code_digest())
    for day, (calls, code) in enumerate(zip((one_call(), one_call(), failed), codes, strict=True)):
        write_run(results, f"run-{day}", right_answers(SIX, **calls), "model", day, code=code)
    app = page("history")
    assert "3 runs: 1 made by older readers than today&#x27;s, 1 with calls that failed" in first_said(app)
    states = ["Made by older readers", "Up to date", "Calls failed on 6 files"]
    assert list(table(app, "State")["State"]) == states
    order = [one.proto.body if one.type == "html" else one.type for one in app.main]
    breach = next(at for at, one in enumerate(order) if "Outside the expected range" in one)
    assert order.index("vega_lite_chart") < breach


def test_cost_gives_a_listed_models_rates_and_the_near_names_for_another(results, monkeypatch):
    monkeypatch.setattr("evals.views.cost.SUGGESTED", ("openai/gpt-4o-mini", "gpt-5-mini"))
    listed, unknown = table(page("cost"), "A month")["A million tokens"]
    assert listed == "$0.15 in and $0.60 out"
    assert "The nearest names are openai/gpt-5-mini" in unknown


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


def test_history_opens_on_the_model_that_was_tried_last(results):
    for day, model in enumerate(("older", "older", "older", "newer")):
        write_run(results, f"run-{day}", right_answers(SIX, **one_call()), "model", day, model=model)
    assert labelled(page("history").selectbox, "Series").value.startswith("newer")


def test_history_says_how_to_update_a_run(results):
    write_run(results, "older-graders", right_answers(SIX), graders="older", code=reader_code_digest())
    write_run(results, "older-policy", right_answers(SIX), day=1, policy="older", code=reader_code_digest())
    app = page("history")
    assert list(table(app, "State")["State"]) == ["Needs regrading", "Needs a new run"]
    assert "One run shows no trend" in app.info[0].value


def test_cost_follows_its_controls(results):
    write_run(results, "paid", right_answers(SIX, **one_call(1000, 200)), "model", model="unlisted")
    app = page("cost")
    labelled(app.multiselect, "Models").set_value([])
    for label, value in {"Input": 1.0, "Output": 10.0, "Files a month": 2000}.items():
        labelled(app.number_input, label).set_value(value)
    app = sound(labelled(app.slider, "Share that need a model").set_value(50.0))
    assert list(table(app, "A month")["A month"]) == ["$3.00 to $8.93"]
    assert "Projected cost a month" in app.get("vega_lite_chart")[0].proto.spec
    assert list(table(app, "A month")["A million tokens"]) == ["$1.00 in and $10.00 out"]


@pytest.mark.slow
def test_the_outside_profile_is_labelled_and_kept_out_of_history():
    app = page("cost")
    picker = labelled(app.selectbox, "Tokens from")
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
    assert list(table(page(name), "Stratum")["Stratum"]) == ["Hold files: kind 0", "Hold files: kind 1"]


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
    app = sound(labelled(app.selectbox, "Tokens from").set_value("older"))
    labelled(app.multiselect, "Models").set_value([])
    for label, value in {"Input": 1.0, "Output": 10.0, "Files a month": 2000}.items():
        labelled(app.number_input, label).set_value(value)
    labelled(app.toggle, "Batch rates").set_value(True)
    app = sound(labelled(app.slider, "Share that need a model").set_value(50.0))
    write_run(results, "newest", right_answers(**one_call(5000)), "model", 3)
    app = go(go(sound(app), "pages/gate.py"), "pages/cost.py")
    assert labelled(app.selectbox, "Tokens from").value == "older"
    assert list(table(app, "Batch rate")["A month"]) == ["$3.00 to $8.93"]


@pytest.mark.slow
def test_lost_escalations_show_on_every_page(results):
    records, misread = with_states_misread()
    for day, answers in enumerate((right_answers(), right_answers(), records)):
        write_run(results, f"run-{day}", answers, day=day)
    graders = sound(labelled(page("graders").selectbox, "Run").set_value("run-2"))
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
