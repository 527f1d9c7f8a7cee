"""Whom each row is about: its payee, job, subcontract and invoice, as keys that tables can be joined on."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kit.domain.names import number_key, ref_key, word_key
from kit.domain.problems import Problem, Question, quoted
from kit.domain.remedies import REMEDY
from kit.domain.tables import distinct_rows, named_rows, per_combination, per_value, python_rows
from kit.link.context import Context
from kit.link.jobs import Jobs
from kit.link.payees import NearNames, Payees, Spelling, are_unlike

KEYS = ["payee", "job", "contract", "invoice"]


class Owners:
    def __init__(self, frames: Sequence[pd.DataFrame], context: Context) -> None:
        self._context = context
        named = [frame for frame in frames if _names_anyone(frame)]
        spellings = (
            spelling
            for frame in named
            for spelling in named_rows(distinct_rows(self._spellings(frame)), Spelling)
        )
        self.payees = Payees((one for one in spellings if one.name or one.number), context.mapping.payees)
        projects = (distinct_rows(frame[["project", "project_number"]]) for frame in named)
        written = ((row["project"], row["project_number"]) for part in projects for row in python_rows(part))
        self.jobs = Jobs(written, context.mapping.jobs)

    def with_keys(self, frame: pd.DataFrame) -> pd.DataFrame:
        known = self.payees.of_spelling
        return frame.assign(
            payee=per_combination(self._spellings(frame), lambda *one: known.get(Spelling(*one)), "Int64"),
            job=per_combination(frame[["project", "project_number"]], self.jobs.key, "category"),
            contract=per_value(frame["subcontract"], number_key, "category"),
            invoice=reference_keys(frame["application_ref"]),
        )

    def question_names(self, payments: pd.DataFrame) -> None:
        """Ask about each name that may be a held payee's and was not joined to it, or was joined oddly."""
        if not self._context.sources("items", "tracker", "documents"):
            return
        held = payments[payments["payment_state"] != "not_held"].dropna(subset=["payee", "payee_name"])
        tables = {table.source: table for table in self._context.tables}
        spellings_of: defaultdict[int, list[Spelling]] = defaultdict(list)
        for spelling, payee in self.payees.of_spelling.items():
            spellings_of[payee].append(spelling)
        paid = set(payments["payee"].dropna().tolist())
        others: defaultdict[str, list[Spelling]] = defaultdict(list)
        for spelling, payee in self.payees.of_spelling.items():
            if spelling.name and payee not in paid:
                others[spelling.name].append(spelling)
        if not others and all(len(spellings) == 1 for spellings in spellings_of.values()):
            return
        near_names, answered = NearNames(others), self._context.mapping.meanings("payees")
        rows_of = held.groupby("payee").indices
        for row in python_rows(held.drop_duplicates("payee")[["payee", "payee_name", "source", "line"]]):
            name, own = row["payee_name"], spellings_of[row["payee"]]
            # A tracker has one row for a payee, and a table with numbers one number, so the rest are others.
            complete = {one.table for one in own if one.number or one.table not in tables}
            complete |= {
                one.table for one in own if one.table in tables and tables[one.table].kind == "tracker"
            }
            near = [
                one for other in near_names.near(name) for one in others[other] if one.table not in complete
            ]
            numbered = any(one.name == name and one.number for one in own)
            unlike = [
                one for one in own if numbered and one.name and one.number and are_unlike(name, one.name)
            ]
            for code, found in (("near_name", near), ("number_with_other_name", unlike)):
                for other in found[:1]:
                    question = Question("payees", name, row["source"], row["line"], other.name)
                    self._context.questions.append(question)
                    if answered.keys().isdisjoint({word_key(name), word_key(other.name or "")}):
                        said = _NAME_IN_DOUBT[code].format(
                            quoted(name), quoted(other.name or ""), other.table
                        )
                        self._context.problems.append(
                            Problem(
                                row["source"],
                                row["line"],
                                "warning",
                                said,
                                code,
                                payments=tuple(held["id"].to_numpy()[rows_of[row["payee"]]].tolist()),
                            )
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


_ANSWER = REMEDY["near_name"]
_NAME_IN_DOUBT = {
    "near_name": f"Is {{}} the same payee as {{}} in {{}}? They were kept apart. {_ANSWER}",
    "number_with_other_name": f"{{}} has the same vendor number as {{}} in {{}}, so they were taken for one "
    f"payee. Is that right? {_ANSWER}",
}


def reference_keys(references: "pd.Series[str]") -> "pd.Series[str]":
    """`ref_key` for a whole column."""
    texts = pa.array(references, pa.large_string())
    if pc.any(pc.invert(pc.string_is_ascii(texts))).as_py():
        return per_value(references, ref_key)
    return pd.Series(pc.ascii_upper(pc.ascii_trim_whitespace(texts)), references.index, "str")
