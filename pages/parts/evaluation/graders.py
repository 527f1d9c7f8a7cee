"""The table of scores, and each grader's section of the Graders page."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st

from evals.views.graders import (
    ScoreRow,
    Scores,
    Tally,
    confusion,
    describe_interval,
    error_counts,
    task_tables,
)
from evals.views.runs import Run
from kit.domain.formatting import DASH
from kit.views.words import AMBER, BLUE, GREEN, GREY, RED, Badge
from pages.parts.evaluation.charts import confusion_chart
from pages.parts.evaluation.tables import Shaded, table
from pages.parts.shell import safe
from pages.parts.shell.tiles import Tile, tiles

TASK_GRADERS = {
    "document": "Are the kind, the party and each date right? A wrong date counts apart from a missing one.",
    "memo": "Does a typed reason cite the right requirements, parts and periods, and nothing else?",
    "letter": "Are a letter's payee, job, invoice, date and amount right, and the requirements it cites?",
    "week": "From a report, a tracker and documents: is each held payment in the right group? Above all, is "
    "“nothing open” ever said of a payment that has something open?",
}


def score_table(rows: Sequence[ScoreRow], alt: str) -> None:
    """Counts with their denominators, tinted by rate unless the run is unfinished."""
    table(
        [
            {
                **row.labels,
                **{name: _cell(tally, row.finished) for name, tally in row.tallies.items()},
                **row.errors,
            }
            for row in rows
        ],
        alt,
    )


def show_task(run: Run, task: str) -> None:
    tables = task_tables(run, task)
    st.markdown(TASK_GRADERS[task])
    right, declined, wrong, _ = tables.outcomes
    safe.facts(
        {"Right": f"{right:,}", "Declined": f"{declined:,}", "Wrong": f"{wrong:,}"} | tables.costly_errors
    )
    table(tables.values, "Values right, missing, wrong and invented")
    table(tables.strata, "Files right, declined and wrong, by stratum")
    st.caption(
        "An invented value is one that gold lacks. A stratum is a group of files with one kind of difficulty."
    )


def _badge(tally: Tally) -> Badge:
    if tally.rate is None:
        return Badge("Nothing to count", GREY, DASH)
    words = f"{tally.rate:.1%} ({describe_interval(tally)})"
    if tally.rate == 1:
        return Badge(words, GREEN, "●")
    return Badge(words, AMBER, "▲") if tally.rate >= 0.5 else Badge(words, RED, "✕")


def _cell(tally: Tally, finished: bool) -> Shaded | str:
    return Shaded(str(tally), _badge(tally).colour) if finished and tally.total else str(tally)


def _tallies(*shown: tuple[str, Tally]) -> None:
    tiles(*(Tile(label, str(tally), _badge(tally).words, _badge(tally)) for label, tally in shown))


def _cells(scores: Scores) -> None:
    cells = scores.cells
    _tallies(("As returned", cells), ("After grounding", cells.after_grounding))
    st.caption(
        "Grounding checks each value against the file. It also tidies some, such as a name with a reference "
        f"in brackets, so the second count can be higher. Wrong values that it let through: "
        f"{cells.wrong_after_grounding}. Invented item blocks: {cells.invented_blocks}."
    )
    rows = [
        {
            "Field": name,
            "Right": str(tally),
            "Rate": DASH if tally.rate is None else Shaded(f"{tally.rate:.1%}", BLUE, tally.rate),
            "95% interval": describe_interval(tally),
        }
        for name, tally in cells.by_field.items()
    ]
    table(rows, "Cells right, by field")


def _verdicts(scores: Scores) -> None:
    _tallies(("Verdicts right", scores.currency), ("Files judged right", scores.files))
    table([error_counts(scores)], "Kinds of wrong or missing answer")
    st.caption(
        "A confident error is wrong and not marked provisional. A false alarm calls a current flag anything "
        "else; a missed action calls anything else current. An abstention gives no verdict."
    )
    if scores.currency.total:
        st.markdown("**Gold's verdict (rows) against the run's (columns)**")
        st.altair_chart(confusion_chart(confusion(scores)), alt="Confusion matrix of the verdicts")


def _stale(scores: Scores) -> None:
    _tallies(
        ("Stale: recall", scores.stale),
        ("Stale: precision", scores.stale.precision),
        ("Superseded: recall", scores.superseded),
        ("Superseded: precision", scores.superseded.precision),
    )


def _refresh_due(scores: Scores) -> None:
    _tallies(("Dates right", scores.refresh_due))


def _holds(scores: Scores) -> None:
    holds = scores.holds
    _tallies(
        ("Well-founded or not", holds),
        ("Escalation: recall", holds.escalate),
        ("Escalation: precision", holds.escalate.precision),
        ("Escalation fits its rows", holds.follows_from_rows),
    )


class Grader(NamedTuple):
    label: str
    measures: str
    show: Callable[[Scores], None]


GRADERS = {
    "cells": Grader(
        "Cells",
        "Did the reader copy each value exactly? Eight a payment and five an item block. A dropped block "
        "costs its five, and unknown never matches a value that the file states.",
        _cells,
    ),
    "currency": Grader("Verdicts", "Is each cited item's verdict the right one of the six?", _verdicts),
    "stale": Grader(
        "Stale flags",
        "Of the flags that are stale, how many were found (recall)? Of those called stale, how many are "
        "(precision)? A document that came after the last check counts only if it is called superseded.",
        _stale,
    ),
    "refresh_due": Grader(
        "Refresh dates",
        "Is the day on which a check runs out exactly right, wherever gold has one?",
        _refresh_due,
    ),
    "holds": Grader(
        "Holds",
        "For each payment with a hold: is it rightly called well-founded or not, and rightly escalated? "
        "The last figure needs no gold: it checks that the run's escalations follow from its own rows.",
        _holds,
    ),
}
