"""Whether a model pays, with the rate and the stakes that the analyst sets. Compare and Cost share them."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evals.views import compare
from evals.views.compare import Comparison, Rates, Stakes
from evals.views.runs import Run
from kit.errors import HoldReasonError
from kit.views.words import AMBER, GREEN, RED
from pages.parts.evaluation.tables import table
from pages.parts.shell import safe


def choose_stakes() -> Stakes:
    usual = Stakes()
    files, minutes, hourly, wrong = st.columns(4, vertical_alignment="bottom")
    return Stakes(
        files.number_input("Files a month", 0, 100_000_000, usual.files_a_month, 500, **widget_args("files")),
        _amount(minutes, "Minutes over a declined file", usual.minutes, 1),
        _amount(hourly, "Dollars for a person's hour", usual.hourly, 5),
        _amount(wrong, "Dollars for a wrong file", usual.wrong_file, 10),
    )


def choose_rates() -> Rates | None:
    picked = st.selectbox(
        "Price its tokens at",
        compare.SUGGESTED,
        None,
        accept_new_options=True,
        placeholder="The model's own rates",
        help="Type any provider/model, or dollars for a million tokens in and out, such as 1.50,7.",
        **widget_args("rate"),
    )
    try:
        return compare.rates_named(picked) if picked else None
    except HoldReasonError as error:
        safe.show_error(error)
        return None


def show_worth(run: Run, comparison: Comparison | None, rates: Rates | None, stakes: Stakes) -> None:
    headline, detail, saving = compare.worth(run, comparison, rates, stakes)
    doubt = "" if saving is None else compare.doubt(comparison)
    colour = AMBER if saving is None or doubt else GREEN if saving > 0 else RED
    safe.callout(f"{headline} {doubt}".strip(), colour, size="1.25rem")
    st.text(f"{detail} {compare.describe_rates(run, rates)}".strip())


def show_corrections(comparison: Comparison | None, rates: Rates | None) -> None:
    if comparison is None or not comparison.credits_the_model:
        return
    run = comparison.second.run
    st.subheader(safe.label(f"Corrected and broken in {run.id}"), anchor=False)
    tasks, *strata = compare.corrections_tables(run, comparison.pairs, rates)
    table(tasks, "Files corrected and broken, and the cost of a correction, by task")
    safe.caption(compare.CORRECTIONS_MEANING)
    for rows in strata:
        with st.expander("The same by stratum, a group of files with one kind of difficulty"):
            table(rows, "Files corrected and broken, and the cost of a correction, by stratum")


def widget_args(name: str) -> dict[str, Any]:
    """Arguments for a widget whose value outlasts a change of page, and a change in the list of runs."""
    return {"key": f"cost-{name}", "persist_state": "session"}


def _amount(column: DeltaGenerator, label: str, usual: float, step: float) -> float:
    hint = "The first value is only an assumption. Give your own."
    return column.number_input(
        label, 0.0, 1e7, float(usual), float(step), "%g", help=hint, **widget_args(label)
    )
