import json
import shutil

import pytest

from evals.datasets.dataset import Dataset
from evals.digests import code_digest
from evals.errors import DatasetError, RunError
from evals.grade.marking import mark_run
from evals.grade.regrading import regraded, save_grades
from evals.grade.scores import Scores
from evals.run.guards import out_of_date
from evals.run.store import Run, find_run, load_runs
from tests.evals.made_up_runs import SIX, right_answers, write_run


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


DAMAGE = {
    "run.json: is damaged": lambda folder: (folder / "run.json").write_text("{"),
    "run.json: has format 2": lambda folder: edit(folder / "run.json", '"format": 1', '"format": 2'),
    "run.json: cannot be opened": lambda folder: (folder / "run.json").unlink(),
    "files.jsonl: cannot be opened": lambda folder: (folder / "files.jsonl").unlink(),
    "files.jsonl:2: is damaged": lambda folder: edit(folder / "files.jsonl", '{"id":"HOLD-0002"', "\0"),
    "files.jsonl:2: repeats a reading": lambda folder: edit(folder / "files.jsonl", "HOLD-0002", "HOLD-0001"),
    "gold.jsonl: does not list": lambda folder: edit(folder / "gold.jsonl", "HOLD-0002", "OTHER"),
    "grades.json: is damaged": lambda folder: (folder / "grades.json").write_bytes(b"\xff"),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_run_that_cannot_be_opened_is_named_and_the_others_load(tmp_path, message):
    write_run(tmp_path, "sound", right_answers(SIX))
    DAMAGE[message](write_run(tmp_path, "broken", right_answers(SIX)).folder)
    runs, (skipped,) = load_runs(tmp_path)
    assert [run.id for run in runs] == ["sound"]
    assert skipped.startswith("broken was skipped.")
    assert message in skipped


def test_other_files_among_the_runs_are_left_alone(tmp_path):
    (tmp_path / "bench").mkdir()
    (tmp_path / "bench" / "timings.json").write_text("{}")
    (tmp_path / "README.md").write_text("Runs.")
    assert load_runs(tmp_path) == ([], [])


def test_a_field_from_a_later_release_is_no_obstacle(tmp_path):
    folder = write_run(tmp_path, "run", right_answers(SIX)).folder
    edit(folder / "run.json", '"format": 1', '"format": 1, "later": true')
    edit(folder / "files.jsonl", '"seconds"', '"later":true,"seconds"')
    assert Run.open(folder).finished


def test_a_users_runs_appear_beside_the_shipped_ones(home):
    write_run(home / "results", "mine", right_answers(SIX))
    assert {"mine", "sample-stub"} <= {run.id for run in load_runs()[0]}


def test_an_unknown_id_lists_the_known(tmp_path):
    write_run(tmp_path, "mine", right_answers(SIX))
    with pytest.raises(RunError, match=r'no run "\.\./mine".*Use one of: mine'):
        find_run("../mine", tmp_path)


def test_changed_graders_are_taken_up_by_a_regrade(tmp_path):
    run = write_run(tmp_path, "run", right_answers(SIX), graders="older")
    assert "the graders changed since. Grade it again to update it" in out_of_date(run).message
    save_grades(regraded(run))
    assert out_of_date(Run.open(run.folder)) is None
    assert json.loads((run.folder / "grades.json").read_text())["files"]["correct"] == 6


def test_corrected_gold_is_taken_up_by_a_regrade(tmp_path, own_dataset):
    run = write_run(tmp_path, "run", right_answers(SIX), on=Dataset.open(own_dataset))
    edit(own_dataset / "gold.jsonl", '"escalate":false', '"escalate":true')
    assert out_of_date(run).changed == ["gold"]
    save_grades(regraded(run))
    assert str(Scores.of(mark_run(Run.open(run.folder))).files) == "5 of 6"


def test_a_changed_document_or_prompt_needs_a_new_run(tmp_path, own_dataset, home):
    run = write_run(tmp_path, "run", right_answers(SIX), "stub", on=Dataset.open(own_dataset))
    edit(own_dataset / "corpus" / "HOLD-0001.txt", "invented", "Invented")
    (home / "prompt.txt").write_text("Other instructions.")
    assert out_of_date(regraded(run)).message.endswith(
        "the documents and the prompt changed since. Record a new run."
    )
    with pytest.raises(DatasetError, match="not those that run read"):
        regraded(run, Dataset.open(own_dataset))


def test_a_run_outlives_its_dataset(tmp_path, own_dataset):
    run = write_run(tmp_path, "run", right_answers(SIX), on=Dataset.open(own_dataset))
    shutil.rmtree(own_dataset)
    assert str(Scores.of(mark_run(regraded(run))).files) == "6 of 6"
    assert "not known whether" in out_of_date(run).message


def test_a_digest_of_code_ignores_layout_and_comments_alone(tmp_path):
    def of(source):
        (tmp_path / "module.py").write_text(source)
        return code_digest([tmp_path / "module.py"])

    plain = of("def late(age):\n    return age > 0\n")
    assert of('"""About."""\ndef late(\n    age,\n):\n    """Why."""\n    return (age > 0)  # why\n') == plain
    assert plain not in (
        of("def late(age):\n    return age >= 0\n"),
        of("def late(age):\n    return age > 1\n"),
    )


def test_a_digest_of_code_ignores_imports_and_where_modules_live(tmp_path):
    def of(folder, sources):
        (tmp_path / folder).mkdir()
        for name, source in sources.items():
            (tmp_path / folder / name).write_text(source)
        return code_digest(sorted((tmp_path / folder).iterdir()))

    before = {"a.py": "from old import days\nDAYS = days\n", "b.py": "def late():\n    return True\n"}
    after = {
        "__init__.py": '"""A new package."""\n',
        "late.py": "if TYPE_CHECKING:\n    import new\ndef late():\n    import os\n    return True\n",
        "window.py": "from new.place import days\nDAYS = days\n",
    }
    assert of("before", before) == of("after", after)
