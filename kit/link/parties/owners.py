"""Whom each row is about: its payee, job, subcontract and invoice, as keys that tables can be joined on."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from kit.domain.facts import TRACKING, Facts
from kit.domain.grouping import Distinct, per_combination, per_value
from kit.domain.names import number_key, ref_key
from kit.domain.plain_values import python_tuples
from kit.domain.problems import Topic
from kit.link.context import Context
from kit.link.parties.alike import AlikeName, PayeeOnJob, renamed_jobs, shortened_payees
from kit.link.parties.jobs import Jobs
from kit.link.parties.payees import Payees

KEYS = ["payee", "job", "contract", "invoice"]

_PAYEE = ["source", "payee_name", "payee_number"]
_PROJECT = ["project", "project_number"]


class Owners:
    def __init__(self, facts: Facts, context: Context) -> None:
        self._context, self._listed = context, list(python_tuples(facts.jobs[_PROJECT]))
        self._tables = context.sources()  # all the hold files count as one more, with no name
        self._rows: list[tuple[Any, ...]] = [
            row
            for frame in (facts.holds, facts.items, facts.receipts, facts.contacts)
            if len(frame)
            for row in dict.fromkeys(
                (source if source in self._tables else "", *written)
                for source, *written in Distinct.of(*(frame[name] for name in (*_PAYEE, *_PROJECT))).rows
            )
        ]
        self.alike: dict[Topic, dict[str, AlikeName]] = {"payees": {}, "jobs": {}}
        self._number()
        if context.sources(*TRACKING):
            # Payees bear out a job, and that job may bear out more payees.
            self._take("payees", shortened_payees)
            if self._take("jobs", renamed_jobs):
                self._take("payees", shortened_payees)
        if context.check_run:
            self._take("payees", self._shortened_on_checks)

    @cached_property
    def payees_on_file(self) -> set[int | None]:
        """Those that something besides a check run names."""
        rows = (row for row in self._rows if row[0] not in self._context.check_run)
        return {self.payees.of_spelling.get(row[:3]) for row in rows} - {None}

    @cached_property
    def jobs_on_file(self) -> set[str | None]:
        """Likewise. It has None, for a payment that names no job."""
        written = {row[3:] for row in self._rows if row[0] not in self._context.check_run}
        return {None, *(self.jobs.key(*one) for one in (*written, *self._listed))}

    def _shortened_on_checks(
        self, mentions: Sequence[PayeeOnJob], answered: Collection[str]
    ) -> Iterable[AlikeName]:
        """As for a hold report, except that no held payee's name gives way to a check's."""
        run = self._context.check_run
        known = {one.payee for one in mentions if one.table not in run}
        held = {one.payee for one in mentions if one.is_hold and one.table not in run}
        payee_of = {one.name: one.payee for one in mentions}
        for one in shortened_payees([one._replace(is_hold=one.table in run) for one in mentions], answered):
            if payee_of[one.written] not in held:
                yield one
            elif payee_of[one.held_as] not in known:
                yield AlikeName(one.held_as, one.written, one.table)

    def _take(
        self, topic: Topic, find: Callable[[Sequence[PayeeOnJob], Collection[str]], Iterable[AlikeName]]
    ) -> bool:
        """Joins the names that are alike, unless the user has answered for them."""
        run = () if find == self._shortened_on_checks else self._context.check_run
        mentions = [one for one in self._mentions if one.table not in run]
        found = {one.written: one for one in find(mentions, self._context.mapping.meanings(topic))}
        if found:
            self.alike[topic] |= found
            self._number()
        return bool(found)

    def _number(self) -> None:
        def aliases(topic: Topic) -> dict[str, str | None]:
            taken = {written: one.held_as for written, one in self.alike[topic].items()}
            return {**taken, **getattr(self._context.mapping, topic)}

        projects, reports = {row[3:] for row in self._rows}, self._context.sources("holds")
        self.jobs = Jobs(projects, aliases("jobs"), self._listed)
        self.payees = Payees((row[:3] for row in self._rows), aliases("payees"))
        jobs, payees = {written: self.jobs.key(*written) for written in projects}, self.payees.of_spelling
        self._mentions = [
            PayeeOnJob(
                table,
                table in reports,
                name,
                number,
                payees.get((table, name, number)),
                job_number or project,
                jobs[project, job_number],
            )
            for table, name, number, project, job_number in (self._rows if reports else ())
        ]

    def with_keys(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.assign(**self.keys_of(frame))

    def keys_of(self, frame: pd.DataFrame) -> dict[str, "pd.Series[Any]"]:
        """A column for each of `KEYS`."""
        return {
            "payee": per_combination(frame, _PAYEE, self._payee, "Int64"),
            "job": per_combination(frame, _PROJECT, self.jobs.key, "category"),
            "contract": per_value(frame["subcontract"], number_key, "category"),
            "invoice": reference_keys(frame["application_ref"]),
        }

    def _payee(self, source: str, name: str | None, number: str | None) -> int | None:
        return self.payees.of_spelling.get((source if source in self._tables else "", name, number))


def reference_keys(references: "pd.Series[str]") -> "pd.Series[str]":
    return per_value(references, ref_key)
