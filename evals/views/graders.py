"""The Graders page: every run's scores, and one run as one grader sees it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from evals.datasets.dataset import SAMPLE
from evals.figures.escalation import escalation_table
from evals.grade import figures
from evals.grade.figures import describe_interval, error_counts
from evals.grade.marks import NO_ANSWER, UNDETERMINED, mark_run
from evals.grade.misses import Miss, misses
from evals.grade.outcomes import Outcomes
from evals.grade.outcomes import meaning as outcomes_meaning
from evals.grade.scores import Scores, scores_by_stratum
from evals.grade.tally import Tally
from evals.grade.task_tables import TASKS, by_task, costly_errors, outcomes_by_stratum, values_table
from evals.run.descriptions import describe_files, describe_run
from evals.run.record import ReaderName
from evals.run.store import Run
from evals.tables import Table, number
from evals.views.answers import answer_label, answer_row

__all__ = [
    "ConfusionCell",
    "ScoreRow",
    "Scores",
    "Tally",
    "TaskTables",
    "board",
    "confusion",
    "describe_interval",
    "error_counts",
    "escalation_table",
    "in_board_order",
    "miss_row",
    "missed",
    "outcomes",
    "outcomes_meaning",
    "scores_of",
    "strata",
    "task_board",
    "task_tables",
    "tasks_of",
]


class ScoreRow(NamedTuple):
    labels: dict[str, str]
    tallies: dict[str, Tally]
    finished: bool = True
    errors: Mapping[str, str] = {}


class TaskTables(NamedTuple):
    outcomes: Outcomes
    costly_errors: dict[str, str]
    values: Table
    strata: Table


class ConfusionCell(NamedTuple):
    gold: str
    answer: str
    rows: int
    outcome: Literal["Right", "Wrong", "No verdict"]


def in_board_order(runs: Iterable[Run]) -> list[Run]:
    """The sample corpus first. On each set of files, the floor comes first and then the cheaper readers."""

    def position(run: Run) -> tuple[object, ...]:
        header = run.header
        files = (header.dataset != SAMPLE, header.dataset, -len(run.gold), header.split or "")
        return *files, get_args(ReaderName).index(run.reader), header.started

    return sorted(runs, key=position)


def scores_of(run: Run) -> Scores:
    return Scores.of(mark_run(run))


def board(runs: Iterable[Run]) -> list[ScoreRow]:
    rows = []
    for run in runs:
        if not run.has_tasks:
            rows.append(ScoreRow(_labels(run), _tallies(scores_of(run), figures.BOARD), run.finished))
    return rows


def task_board(runs: Iterable[Run]) -> list[ScoreRow]:
    """The files right in each task, and the errors that matter most."""
    rows = []
    for run in runs:
        if run.has_tasks:
            files = mark_run(run)
            scores, tasks = Scores.of(files), by_task(files)
            right = {name: Tally.of(file.right for file in tasks.get(name, ())) for name in TASKS.values()}
            dates, releases = scores.document_dates, scores.no_false_release
            errors = {
                "Declined": number(Outcomes.of(files).declined),
                "Wrong": number(Outcomes.of(files).wrong),
                "Wrong dates": number(dates.false if dates.is_measured else None),
                "False “nothing open”": number(releases.false if releases.is_measured else None),
            }
            labels = {"Run": describe_run(run), "Files": describe_files(run)}
            rows.append(ScoreRow(labels, right, run.finished, errors))
    return rows


def tasks_of(run: Run) -> dict[str, str]:
    """Each task's name and label. Empty for a run on hold files."""
    return {
        task: label for task, label in TASKS.items() if any(gold.task == task for gold in run.gold.values())
    }


def task_tables(run: Run, task: str) -> TaskTables:
    files = [file for file in mark_run(run) if file.gold.task == task]
    scores = Scores.of(files)
    return TaskTables(
        Outcomes.of(files), costly_errors(scores), values_table(scores), outcomes_by_stratum(files)
    )


def strata(run: Run) -> list[ScoreRow]:
    return [
        ScoreRow({"Stratum": name}, _tallies(scores, figures.BOARD), run.finished)
        for name, scores in scores_by_stratum(mark_run(run)).items()
    ]


def outcomes(run: Run) -> str:
    return f"Files: {Outcomes.of(mark_run(run))}."


def missed(run: Run, graders: Iterable[str]) -> dict[str, list[Miss]]:
    """The answers that each grader marked wrong."""
    files = mark_run(run)
    return {grader: misses(grader, files) for grader in graders}


def miss_row(miss: Miss) -> dict[str, str]:
    return {"File": miss.file_id} | answer_row(miss)


def confusion(scores: Scores) -> list[ConfusionCell]:
    """The confusion matrix, without the verdicts that neither gold nor the run gave."""
    counts = scores.currency.confusion
    seen = {*counts, *(given for answers in counts.values() for given in answers)}
    names = [name for name in figures.ANSWERS if name in seen]
    return [
        ConfusionCell(
            answer_label(gold), answer_label(given), counts[gold].get(given, 0), _outcome(gold, given)
        )
        for gold in names
        if gold in counts
        for given in names
    ]


def _labels(run: Run) -> dict[str, str]:
    return {"Run": describe_run(run), "Reader": run.reader, "Files": describe_files(run)}


def _tallies(scores: Scores, shown: Sequence[figures.Figure]) -> dict[str, Tally]:
    return {figure.label: figure.of(scores) for figure in shown}


def _outcome(gold: str, given: str) -> Literal["Right", "Wrong", "No verdict"]:
    if gold == given:
        return "Right"
    return "No verdict" if given in (UNDETERMINED, NO_ANSWER) else "Wrong"
