"""The tables of a run on documents, memos, letters and weeks."""

from collections.abc import Sequence

from evals.datasets.tasks import Task
from evals.grade import figures
from evals.grade.marks import FileMarks
from evals.grade.outcomes import Outcomes, grouped
from evals.grade.scores import Scores
from evals.grade.task_scores import ValueScore
from evals.tables import Table
from kit.domain.formatting import count, money

TASKS: dict[Task, str] = {"document": "Documents", "memo": "Memos", "letter": "Letters", "week": "Weeks"}


def by_task(files: Sequence[FileMarks]) -> dict[str, list[FileMarks]]:
    found = grouped(files, lambda gold: TASKS.get(gold.task))
    return {name: found[name] for name in TASKS.values() if name in found}


def outcomes_by_task(files: Sequence[FileMarks]) -> Table:
    return [{"Task": name, **Outcomes.of(part).columns} for name, part in by_task(files).items()]


def outcomes_by_stratum(files: Sequence[FileMarks]) -> Table:
    strata = grouped(files, lambda gold: gold.full_stratum)
    return [{"Stratum": name, **Outcomes.of(part).columns} for name, part in strata.items()]


def measured(scores: Scores) -> dict[str, ValueScore]:
    """By label: the figures that these files measure."""
    found: dict[str, ValueScore] = {figure.label: getattr(scores, figure.path) for figure in figures.OF_TASKS}
    return {label: score for label, score in found.items() if score.is_measured}


def values_table(scores: Scores) -> Table:
    return [
        {
            "Figure": label,
            "Right": str(score),
            "Missing": f"{score.missing:,}",
            "Wrong": f"{score.wrong:,}",
            "Invented": f"{score.invented:,}",
            "95% interval": figures.describe_interval(score),
        }
        for label, score in measured(scores).items()
    ]


def costly_errors(scores: Scores) -> dict[str, str]:
    """The errors of a week that cost money. Empty for files with no week."""
    if scores.week_money is None:
        return {}
    return {
        "False “nothing open”": f"{scores.no_false_release.false:,}",
        "Money in the wrong group": money(scores.week_money.in_the_wrong_group, "USD"),
        "Money in no group": money(scores.week_money.in_no_group, "USD"),
        "Money held": money(scores.week_money.held, "USD"),
    }


def false_releases(scores: Scores) -> str:
    score = scores.no_false_release
    return f"“nothing open” of {score.false:,} of the {count(score.total, 'payment')} with something open"
