"""Everything about one payment, as plain values for a page, the terminal or the review pack."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from kit.decide.checklist import LINE_KEYS
from kit.decide.details import item_details, unknown_values
from kit.decide.review import Review
from kit.decide.terms import LINE_STATES, LineState
from kit.domain.columns import values_at
from kit.domain.formatting import first_few
from kit.domain.notes import Note
from kit.domain.plain_values import python_rows, python_values
from kit.domain.problems import Problem
from kit.domain.records import ITEM_VALUES
from kit.policy import Policy
from kit.views.checklist import Checklist, ChecklistLine
from kit.views.doubts import held_since, to_confirm
from kit.views.holds import release_recorded
from kit.views.names import cited_names
from kit.views.sections import sections
from kit.views.timeline import Lane, Timeline
from kit.views.words import OPEN_ITEM, billing, verdict_sentence
from kit.views.worklist import row_actions

Values = dict[str, Any]

_NAMED = 5
_DECIDING = ("verification_regime", "payment_state", "hold_set_on", "hold_cited_refs")
_OF_ITEM = ["unknown", "scope", "from_memo", "last_verified_entry", "evidence_received_entry"]
_OF_CHECK = ["checked_on", "checked_at_hold", "first_listed", "lapsed_on", "document_on", "shortfall"]
_OF_INVOICE = ["billing_period_from", "is_retainage", "no_hold_date"]


class SourceLine(NamedTuple):
    source: str
    number: int
    text: str
    deciding: bool  # it gave a value that the verdict depends on


@dataclass(frozen=True)
class Case:
    payment: Values  # a row of `Review.payments`, with `_OF_INVOICE` and what `cases` adds
    rows: list[
        Values
    ]  # its rows of `Review.rows`, each with its item's name, `unknown`, scope and log entries
    find_checklist: Callable[[], Checklist]  # worked out late, since a list of reasons seldom needs it
    file_notes: str | None
    policy: Policy
    release_recorded: bool
    notes: Sequence[Note] = ()  # on its payee

    @property
    def checklist(self) -> Checklist:
        return self.find_checklist()

    @property
    def sentence(self) -> str:
        freshness = [row["currency"] for row in self.rows]
        return verdict_sentence(self.payment, freshness, release_recorded=self.release_recorded)

    @property
    def billing(self) -> str:
        return billing(self.payment)

    @property
    def open_item_warning(self) -> str:
        """Names what the ⚠ is for. Empty if there is none."""
        if "uncited_open_item" not in self.payment["findings"]:
            return ""
        names = first_few([line.name for line in self.checklist.uncited_open], _NAMED)
        return f"{OPEN_ITEM} See: {names}." if names else OPEN_ITEM

    @property
    def timeline(self) -> Timeline:
        lanes = [
            Lane(
                name=row["name"],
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
                check_stands_in=row["checked_at_hold"] or row["first_listed"],
            )
            for row in self.rows
        ]
        drawn = [lane for lane in lanes if lane.freshness != "not_a_hold_reason" or lane.dates] or lanes
        payment = self.payment
        return Timeline(drawn, payment["held_since"], payment["judged_on"], payment["no_hold_date"])


def cases(review: Review, states: Sequence[LineState] = LINE_STATES) -> list[Case]:
    """A case for each payment, with its checklist's lines that are in these states.

    This is slow on a large review, so call `Review.take` first.
    """
    portfolio = review.portfolio
    notes, released = python_values(portfolio.payments["file_notes"]), release_recorded(portfolio).tolist()
    payments = review.payments.join(portfolio.payments[_OF_INVOICE]).assign(
        section=sections(review), held_since=held_since(review), to_confirm=to_confirm(review)
    )
    checklists = cache(lambda: _checklists(review, states))
    found = [
        Case(
            payment,
            [],
            partial(lambda at: checklists()[at], at),
            notes[at],
            review.policy,
            released[at],
            written,
        )
        for at, (payment, written) in enumerate(
            zip(python_rows(payments), portfolio.notes_by_position, strict=True)
        )
    ]
    items = portfolio.items.assign(unknown=unknown_values(portfolio.items))
    rows = review.rows.join(review.checks[_OF_CHECK]).assign(
        **{name: values_at(items[name], review.checks["item"]) for name in _OF_ITEM},
        on_file=review.checks["item"].notna(),
        action=row_actions(review),
        name=cited_names(review, range(len(review.checks))),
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


def _checklists(review: Review, states: Sequence[LineState]) -> list[Checklist]:
    found = [Checklist([]) for _ in range(len(review.portfolio))]
    lines = review.checklist[review.checklist["state"].isin(states)]
    checked = values_at(review.portfolio.items["last_verified"], lines["item"].astype("Int64"))
    for line in python_rows(lines[["payment", *LINE_KEYS]].assign(last_verified=checked)):
        found[line["payment"]].lines.append(ChecklistLine.of(line, review.policy))
    return found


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
