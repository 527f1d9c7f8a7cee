"""How the default reader does and where it fails, then every run's scores and the answers that one missed."""

import streamlit as st

from evals.views import graders
from evals.views.runs import Run, by_older_readers
from kit.views.words import AMBER, GREEN, RED
from pages.parts.evaluation.answers import show_misses
from pages.parts.evaluation.charts import outcomes_chart
from pages.parts.evaluation.graders import score_table, show_grader
from pages.parts.evaluation.runs import describe, pick_run, recorded_runs
from pages.parts.evaluation.tables import table
from pages.parts.shell import safe
from pages.parts.shell.frame import frame, link

COLOURS = {"pass": GREEN, "fail": RED, "blocked": AMBER}


def show_default_reader(held_out: list[Run]) -> None:
    st.markdown(
        "The **default reader** is the rules reader: it is free, and uses no model. This is how it does on "
        "**held-out** files, which are invented, and were kept from whoever wrote it. Each set's **gate** is "
        "a pass mark that was fixed beforehand."
    )
    scored = []
    for run, (words, result) in graders.standings(held_out).items():
        safe.callout(words, COLOURS[result])
        scored += [run] if result != "blocked" else []
    if not scored:
        return
    by_task = graders.cases_by_task(scored)
    st.altair_chart(outcomes_chart(by_task), alt="Right, declined and wrong, by task")
    older = " Today's readers have changed since these runs." if by_older_readers(scored) else ""
    st.caption(f"A **declined** case is left to a person. A **wrong** one has something false.{older}")
    if failures := graders.commonest_failures(scored):
        st.subheader("Where it fails most")
        st.text(f"{graders.most_wrong(by_task)}These have the most cases declined or wrong.")
    for number, (run, failure) in enumerate(failures, 1):
        with st.expander(safe.label(str(failure))):
            show_misses(run, failure.misses, f"The cases of failure {number}")
    link("pages/compare.py", "Would a model pay for itself?")


def show_boards(runs: list[Run]) -> None:
    st.caption(
        "Code grades every run against the right answers, called **gold**. The **floor** is a baseline: a "
        "spreadsheet with a flat 30-day window, or a keyword search. The **stub** is the model reader with "
        "code answering in place of a model. A failed or missing answer counts as missed."
    )
    for title, board in graders.boards(runs).items():
        st.subheader(title)
        score_table(board, f"Every run on {title.lower()}")


def show_one_run(runs: list[Run]) -> None:
    with st.container(width=420):
        run = pick_run("Run", runs, graders.first_to_browse(runs), "graded-run")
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
        show_misses(run, missed, "Missed answers")
    elif others := [f"{labels[name]} ({len(found):,})" for name, found in by_grader.items() if found]:
        st.warning(f"This grader found nothing wrong, but others did: {', '.join(others)}.")
    else:
        st.success("No grader found anything wrong in this run.")

    if graded.strata:
        st.subheader("By stratum")
        st.caption("A stratum is a group of files with one kind of difficulty.")
        table(graded.strata, "Files right, declined and wrong, by stratum")


frame("Graders")
runs = graders.in_board_order(recorded_runs())
if held_out := graders.held_out_runs(runs):
    show_default_reader(held_out)
else:
    st.info("The default reader has no run on a held-out split. The runs that there are follow.")

st.subheader("The detail")
one_run, every_run, escalation = st.tabs(["By grader", "Every run", "Why holds escalate"])
with one_run:
    show_one_run(runs)
with every_run:
    show_boards(runs)
with escalation:
    st.caption(
        "Only a hold with no current reason escalates: one current reason justifies a hold, whatever its "
        "other items say. Other conditions would raise these among the sample's held payments."
    )
    table(graders.escalation_table(), "Payments and money that each condition would raise")
