import pytest
from streamlit.testing.v1 import AppTest

from kit import resources
from tests.evals.sealed.small_set import flip_a_byte, record, write_small_set
from tests.pages.test_evaluation_pages import table


@pytest.fixture(autouse=True)
def _no_shipped_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "RESULTS", tmp_path / "none")


@pytest.fixture
def dataset(tmp_path):
    folder = tmp_path / "![mine](x)"
    write_small_set(folder)
    return folder


def gate_page():
    app = AppTest.from_file(resources.APP, default_timeout=120).switch_page("pages/gate.py").run()
    assert not app.exception
    return app


def words(app):
    return " ".join(element.proto.body for element in app.get("html"))


def test_with_no_run_it_says_how_to_record_one():
    assert any("--dataset data/sealed" in info.value for info in gate_page().info)


@pytest.mark.slow
def test_it_opens_on_the_real_readers_run_and_fails_the_floor(dataset):
    record(dataset, None, "real", split="confirmation")
    record(dataset, None, "flat", "floor", split="confirmation")
    app = gate_page()
    assert app.success[0].value.startswith("**Hold files: Pass.**")
    assert "No confident wrong verdict" in table(app, "Why").set_index("Run")["Why"]["flat"]
    assert "This run was evaluation 1" in words(app)
    assert "![mine](x)" in words(app)
    assert not any("mine" in element.value for element in [*app.success, *app.caption, *app.markdown])

    app.selectbox(key="gated-run").select("flat").run()
    assert app.error[0].value.startswith("**Fail.**")
    rules = table(app, "Rule").set_index("Rule")
    assert rules.loc["No confident wrong verdict", "Result"] == "✕ Broken"


def test_a_blocked_run_shows_why_and_no_score(dataset):
    record(dataset, None, "real", file_ids=["pilot-clean-01"])
    flip_a_byte(dataset / "gold.jsonl")
    app = gate_page()
    assert app.warning[0].value.startswith("**Blocked.**")
    assert "gold.jsonl was changed after sealing" in words(app)
    assert "Files right" not in words(app)
    assert list(table(app, "Why")["Gate"]) == ["blocked"]
