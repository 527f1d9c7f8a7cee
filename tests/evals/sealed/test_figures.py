import re
import shutil

import pytest

from evals.figures.blocks import BLOCKS
from evals.figures.published_runs import PublishedRuns
from kit import resources
from kit.domain.formatting import DASH
from tests.evals.sealed.small_set import altered, command, flip_a_byte, record
from tests.evals.sealed.small_tasks import names_the_roofer, write_small_tasks
from tests.fake_provider import FakeProvider, says


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "checkout"
    for name in ("sample-floor", "sample-rules"):
        shutil.copytree(resources.RESULTS / name, folder / "results" / name)
    return folder


@pytest.fixture
def sealed_runs(root, dataset, monkeypatch):
    """On the small set: a first look that fails, and a second that follows."""
    for run_id, reader in (("floor", "floor"), ("look-1", "rules"), ("look-2", "rules")):
        record(dataset, root / "results", run_id, reader, "confirmation")
    altered(root / "results" / "look-1", {"mine-dates-01": lambda line: line.update(rows=[])})
    with FakeProvider(says({"application_ref": "unknown", "items": []})) as provider:
        provider.configure(monkeypatch)
        record(dataset, root / "results", "scripted", "model")


def readme(root, *names):
    blocks = "".join(f"<!-- figures:{name} -->\n<!-- /figures -->\n" for name in names)
    (root / "README.md").write_text(f"Before.\n{blocks}After `<!-- figures:quoted -->`.\n")
    return root / "README.md"


def figures(root, *flags):
    return command("figures", "--root", root, *flags)


def test_a_block_is_filled_and_a_changed_figure_fails_the_check(root, capsys):
    page = readme(root, "escalation-conditions")
    empty = page.read_text()
    assert figures(root, "--check") == 1
    assert page.read_text() == empty
    assert (figures(root), figures(root, "--check")) == (0, 0)
    filled = page.read_text()
    assert filled.startswith("Before.\n")
    assert filled.endswith("After `<!-- figures:quoted -->`.\n")

    page.write_text(filled.replace("(the rule) | 14 |", "(the rule) | 15 |"))
    assert figures(root, "--check") == 1
    assert 'README.md:2: "escalation-conditions" differs' in capsys.readouterr().err
    assert (figures(root), page.read_text()) == (0, filled)


@pytest.mark.parametrize("flags", [(), ("--check",)])
@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("typo", "is not a block of figures"),
        ("sample", "No finished stub run"),
        ("gates", "No rules run on a confirmation split"),
    ],
)
def test_an_unknown_name_or_a_missing_run_fails(root, capsys, flags, name, said):
    readme(root, name)
    assert figures(root, *flags) == 1
    assert said in capsys.readouterr().err


def test_a_block_left_open_swallows_nothing(root, capsys):
    page = readme(root, "headline", "escalation-conditions")
    page.write_text(page.read_text().replace("<!-- /figures -->", "My own words.", 1))
    assert figures(root) == 1
    assert '"headline" is not closed' in capsys.readouterr().err
    assert "My own words." in page.read_text()


@pytest.mark.slow
@pytest.mark.usefixtures("sealed_runs")
def test_a_failed_evaluation_is_published_beside_the_next(root, dataset, capsys):
    page = readme(root, "headline", "gates", "by-task", "failures", "looks")
    assert figures(root) == 0
    text = page.read_text()
    assert f"| Hold files | {DASH} | {DASH} | 18 of 20 files | Met (scored 3 times) |" in text
    assert "- Hold files: told in a letter or e-mail. Of 2 files, 2 declined" in text
    assert "| look-1 | fail | 17 of 20 | 2 | 1 | 0 |" in text
    assert "| scripted | fail |" in text

    assert command("gate", "look-2", "--results", root / "results") == 0
    assert figures(root, "--check") == 0
    flip_a_byte(root / "results" / "look-2" / "receipt.md")
    assert figures(root, "--check") == 1
    assert "look-2/receipt.md: differs" in capsys.readouterr().err
    assert figures(root) == 0

    altered(root / "results" / "look-2", {"mine-dates-01": lambda line: line.update(rows=[])})
    assert figures(root, "--check") == 1
    assert '"headline" differs' in capsys.readouterr().err
    flip_a_byte(dataset / "gold.jsonl")
    assert figures(root, "--check") == 1
    assert "The gate blocks" in capsys.readouterr().err


@pytest.mark.slow
def test_the_second_sets_figures_appear_once_its_runs_are_recorded(root, tmp_path, serve, capsys):
    tasks, results = write_small_tasks(tmp_path / "tasks"), root / "results"
    page = readme(root, *BLOCKS.keys() - {"sample"})
    serve(names_the_roofer())
    for reader, split in (("rules", "pilot"), ("auto", "pilot"), ("rules", "confirmation")):
        record(tasks, results, f"{split}-{reader}", reader, split)
    assert figures(root) == 1
    assert "No floor run" in capsys.readouterr().err
    record(tasks, results, "confirmation-floor", "floor", "confirmation")
    assert figures(root) == 0
    text = page.read_text()
    assert "recorded." not in text
    assert re.search(r"\| 0 of 2 \| \d+ of \d+ documents? \|", text)
    assert "| 2 | confirmation-rules, confirmation-floor |" in text
    assert "corrected 1 and broke 0, for" in text
    assert not re.search("fake|token", BLOCKS["headline"](PublishedRuns(results)))

    header = results / "pilot-rules" / "run.json"
    header.write_text(re.sub(r'"code": "\w+"', '"code": "older"', header.read_text()))
    assert figures(root) == 1
    assert "has the same readers' code" in capsys.readouterr().err
