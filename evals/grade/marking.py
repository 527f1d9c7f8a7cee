"""Marks a run's answers, each by its own task. Verdicts come from the record and are never recomputed."""

from collections.abc import Collection, Iterable

from evals.datasets.gold import Gold
from evals.grade.marks import FileMarks, Miss
from evals.run.record import FileRecord
from evals.run.store import Run
from evals.tasks import TASKS
from evals.tasks.task import Grader


def mark_run(run: Run, ids: Collection[str] | None = None, repeat: int = 1) -> list[FileMarks]:
    """Marks one reading of each file, so that repeats do not inflate the totals."""
    records = run.reading(repeat)
    return [
        mark_file(gold, records.get(gold.id)) for gold in run.gold.values() if ids is None or gold.id in ids
    ]


def mark_file(gold: Gold, record: FileRecord | None) -> FileMarks:
    task = TASKS[gold.task]
    # A file that was not reached is marked as one on which the reader failed, so that it stays in each total.
    marks = list(task.marks(gold.answer, record or FileRecord(id=gold.id, seconds=0, error="Not reached.")))
    return FileMarks(gold, record, marks, task.outcome(record, marks) if record else None)


def misses(grader: Grader, files: Iterable[FileMarks]) -> list[Miss]:
    """The answers that the grader marked wrong, the costliest first."""
    own = [file for file in files if grader in TASKS[file.gold.task].graders]
    missed = [
        (mark, file.gold) for file in own for mark in file.marks if not mark.right and grader.counts(mark)
    ]
    missed.sort(key=lambda pair: pair[0].mildness())
    return [mark.shown(gold) for mark, gold in missed]
