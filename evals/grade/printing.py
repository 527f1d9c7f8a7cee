"""Prints a run's grades at the terminal."""

from evals.command import print_line, print_table
from evals.cost.usage import RunUsage, describe_usage
from evals.grade import tables
from evals.grade.marking import mark_run
from evals.grade.outcomes import Outcomes
from evals.grade.scores import Scores
from evals.grade.stability import stability
from evals.run.descriptions import describe_reader, shortfalls
from evals.run.store import Run
from evals.tasks import figures_of
from kit.domain.formatting import count


def print_grades(run: Run) -> None:
    files = mark_run(run)
    print_line(f"{run.id}: {count(len(files), 'file')} of {run.header.dataset}. {describe_reader(run)}.")
    for line in (*shortfalls(run), f"Files: {Outcomes.of(files)}."):
        print_line(line)
    print_table(tables.outcomes_by_task(files) if run.tasks[1:] else [])
    print_table(tables.figures_table(figures_of(run.tasks), Scores.of(files)))
    print_table(tables.outcomes_by_stratum(files))
    for counts in filter(None, (tables.errors(files), describe_usage(RunUsage.of(run.records)))):
        print_line("; ".join(f"{label}: {value}" for label, value in counts.items()))
    if run.header.repeat > 1:
        print_line(f"Graded on the first reading. Files answered the same way each time: {stability([run])}.")
