"""What the sources say, unlinked and in their own words. Every reader returns `Facts`.

A value is stated, stated absent (null), or unknown (null, and true in "<name>_unknown"). A column
without such a companion is unknown wherever it is null.
"""

from collections import ChainMap
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cache, partial
from typing import Any, Literal, Self, get_args

import pandas as pd

from kit.domain import tables
from kit.domain.columns import DATE, LINE, values_at
from kit.domain.documents import Document
from kit.domain.entries import Entry
from kit.domain.letters import Letter
from kit.domain.problems import Problem, Question
from kit.domain.records import ITEM_VALUES, PAYMENT_VALUES, Flag, Scope, State
from kit.domain.tables import Schema

# "register" has payments with their items. "items" has a row for each item, and "tracker" a row for
# each payee with a column for each requirement. "documents" is a log of the documents received.
TableKind = Literal[
    "register",
    "holds",
    "items",
    "tracker",
    "waiver_log",
    "payroll_log",
    "suppliers",
    "jobs",
    "documents",
    "contacts",
]
LISTING_PAYMENTS: tuple[TableKind, ...] = ("register", "holds")
# The tables in which an office keeps its payees' paperwork, apart from any payment.
TRACKING: tuple[TableKind, ...] = ("items", "tracker", "waiver_log", "payroll_log", "suppliers")

FLAG = pd.CategoricalDtype([*get_args(Flag)])
HOLD_MAY_BE_ABSENT = (
    "drawn_on",
    "hold_set_on",
    "released_on",
    "release_decided_by",
    "amount_held",
    "hold_cited_refs",
)
ITEM_MAY_BE_ABSENT = ("last_verified", "evidence_received", "expires_on")

PLACE: Schema = {"source": "category", "line": LINE}
OWNER: Schema = {
    "payee_name": "category",
    "payee_number": "category",
    "project": "category",  # a job's name, or whatever its one column has
    "project_number": "category",
    "subcontract": "category",
    "application_ref": "str",
}
# A row for each payment in each source.
HOLDS: Schema = {
    **PLACE,
    **OWNER,
    "manager": "category",
    "contact": "category",  # an e-mail address
    "description": "category",  # of the work billed, which may name its month
    "period": "category",  # from a column for the billing period: a whole date in ISO form, or as written
    "pay_type": "category",
    "is_retainage": "bool",  # the retainage line of an invoice that has a progress line too
    "no_hold_date": "bool",  # a hold report with no column for it
    "first_listed": DATE,  # in a workspace: the first of the unbroken run of imports that list it
    "invoice_date": DATE,
    "due_on": DATE,
    "drawn_on": DATE,
    "verification_regime": "category",
    "verification_regime_unknown": "bool",  # if so, the default regime is not used
    "payment_state": pd.CategoricalDtype([*get_args(State)]),
    "hold_set_on": DATE,
    "released_on": DATE,
    "release_decided_by": "category",
    "amount_cents": "Int64",
    "amount_currency": "category",
    "cites_open_items": "bool",  # the source gives no reasons, so every open item counts as cited
    "provisional": "bool",
    "file_notes": "str",
    "last_line": LINE,  # in a document, the lines up to here belong to this payment
    **{f"{name}_unknown": "bool" for name in HOLD_MAY_BE_ABSENT},
    **{f"{name}_line": LINE for name in PAYMENT_VALUES},  # null: the row's own line
}
# Every row of a table that belongs to a hold. `hold` is always a position in the holds table.
HOLD_ROWS: Schema = {"hold": "int64", "line": LINE}
# What a hold gives as its reason: an item's reference, or else a typed memo and a hold code.
REASONS: Schema = {
    "hold": "int64",
    "line": LINE,
    "reference": "str",
    "may_be_unread": "bool",  # the item may be in a part of the source that was not read
    "memo": "category",
    "code": "category",
    "cite": "category",  # one thing that a letter's words ask for, as a mapping's `reasons` would have it
    "cites_by_model": "category",  # what a model found in a memo beyond the rules, stored with "; " between
}
# Where a table has an item's status and its expiry date: each column's number, and the cell's text.
ITEM_CELLS: Schema = {
    "status_column": LINE,
    "status_written": "category",
    "expiry_column": LINE,
    "expiry_written": "category",
}
ITEMS: Schema = {
    **PLACE,
    "hold": "Int64",  # if listed under a payment; otherwise the OWNER columns say whose it is
    **OWNER,
    "scope": pd.CategoricalDtype([*get_args(Scope)]),  # only in data that an earlier version stored
    "item_ref": "category",
    "requirement": "category",
    "period": "category",  # a whole date in ISO form, or else as written
    "is_through": "bool",  # `period` is a date that the payee is covered through, and not one period of many
    "supplier": "category",  # the payee's supplier, whose waiver this is
    "joint_check": "bool",  # that supplier is paid by joint check
    "draw_cents": "Int64",  # in a waiver log: the amount of this row's draw
    "unpaid": "bool",  # the log has a column for the day each draw was paid, and this draw has none
    "policy_number": "category",
    "contact": "category",
    "flag_status": FLAG,
    "effective_on": DATE,
    "expires_on": DATE,
    "last_verified": DATE,
    "evidence_received": DATE,
    "evidence_source": "category",  # the document log that gave the evidence, in an earlier version's data
    "holding": "bool",  # the source marks it as holding its own payment
    "blank": "bool",  # an empty cell of a tracker: not received, unless its period is not yet due
    "payee_not_compliant": "bool",  # the tracker's overall status for the payee is an open one
    "no_check_date": "bool",  # the source does not say whether it was checked: `last_verified` is unknown
    "no_evidence_log": "bool",  # the source has a row for each item, and no column for documents
    **ITEM_CELLS,
    **{f"{name}_unknown": "bool" for name in ITEM_MAY_BE_ABSENT},
    **{f"{name}_line": LINE for name in ITEM_VALUES},
}
# The rows of a document log.
RECEIPTS: Schema = {
    **PLACE,
    **OWNER,
    "item_ref": "str",
    "requirement": "category",
    "period": "category",
    "received_on": DATE,
    "received_on_unknown": "bool",
}
# The rows of a list of jobs.
JOBS: Schema = {
    **PLACE,
    "project": "category",
    "project_number": "category",
    "manager": "category",
    "verification_regime": "category",  # a name in the policy, or else as written
}
# The rows of a list of e-mail addresses, and a trading name or a person that any table gives for a payee.
# A `hint`, such as a first name or a carrier, points to a payee only where bad news names nobody.
CONTACTS: Schema = {**PLACE, **OWNER, "contact": "category", "known_as": "category", "hint": "category"}
# Whatever else is written about a payee: a cell that is not read, a comment, a colour's meaning.
NOTES: Schema = {**PLACE, **OWNER, "header": "category", "text": "category"}
TABLES = {
    "holds": HOLDS,
    "hold_rows": HOLD_ROWS,
    "reasons": REASONS,
    "items": ITEMS,
    "receipts": RECEIPTS,
    "jobs": JOBS,
    "contacts": CONTACTS,
    "notes": NOTES,
}


@dataclass(frozen=True)
class SourceTable:
    """A table that was read."""

    source: str  # the file, and the sheet where it has several
    file: str
    kind: TableKind
    header_line: int
    dated: date | None = None  # as printed above a report or tracker
    notes: tuple[str, ...] = ()  # not problems: which amount was used, that the totals agree
    headers: tuple[tuple[str, str], ...] = ()  # each field that a column gives, with that column's header
    firm: str | None = None  # the company in its title
    minimums: tuple[tuple[str, int], ...] = ()  # each requirement whose header has a limit: "Umb ($5M)"


def _shared_empty(schema: Schema) -> Callable[[], pd.DataFrame]:
    """Facts are never changed, so all can share one empty table."""
    return cache(partial(tables.empty, schema))


@dataclass(frozen=True, eq=False, repr=False)
class Facts:
    holds: pd.DataFrame = field(default_factory=_shared_empty(HOLDS))
    hold_rows: pd.DataFrame = field(default_factory=_shared_empty(HOLD_ROWS))
    reasons: pd.DataFrame = field(default_factory=_shared_empty(REASONS))
    items: pd.DataFrame = field(default_factory=_shared_empty(ITEMS))
    receipts: pd.DataFrame = field(default_factory=_shared_empty(RECEIPTS))
    jobs: pd.DataFrame = field(default_factory=_shared_empty(JOBS))
    contacts: pd.DataFrame = field(default_factory=_shared_empty(CONTACTS))
    notes: pd.DataFrame = field(default_factory=_shared_empty(NOTES))
    documents: tuple[Document, ...] = ()
    letters: tuple[Letter, ...] = ()
    imported_at: Mapping[str, datetime] = field(default_factory=dict)  # in a workspace, by document
    listed_at: Mapping[str, datetime] = field(default_factory=dict)  # and by source of payments
    entries: tuple[Entry, ...] = ()  # the review log
    source_tables: tuple[SourceTable, ...] = ()
    problems: tuple[Problem, ...] = ()
    questions: tuple[Question, ...] = ()  # whether or not the mapping answers them
    unread: tuple[str, ...] = ()  # files that could not be read
    # Each source's lines, for display. Private lines are blanked, not removed, to keep the line numbers.
    texts: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def without_holds_of(self, sources: Collection[str]) -> Self:
        """A copy without these sources' payments, or the reasons and items listed under them."""
        kept = self.holds.index[~self.holds["source"].isin(sources)]
        moved_to = pd.Series(range(len(kept)), kept, dtype="Int64").reindex(self.holds.index)
        changed: dict[str, Any] = {"holds": self.holds.loc[kept].reset_index(drop=True)}
        for name in ("hold_rows", "reasons", "items"):
            rows = getattr(self, name)
            hold = values_at(moved_to, rows["hold"])
            changed[name] = tables.conformed(
                TABLES[name], rows.assign(hold=hold)[hold.notna() | rows["hold"].isna()]
            )
        return replace(self, **changed)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Several sources' facts, one after another. Nothing is matched."""
        if len(parts) == 1:
            return parts[0]
        pieces: dict[str, list[pd.DataFrame]] = {name: [] for name in TABLES}
        holds_before = 0
        for part in parts:
            for name, found in pieces.items():
                frame = getattr(part, name)
                moves = holds_before and len(frame) and "hold" in frame
                found.append(frame.assign(hold=frame["hold"] + holds_before) if moves else frame)
            holds_before += len(part.holds)
        joined: dict[str, Any] = {name: tables.stack(TABLES[name], pieces[name]) for name in TABLES}
        for name in ("documents", "letters", "entries", "source_tables", "problems", "questions", "unread"):
            joined[name] = tuple(value for part in parts for value in getattr(part, name))
        for name in ("imported_at", "listed_at"):
            joined[name] = {key: when for part in parts for key, when in getattr(part, name).items()}
        return cls(**joined, texts=ChainMap(*(part.texts for part in parts)))  # type: ignore[arg-type]
