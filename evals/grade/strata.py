"""Plain names for the strata, and the groups of cases on which a reader fails most often."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evals.datasets.gold import Gold
from evals.grade.marks import FileMarks, Mark, Miss, marks_of
from evals.grade.outcomes import grouped
from evals.tasks import TASKS, office
from kit.domain.formatting import count

_PLAIN = {
    "clean": "the usual layout",
    "boundaries": "checked on the deciding day",
    "superseded": "a document came after the check",
    "records": "missing or conflicting values",
    "released": "released, or never held",
    "retyped": "other headings and formats",
    "dates": "dates written in other ways",
    "prose": "told in a letter or e-mail",
    "planted": "with planted instructions",
    "other": "not a hold file",
    "text": "typed text",
    "form": "filled-in PDF forms",
    "clean_scan": "clean scans",
    "poor_scan": "poor scans",
    "plain": "in the usual words",
    "some_fine": "also naming what is in order",
    "paraphrase": "in unusual words",
    "other_reason": "held for another reason",
    "not_a_hold": "not about a hold",
}


class Failure(NamedTuple):
    name: str
    of: str  # how many such cases there are, with their unit
    misses: list[Miss]  # the worst of each case that failed
    wrong: int  # the others were declined

    def __str__(self) -> str:
        failed = len(self.misses)
        return f"{self.name}. Of {self.of}, {failed - self.wrong:,} declined and {self.wrong:,} wrong"


def stratum_name(gold: Gold) -> str | None:
    """A stratum of the user's own keeps its name."""
    task = TASKS[gold.task].label
    if gold.stratum in (None, gold.task):
        return None if gold.task == "hold_file" else task
    return f"{task}: {_PLAIN.get(str(gold.stratum), gold.stratum)}"


def failures(files: Sequence[FileMarks]) -> list[Failure]:
    """By stratum. An office is a stratum of one, so its payments are grouped by their right answer."""
    others = [file for file in files if file.record and not file.gold.office]
    found = list(_of_payments([file for file in files if file.record]))
    for name, part in grouped(others, lambda gold: stratum_name(gold) or TASKS[gold.task].label).items():
        misses = [_worst(file) for file in part if not file.right]
        wrong = sum(file.outcome == "wrong" for file in part)
        found.append(Failure(name, count(len(part), "file"), misses, wrong))
    return [failure for failure in found if failure.misses]


def _of_payments(files: Sequence[FileMarks]) -> Iterator[Failure]:
    groups = defaultdict(list)
    for file in files:
        for mark in marks_of([file], office.VERDICTS):
            groups["could be released" if mark.gold == "nothing_open" else "must wait"].append((mark, file))
    for name, marks in groups.items():
        misses = [mark.shown(file.gold) for mark, file in marks if not mark.right]
        wrong = sum(mark.misleads for mark, _ in marks)
        yield Failure(f"Offices: payments that {name}", count(len(marks), "payment"), misses, wrong)


def _worst(file: FileMarks) -> Miss:
    missed = [mark for mark in file.marks if not mark.right]
    if answers := [mark for mark in missed if mark.figure.role != "detail"] or missed:
        return min(answers, key=Mark.mildness).shown(file.gold)
    return Miss(file.gold.id, None, "reading", "read", "failed")
