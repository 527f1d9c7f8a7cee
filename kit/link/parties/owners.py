"""Whom each row is about: its payee, job, subcontract and invoice, as keys that tables can be joined on."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kit.domain.columns import as_category, values_at
from kit.domain.grouping import distinct_rows, per_combination, per_value
from kit.domain.names import number_key, ref_key
from kit.domain.plain_values import python_tuples
from kit.link.context import Context
from kit.link.parties.jobs import Jobs
from kit.link.parties.payees import Payees

KEYS = ["payee", "job", "contract", "invoice"]

_USUAL_NUMBER = r"^([A-Z]+)[- ]?0*([0-9]+)\z"  # such as "SC-0072"


class Owners:
    def __init__(self, frames: Sequence[pd.DataFrame], context: Context) -> None:
        self._context = context
        named = [frame for frame in frames if _names_anyone(frame)]
        spellings = (python_tuples(distinct_rows(self._spellings(frame))) for frame in named)
        self.payees = Payees(chain.from_iterable(spellings), context.mapping.payees)
        projects = (distinct_rows(frame[["project", "project_number"]]) for frame in named)
        self.jobs = Jobs(chain.from_iterable(map(python_tuples, projects)), context.mapping.jobs)

    def with_keys(self, frame: pd.DataFrame) -> pd.DataFrame:
        known = self.payees.of_spelling
        return frame.assign(
            payee=per_combination(self._spellings(frame), lambda *one: known.get(one), "Int64"),
            job=per_combination(frame[["project", "project_number"]], self.jobs.key, "category"),
            contract=number_keys(frame["subcontract"]),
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


def number_keys(numbers: "pd.Series[str]") -> "pd.Series[str]":
    """`number_key` for a column of categories. Arrow keys the usual form several times quicker."""
    written = pa.array(numbers.cat.categories, pa.large_string())
    keys = pd.Series(pc.replace_substring_regex(written, _USUAL_NUMBER, r"\1 \2"), dtype="str")
    others = np.flatnonzero(pc.invert(pc.match_substring_regex(written, _USUAL_NUMBER)))
    keys.iloc[others] = list(map(number_key, written.take(others).to_pylist()))
    return values_at(as_category(keys), numbers.cat.codes)


def reference_keys(references: "pd.Series[str]") -> "pd.Series[str]":
    """`ref_key` for a whole column."""
    if isinstance(references.dtype, pd.CategoricalDtype):
        written = pd.Series(references.cat.categories)
        keys = reference_keys(written)
        return references if keys.equals(written) else values_at(as_category(keys), references.cat.codes)
    texts = pa.array(references, pa.large_string())
    if pc.any(pc.invert(pc.string_is_ascii(texts))).as_py():
        return per_value(references, ref_key)
    return pd.Series(pc.ascii_upper(pc.ascii_trim_whitespace(texts)), references.index, "str")
