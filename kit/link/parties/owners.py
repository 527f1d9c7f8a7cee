"""Whom each row is about: its payee, job, subcontract and invoice, as keys that tables can be joined on."""

from collections.abc import Sequence
from itertools import chain

import pandas as pd

from kit.domain.grouping import distinct_rows, per_combination, per_value
from kit.domain.names import number_key, ref_key
from kit.domain.plain_values import python_tuples
from kit.link.context import Context
from kit.link.parties.jobs import Jobs
from kit.link.parties.payees import Payees

KEYS = ["payee", "job", "contract", "invoice"]


class Owners:
    def __init__(self, frames: Sequence[pd.DataFrame], listed_jobs: pd.DataFrame, context: Context) -> None:
        self._context = context
        named = [frame for frame in frames if _names_anyone(frame)]
        spellings = (python_tuples(distinct_rows(self._spellings(frame))) for frame in named)
        self.payees = Payees(chain.from_iterable(spellings), context.mapping.payees)
        projects = (distinct_rows(frame[["project", "project_number"]]) for frame in named)
        listed = python_tuples(listed_jobs[["project", "project_number"]])
        self.jobs = Jobs(chain.from_iterable(map(python_tuples, projects)), context.mapping.jobs, listed)

    def with_keys(self, frame: pd.DataFrame) -> pd.DataFrame:
        known = self.payees.of_spelling
        return frame.assign(
            payee=per_combination(self._spellings(frame), lambda *one: known.get(one), "Int64"),
            job=per_combination(frame[["project", "project_number"]], self.jobs.key, "category"),
            contract=per_value(frame["subcontract"], number_key, "category"),
            invoice=reference_keys(frame["application_ref"]),
        )

    def _spellings(self, frame: pd.DataFrame) -> pd.DataFrame:
        """All the hold files count as one table."""
        tables = self._context.sources()
        table = per_value(frame["source"], lambda source: source if source in tables else "", "category")
        return pd.DataFrame({"table": table, "name": frame["payee_name"], "number": frame["payee_number"]})


def _names_anyone(frame: pd.DataFrame) -> bool:
    return any(
        frame[name].notna().any() for name in ("payee_name", "payee_number", "project", "project_number")
    )


def reference_keys(references: "pd.Series[str]") -> "pd.Series[str]":
    return per_value(references, ref_key)
