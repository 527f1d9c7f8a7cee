"""The evaluation pages, on runs of documents, memos, letters and weeks."""

import pytest

from kit import resources
from tests.pages.driving import labelled
from tests.pages.test_evaluation_pages import first_said, page, plain_text, sound, table


@pytest.fixture(autouse=True)
def _shipped(task_results, monkeypatch):
    monkeypatch.setattr(resources, "RESULTS", task_results)


def test_graders_shows_each_tasks_misses_with_their_source():
    app = page("graders")
    assert labelled(app.selectbox, "Run").value == "rules"
    app = sound(labelled(app.selectbox, "Run").set_value("floor"))
    board = table(app, "Weeks")
    assert list(board["False “nothing open”"]) == ["1", "0", "0"]
    assert "The first page." in plain_text(app)
    (graders,) = app.segmented_control
    app = sound(graders.set_value("week"))
    assert table(app, "Gold")["File"][0] == "week"
    assert "Quarry Tile" in plain_text(app)


def test_compare_opens_on_what_the_model_added_and_takes_typed_rates(monkeypatch):
    monkeypatch.setattr("evals.views.compare.SUGGESTED", ("1.50,7",))  # AppTest cannot type a new option
    app = page("compare")
    assert [labelled(app.selectbox, f"{side} run").value for side in ("First", "Second")] == ["rules", "auto"]
    assert "nothing was paid" in plain_text(app)
    app = sound(labelled(app.selectbox, "Price its tokens at").set_value("1.50,7"))
    costs = table(app, "Stratum").set_index("Stratum")["Cost for 1,000 corrections"]
    assert costs["Documents: unlabelled"] == "$2.90"


def test_the_gate_lists_every_run_and_claims_nothing_without_a_held_out_one():
    app = page("gate")
    assert "The default reader has no run on a held-out split" in plain_text(app)
    assert list(table(app, "Why")["Gate"]) == ["fail", "pass", "pass"]


def test_history_charts_and_maps_the_tasks_own_figures():
    app = page("history")
    assert "Document dates" in labelled(app.selectbox, "Accuracy by").options
    assert "Payment groups" in list(table(app, "How it is known")["To"])


def test_cost_gives_the_tokens_by_task_and_the_files_corrected():
    app = page("cost")
    assert table(app, "Tokens a file sent").set_index("Task")["Sent"]["Documents"] == "1 of 3"
    assert table(app, "Corrected").set_index("Task")["Corrected"]["All"] == "1"


@pytest.mark.parametrize("name", ["compare", "cost"])
def test_the_first_thing_said_is_whether_the_model_pays_at_the_analysts_prices(name):
    app = page(name)
    labelled(app.number_input, "Files a month").set_value(700)
    app = sound(labelled(app.number_input, "Minutes over a declined file").set_value(3))
    assert "fake (local) pays: it saves $200.00 a month, on 700 files" in first_said(app)
    assert "That could be chance: it rests on 1 of 7 files." in first_said(app)
