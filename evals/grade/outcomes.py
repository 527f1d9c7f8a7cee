"""Files right, declined and wrong: the one count that the graders, the gate and the README all give."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

from evals.datasets.gold import Gold
from evals.grade.marks import FileMarks


class Outcomes(NamedTuple):
    right: int
    declined: int
    wrong: int
    not_reached: int

    @classmethod
    def of(cls, files: Sequence[FileMarks]) -> Self:
        counts = Counter(file.outcome for file in files)
        return cls(counts["right"], counts["declined"], counts["wrong"], counts[None])

    @property
    def columns(self) -> dict[str, str]:
        return {
            "Files right": f"{self.right:,} of {sum(self):,}",
            "Declined": f"{self.declined:,}",
            "Wrong": f"{self.wrong:,}",
        }

    def __str__(self) -> str:
        rest = f", with {self.not_reached:,} not reached" if self.not_reached else ""
        return f"{self.right:,} right, {self.declined:,} declined and {self.wrong:,} wrong{rest}"


def grouped(files: Sequence[FileMarks], by: Callable[[Gold], str | None]) -> dict[str, list[FileMarks]]:
    """In the order in which the groups first appear. A file with no group is left out."""
    groups = defaultdict(list)
    for file in files:
        if name := by(file.gold):
            groups[name].append(file)
    return dict(groups)
