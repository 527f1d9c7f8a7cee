"""The tables of a run's grades, the same for every task."""

from collections.abc import Iterable, Sequence

from evals.grade.figures import Figure, describe_interval
from evals.grade.marks import FileMarks, ValueScore, marks_of
from evals.grade.outcomes import Outcomes, grouped
from evals.grade.scores import Scores
from evals.grade.strata import stratum_name
from evals.tables import Table
from evals.tasks import figures_of, tasks_in
from kit.domain.formatting import count


def by_task(files: Sequence[FileMarks]) -> dict[str, list[FileMarks]]:
    found = grouped(files, lambda gold: gold.task)
    return {task.label: found[task.name] for task in tasks_in(file.gold for file in files)}


def cases(files: Sequence[FileMarks]) -> tuple[str, Outcomes]:
    """With their unit. Offices count by payment, since one wrong payment in thirty makes an office wrong."""
    if not all(file.gold.office for file in files):
        return "file", Outcomes.of(files)
    verdicts = Scores.of(files).office_verdicts
    return "payment", Outcomes(verdicts.correct, verdicts.missing, verdicts.wrong, 0)


def outcomes_by_task(files: Sequence[FileMarks]) -> Table:
    return [{"Task": name, **Outcomes.of(part).columns} for name, part in by_task(files).items()]


def outcomes_by_stratum(files: Sequence[FileMarks]) -> Table:
    strata = grouped(files, stratum_name)
    return [{"Stratum": name, **Outcomes.of(part).columns} for name, part in strata.items()]


def figures_table(figures: Iterable[Figure], scores: Scores) -> Table:
    return [
        {
            "Figure": figure.label,
            "Right": str(tally),
            **tally.details,
            "95% interval": describe_interval(tally),
        }
        for figure in figures
        for tally in [figure.of(scores)]
    ]


def value_scores(figures: Iterable[Figure], scores: Scores) -> dict[Figure, ValueScore]:
    """The measured figures that count missing, wrong and invented values apart."""
    found = {figure: figure.of(scores) for figure in figures}
    return {figure: one for figure, one in found.items() if isinstance(one, ValueScore) and one.is_measured}


def alarms(files: Sequence[FileMarks]) -> dict[str, str]:
    """The false values of each figure in which a single one is costly."""
    costly = (figure for figure in figures_of(tasks_in(file.gold for file in files)) if figure.alarm)
    return {str(one.alarm): f"{sum(mark.misleads for mark in marks_of(files, one)):,}" for one in costly}


def errors(files: Sequence[FileMarks]) -> dict[str, str]:
    return {
        label: f"{value:,}" if isinstance(value, int) else value
        for label, value in error_counts(files).items()
    }


def error_counts(files: Sequence[FileMarks]) -> dict[str, int | str]:
    tasks = tasks_in(file.gold for file in files)
    return {label: value for task in tasks for label, value in task.errors(files).items()}


def false_releases(scores: Scores) -> str:
    score = scores.no_false_release
    return f"“nothing open” of {score.false:,} of the {count(score.total, 'payment')} with something open"
