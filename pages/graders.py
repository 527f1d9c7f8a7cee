"""Every evaluation run's scores, and the answers that one run missed."""

import streamlit as st

from evals.views import graders
from pages.parts.evaluation.answers import show_file
from pages.parts.evaluation.graders import score_table, show_grader
from pages.parts.evaluation.runs import describe, pick_run, recorded_runs
from pages.parts.evaluation.tables import pick_row, table
from pages.parts.shell.frame import frame

frame("Graders")
runs = graders.in_board_order(recorded_runs())

st.caption(
    "Code grades every run against the right answers, called **gold**. The **floor** is a baseline: a "
    "spreadsheet with a flat 30-day window, or a keyword search. The **stub** is the model reader with "
    "code answering in place of a model. A failed or missing answer counts as missed."
)
for title, board in graders.boards(runs).items():
    st.subheader(title)
    score_table(board, f"Every run on {title.lower()}")

st.subheader("One run, one grader")
with st.container(width=420):
    run = pick_run("Run", runs, runs[0], "graded-run")
by_key = graders.graders_of(run)
labels = {key: grader.label for key, grader in by_key.items()}
key = st.segmented_control(
    "Grader",
    list(labels),
    default=next(iter(labels)),
    required=True,
    format_func=labels.__getitem__,
    key="-".join(["grader", *labels]),
    persist_state="session",
)
describe(run)
st.markdown(graders.outcomes(run), help=graders.describe_outcomes(run))
graded = graders.graded(run, by_key[key])
show_grader(by_key[key], graded)

by_grader = graders.missed(run)
missed = by_grader[key]
st.subheader(f"Missed ({len(missed):,})")
if missed:
    st.caption("Click a row to open its file below.")
    rows = [graders.miss_row(miss) for miss in missed]
    miss = missed[pick_row(rows, "Missed answers", wrapped=("Item", "Gold", "Answer"))]
    with st.container(border=True):
        show_file(run, miss)
elif others := [f"{labels[name]} ({len(found):,})" for name, found in by_grader.items() if found]:
    st.warning(f"This grader found nothing wrong, but others did: {', '.join(others)}.")
else:
    st.success("No grader found anything wrong in this run.")

if graded.strata:
    st.subheader("By stratum")
    st.caption("A stratum is a group of files with one kind of difficulty.")
    table(graded.strata, "Files right, declined and wrong, by stratum")

st.subheader("Why only a hold with no current reason escalates")
st.caption(
    "What other conditions would escalate among the sample's held payments. A hold with one current reason "
    "is justified whatever its other items say, so escalating it would waste a reviewer's time."
)
table(graders.escalation_table(), "Payments and money that each condition would raise")
