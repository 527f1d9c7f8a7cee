"""Whether the default reader passes each sealed set, every other run's result, and one run's receipt."""

import streamlit as st

from evals.views import gate
from evals.views.gate import Judgement, Section
from evals.views.runs import by_older_readers
from pages.parts.evaluation.runs import pick_run, recorded_runs
from pages.parts.evaluation.tables import table
from pages.parts.shell.frame import frame
from pages.parts.shell.safe import caption, heading

HOW_TO_RECORD = "python -m evals.run --run-id my-run --reader rules --dataset data/sealed --split development"
BANNERS = {
    "pass": (st.success, ":material/verified:"),
    "fail": (st.error, ":material/cancel:"),
    "blocked": (st.warning, ":material/block:"),
}


def show(section: Section) -> None:
    caption(section.text)
    if section.table:
        table(section.table, section.title)


def banner(judgement: Judgement, lead: str = "") -> None:
    alert, icon = BANNERS[judgement.result]
    broken = "".join(f"\n- {finding.shortfall}" for finding in judgement.broken)
    alert(f"**{lead}{judgement.result.title()}.** {judgement.outcome}{broken}", icon=icon)


frame("Gate")
runs = gate.sealed_runs(recorded_runs(required=False))
if not runs:
    st.info(f"No run on a sealed dataset is recorded yet. To record one: `{HOW_TO_RECORD}`")
    st.stop()
judged = gate.judged(runs)
default = [judged[run] for run in gate.held_out_runs(runs)]

heading(gate.headline(default))
for judgement in default:
    banner(judgement, f"{gate.set_title(judgement.run)}: ")
if by_older_readers(one.run for one in default):
    st.caption("Today's readers have changed since these runs.")
st.caption(
    "A gate is a set of rules that were sealed with the files, before any reader saw them. A run that cannot "
    "be verified is blocked and gets no score. The shipped sets are invented, so a pass says little about "
    "other kinds of file."
)

st.subheader("Every run on a sealed set")
st.caption(
    "A **confirmation** split is held out, and a **development** split is not. The **floor** is a baseline "
    "to beat: a spreadsheet with a flat 30-day window, or a keyword search."
)
table(gate.results_table(judged.values()), "Each run's result, and the rules that it breaks")

st.subheader("One run's receipt")
left, right = st.columns([2, 3], vertical_alignment="bottom")
with left:
    judgement = judged[pick_run("Run", list(judged), gate.first_to_show(default, runs), "gated-run")]
receipt = gate.Receipt.of(judgement)
right.download_button(
    "Download the receipt",
    receipt.to_markdown(),
    f"{judgement.run.id}-receipt.md",
    "text/markdown",
    icon=":material/download:",
)
caption(judgement.subject)
banner(judgement)

for section in receipt.findings:
    st.subheader(section.title)
    show(section)
if receipt.details:
    st.subheader("The rest of the receipt")
for section in receipt.details:
    with st.expander(section.title):
        show(section)
