"""The tasks on which a reader is measured. Each is one `Task`: its cases, a reader's answer, and its graders.

To add one, write its module, and give its right answer a field in `Gold` and its figures fields in `Scores`.
"""

from collections.abc import Iterable

from evals.datasets.gold import Gold
from evals.datasets.labels import TaskName
from evals.grade.figures import FILES, Figure
from evals.tasks.document import DocumentTask
from evals.tasks.hold_file import HoldFileTask
from evals.tasks.letter import LetterTask
from evals.tasks.memo import MemoTask
from evals.tasks.office import OfficeTask
from evals.tasks.task import AnyTask
from evals.tasks.week import WeekTask

TASKS: dict[TaskName, AnyTask] = {
    task.name: task
    for task in (HoldFileTask(), DocumentTask(), MemoTask(), LetterTask(), WeekTask(), OfficeTask())
}


def tasks_in(files: Iterable[Gold]) -> list[AnyTask]:
    names = {gold.task for gold in files}
    return [task for name, task in TASKS.items() if name in names]


def board_of(tasks: Iterable[AnyTask]) -> list[Figure]:
    """The tasks' main figures, and then the files that are right."""
    return [*dict.fromkeys(figure for task in tasks for figure in task.board), FILES]


def figures_of(tasks: Iterable[AnyTask]) -> list[Figure]:
    return list(dict.fromkeys(figure for task in tasks for figure in task.figures))
