"""The evaluation pages, on runs of documents, memos, letters and weeks."""

import pytest

from kit import resources
from tests.pages.test_evaluation_pages import page, plain_text, sound, table, widget


@pytest.fixture(autouse=True)
def _shipped(task_results, monkeypatch):
    monkeypatch.setattr(resources, "RESULTS", task_results)


def test_graders_shows_each_tasks_misses_with_their_source():
    app = page("graders")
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
    assert [box.value for box in app.selectbox[:2]] == ["rules", "auto"]
    assert "nothing was paid" in plain_text(app)
    app = sound(widget(app.selectbox, "Price its tokens at").set_value("1.50,7"))
    costs = table(app, "Stratum").set_index("Stratum")["Cost for 1,000 corrections"]
    assert costs["Documents: unlabelled"] == "$2.90"


def test_the_gate_opens_on_the_latest_reader():
    assert page("gate").success[0].value.startswith("**Pass.**")


def test_history_charts_and_maps_the_tasks_own_figures():
    app = page("history")
    assert "Document dates" in widget(app.selectbox, "Accuracy by").options
    assert "Payment groups" in list(table(app, "How it is known")["To"])


def test_cost_gives_the_tokens_by_task_and_the_files_corrected():
    app = page("cost")
    assert table(app, "Task").set_index("Task")["Sent"]["Documents"] == "1 of 3"
    _, *corrected = table(app, "Outcome")[["Outcome", "Count"]].to_numpy().tolist()
    assert corrected == [["Files corrected in rules", "1"]]
