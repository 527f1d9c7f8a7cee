"""What a reader made of one text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kit.domain.problems import Problem
from kit.domain.records import Payment


class HoldFileReading(NamedTuple):
    payments: Sequence[Payment]
    problems: Sequence[Problem]
    shown: str = ""  # the document's text, with private lines blank


class ShownLines(Mapping[str, Sequence[str]]):
    """The lines of each reading's text, by source. Few are ever shown, so a text is split when asked for."""

    def __init__(self, readings: Mapping[str, HoldFileReading]) -> None:
        self._texts = {name: reading.shown for name, reading in readings.items()}

    def __getitem__(self, source: str) -> Sequence[str]:
        return self._texts[source].split("\n")

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)
