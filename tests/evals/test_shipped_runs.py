"""Every page is full on a fresh clone, and what it shows still holds."""

import pytest

from evals.grade.marking import mark_file, mark_run
from evals.grade.regrading import grades_json, regraded
from evals.grade.scores import Scores
from evals.run.guards import out_of_date
from evals.run.readers import read_file
from evals.run.store import GRADES, Run, run_folders
from kit import resources
from kit.llm.calls import Answer
from kit.read.options import ReadOptions
from tests.evals.made_up_runs import SAMPLE

FOLDERS = run_folders(resources.RESULTS)


def known_bad_run():
    """The model that copied the fewest of the sample's cells."""
    runs = [
        run
        for run in map(Run.open, FOLDERS)
        if run.reader == "model" and run.gold.keys() == SAMPLE.gold.keys()
    ]
    return min(runs, key=lambda run: Scores.of(mark_run(run)).cells.correct)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_shipped_run_is_finished_and_its_saved_grades_are_todays(folder):
    run = Run.open(folder)
    assert run.finished
    assert (folder / GRADES).read_text() == grades_json(regraded(run)), f"Run: python -m evals.grade {run.id}"


@pytest.mark.parametrize("name", ["sample-floor", "sample-stub", "sample-rules"])
def test_the_runs_that_are_free_to_record_are_up_to_date(name):
    assert out_of_date(Run.open(resources.RESULTS / name)) is None


@pytest.mark.slow
def test_a_real_models_recorded_replies_give_no_confident_error_under_todays_grounding():
    run, options = known_bad_run(), ReadOptions()
    files = []
    for record in run.records:
        gold = SAMPLE.gold[record.id]
        again = read_file(SAMPLE, gold, "model", options, lambda _, text=record.raw_reply: Answer(text))
        files.append(mark_file(gold, again))
    scores = Scores.of(files)
    assert 0 < scores.cells.correct < scores.cells.total
    assert (scores.currency.confident_errors, scores.cells.wrong_after_grounding) == (0, 0)
