"""The table of scores, and each grader's section of the Graders page."""

from collections.abc import Sequence

import streamlit as st

from evals.views.graders import Graded, Grader, ScoreRow, Scores, Tally, confusion, describe_interval
from kit.domain.formatting import DASH
from kit.views.words import AMBER, BLUE, GREEN, GREY, RED, Badge
from pages.parts.evaluation.charts import confusion_chart
from pages.parts.evaluation.tables import Shaded, table
from pages.parts.shell.tiles import Tile, tiles


def score_table(rows: Sequence[ScoreRow], alt: str) -> None:
    """Counts with their denominators, tinted by rate if the run is whole."""
    table(
        [
            {
                **row.labels,
                **{name: _cell(tally, row.is_whole) for name, tally in row.tallies.items()},
                **row.errors,
            }
            for row in rows
        ],
        alt,
    )


def show_grader(grader: Grader, graded: Graded) -> None:
    st.markdown(f"{grader.measures} Under each count are its rate and 95% interval.")
    tiles(*(Tile(label, str(one), _badge(one).words, _badge(one)) for label, one in graded.tallies.items()))
    if graded.errors:
        table([graded.errors], "Kinds of error")
    if graded.values:
        table(graded.values, "Values right, missing, wrong and invented")
        st.caption("An invented value is one that gold lacks.")
    if show_more := {"cells": _cells, "currency": _verdicts}.get(grader.key):
        show_more(graded.scores)


def _badge(tally: Tally) -> Badge:
    if tally.rate is None:
        return Badge("Nothing to count", GREY, DASH)
    words = f"{tally.rate:.1%} ({describe_interval(tally)})"
    if tally.rate == 1:
        return Badge(words, GREEN, "●")
    return Badge(words, AMBER, "▲") if tally.rate >= 0.5 else Badge(words, RED, "✕")


def _cell(tally: Tally, is_whole: bool) -> Shaded | str:
    return Shaded(str(tally), _badge(tally).colour) if is_whole and tally.total else str(tally)


def _cells(scores: Scores) -> None:
    cells = scores.cells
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
    st.caption(
        "A confident error is wrong and not marked provisional. A false alarm calls a current flag anything "
        "else; a missed action calls anything else current. An abstention gives no verdict."
    )
    if scores.currency.total:
        st.markdown("**Gold's verdict (rows) against the run's (columns)**")
        st.altair_chart(confusion_chart(confusion(scores)), alt="Confusion matrix of the verdicts")
