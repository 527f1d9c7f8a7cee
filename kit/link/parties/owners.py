"""Whom each row is about: its payee, job, subcontract and invoice, as keys that tables can be joined on."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from kit.domain.facts import TRACKING
from kit.domain.grouping import per_combination, per_value
from kit.domain.names import number_key, ref_key
from kit.domain.plain_values import python_tuples
from kit.link.context import Context
from kit.link.parties.jobs import Jobs
from kit.link.parties.payees import Payees, Written

KEYS = ["payee", "job", "contract", "invoice"]

_PROJECT = ["project", "project_number"]


class Owners:
    def __init__(self, frames: Sequence[pd.DataFrame], listed_jobs: pd.DataFrame, context: Context) -> None:
        self._context = context
        rows = [
            row
            for frame in frames
            for row in python_tuples(self._spellings(frame).join(frame[_PROJECT]).drop_duplicates())
        ]
        listed = list(python_tuples(listed_jobs[_PROJECT]))
        self.jobs = Jobs((row[3:] for row in rows), context.mapping.jobs, listed)
        keys = {written: self.jobs.key(*written) for written in {row[3:] for row in rows}}
        jobs_of: defaultdict[Written, set[str]] = defaultdict(set)
        for row in rows:
            jobs_of[row[:3]].update(filter(None, [keys[row[3:]]]))
        self.payees = Payees(jobs_of, context.mapping.payees, jobs_of if context.sources(*TRACKING) else None)

    def with_keys(self, frame: pd.DataFrame) -> pd.DataFrame:
        known = self.payees.of_spelling
        return frame.assign(
            payee=per_combination(self._spellings(frame), lambda *one: known.get(one), "Int64"),
            job=per_combination(frame[_PROJECT], self.jobs.key, "category"),
            contract=per_value(frame["subcontract"], number_key, "category"),
            invoice=reference_keys(frame["application_ref"]),
        )

    def _spellings(self, frame: pd.DataFrame) -> pd.DataFrame:
        """All the hold files count as one table."""
        tables = self._context.sources()
        table = per_value(frame["source"], lambda source: source if source in tables else "", "category")
        return pd.DataFrame({"table": table, "name": frame["payee_name"], "number": frame["payee_number"]})


def reference_keys(references: "pd.Series[str]") -> "pd.Series[str]":
    return per_value(references, ref_key)
