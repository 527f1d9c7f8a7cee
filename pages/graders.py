"""Every evaluation run's scores, and the answers that one run missed."""

import streamlit as st

from evals.views import graders
from pages.parts.evaluation.answers import show_file
from pages.parts.evaluation.graders import GRADERS, score_table, show_task
from pages.parts.evaluation.runs import describe, pick_run, recorded_runs
from pages.parts.evaluation.tables import pick_row, table
from pages.parts.shell.frame import frame

frame("Graders")
runs = graders.in_board_order(recorded_runs())

st.caption(
    "Code grades every run against the right answers, called **gold**. The **floor** is a baseline: a "
    "spreadsheet with a flat 30-day window. The **stub** is the model reader with code answering in place "
    "of a model. A failed or missing answer counts as missed."
)
if board := graders.board(runs):
    st.subheader("Hold files")
    score_table(board, "Every run on hold files, by every grader")
if board := graders.task_board(runs):
    st.subheader("Documents, memos, letters and weeks")
    st.caption("The files right in each task. Here the floor is a keyword search, with no OCR.")
    score_table(board, "Every run on the other tasks")

st.subheader("One run, one grader")
with st.container(width=420):
    run = pick_run("Run", runs, runs[0], "graded-run")
tasks = graders.tasks_of(run)
labels = tasks or {name: grader.label for name, grader in GRADERS.items()}
key = st.segmented_control(
    "Grader",
    list(labels),
    default=next(iter(tasks), "currency"),
    required=True,
    format_func=labels.__getitem__,
    key="-".join(["grader", *tasks]),
    persist_state="session",
)
describe(run)
st.markdown(graders.outcomes(run), help=graders.outcomes_meaning(run))
if tasks:
    show_task(run, key)
else:
    st.markdown(f"{GRADERS[key].measures} Under each count are its rate and 95% interval.")
    GRADERS[key].show(graders.scores_of(run))

by_grader = graders.missed(run, labels)
missed = by_grader[key]
st.subheader(f"Missed ({len(missed):,})")
if missed:
    st.caption("Click a row to open its file below.")
    rows = [graders.miss_row(miss) for miss in missed]
    miss = missed[pick_row(rows, "Missed answers", wrapped=("Item", "Gold", "Answer") if tasks else ())]
    with st.container(border=True):
        show_file(run, miss)
elif others := [f"{labels[name]} ({len(found):,})" for name, found in by_grader.items() if found]:
    st.warning(f"This grader found nothing wrong, but others did: {', '.join(others)}.")
else:
    st.success("No grader found anything wrong in this run.")

if not tasks and (strata := graders.strata(run)):
    st.subheader("By stratum")
    st.caption("A stratum is a group of files with one kind of difficulty.")
    score_table(strata, "This run, by stratum")

st.subheader("Why only a hold with no current reason escalates")
st.caption(
    "What other conditions would escalate among the sample's held payments. A hold with one current reason "
    "is justified whatever its other items say, so escalating it would waste a reviewer's time."
)
table(graders.escalation_table(), "Payments and money that each condition would raise")
