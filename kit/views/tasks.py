"""The worklist by next action. An item that holds several payments is one task."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Literal

import numpy as np
import pandas as pd

from kit.decide.review import Review
from kit.decide.terms import ACTIONS, Action
from kit.domain.columns import DATE, Bools, Ints
from kit.domain.masks import marked
from kit.domain.plain_values import cents_to_decimal, python_rows, python_values
from kit.views.doubts import held_since
from kit.views.holds import cents_to_decide, release_recorded
from kit.views.names import Values, cited_names, item_name, payment_name
from kit.views.releases import reopened
from kit.views.tally import Held, tally
from kit.views.worklist import next_actions, row_actions, uncited_actions

TaskOrder = Literal["money", "age", "due", "project", "manager"]
Subject = tuple[str | None, str | None]  # the name of a task's item, and the key of any document for it

_OF_PAYMENT = ["application_ref", "is_retainage", "project", "manager", "due_on"]
_OF_PAYMENT += ["amount_cents", "amount_currency"]
_NAMED = 8
_SORTED_BY = {"age": "held_since", "due": "due_on", "project": "project", "manager": "manager"}


@dataclass(frozen=True)
class Task:
    action: Action
    payments: list[int]  # positions; the first is the one whose row gave the action
    references: list[str]  # of the first few of those
    item: str | None  # in words; None where the task is about the hold itself
    held: Held
    document: str | None = None  # the key of the document to review
    projects: Sequence[str] = ()
    managers: Sequence[str] = ()
    held_since: date | None = None  # the earliest among its payments
    due_on: date | None = None  # likewise


class ToDo:
    def __init__(self, review: Review) -> None:
        self._review, self._portfolio = review, review.portfolio
        self._payments = review.portfolio.payments[_OF_PAYMENT].assign(
            held_since=held_since(review), amount_cents=cents_to_decide(review.portfolio)
        )
        links = pd.concat([_cited_links(review), _uncited_links(review)], ignore_index=True)
        links = pd.concat([links, _hold_links(review, links["payment"].to_numpy())], ignore_index=True)
        to_act_on = ~release_recorded(review.portfolio) | reopened(review)
        links = links[to_act_on[links["payment"]]]
        cents = self._payments["amount_cents"].to_numpy(np.float64, na_value=0)
        by_task = links.assign(cents=cents[links["payment"]]).groupby("task")
        # One item can need different actions under two project types. Its task takes the more urgent one.
        self._links = links.assign(
            task_action=by_task["action"].transform("min"), weight=by_task["cents"].transform("sum")
        )

    def count(self, action: Action) -> int:
        return self._of(action)["task"].nunique()

    def held(self, action: Action) -> Held:
        return tally(self._portfolio, self._of(action)["payment"].unique(), self._payments["amount_cents"])

    def tasks(
        self, action: Action, start: int = 0, stop: int | None = None, order: TaskOrder = "money"
    ) -> list[Task]:
        """The tasks of one action, in that order and then by the money that they hold."""
        links = self._of(action).sort_values(["weight", "task", "action"], ascending=[False, True, True])
        if column := _SORTED_BY.get(order):
            values = self._payments[column].take(links["payment"].to_numpy()).set_axis(links.index)
            ranks = (values if values.dtype == DATE else values.astype("str").str.casefold()).rank()
            links = links.loc[ranks.groupby(links["task"]).transform("min").sort_values(kind="stable").index]
        links = links[links["task"].isin(links["task"].unique()[start:stop])]
        waiting = links.groupby("task", sort=False)["payment"].unique()
        # The page's rows are fetched at once, since a look-up in a table for each task is slow.
        positions = links["payment"].unique()
        row_at = dict(zip(positions.tolist(), python_rows(self._payments.take(positions)), strict=True))
        subjects = self._subjects(links.drop_duplicates("task"))
        return [
            _task(action, {at: row_at[at] for at in own.tolist()}, *subject)
            for own, subject in zip(waiting, subjects, strict=True)
        ]

    def _subjects(self, links: pd.DataFrame) -> list[Subject]:
        review, rows, lines = self._review, links["row"].tolist(), links["line"].tolist()
        cited, uncited = ([at for at in positions if at >= 0] for positions in (rows, lines))
        documents = python_values(review.checks["document"].take(cited))
        of_row = dict(zip(cited, zip(cited_names(review, cited), documents, strict=True), strict=True))
        of_line = {
            at: (f"{item_name(review.policy, line)}, not cited", line["document"])
            for at, line in zip(
                uncited, python_rows(review.checklist.take(uncited)) if uncited else (), strict=True
            )
        }
        return [
            of_row.get(row) or of_line.get(line, (None, None)) for row, line in zip(rows, lines, strict=True)
        ]

    def _of(self, action: Action) -> pd.DataFrame:
        return self._links[self._links["task_action"] == ACTIONS.index(action)]


def _task(action: Action, payments: Mapping[int, Values], item: str | None, document: str | None) -> Task:
    rows = list(payments.values())

    def stated(name: str) -> list[Any]:
        return list(dict.fromkeys(row[name] for row in rows if row[name] is not None))

    return Task(
        action=action,
        payments=list(payments),
        references=[payment_name(row) or "no reference" for row in rows[:_NAMED]],
        item=item,
        held=Held.of((_amount(row["amount_cents"]), row["amount_currency"]) for row in rows),
        document=document if action == "review_document" else None,
        projects=stated("project")[:_NAMED],
        managers=stated("manager")[:_NAMED],
        held_since=min(stated("held_since"), default=None),
        due_on=min(stated("due_on"), default=None),
    )


def _amount(cents: int | None) -> Decimal | None:
    return None if cents is None else cents_to_decimal(cents)


def _about_an_item(review: Review) -> Bools:
    """Revisiting a hold is one task, however many cleared items it cites."""
    action = row_actions(review)
    return np.asarray(pd.notna(action) & (action != "revisit_hold"))


def _cited_links(review: Review) -> pd.DataFrame:
    action = row_actions(review).codes
    rows = np.flatnonzero(_about_an_item(review))
    without_item = pd.Series(len(review.portfolio.items) + review.checks.index)  # each is a task of its own
    task = review.checks["item"].fillna(without_item).to_numpy(np.int64)
    return _links(task[rows], review.checks["payment"].to_numpy()[rows], action[rows], row=rows)


def _uncited_links(review: Review) -> pd.DataFrame:
    lines = uncited_actions(review)
    action = pd.Categorical(lines["action"], ACTIONS).codes
    return _links(lines["item"].to_numpy(), lines["payment"].to_numpy(), action, line=lines.index.to_numpy())


def _hold_links(review: Review, with_tasks: Ints) -> pd.DataFrame:
    """A hold is a task of its own where no line of its checklist is."""
    action = next_actions(review).codes
    payments = np.flatnonzero((action >= 0) & ~marked(with_tasks, len(action)))
    return _links(-1 - payments, payments, action[payments])


def _links(
    task: Ints, payment: Ints, action: Ints, row: Ints | int = -1, line: Ints | int = -1
) -> pd.DataFrame:
    """Pairs of a task and a payment that waits on it.

    `task` is a number that is the same for one task, and `action` a position in `ACTIONS`. `row` is a
    position in `Review.checks`, or else `line` is one in `Review.checklist`. The hold itself has neither.
    """
    return pd.DataFrame({"task": task, "payment": payment, "action": action, "row": row, "line": line})
