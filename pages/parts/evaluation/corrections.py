"""What a model corrected and broke, priced at a rate that the analyst picks."""

import streamlit as st

from evals.views import compare
from kit.errors import HoldReasonError
from pages.parts.evaluation.tables import table
from pages.parts.shell import safe


def show_corrections(comparison: compare.Comparison) -> None:
    """The second run is the model's."""
    run = comparison.second.run
    st.subheader("What the model corrected and broke")
    picked = st.selectbox(
        "Price its tokens at",
        compare.SUGGESTED,
        None,
        accept_new_options=True,
        placeholder="Pick a hosted model, or type rates",
        help="Type any provider/model, or dollars for a million tokens in and out, such as 1.50,7.",
        width=420,
        key="compared-rate",
        persist_state="session",
    )
    try:
        rates = compare.rates_named(picked) if picked else None
    except HoldReasonError as error:
        safe.show_error(error)
        rates = None
    tasks, *strata = compare.corrections_tables(run, comparison.pairs, rates)
    table(tasks, "Files corrected and broken, and the cost of a correction, by task")
    safe.caption(f"{compare.CORRECTIONS_MEANING} {compare.describe_rates(run, rates)}")
    for rows in strata:
        with st.expander("The same by stratum, a group of files with one kind of difficulty"):
            table(rows, "Files corrected and broken, and the cost of a correction, by stratum")
