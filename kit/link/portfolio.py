"""Everything that was read, linked: payments, items, which items cover and hold which payments, documents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self, get_args

import numpy as np
import numpy.typing as npt
import pandas as pd

from kit.domain.documents import Document
from kit.domain.entries import Entry
from kit.domain.facts import FLAG, HOLDS, ITEM_MAY_BE_ABSENT, PLACE, SourceTable
from kit.domain.formatting import count
from kit.domain.names import number_key, ref_key, word_key
from kit.domain.problems import Problem, Question
from kit.domain.records import ITEM_VALUES, Scope
from kit.domain.tables import DATE, LINE, Ints, Schema, python_rows, values_at
from kit.link.item_values import ItemValues
from kit.link.owners import reference_keys
from kit.link.policy_gaps import policy_gaps
from kit.policy import Policy
from kit.read.requirements import Requirement

Positions = Sequence[int] | npt.NDArray[np.integer]

PAYMENTS: Schema = {
    "id": "int64",  # its position in the whole portfolio, which `take` does not change
    **{
        name: kind
        for name, kind in HOLDS.items()
        if name not in ("cites_open_items", "verification_regime_unknown")
    },
    "reason_text": "str",
    "other_reasons": "str",  # one to a line
    "in_doubt": "bool",  # a problem could change its verdict or amount
    "unsure": "bool",  # a problem could hide something that is open
}
ITEMS: Schema = {
    **PLACE,
    "item_ref": "str",
    "item_class": "category",  # a key of the policy, or else as written
    "part": "category",
    "period": "category",
    "scope": pd.CategoricalDtype([*get_args(Scope)]),
    "flag_status": FLAG,
    "last_verified": DATE,
    "evidence_received": DATE,
    "evidence_source": "category",
    "expires_on": DATE,
    "covered_from": DATE,  # the start of its latest unbroken cover
    "previous_expiry": DATE,  # the end of the cover before that
    "from_memo": "bool",  # no source has it, so a hold's memo stands for it
    "stands_until": DATE,  # for such an item: after this day its whole class has lapsed, and is cited instead
    "no_check_date": "bool",
    "checked_at_hold": "bool",  # while it has no check date, each payment's hold date stands in
    "no_evidence_log": "bool",
    "flag_on_file": FLAG,  # before the review log
    "namesake": "str",  # what tells it from another item of the same name
    "last_verified_entry": LINE,  # the review log's entry, where that gave the value and not the source
    "evidence_received_entry": LINE,
    **{f"{name}_unknown": "bool" for name in ITEM_MAY_BE_ABSENT},
    **{f"{name}_line": LINE for name in ITEM_VALUES},
}
# `payment` and `item` are positions in their tables. Each of these tables is in the order of its payments.
COVERS: Schema = {"payment": "int64", "item": "int64", "line": LINE}  # the line where it is the payment's own
CITATIONS: Schema = {
    "payment": "int64",
    "item": "Int64",
    "item_ref": "str",
    "record_unknown": "bool",  # there is no item, yet "no record" cannot be claimed
    "only_after": DATE,  # it is cited only once it has lapsed
}
# What a waiting document does for an item under a payment.
MATCHES: Schema = {
    "payment": "int64",
    "item": "int64",
    "document": "str",  # its key
    "kind": "str",
    "received_on": DATE,
    "effective_on": DATE,
    "expires_on": DATE,
    "shortfall": "str",
    "unread": "str",  # the value that would tell whether it covers the item
    "also_needs": "str",  # what the item would still lack if the document were accepted
    "must_follow_check": "bool",  # only its date tells it from a copy that was already seen
    "checked_since": "bool",  # a check of the item was recorded after it was imported
}


class Received(NamedTuple):
    """A document that came in, with any correction."""

    document: Document
    status: Literal["waiting", "accepted", "rejected"]
    decision: Entry | None
    payee_name: str | None  # the payee that it belongs to, or seems to
    mentions: Requirement | None  # for a document that was not recognised
    payee_is_certain: bool = False


@dataclass(frozen=True, eq=False)
class Portfolio:
    """Treat the tables as read-only."""

    payments: pd.DataFrame
    items: pd.DataFrame
    covers: pd.DataFrame
    citations: pd.DataFrame
    matches: pd.DataFrame
    policy: Policy  # whose names for classes and regimes were used
    documents: tuple[Received, ...] = ()
    entries: Mapping[int, Sequence[Entry]] = field(default_factory=dict)  # of the review log, by payment `id`
    documents_on: Mapping[int, set[str]] = field(default_factory=dict)  # their keys, likewise
    joined: Mapping[str, Sequence[int]] = field(default_factory=dict)  # listed payments, by their letter
    source_tables: tuple[SourceTable, ...] = ()
    reading_problems: tuple[Problem, ...] = ()
    questions: tuple[Question, ...] = ()
    unread: tuple[str, ...] = ()  # files that gave nothing
    texts: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.payments)

    def __repr__(self) -> str:
        return f"<Portfolio of {len(self)} payments, {len(self.items)} items>"

    @cached_property
    def problems(self) -> list[Problem]:
        """What could not be read, and the classes and regimes that the policy lacks."""
        return self.problems_under(self.policy)

    def problems_under(self, policy: Policy) -> list[Problem]:
        return [
            *self.reading_problems,
            *policy_gaps(self.payments, self.items, self.covers, self.citations, policy),
        ]

    def take(self, positions: Positions) -> Self:
        """Only these payments, in this order, with their items."""
        chosen = np.asarray(positions, dtype=np.int64)
        payment_at = _new_positions(chosen, len(self))
        kept = {
            name: _rows_of(getattr(self, name), payment_at) for name in ("covers", "citations", "matches")
        }
        items = kept["covers"]["item"].unique()
        item_at = _new_positions(items, len(self.items))
        kept = {
            name: rows.assign(item=values_at(item_at, rows["item"]).astype(rows["item"].dtype))
            for name, rows in kept.items()
        }
        return replace(
            self,
            payments=self.payments.take(chosen).reset_index(drop=True),
            items=self.items.take(items).reset_index(drop=True),
            **kept,  # type: ignore[arg-type]
        )

    def narrowed(self, positions: Positions) -> Self:
        """As `take`, and with nothing that speaks of other payments: fit to hand to one project's manager."""
        if len(positions) == len(self):
            return self.take(positions)
        taken = self.take(positions)
        ids, keys = set(taken.payments["id"].tolist()), set(taken.matches["document"].tolist())
        headers = {(table.source, table.header_line) for table in self.source_tables}
        problems = [
            problem
            for problem in self.reading_problems
            if not ids.isdisjoint(problem.payments)
            or (not problem.payments and (problem.source, problem.line) in headers)
        ]
        if self.unread:  # even a file's name may tell of another project
            said = f"{count(len(self.unread), 'file')} could not be read. A review with no filter says why."
            problems.append(Problem("the files", None, "error", said, "file_unread"))
        return replace(
            taken,
            reading_problems=tuple(problems),
            documents=tuple(one for one in self.documents if one.document.key in keys),
            source_tables=tuple(replace(table, notes=()) for table in self.source_tables),
        )

    def find(self, reference: str, payee: str | None = None, project: str | None = None) -> list[int]:
        """The positions of the payments with this reference. Two payees may use the same one."""
        found = self.payments[self.reference_keys == ref_key(reference)]
        rows = python_rows(found[["payee_name", "payee_number", "project", "project_number", "subcontract"]])
        return [
            position
            for position, row in zip(found.index.tolist(), rows, strict=True)
            if is_called(payee, row["payee_name"], row["payee_number"])
            and is_called(project, row["project"], row["project_number"], row["subcontract"])
        ]

    @cached_property
    def reference_keys(self) -> "pd.Series[str]":
        return reference_keys(self.payments["application_ref"])

    @cached_property
    def by_amount_and_age(self) -> npt.NDArray[np.intp]:
        """The payments' positions: larger amount first, then older hold. What is not stated comes last."""
        amounts = self.payments["amount_cents"]
        held_since = self.payments["hold_set_on"].to_numpy()
        return np.lexsort((held_since, -amounts.to_numpy(np.int64, na_value=0), amounts.isna().to_numpy()))

    @cached_property
    def cited(self) -> ItemValues:
        return ItemValues.of(self.items, self.citations)

    @cached_property
    def covering(self) -> ItemValues:
        return ItemValues.of(self.items, self.covers)

    @cached_property
    def cover_of_citation(self) -> "pd.Series[int]":
        """Each citation's position among the covers."""
        size = len(self.items)
        of_cover = self.covers["payment"].to_numpy() * size + self.covers["item"].to_numpy()
        items = self.citations["item"]
        of_citation = self.citations["payment"].to_numpy() * size + items.to_numpy(np.int64, na_value=0)
        order = np.argsort(of_cover, kind="stable")
        found = np.append(order, 0)[np.searchsorted(of_cover[order], of_citation)]
        return pd.Series(pd.arrays.IntegerArray(found, items.isna().to_numpy()))


def is_called(wanted: str | None, name: str | None, *numbers: str | None) -> bool:
    """Whether what a user typed is this payee's or project's name or number. None fits any."""
    if wanted is None or word_key(wanted) == word_key(name or ""):
        return True
    return any(number and number_key(number) == number_key(wanted) for number in numbers)


def _new_positions(chosen: Ints, length: int) -> "pd.Series[int]":
    """From old position to new; null for those left out."""
    return pd.Series(np.arange(len(chosen)), chosen, dtype="Int64").reindex(range(length))


def _rows_of(frame: pd.DataFrame, payment_at: "pd.Series[int]") -> pd.DataFrame:
    rows = frame.assign(payment=values_at(payment_at, frame["payment"])).dropna(subset="payment")
    return rows.astype({"payment": "int64"}).sort_values("payment", kind="stable", ignore_index=True)
