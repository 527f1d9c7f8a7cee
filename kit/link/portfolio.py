"""Everything that was read, linked together.

Besides payments and items there are three tables of pairs:

- a *line* of a checklist says that an item bears on a payment, as a payee's W-9 does on each of its invoices;
- a *citation* says that a payment's hold gives an item as its reason;
- a *match* says that a document which awaits review concerns an item of a payment.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, Self, get_args

import numpy as np
import numpy.typing as npt
import pandas as pd

from kit.domain.catalogue import Doubt
from kit.domain.columns import DATE, LINE, Ints, values_at
from kit.domain.document_checks import DocumentCheck
from kit.domain.documents import Document
from kit.domain.entries import Entry
from kit.domain.facts import FLAG, HOLDS, ITEM_CELLS, ITEM_MAY_BE_ABSENT, PLACE, Facts, SourceTable
from kit.domain.formatting import count
from kit.domain.names import number_key, ref_key, word_key
from kit.domain.notes import Note
from kit.domain.plain_values import python_rows
from kit.domain.problems import Problem, Question
from kit.domain.records import ITEM_VALUES, Scope
from kit.domain.requirement import Requirement
from kit.domain.tables import Schema
from kit.link.documents.company import Company
from kit.link.items.policy_gaps import policy_gaps
from kit.link.items.values import ItemValues
from kit.link.parties.owners import reference_keys
from kit.link.parties.proposed import Proposed
from kit.policy import Policy

if TYPE_CHECKING:
    from kit.link.documents.needs import Need

LineKey = tuple[int, str]  # a payment's `id` and an `item_ref`, which `take` does not change
Positions = Sequence[int] | npt.NDArray[np.integer]

OF_INVOICE: Schema = {
    "reason_text": "str",
    "other_reasons": "str",  # one to a line
    "billing_period": "str",  # a month, as "2026-11"
    "billing_period_from": "str",
    "is_final": "bool",
}
PAYMENTS: Schema = {
    "id": "int64",  # its position in the whole portfolio, which `take` does not change
    "payee": "Int64",  # one number for all of a payee's spellings
    **{
        name: kind
        for name, kind in HOLDS.items()
        if name not in ("cites_open_items", "verification_regime_unknown")
    },
    **OF_INVOICE,
    "contact_is_typed": "bool",  # no file has an address, so it is from the review log
    "is_proposed": "bool",  # a check run lists it, and does not say that it is held
    "doubt": pd.CategoricalDtype([*get_args(Doubt)]),  # the gravest among the problems that touch it
}
# The columns of a `Requirement`. A class is a key of the policy, or else as written.
REQUIREMENT: Schema = dict.fromkeys(("item_class", "part", "period", "supplier"), "category")
ITEMS: Schema = {
    **PLACE,
    "item_ref": "str",
    **REQUIREMENT,
    "is_paperwork": "bool",  # the office's own, which needs no class in the policy
    "joint_check": "bool",
    "scope": pd.CategoricalDtype([*get_args(Scope)]),
    "flag_status": FLAG,
    "last_verified": DATE,
    "evidence_received": DATE,
    "evidence_source": "category",
    "expires_on": DATE,
    "covered_from": DATE,  # the start of its latest period of insurance without a gap
    "previous_expiry": DATE,  # the last insured day before that gap
    "is_implied": "bool",  # no table lists it: a memo names it, or a log has not reached its period
    "from_memo": "bool",
    "stands_until": DATE,  # a memo's item ends here, when a broader item expires and is cited instead
    "cancelled_by": "str",  # the notice that brought its expiry date forward, in words
    "no_check_date": "bool",
    "checked_at_hold": "bool",  # with no check date, each payment's hold date is used instead
    "no_evidence_log": "bool",
    "flag_on_file": FLAG,  # before the review log
    "expiry_on_file": DATE,  # and before any cancellation
    "is_through": "bool",
    "blank": "bool",
    **ITEM_CELLS,
    "namesake": "str",  # its status and check date, where another item has the same name
    "last_verified_entry": LINE,  # the number of the log entry that gave the value, if one did
    "evidence_received_entry": LINE,
    **{f"{name}_unknown": "bool" for name in ITEM_MAY_BE_ABSENT},
    **{f"{name}_line": LINE for name in ITEM_VALUES},
}
# `payment` and `item` are positions in their tables. Each of these tables is in the order of its payments.
LINES: Schema = {
    "payment": "int64",
    "item": "int64",
    "line": LINE,  # only if it is listed under the payment
    "is_needed": "bool",  # false if it is not due for this invoice and not in hand, or another serves for it
    "served_by": "Int64",  # the item of a later or stronger waiver
    "period": "category",  # that the invoice needs it for, if the item has none of its own
}
CITATIONS: Schema = {
    "payment": "int64",
    "item": "Int64",
    "item_ref": "str",
    **REQUIREMENT,  # only where there is no item
    "record_unknown": "bool",  # no item was found, but there may be one that was not read or matched
    "only_after": DATE,  # the citation counts only after this day, when the item has expired
}
MATCHES: Schema = {
    "payment": "int64",
    "item": "int64",
    "document": "str",  # its key
    "kind": "str",
    "received_on": DATE,
    "effective_on": DATE,
    "expires_on": DATE,
    "expiry_place": "str",  # the name of its box
    "checks": "object",  # a tuple of `DocumentCheck`
    "shortfall": "str",  # why the document is not enough, in a sentence for the payee
    "unread": "str",  # the value that could not be read, such as "expiry date"
    "also_needs": "str",  # what the item would still lack if the document were accepted
    "must_follow_check": "bool",  # it counts only if it was received after the item's last check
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
    checks: tuple[DocumentCheck, ...] = ()  # those that depend on no payment


@dataclass(frozen=True, eq=False)
class Portfolio:
    """Treat the tables as read-only."""

    payments: pd.DataFrame
    items: pd.DataFrame
    lines: pd.DataFrame
    citations: pd.DataFrame
    matches: pd.DataFrame
    policy: Policy  # whose names for classes and regimes were used
    documents: tuple[Received, ...] = ()
    company: Company | None = None  # looked for only if there are documents
    our_name: str | None = None  # the company's, if it is sure enough to sign a message with
    # What each line takes: its limit, its form. Only messages to payees need it, so it is worked out late.
    needs: "Callable[[], Mapping[LineKey, Sequence[Need]]]" = dict
    rejections: Mapping[LineKey, Received] = field(default_factory=dict)  # that the payee may be told of
    entries: Mapping[int, Sequence[Entry]] = field(default_factory=dict)  # of the review log, by payment `id`
    documents_on: Mapping[int, set[str]] = field(default_factory=dict)  # their keys, likewise
    notes: Mapping[int, Sequence[Note]] = field(default_factory=dict)  # likewise
    joined: Mapping[str, Sequence[int]] = field(default_factory=dict)  # payment ids, by letter key
    proposed: Sequence[Proposed] = ()  # the rows of a check run
    source_tables: tuple[SourceTable, ...] = ()
    reading_problems: tuple[Problem, ...] = ()
    questions: tuple[Question, ...] = ()
    unread: tuple[str, ...] = ()  # files that gave nothing
    texts: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    payee_names: tuple[str, ...] = ()  # every spelling in any table, also of those with no payment
    jobs: pd.DataFrame = field(default_factory=lambda: Facts().jobs)  # the office's list of them

    def __len__(self) -> int:
        return len(self.payments)

    def __repr__(self) -> str:
        return f"<Portfolio of {len(self)} payments, {len(self.items)} items>"

    @cached_property
    def needed(self) -> pd.DataFrame:
        """The lines that count: those that are due, and those that are in hand anyway."""
        return self.lines[self.lines["is_needed"]].reset_index(drop=True)

    @cached_property
    def problems(self) -> list[Problem]:
        """What could not be read, and the classes and regimes that the policy lacks."""
        return self.problems_under(self.policy)

    def problems_under(self, policy: Policy) -> list[Problem]:
        return [
            *self.reading_problems,
            *policy_gaps(self.payments, self.items, self.needed, self.citations, policy),
        ]

    @cached_property
    def notes_by_position(self) -> list[Sequence[Note]]:
        return [self.notes.get(payment, ()) for payment in self.payments["id"].tolist()]

    def take(self, positions: Positions) -> Self:
        """Only these payments, in this order, with their items."""
        chosen = np.asarray(positions, dtype=np.int64)
        payment_at = _new_positions(chosen, len(self))
        kept = {name: _rows_of(getattr(self, name), payment_at) for name in ("lines", "citations", "matches")}
        items = kept["lines"]["item"].unique()
        item_at = _new_positions(items, len(self.items))
        kept = {
            name: rows.assign(item=values_at(item_at, rows["item"]).astype(rows["item"].dtype))
            for name, rows in kept.items()
        }
        kept["lines"]["served_by"] = values_at(item_at, kept["lines"]["served_by"])
        return replace(
            self,
            payments=self.payments.take(chosen).reset_index(drop=True),
            items=self.items.take(items).reset_index(drop=True),
            **kept,  # type: ignore[arg-type]
        )

    def narrowed(self, positions: Positions) -> Self:
        """As `take`, but without other payments' problems and documents, so that it can be handed on."""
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
        if self.unread:  # even a file's name may reveal another project
            said = f"{count(len(self.unread), 'file')} could not be read. A review with no filter says why."
            problems.append(Problem("the files", None, "error", said, "file_unread"))
        return replace(
            taken,
            reading_problems=tuple(problems),
            documents=tuple(one for one in self.documents if one.document.key in keys),
            source_tables=tuple(replace(table, notes=()) for table in self.source_tables),
        )

    def find(
        self, reference: str, payee: str | None = None, project: str | None = None, *, retainage: bool = False
    ) -> list[int]:
        """The positions of the payments with this reference. Two payees may use the same one.

        An invoice's number means its progress line, unless its `retainage` line is asked for.
        """
        found = self.payments[self.reference_keys == ref_key(reference)]
        found = found[found["is_retainage"] == retainage]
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
        held_since = self.payments["hold_set_on"].fillna(self.payments["first_listed"]).to_numpy()
        return np.lexsort((held_since, -amounts.to_numpy(np.int64, na_value=0), amounts.isna().to_numpy()))

    @cached_property
    def cited(self) -> ItemValues:
        """The item's values for each citation."""
        return ItemValues.of(self.items, self.citations)

    @cached_property
    def needed_values(self) -> ItemValues:
        """The item's values for each needed line."""
        return ItemValues.of(self.items, self.needed)

    @cached_property
    def line_of_citation(self) -> Ints:
        """Each citation's position among the needed. One with no item is placed after the last."""
        size = len(self.items)
        of_line = self.needed["payment"].to_numpy() * size + self.needed["item"].to_numpy()
        items = self.citations["item"]
        of_citation = self.citations["payment"].to_numpy() * size + items.to_numpy(np.int64, na_value=0)
        order = np.argsort(of_line, kind="stable")
        found = np.append(order, 0)[np.searchsorted(of_line[order], of_citation)]
        return np.where(items.isna().to_numpy(), len(self.needed), found)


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
