"""The Graders page: how the default reader does, every run's scores, and one run as one grader sees it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from evals.datasets.dataset import CONFIRMATION, SAMPLE
from evals.figures.escalation import escalation_table
from evals.gate.judgement import Result, judge
from evals.gate.standing import cases_by_task, commonest_failures, held_out_runs, set_title, standing
from evals.grade.figures import describe_interval
from evals.grade.marking import mark_run, misses
from evals.grade.marks import NO_ANSWER, UNDETERMINED, Miss
from evals.grade.outcomes import Outcomes
from evals.grade.scores import Scores
from evals.grade.tables import alarms, by_task, errors, figures_table, outcomes_by_stratum, value_scores
from evals.grade.tally import Tally
from evals.run.descriptions import describe_files, describe_outcomes, describe_run
from evals.run.record import ReaderName
from evals.run.store import Run
from evals.tables import Table, number
from evals.tasks import TASKS, board_of
from evals.tasks.hold_file.marks import ANSWERS
from evals.tasks.task import Grader
from evals.views.answers import answer_label, answer_row

__all__ = [
    "Grader",
    "Outcomes",
    "Scores",
    "Tally",
    "cases_by_task",
    "commonest_failures",
    "describe_interval",
    "describe_outcomes",
    "escalation_table",
    "held_out_runs",
]


class ScoreRow(NamedTuple):
    labels: dict[str, str]
    tallies: dict[str, Tally]
    is_whole: bool
    errors: Mapping[str, str]


class Graded(NamedTuple):
    """A run, on the files of one grader's task."""

    scores: Scores
    tallies: dict[str, Tally]
    errors: dict[str, str]
    values: Table  # for the figures that count missing, wrong and invented values
    strata: Table


class ConfusionCell(NamedTuple):
    gold: str
    answer: str
    rows: int
    outcome: Literal["Right", "Wrong", "No verdict"]


def standings(runs: Iterable[Run]) -> dict[Run, tuple[str, Result]]:
    return {run: (standing(judgement), judgement.result) for run in runs for judgement in [judge(run)]}


def most_wrong(by_name: Mapping[str, Outcomes]) -> str:
    """The commonest failures count declines too, and so can leave out the task with most wrong answers."""
    name, worst = max(by_name.items(), key=lambda pair: pair[1].wrong)
    return f"{name}: {worst.wrong:,} of {sum(worst):,} wrong, the most of any task. " if worst.wrong else ""


def in_board_order(runs: Iterable[Run]) -> list[Run]:
    """The sample corpus first. On each set of files, the floor comes first and then the cheaper readers."""

    def position(run: Run) -> tuple[object, ...]:
        header = run.header
        files = (header.dataset != SAMPLE, header.dataset, -len(run.gold), header.split or "")
        return *files, get_args(ReaderName).index(run.reader), header.started

    return sorted(runs, key=position)


def first_to_browse(runs: Sequence[Run]) -> Run:
    """The default reader on a split whose files may be shown, or else the first run."""
    own = [run for run in runs if run.reader == "rules" and run.header.split not in (None, CONFIRMATION)]
    return own[-1] if own else runs[0]


def boards(runs: Iterable[Run]) -> dict[str, list[ScoreRow]]:
    """One for each set of tasks. With one task it has that task's figures; with several, the files right."""
    found = defaultdict(list)
    for run in runs:
        files = mark_run(run)
        scores, counts = Scores.of(files), Outcomes.of(files)
        tallies = {name: Tally.of(file.right for file in part) for name, part in by_task(files).items()}
        if len(tallies) == 1:
            tallies = {figure.label: figure.of(scores) for figure in board_of(run.tasks)}
        labels = {"Run": describe_run(run), "Reader": run.reader, "Files": describe_files(run)}
        wrong = {"Declined": number(counts.declined), "Wrong": number(counts.wrong), **alarms(files)}
        found[set_title(run)].append(ScoreRow(labels, tallies, run.is_whole, wrong))
    return found


def graders_of(run: Run) -> dict[str, Grader]:
    return {grader.key: grader for task in run.tasks for grader in task.graders}


def graded(run: Run, grader: Grader) -> Graded:
    files = [file for file in mark_run(run) if grader in TASKS[file.gold.task].graders]
    scores = Scores.of(files)
    return Graded(
        scores,
        {figure.label: figure.of(scores) for figure in grader.figures},
        errors(files),
        figures_table(value_scores(grader.figures, scores), scores),
        outcomes_by_stratum(files),
    )


def outcomes(run: Run) -> str:
    seen = "" if run.header.split == CONFIRMATION else " These files are not held out."
    return f"Files: {Outcomes.of(mark_run(run))}.{seen}"


def missed(run: Run) -> dict[str, list[Miss]]:
    """The answers that each grader marked wrong."""
    files = mark_run(run)
    return {key: misses(grader, files) for key, grader in graders_of(run).items()}


def miss_row(miss: Miss) -> dict[str, str]:
    return {"File": miss.file_id} | answer_row(miss)


def confusion(scores: Scores) -> list[ConfusionCell]:
    """The confusion matrix, without the verdicts that neither gold nor the run gave."""
    counts = scores.currency.confusion
    seen = {*counts, *(given for answers in counts.values() for given in answers)}
    names = [name for name in ANSWERS if name in seen]
    return [
        ConfusionCell(
            answer_label(gold), answer_label(given), counts[gold].get(given, 0), _outcome(gold, given)
        )
        for gold in names
        if gold in counts
        for given in names
    ]


def _outcome(gold: str, given: str) -> Literal["Right", "Wrong", "No verdict"]:
    if gold == given:
        return "Right"
    return "No verdict" if given in (UNDETERMINED, NO_ANSWER) else "Wrong"
