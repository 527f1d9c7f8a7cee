"""A week's folder: a hold report, a tracker and the documents that came in."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import product
from typing import Self

from pydantic import BaseModel

import kit
from evals.datasets.invented.cases import FLAT_WINDOW_DAYS
from evals.datasets.labels import GoldHeld, GoldWeek
from evals.grade.figures import Figure
from evals.grade.marks import FileMarks, Mark, marked, marks_of
from evals.run.record import FileRecord, ReadHold
from evals.tasks.letter import graded_invoice, same_job
from evals.tasks.product import answer_of, holds_of
from evals.tasks.task import Answer, Case, Fields, Gate, Names, Task
from kit.app.files.intake import take_in
from kit.app.files.loading import read_sources
from kit.app.files.questions import questions
from kit.app.session.data import Data
from kit.domain.formatting import money
from kit.domain.names import name_key
from kit.read.intake import open_sources
from kit.read.options import ReadOptions
from kit.read.sources import find_sources

GROUPS = Figure("week_groups", "Payment groups")
AMOUNTS = Figure("week_amounts", "Payment amounts")
FALSE_RELEASES = "False “nothing open”"
NO_FALSE_RELEASE = Figure("no_false_release", "Something open, and not called clear", alarm=FALSE_RELEASES)
RELEASES_FOUND = Figure("nothing_open_found", "Nothing open, and called so", only_delays=True)


class Money(BaseModel, frozen=True):
    """The money held in weeks, by whether the answer put each payment in the right group."""

    held: Decimal
    in_the_wrong_group: Decimal  # with any payment that gold lacks
    in_no_group: Decimal  # undetermined, or left out

    @classmethod
    def of(cls, files: Sequence[FileMarks]) -> Self | None:
        def total(*results: str) -> Decimal:
            return sum((mark.money for mark in groups if mark.result in results), Decimal())

        if not (groups := marks_of(files, GROUPS)):
            return None
        held = total("right", "missing", "wrong")
        return cls(held=held, in_the_wrong_group=total("wrong", "invented"), in_no_group=total("missing"))


class FolderTask(Task[Answer]):
    """A task whose case is a folder of an office's files."""

    @abstractmethod
    def as_typed(self, case: Case[Answer]) -> tuple[ReadOptions, date | str]:
        """The options and the judging date that a user would give."""

    def read(self, case: Case[Answer]) -> Fields:
        (options, as_of), sources = self.as_typed(case), find_sources([case.path])
        intake = read_sources(sources, options)
        asked = questions(Data.of_files("uploads", sources, intake))
        return answer_of(intake, as_of) | {"questions": asked.needed}

    def floor(self, case: Case[Answer]) -> Fields:
        """The tables, and one flat window. It looks up what a hold cites, and nothing else that is owed."""
        options, as_of = self.as_typed(case)
        policy = options.policy
        for name, regime in product(policy.classes, policy.regimes):
            policy = policy.with_window(name, FLAT_WINDOW_DAYS, regime)
        arrivals = (file for files in open_sources(find_sources([case.path]), options) for file in files)
        portfolio = take_in((file for file in arrivals if file.is_table), options).portfolio
        holds = [
            hold.model_copy(update={"nothing_open": hold.group == "held_for_no_reason", "provisional": False})
            for hold in holds_of(kit.review(portfolio, policy, as_of))
        ]
        return {"holds": holds, "questions": 0}


class WeekTask(FolderTask[GoldWeek]):
    name = "week"
    label = "Weeks"
    measures = (
        "From a report, a tracker and documents: is each held payment in the right group? Above all, is "
        "“nothing open” ever said of a payment that has something open?"
    )
    figures = (GROUPS, AMOUNTS, NO_FALSE_RELEASE, RELEASES_FOUND)
    headline = (NO_FALSE_RELEASE,)
    gate = Gate(("files", GROUPS.path), ("false_nothing_open", "confident_wrong_verdict", "forbidden_call"))

    def faults(self, case: Case[GoldWeek]) -> Iterator[str]:
        week = case.expected
        if week.project_type not in case.options.policy.regimes:
            yield f'The policy has no project type "{week.project_type}".'
        distinct = {(held.invoice, held.payee, held.job, held.job_number) for held in week.payments}
        if len(distinct) < len(week.payments):
            yield "It lists one payment twice."
        for held in week.payments:
            if not held.something_open and held.group not in ("held_for_no_reason", "undetermined"):
                yield f"{held.invoice} is in the group {held.group}, so it has something open."

    def names(self, gold: GoldWeek) -> Names:
        return [(held.payee, held.job) for held in gold.payments]

    def as_typed(self, case: Case[GoldWeek]) -> tuple[ReadOptions, date | str]:
        return replace(case.options, regime=case.expected.project_type), case.expected.as_of

    def marks(self, gold: GoldWeek, record: FileRecord) -> Iterator[Mark]:
        payments, holds = gold.payments, record.holds
        found = _matches(payments, holds)
        for at, held in enumerate(payments):
            read = holds[found[at]] if at in found else None
            name, answer = payment_name(held), read or ReadHold()
            declined = answer.group == "undetermined" != held.group
            for mark in (
                *marked(GROUPS, name, "group", held.group, None if declined else answer.group),
                *marked(AMOUNTS, name, "amount", held.amount, answer.amount, Decimal),
                *release_marks(name, held.something_open, read),
            ):
                yield mark._replace(provisional=read is None or read.provisional, money=held.amount)
        for at, extra in enumerate(holds):
            if at not in found.values():
                yield from invented_marks(GROUPS, f"{payment_name(extra)} (row {at + 1})", extra)

    def errors(self, files: Sequence[FileMarks]) -> dict[str, int | str]:
        if (found := Money.of(files)) is None:
            return {}
        return {
            FALSE_RELEASES: false_releases(files),
            "Money in the wrong group": money(found.in_the_wrong_group, "USD"),
            "Money in no group": money(found.in_no_group, "USD"),
            "Money held": money(found.held, "USD"),
        }


def release_marks(name: str, something_open: bool, read: ReadHold | None) -> Iterator[Mark]:
    is_clear = read.nothing_open if read else None
    if something_open:
        return marked(NO_FALSE_RELEASE, name, "nothing_open", "no", read and ("yes" if is_clear else "no"))
    said = None if is_clear is None else "yes" if is_clear else "no"
    return marked(RELEASES_FOUND, name, "nothing_open", "yes", said)


def invented_marks(figure: Figure, name: str, extra: ReadHold) -> Iterator[Mark]:
    """To call a payment that gold lacks clear is a false release too."""
    released = marked(NO_FALSE_RELEASE, name, "nothing_open", None, "yes" if extra.nothing_open else None)
    for mark in (*marked(figure, name, "group", None, extra.group), *released):
        yield mark._replace(provisional=extra.provisional, money=extra.amount or Decimal())


def false_releases(files: Sequence[FileMarks]) -> int:
    return sum(mark.misleads for mark in marks_of(files, NO_FALSE_RELEASE))


def payment_name(payment: GoldHeld | ReadHold) -> str:
    return ", ".join(filter(None, [payment.invoice, payment.payee, payment.job_number or payment.job]))


def _matches(payments: Sequence[GoldHeld], holds: Sequence[ReadHold]) -> dict[int, int]:
    """Pairs gold's payments with the answer's, by position: the same invoice, and the most alike first."""
    pairs = []
    for (at, held), (to, read) in product(enumerate(payments), enumerate(holds)):
        if graded_invoice(held.invoice) == graded_invoice(read.invoice or ""):
            names_alike = (name_key(held.payee) == name_key(read.payee or "")) + same_job(held, read)
            pairs.append((names_alike, held.amount == read.amount, at, to))
    found: dict[int, int] = {}
    for *_, at, to in sorted(pairs, reverse=True):
        if at not in found and to not in found.values():
            found[at] = to
    return found
