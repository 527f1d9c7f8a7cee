"""Whether a model pays, then two runs side by side: their figures, disagreements and cost."""

import streamlit as st

from evals.views import compare
from evals.views.runs import Run
from kit.errors import HoldReasonError
from kit.views.words import BLUE
from pages.parts.evaluation import worth
from pages.parts.evaluation.answers import show_file
from pages.parts.evaluation.runs import HOW_TO_RECORD, describe, pick_run, recorded_runs
from pages.parts.evaluation.tables import pick_row, table
from pages.parts.shell import safe
from pages.parts.shell.frame import frame

frame("Compare")
runs = recorded_runs()
if len(runs) < 2:
    st.info(f"It takes two runs to compare. To record another: `{HOW_TO_RECORD}`")
    st.stop()


def choose(pair: tuple[Run, Run]) -> None:
    st.session_state.update({"compared-First": pair[0].id, "compared-Second": pair[1].id})


answer, controls = st.container(), st.container()
usual = compare.default_pair(runs) or (runs[0], runs[1])
with st.container(horizontal=True):
    if usual[0].reader == "rules" and usual[1].called_a_model:
        st.button("The default reader against a model", on_click=choose, args=[usual])
    if with_stub := compare.stub_and_model(runs):
        st.button("The stub against a model", on_click=choose, args=[with_stub])
chosen = []
for column, label, default in zip(st.columns(2), ("First", "Second"), usual, strict=True):
    with column:
        chosen.append(pick_run(f"{label} run", runs, default, f"compared-{label}"))
        describe(chosen[-1])
first, second = chosen
if first is second:
    st.info("Choose two different runs.")
    st.stop()
differences = compare.differences(first, second)
try:
    comparison = compare.Comparison.of(first, second)
except HoldReasonError as error:
    safe.show_error(error)
    st.caption("A guard is a fingerprint of something that a run depends on. Gold is the right answers.")
    table(differences, "What differs between the runs")
    st.stop()

if models := compare.models_to_judge(first, second, runs):
    with controls:
        stakes = worth.choose_stakes()
        with st.container(width=420):
            rates = worth.choose_rates()
    for run, with_default in models.items():
        with answer:
            worth.show_worth(run, with_default, rates, stakes)
        worth.show_corrections(with_default, rates)
with st.container() if models else answer:
    safe.callout(comparison.summary, BLUE)
    st.caption(str(comparison.paired_test))

rows = comparison.disagreements
st.subheader(f"Answers they disagree on ({len(rows):,})")
if rows:
    st.caption("Gold is the right answer. Click a row to open its file below.")
    shown = [compare.disagreement_row(row) for row in rows]
    row = rows[
        pick_row(shown, "Answers on which the runs disagree", wrapped=("On", "Gold", "First", "Second"))
    ]
    with st.container(border=True):
        sides = {"First run": first, "Second run": second}
        wrong = "Second run" if row.are_right[0] else "First run"
        side = st.segmented_control("As read by", list(sides), default=wrong, required=True)
        show_file(sides[side], row.first if sides[side] is first else row.second)
else:
    st.caption(f"They give the same answers on the {len(comparison.first.files)} files that both read.")

st.subheader("Figures")
table(compare.figures_side_by_side(comparison), "Each figure for both runs")
st.caption("In a hold file, a cell is one copied value. Grounding checks a model's values against the file.")

st.subheader("Tokens, cost and time")
table(compare.usage_side_by_side(comparison), "What each run used")
st.caption(
    "A dash means not measured: code uses no tokens, and a local model has no listed rate. "
    "Dollars are projected."
)

if strata := compare.strata_side_by_side(comparison):
    st.subheader("By stratum")
    st.caption("A stratum is a group of files with one kind of difficulty.")
    table(strata, "Both runs, by stratum")

st.subheader("What differs between the runs")
if differences:
    table(differences, "What differs between the runs")
else:
    st.caption("Nothing: these are repeats of one another.")
