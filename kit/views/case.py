"""Everything about one payment, as plain values for a page, the terminal or the review pack."""

import re
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any, NamedTuple

from kit.decide.details import item_details, unknown_values
from kit.decide.review import Review
from kit.decide.windows import policy_keys
from kit.domain.columns import values_at
from kit.domain.formatting import day
from kit.domain.plain_values import python_rows, python_values
from kit.domain.problems import Problem
from kit.domain.records import ITEM_VALUES
from kit.link.portfolio import Positions
from kit.policy import Policy
from kit.reasons.trade_words import part_labels
from kit.text.periods import parse_period
from kit.views.timeline import Lane, Timeline
from kit.views.words import verdict_sentence
from kit.views.worklist import release_recorded, row_actions

Values = dict[str, Any]

_DECIDING = ("verification_regime", "payment_state", "hold_set_on", "hold_cited_refs")
_OF_ITEM = ["unknown", "scope", "from_memo", "last_verified_entry", "evidence_received_entry"]
_OF_CHECK = ["checked_on", "checked_at_hold", "lapsed_on", "document_on", "shortfall"]
_NAMED_BY_CLASS = re.compile(r"(?: \((?P<within>.+?)\))?(?P<rest>(?:-\d+)?(?: \(.*\))?)")


class SourceLine(NamedTuple):
    source: str
    number: int
    text: str
    deciding: bool  # it gave a value that the verdict depends on


@dataclass(frozen=True)
class Case:
    payment: Values  # a row of `Review.payments`
    rows: list[Values]  # its rows of `Review.rows`, each with its item's `unknown`, scope and log entries
    uncited: list[Values]  # its items that the hold does not cite
    file_notes: str | None
    policy: Policy
    release_recorded: bool

    @property
    def sentence(self) -> str:
        freshness = [row["currency"] for row in self.rows]
        return verdict_sentence(self.payment, freshness, release_recorded=self.release_recorded)

    def label(self, item: Values) -> str:
        return self.policy.class_label(item["item_class"]) if item["item_class"] else ""

    def name(self, item: Values) -> str:
        return item_name(self.policy, item["item_ref"], item["item_class"])

    @property
    def timeline(self) -> Timeline:
        lanes = [
            Lane(
                name=self.name(row),
                freshness=row["currency"],
                window_days=row["window_days"],
                checked=row["checked_on"],
                due=row["refresh_due"],
                document=row["document_on"] or row["evidence_received"],
                check_from_log=row["last_verified_entry"] is not None,
                document_from_log=row["evidence_received_entry"] is not None,
                expiry=row["lapsed_on"] or row["expires_on"],
                has_lapsed=row["lapsed_on"] is not None,
                document_falls_short=bool(row["shortfall"] and row["document_on"]),
            )
            for row in self.rows
        ]
        return Timeline(lanes, self.payment["hold_set_on"], self.payment["judged_on"])


def cases(review: Review) -> list[Case]:
    """A case for each payment. This is slow on a large review, so call `Review.take` first."""
    portfolio = review.portfolio
    notes, released = python_values(portfolio.payments["file_notes"]), release_recorded(portfolio).tolist()
    found = [
        Case(payment, [], [], note, review.policy, is_released)
        for payment, note, is_released in zip(python_rows(review.payments), notes, released, strict=True)
    ]
    details = item_details(portfolio, review.policy, review.checks, review.verdicts)
    for item in python_rows(details[~details["cited"]]):
        found[item["payment"]].uncited.append(item)
    items = portfolio.items.assign(unknown=unknown_values(portfolio.items))
    rows = review.rows.join(review.checks[_OF_CHECK]).assign(
        **{name: values_at(items[name], review.checks["item"]) for name in _OF_ITEM},
        on_file=review.checks["item"].notna(),
        action=row_actions(review),
    )
    accepted = {
        one.decision.id: one.document.received_on
        for one in portfolio.documents
        if one.decision and one.status == "accepted"
    }
    for row in python_rows(rows):
        # An accepted document no longer waits, so the checks do not give its date.
        row["document_on"] = row["document_on"] or accepted.get(row["last_verified_entry"])
        found[row["payment"]].rows.append(row | {"unknown": row["unknown"] or []})
    return found


def item_name(policy: Policy, reference: str, item_class: str | None = None) -> str:
    """An item in words: "reference · class", or just the class where the item has no reference of its own."""
    for key in policy.classes:
        if reference.startswith(key) and (named := _NAMED_BY_CLASS.fullmatch(reference.removeprefix(key))):
            part, _, period = (named["within"] or "").partition(", ")
            if part not in part_labels():
                part, period = "", named["within"]
            label = part_labels()[part] if part else policy.class_label(key)
            return label + (f" ({period_name(period)})" if period else "") + named["rest"]
    return f"{reference} · {policy.class_label(item_class)}" if item_class else reference


def period_name(period: str) -> str:
    """A month as "Oct 2026", and a day as "to" that day. A period with no year stays as written."""
    has_year = period[:4].isdecimal() or re.fullmatch(r"[A-Za-z]+-\d\d", period)  # "Oct-26" looks like a day
    found = parse_period(period, date.today()) if has_year else None
    return period if found is None else f"{found.end:%b %Y}" if found.is_month else f"to {day(found.end)}"


def cited_names(review: Review, rows: Positions) -> list[str]:
    cited, policy = review.checks.take(rows), review.policy
    classes = values_at(
        policy_keys(review.portfolio.items["item_class"], policy.class_names()), cited["item"]
    )
    return list(map(partial(item_name, policy), cited["item_ref"].tolist(), python_values(classes)))


def item_names(review: Review, items: Positions) -> list[str]:
    return [item_name(review.policy, name) for name in review.portfolio.items["item_ref"].take(items)]


def source_lines(one: Review) -> list[SourceLine]:
    """For a review of one payment: its document's lines or its tables' rows, the deciding ones marked."""
    (payment,) = python_rows(one.portfolio.payments)
    is_document = payment["line"] and payment["last_line"]

    def line_of(values: Values, name: str) -> int | None:
        """In a document, a value with no line of its own was not written."""
        own_line = not is_document or values["source"] != payment["source"]
        return values[f"{name}_line"] or (values["line"] if own_line else None)

    deciding = {(payment["source"], line_of(payment, name)) for name in _DECIDING}
    shown: set[tuple[str, int | None]] = (
        {(payment["source"], number) for number in range(payment["line"], payment["last_line"] + 1)}
        if is_document
        else set()
    )
    for item in python_rows(item_details(one.portfolio, one.policy, one.checks, one.verdicts)):
        source_of = dict.fromkeys(ITEM_VALUES, item["source"]) | {
            "evidence_received": item["evidence_source"]
        }
        places = {(source_of[name] or item["source"], line_of(item, name)) for name in ITEM_VALUES}
        (deciding if item["cited"] else shown).update(places)
    wanted = sorted((source, number) for source, number in shown | deciding if number)
    lines = {source: one.portfolio.texts.get(source, ()) for source in {source for source, _ in wanted}}
    return [
        SourceLine(source, number, lines[source][number - 1], (source, number) in deciding)
        for source, number in wanted
        if number <= len(lines[source])
    ]


def problems_about(one: Review) -> list[Problem]:
    """For a review of one payment: the problems that touch it."""
    (payment,) = one.portfolio.payments["id"].tolist()
    return [problem for problem in one.problems if payment in problem.payments]
