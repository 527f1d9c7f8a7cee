"""Collects one table's problems, notes and questions. A problem on many rows is reported once."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from kit.domain.problems import Problem, Question, Severity, Topic, capped_with_summary, on_rows
from kit.read.vocabulary import status_key


@dataclass(eq=False)
class Remarks:
    source: str
    header_line: int
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    questions: dict[tuple[Topic, str], Question] = field(default_factory=dict)

    def ask(self, topic: Topic, word: str, line: int, proposed: str | None = None) -> None:
        question = Question(topic, word, self.source, line, proposed)
        self.questions.setdefault((topic, status_key(word)), question)

    def on_header(self, severity: Severity, code: str, message: str, *, everywhere: bool = False) -> None:
        self.problems.append(
            Problem(self.source, self.header_line, severity, message, code, everywhere=everywhere)
        )

    def on_lines(self, lines: Iterable[int], severity: Severity, code: str, message: str) -> None:
        self.problems += on_rows(self.source, lines, severity, code, message)

    def on_texts(
        self, cells: Iterable[tuple[int, str]], severity: Severity, code: str, message: Callable[[str], str]
    ) -> None:
        """One problem for each distinct text. A cell is a line and a text."""
        lines_of: defaultdict[str, list[int]] = defaultdict(list)
        for line, text in cells:
            lines_of[text].append(line)
        each = (
            on_rows(self.source, lines, severity, code, message(text)) for text, lines in lines_of.items()
        )
        self.problems += capped_with_summary([problem for (problem,) in each])
