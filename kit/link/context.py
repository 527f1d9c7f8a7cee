"""The settings that every step of linking shares, and the problems and questions that the steps collect."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from kit.domain.columns import Bools
from kit.domain.facts import SourceTable, TableKind
from kit.domain.grouping import first_rows, group_numbers
from kit.domain.masks import among, marked
from kit.domain.names import word_key
from kit.domain.plain_values import chosen_rows
from kit.domain.problems import Problem, Question, Severity, Topic, capped_with_summary, on_rows, quoted
from kit.domain.requirement import Period, Requirement
from kit.policy import Policy
from kit.read.mapping import Mapping
from kit.reasons.requirements import Requirements
from kit.text.periods import month_in, parse_period


@dataclass
class Context:
    policy: Policy
    mapping: Mapping
    tables: Sequence[SourceTable]
    usual_day: date  # the median hold date, used where a hold date is needed and there is none
    problems: list[Problem] = field(default_factory=list)
    check_run: Collection[str] = ()  # the sources that list payments which are about to go out
    questions: list[Question] = field(default_factory=list)
    period_names: dict[str, str] = field(default_factory=dict)  # one spelling for "Week 9" and "week 09"
    _sources: dict[tuple[TableKind, ...], set[str]] = field(default_factory=dict)
    # By source, severity and kind: the lines on which each message was reported.
    _lines: defaultdict[tuple[str, Severity, str], dict[str, list[int | None]]] = field(
        default_factory=lambda: defaultdict(dict)
    )

    @cached_property
    def requirements(self) -> Requirements:
        return Requirements.of(self.policy, self.mapping.requirements)

    def requirement(
        self, item_class: str | None, part: str | None, period: str | None, supplier: str | None
    ) -> Requirement:
        """From the columns of a linked item."""
        return Requirement(
            item_class or "", part, parse_period(period, self.usual_day) if period else None, supplier
        )

    def period(self, written: str, near: date) -> Period | None:
        """As the user has explained it, or else as it reads."""
        meant = self._answered_periods.get(word_key(written), written)
        return parse_period(meant, near, self.mapping.date_order)

    def ask_about_period(self, written: str, source: str, line: int | None, near: date) -> None:
        proposed = month_in(written, near, self.mapping.date_order) or Period.month_of(near).month_before
        self.questions.append(Question("periods", written, source, line, str(proposed)))
        said = f"{quoted(written)} is not a month or a day, so which period it means is not known."
        self.report(source, line, "warning", "period_unread", said)

    @cached_property
    def _answered_periods(self) -> dict[str, str]:
        return self.mapping.meanings("periods")

    def sources(self, *kinds: TableKind) -> set[str]:
        """The names of the tables of these kinds, or of every table. A hold file is not a table."""
        if kinds not in self._sources:
            self._sources[kinds] = {table.source for table in self.tables if table.kind in kinds or not kinds}
        return self._sources[kinds]

    def comes_from(self, rows: pd.DataFrame, *kinds: TableKind) -> Bools:
        sources = self.sources(*kinds)
        return among(rows["source"], sources) if sources else np.zeros(len(rows), bool)

    def report(self, source: str, line: int | None, severity: Severity, kind: str, message: str) -> None:
        """Rows that are reported with the same message become one problem."""
        self._lines[source, severity, kind].setdefault(message, []).append(line)

    def report_rows(
        self,
        rows: pd.DataFrame,
        chosen: "Bools | pd.Series[bool]",
        severity: Severity,
        kind: str,
        message: str,
    ) -> None:
        for source, line in chosen_rows(rows, chosen, "source", "line"):
            self.report(source, line, severity, kind, message)

    def ask(self, rows: pd.DataFrame, chosen: "Bools | pd.Series[bool]", column: str, topic: Topic) -> None:
        """A question about each distinct word in a column."""
        if chosen.any():
            is_first = marked(first_rows(group_numbers(rows[column], chosen)), len(rows))
            asked = chosen_rows(rows, chosen & is_first, column, "source", "line")
            self.questions += [Question(topic, *row) for row in asked if row[0]]

    def distinct_questions(self) -> list[Question]:
        first: dict[tuple[str, str], Question] = {}
        for question in self.questions:
            first.setdefault((question.topic, word_key(question.word)), question)
        return list(first.values())

    def all_problems(self) -> Iterator[Problem]:
        yield from self.problems
        for (source, severity, kind), lines_of in self._lines.items():
            alike = [
                on_rows(source, filter(None, lines), severity, kind, message)
                or [Problem(source, None, severity, message, kind)]
                for message, lines in lines_of.items()
            ]
            yield from capped_with_summary([problem for (problem,) in alike])
