"""Prints a run's grades at the terminal."""

from evals.command import print_line, print_table
from evals.cost.usage import RunUsage, describe_usage
from evals.grade import figures, task_tables
from evals.grade.marks import FileMarks, mark_run
from evals.grade.outcomes import Outcomes
from evals.grade.scores import Scores, scores_by_stratum
from evals.grade.stability import stability
from evals.run.descriptions import describe_reader, unfinished_warning
from evals.run.store import Run
from evals.tables import Table, number
from kit.domain.formatting import count


def print_grades(run: Run) -> None:
    files = mark_run(run)
    scores = Scores.of(files)
    print_line(f"{run.id}: {count(len(files), 'file')} of {run.header.dataset}. {describe_reader(run)}.")
    if not run.finished:
        print_line(unfinished_warning(run))
    print_line(f"Files: {Outcomes.of(files)}.")
    for table in (_task_tables if run.has_tasks else _hold_file_tables)(files, scores):
        print_table(table)
    errors = task_tables.costly_errors(scores) if run.has_tasks else figures.error_counts(scores)
    for counts in filter(None, (errors, describe_usage(RunUsage.of(run.records)))):
        print_line("; ".join(f"{label}: {value}" for label, value in counts.items()))
    if run.header.repeat > 1:
        print_line(f"Graded on the first reading. Files answered the same way each time: {stability([run])}.")


def _task_tables(files: list[FileMarks], scores: Scores) -> list[Table]:
    return [
        task_tables.outcomes_by_task(files),
        task_tables.values_table(scores),
        task_tables.outcomes_by_stratum(files),
    ]


def _hold_file_tables(files: list[FileMarks], scores: Scores) -> list[Table]:
    strata = [
        {"Stratum": name, "Verdicts": str(part.currency), figures.FILES.label: str(part.files)}
        for name, part in scores_by_stratum(files).items()
    ]
    return [_grades_table(scores), strata]


def _grades_table(scores: Scores) -> Table:
    tallies = {figure.label: figure.of(scores) for figure in figures.ALL}
    return [
        {
            "Figure": label,
            "Right": str(tally),
            "Rate": number(tally.rate, "{:.1%}"),
            "95% interval": figures.describe_interval(tally),
        }
        for label, tally in tallies.items()
    ]
